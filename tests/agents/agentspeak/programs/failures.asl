// Failure rises to the nearest goal with a failure plan, and that goal's caller goes on.
!main.
+!main <- !a; .print(1); !o(X); .print(X); !b; .print(2); !f1; !f2; !f3; !f4; !f5; !f6; !f7; !r(2); .print(3); !tst; !nope; .print(4); !loop; .print(5).
+!a <- !a1; .print(no).
+!a1 <- !a2; .print(no).
+!a2 <- .fail.
-!a[error(E),code(C),code_line(L)] <- .print(E," ",C," ",L).
+!o(X) <- .fail.
-!o(X) <- X = 7.
+!b <- !b1; .print(no).
+!b1 <- .fail.
-!b1 <- .print(h1); .fail.
-!b <- .print(h2).
+!f1 <- .fail(error_msg("why"),mine(1)).
-!f1[error(E),error_msg(M),mine(N)] <- .print(E," ",M," ",N).
+!f2 <- jump(1).
-!f2[error(E),code(C)] <- .print(E," ",C).
+!f3 <- .nth(5,[a],X).
-!f3[error(E),error_msg(M)] <- .print(E," ",M).
+!f4 <- .send(nobody,tell,x); .print(sent).
-!f4[error(E)] <- .print(E).
+!f5 <- .member(a,b).
-!f5[error(E)] <- .print(E).
+!f6 <- !G.
-!f6[error(E)] <- .print(E).
+!f7 <- +boom; .print(no).
+boom <- .fail.
-!f7[error(E)] <- .print(f7,E).
+!r(0) <- .fail.
+!r(N) <- !r(N-1); .print(back,N).
-!r(N) <- .print(caught,N).
+!tst <- ?u(1).
+?u(2).
-!tst[error(E),error_msg(M)] <- .print(E," ",M).
-!nope[error(E),error_msg(M),code(C)] <- .print(E," ",M," ",C).
+!loop <- for (.range(I,1,3)) { I < 2; .print(I) }.
-!loop[code(C)] <- .print(C).
