// Subgoals, belief updates, branches and empty plans each take their turns.
b(1). b(2).
!x. !y. !z.
+b(N) <- .print(b,N); .print(bb,N).
+!x <- .print(x1); !s; .print(x2); +q; .print(x3); if (true) { .print(x4) }; !e; .print(x5); -+q; .print(x6); !at; .print(x7); .print(x8).
+!y <- for (.range(I,1,14)) { .print(y,I) }.
+!z <- .print(z1); ?b(_); .print(z2); !t(2); .print(z3); !f; .print(z4); while (b(N)) { -b(N); .print(z,N) }; !!s; .print(z5).
+!s <- .print(s).
+!e.
+!t(0).
+!t(N) <- .print(t,N); !t(N-1).
+!f <- .fail.
-!f <- .print(f).
@a[atomic] +!at <- .print(a1); +r; !s; .print(a2).
