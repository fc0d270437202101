// Desires and intentions can be listed, dropped, suspended and resumed.
!main.
+!main <- !!w(1); if (.desire(w(1)) & not .intend(w(9))) { .print(desired) }; !!w(2); !!w(3); .wait(20);
  .findall(X,.intend(w(X)),L); .sort(L,S); .print(S); .drop_intention(w(1)); .suspend(w(2)); .suspended(w(2),R); R =.. [_,F,_,_]; .print(F);
  if (not .intend(w(2)) & .desire(w(2))) { .print(suspended) }; .wait(150); .print(resuming); .resume(w(2)); .wait(20);
  !!self; .wait(20); .print(wake); .resume(self); .wait(20); !!w(4); .drop_desire(w(4)); !!w(5); .wait(20); .drop_all_intentions; .print(alive);
  .at("now +50 ms",{+!late}); .at("now +20","+bell"); .wait(150); !!deep; .wait(20); .drop_intention(w(6)); .wait(150);
  .findall(D,.desire(D),Ds); .print(Ds); !hd.
+!w(N) <- .wait(100); .print(done,N).
+!self <- .suspend; .print(woken).
+!late <- .print(late).
+bell <- .print(bell,.count(bell)).
+!deep <- !w(6); .print(no6).
+!hd <- !w(7)[hard_deadline(30)].
-!hd[error(E)] <- .print(E).
