// A plan for ^!g hears of each change in the goal's state.
!main.
+!main <- !g(1); .wait(20); !g(2); .wait(20); !!g(3); .wait(20); .suspend(g(3)); .wait(20); .resume(g(3)); .wait(20); .drop_intention(g(3)).
+!g(1) <- .print(one).
+!g(2) <- .fail.
+!g(3) <- .wait(1000).
-!g(2).
^!g(N)[state(S)] <- .print(N,S).
