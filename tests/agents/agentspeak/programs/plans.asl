// Plans are terms: they can be added, found by label, taken apart and removed.
!main.
@one[tag(1)] +!p(X) : X > 0 <- .print(one).
+!main <- .add_plan({@two +!p(X) <- .print(two)}); !p(1); !p(0); .add_plan("+!p(_) <- .print(three).",self,begin); !p(1);
  .relevant_plans({+!p(_)},L); .length(L,LN); .print(LN); .plan_label(P,one); P = {@Lb +!T : C <- B}; _[tag(N)] = Lb; .print(N," ",B);
  .remove_plan(one); .relevant_plans({+!p(_)},L2); .length(L2,LN2); .print(LN2); Body = {.print(a); !q(Y); .print(Y)}; Body; !run({.print(x); .print(y)});
  +{+!r <- .print(r)}; !r; A = .print(called); A; {H;Rest} = {a(1);b;c}; .print(H," ",Rest).
+!q(5).
+!run({H;T}) <- H; !run(T).
+!run(_) <- .print(end).
