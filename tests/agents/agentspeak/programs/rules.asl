// Rules recurse, compute in their heads and bodies, and mix with facts in the order of the text.
parent(ann,bo). parent(bo,cy). parent(cy,di).
above(X,Y) :- parent(X,Y).
above(X,Z) :- parent(X,Y) & above(Y,Z).
len([],0).
len([_|T],N) :- len(T,M) & N = M+1.
fact(0,1).
fact(N,N*F) :- N > 0 & fact(N-1,F).
join([],L,L).
join([H|T],L,[H|R]) :- join(T,L,R).
mixed(1). mixed(X) :- X = 2. mixed(3).
even(0). even(N) :- N > 0 & not even(N-1).
~flies(X) :- penguin(X). penguin(pip).
tagged(1)[sure]. tagged(X)[maybe] :- X = 2.
same(X,X).
!main.
+!main <- .findall(Y,above(ann,Y),L); .print(L); ?len([a,b,c],N); .print(N); ?fact(5,F); .print(F);
  .findall(s(A,B),join(A,B,[1,2]),S); .print(S); .findall(M,mixed(M),Ms); .print(Ms);
  .findall(E,.range(E,0,6) & even(E),Es); .print(Es); ?~flies(W); .print(W);
  .findall(T,tagged(T)[maybe],Ts); .print(Ts); .findall(So,above(ann,bo)[source(So)],Sos); .print(Sos);
  ?same(P,Q); P = 4; .print(Q); +{ twice(X1,X2) :- X2 = 2*X1 }; ?twice(4,Tw); .print(Tw);
  .setof(Z,parent(Z,_) | parent(_,Z),Zs); .print(Zs); .abolish(mixed(_)); .findall(M,mixed(M),M2); .print(M2);
  .print(.count(parent(_,_))); .eval(V,parent(ann,_) & not parent(di,_)); .print(V);
  .findall(K,.belief(tagged(K)),Ks); .print(Ks); .max(C,mixed(C) | tagged(C),Mx); .print(Mx).
