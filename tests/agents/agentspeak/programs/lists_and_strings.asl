// The actions on lists and strings.
!main.
+!main <- .union([3,1],[2,1],A); .intersection([3,1,2],[2,3],B); .difference([c,b,a,a],[b],C); .print(A,B,C);
  .delete(a,[a,b,a],D); .delete(1,[a,b,c],E); .delete(0,2,[a,b,c],F); .delete("a","banana",G); .delete(0,"abc",H); .delete(f(_),[f(1),g],I); .print(D,E,F,G,H,I);
  .findall(P,.prefix(P,[1,2]),Ps); .findall(P,.suffix(P,[1,2]),Ss); .findall(P,.sublist(P,[1,2,3]),Ls); .print(Ps,Ss,Ls);
  .findall(P,.prefix(P,"ab"),P2); .findall(P,.suffix(P,"ab"),S2); .print(P2,S2);
  .reverse([1,2],R); .reverse("abc",R2); .print(R,R2); .findall(s(X,Y),.substring("an","banana",X,Y),Xs); .print(Xs);
  .substring(Cut,"banana",1,3); .print(Cut); .upper_case(ab,U); .lower_case("AB",L); .replace("a.b","[.]","-",Re); .print([U,L,Re]);
  .max([1,a,"z"],M); .print(M); .nth(1,"abc",N); .print([N]); .length([],Z); .print(Z); .concat('a b',"c",1.5,[x],Co); .print(Co);
  if (.empty([]) & .empty("") & not .empty(a) & not .min([],_) & not .length(a,_)) { .print(yes) };
  .sort([b(2),a(3),b(1),"b","a",[2],[1,1],~a(1)],So); .print(So); if (.range(3,1,5)) { .print(in) };
  .set_random_seed(7); .random(Ra); .random([a,b,c],Rb); .findall(V,.random(V,2),Vs); .print(Ra," ",Rb," ",Vs); .print(math.random," ",math.random(10));
  .print(end).
