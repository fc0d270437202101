// Corners of the language and the library, one goal for each.
b(1)[a]. b(1)[c]. s("x y"). t(a,b). t(a,c). u(X) :- t(X,_). v(f(X),X). w(1+2). z([1,2]). n(-1).
!main.
+!main <- for (.range(I,1,30)) { !t(I) }.
+!t(1) <- X = Y; .print(X," ",Y).
+!t(2) <- ?b(1)[|A]; .print(A); B = b(1); ?B[K]; .print(K); .findall(b(X)[Y],b(X)[Y],L); .print(L).
+!t(3) <- ?u(X); .print(X); .count(u(_),N); .print(N); ?v(f(3),Y); .print(Y); ?w(W); .print(W); ?n(M); .print(M-M*M).
+!t(4) <- -+t(q,r); .findall(t(X,Y),t(X,Y),L); .print(L); -+b(2)[a]; .findall(X,b(X),M); .print(M).
+!t(5) <- .concat("a",X,"ab"); .print(yes).
+!t(6) <- .print("a"=="a"," ",1+1==2); .print(not a); X = "abc"; .print(X > "abb").
+!t(7) <- .length([a|T],N); .print(N); .member(X,[a|T]); .print(X); .nth(1,[a,b],b); .print(ok).
+!t(8) <- .term2string(T,"1+2"); .print(T); .term2string(U,"a b"); .print(U); .term2string("s",S); .print(S); .term2string(V,"[a,B]"); .length(V,N); .print(N).
+!t(9) <- .wait(0); .print(w); .wait(1,2,E); .print(x).
+!t(10) <- ?(t(q,X) & not s(X)); .print(X); ?(s(1) | s(Y)); .print(Y).
+!t(11) <- .print(1.0," ",1.50," ",100000000," ",1234567.891," ",0.001," ",1e-7," ",10/4," ",1/3," ",-7/2," ",2147483648 div 2," ",1e15," ",1e18," ",1e19).
+!t(12) <- .abolish(t(_,_)[source(self)]); .print(.count(t(_,_))); +k[source(percept)]; -k; ?k[source(S)]; .print(S).
+!t(13) <- !sub(X)[deadline(3)]; .print(X).
+!t(14) <- .my_name(N); .concat(N,"_",2,S); .term2string(A,S); .print(A); .atom(A); .string(S); .print(ok).
+!t(15) <- .sort([c(2)[b],c(2)[a],c(2),1.5,-1,"A","a b","a"],L); .print(L); .max([[1,2],[1,3],[0]],M); .print(M).
+!t(16) <- .findall(X,.member(X,[]),L); .print(L); .setof(X,.member(X,[b,a,b,1]),S); .print(S); .reverse([a,[b,c]],R); .print(R).
+!t(17) <- if (.member(X,[1,2,3]) & X > 1) { .print(X) }; .print(X); X = 2; .print(same); X = 3.
+!t(18) <- +c(1); +c(1)[x]; -c(1)[x]; .print(.count(c(_))); +c(2)[y]; -c(2)[z]; .print(.count(c(_))); -c(_)[y]; .print(.count(c(_))).
+!t(19) <- .print(math.round(1.49)); .print(math.sum([])," ",math.floor(2.7)," ",math.sqrt(-1)," ",math.abs(-2)**2).
+!t(20) <- L = [1,2|[3]]; .print(L); [A,B,C|D] = L; .print(D); .list(D); .empty(D); .ground(f(A)); .structure(f(1)); .literal(a); .print(ok); .structure(a).
+!t(21) <- f(X,Y) =.. [_,F,As,_]; .length(As,N); .print(F,N); a =.. P; .print(P); T =.. [h,[],[]]; .print(T); .atom(T); .print(atom).
+!t(22) <- .substring("b","abc",P); .print(P); .substring(a,cat); .delete(b,[a,b],L); .print(L); .nth(0,"xy",C); .print(C); .upper_case("é",U).
+!t(23) <- .intend(main); .desire(t(N)); .print(N); .findall(G,.intend(G),L); .print(L); .intention(_,S,_,current); .print(S).
+!t(24).
+!t(25) <- .print(a[b,a]).
+!t(26) <- .send(self,askOne,s(X),A); .print(A); .send(main,askAll,z(_),B); .print(B).
+!t(27) <- .add_plan({+!tmp(X) <- .print(X)}); !tmp(1); .relevant_plans({+!tmp(_)},[P]); P = {@L +!T : C <- B}; .print(C); .remove_plan(L); !tmp(2).
+!t(28) <- .range(X,1,3); .print(X); .range(2,1,3); .random(R); R < 1; .print(ok); .date(Y,_,_); .number(Y).
+!t(29) <- while (.count(cnt(_),N) & N < 2) { +cnt(N); .print(N) }; for (cnt(X) & cnt(Y) & X < Y) { .print(X,Y) }.
+!t(30) <- .fail(oops(1),error(mine)).
+!sub(X)[deadline(D)] <- X = D*2.
-!t(30)[error(E),oops(N)] <- .print(E,N).
-!t(I)[error(E)] <- .print(I," ",E).
