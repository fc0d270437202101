// Fetches the gold cell by cell:  hunch run wumpus --set plans=examples/wumpus.asl
// at, gold, has_gold and safe are the world's. visited and beside are the program's own.

beside(X,Y, X+1,Y).
beside(X,Y, X,Y+1).
beside(X,Y, X-1,Y).
beside(X,Y, X,Y-1).

frontier(X,Y) :- visited(A,B) & beside(A,B, X,Y) & not visited(X,Y).

+!achieve(_) <- +visited(1,1); !explore; !walk(1,1).

+!explore : has_gold.
+!explore : .known(at(X,Y)) & gold(X,Y) <- grab.

// A cell that is proved safe comes first, and then the safest guess.
+!explore : frontier(X,Y) & .known(safe(X,Y)) <- !enter(X,Y).
+!explore : .max(cell(C,X,Y), frontier(X,Y) & safe(X,Y)[confidence(C)], cell(_,X,Y))
   <- !enter(X,Y).
+!explore.

+!enter(X,Y) <- +visited(X,Y); !walk(X,Y); !explore.

// Mark each visited cell with its distance from the target, and walk downhill.
+!walk(X,Y) <- .abolish(steps(_,_,_)); +steps(X,Y,0); !flood(0); !descend.

+!flood(N) : steps(_,_,N)
   <- for (steps(X,Y,N) & beside(X,Y, A,B) & visited(A,B) & not steps(A,B,_)) { +steps(A,B,N+1) };
      !flood(N+1).
+!flood(_).

+!descend : .known(at(X,Y)) & steps(X,Y,0).
+!descend : .known(at(X,Y)) & steps(X,Y,N) & beside(X,Y, A,B) & steps(A,B,N-1) <- go(A,B); !descend.
