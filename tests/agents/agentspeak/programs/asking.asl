// Questions, with and without waiting, and the other performatives.
!main.
+!main <- .send(bo,askOne,price(tea,_),A); .print(A); .send(bo,askOne,price(jam,_),B); .print(B);
  .send(bo,askAll,price(_,_),C); .print(C); .send(bo,askOne,twice(2,_),D); .print(D); .send(bo,askOne,slow(_),E,50); .print(E);
  .send([bo,bo],askOne,price(bun,_),F); .print(F); .send(bo,askOne,cheap(_),cheap(G)); .print(G); .send(bo,askAll,none(_),H); .print(H);
  .send(bo,askOne,price(tea,_)); .wait(50); .send(bo,askAll,price(_,_)); .wait(50);
  .send(bo,achieve,tick); .wait(130); .send(bo,unachieve,tick); .wait(150);
  .send(bo,tell,[n(1),n(2)]); .wait(20); .send(bo,tellHow,{+!new <- .print(taught)}); .send(bo,achieve,new); .wait(20);
  .send(bo,signal,ping); .wait(20); .send(bo,askOne,n(1),I); .print(I); .send(self,tell,me); .wait(20); .broadcast(tell,n(3)); .wait(20);
  .send(bo,tell,n(4)[source(cy)]); .wait(20); .send(bo,shout,x); .wait(20); .send("bo",achieve,[new,new]); .wait(20); !mismatch.
+price(X,Y)[source(S)] <- .print(told,X,Y,S).
+me[source(S)] <- .print(me,S).
+!mismatch <- .send(bo,askOne,price(tea,_),other); .print(no).
-!mismatch[error(E)] <- .print(E).
