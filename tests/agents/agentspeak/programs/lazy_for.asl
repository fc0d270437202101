// for is lazy: it reads the beliefs as it goes, one ahead.
j(1). j(2). j(3). j(4). k(1). k(2). ok(1).
!main.
+!main <- for (j(X)) { .print(X); -j(2); -j(3) }; for (k(X)) { .print(k,X); if (X < 4) { +>k(X+2) } };
  for (.member(X,[1,2,3]) & ok(X)) { .print(ok,X); +ok(X+1) };
  for (.range(I,1,2)) { for (.range(J,I,2)) { .print(I,J) } };
  if (k(Y)) { Z = 1 }; .print(Y,Z); if (Y > 5) { .print(a) } elif (Y > 0) { .print(b) } else { .print(c) };
  for (false) { .print(no) }; while (false) { }; .print(done).
