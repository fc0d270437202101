// Builds any goal of the block world:  hunch run fog --set plans=examples/blocks.asl
// The scenario's goal arrives as a list, such as !achieve([on(a,b), on(b,table)]).
// on and clear are the world's, so the strategy proves or guesses them.

// A block is settled if it need never move again.
settled(table, _).
settled(X, Goal) :- .member(on(X,Y), Goal) & on(X,Y) & settled(Y, Goal).
settled(X, Goal) :- X \== table & not .member(on(X,_), Goal) & on(X,Y) & spare(Y, Goal).

// The goal says nothing of a spare block, or of any below it.
spare(table, _).
spare(X, Goal) :- X \== table & not named(X, Goal) & on(X,Y) & spare(Y, Goal).
named(X, Goal) :- .member(on(X,_), Goal) | .member(on(_,X), Goal) | .member(~covered(X), Goal).

+!achieve(Goal) : .member(on(X,Y), Goal) & settled(Y, Goal) & not on(X,Y)
   <- !free(X);
      !free(Y);
      move(X,Y);
      !achieve(Goal).

// A tower's base that is in the way goes on the table.
+!achieve(Goal) : .member(on(_,Y), Goal) & not .member(on(Y,_), Goal) & not settled(Y, Goal)
   <- !free(Y);
      move(Y,table);
      !achieve(Goal).

+!achieve(Goal) : .member(~covered(X), Goal) & not clear(X)
   <- !free(X);
      !achieve(Goal).

// An empty plan is chosen only when the agent is sure that no other applies.
+!achieve(_).

+!free(X) : not clear(X) & on(Y,X)
   <- !free(Y);
      move(Y,table).

// An empty plan would look first. This one acts on the guess that X is clear.
+!free(X) <- ?clear(X).
