// -+ removes one belief and adds one. The removal's event starts an intention of its own.
c(1). c(2). d(1,a). d(2,b). e(1)[source(bo)].
!main.
+!main <- .wait(20); -+c(5); .findall(X,c(X),L); .print(L); -+c(5); .print(next); .wait(20);
  -d(N,b); .print(N); --d(M,_); .wait(20); if (.ground(M)) { .print(bound) }; -e(_); .print(.count(e(_)));
  -e(E)[source(S)]; .print(E,S); -+fresh(1); +<c(7); +>c(8); ++c(9); .wait(20); .abolish(c(_)); .print(gone); .wait(20);
  +~c(1); .asserta(z(1)); .asserta(z(2)); .findall(Z,z(Z),Zs); .print(Zs); +ask(A); .print(A).
+c(X) <- .print("+c ",X).
-c(X) <- .print("-c ",X).
-d(X,Y) <- .print("-d ",X,Y).
+~c(X) <- .print("not c ",X).
+ask(X) <- X = 3.
