// The annotations on the left must be among those on the right. A tail takes the others.
p(1)[b,a(2),a(1)]. q[source(ann),w(3)].
!main.
+!main <- .findall(X,p(1)[a(X)],L); .print(L); ?p(1)[b|R]; .print(R); .findall(A,p(_)[A],As); .print(As);
  if (r[a] = r[a,b]) { .print(1) }; if (r[a,b] = r[a]) { .print(2) }; if (r = r[a]) { .print(3) };
  if (r[a] == r) { .print(4) }; if (r[a,b] == r[b,a]) { .print(5) };
  V[k(K)] = f(1)[k(2),j]; .print(V," ",K); W = f(1)[z,k(2),3,"s"]; .print(W); .print(W[more]);
  ?q[source(S)]; .print(S); .add_annot([a,b(1),2],n,N); .print(N); .findall(B,.belief(B) & B = q,Bs); .print(Bs);
  Q = q; ?Q; .print(Q); Y[|T] = g[a,b]; .print(Y," ",T); .findall(f(C,D),p(1)[a(C),a(D)],Ps); .print(Ps);
  -p(1)[b]; .findall(A,p(_)[A],As2); .print(As2); !g[x(1)]; +m[u]; +m[v]; -m[u,source(self)]; .print(.count(m));
  ~N1 = ~wet(1); .print(N1); H[a] = h[a]; H2 = H; .print(H2).
+!g[x(2)] <- .print(no).
+!g[x(X),source(S)] <- .print(X,S).
+m[|A] <- .print("+m ",A).
-m[|A] <- .print("-m ",A).
