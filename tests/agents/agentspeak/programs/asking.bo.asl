price(tea,3). price(bun,4)[fresh].
cheap(X) :- price(X,P) & P < 4.
+?twice(X,Y) <- Y = 2*X.
+?slow(X) <- .wait(100); X = 1.
+!tick <- .print(tick); .wait(100); !tick.
+n(X)[source(S)] <- .print(X,S).
+ping[source(S)] <- .print(ping,S,.count(ping)).
+!kqml_received(S,shout,C,_) <- .print(S," shouts ",C).
