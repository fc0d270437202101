// Nothing here speaks of guessing. If `in` is hidden, the conditions about it become questions.

room(hall). room(kitchen). room(study). room(lounge). room(bedroom). room(bathroom).

+!gather([])[source(Owner)] <- .send(Owner, tell, gathered).
+!gather([Thing | Rest])[source(Owner)]
   <- .abolish(searched(_));
      !fetch(Thing);
      !gather(Rest)[source(Owner)].

+!fetch(Thing) : holding(Thing).
+!fetch(Thing) : at(Here) & in(Thing, Here)[source(percept)] <- take(Thing).
+!fetch(Thing) : in(Thing, Room) & not searched(Room) <- !search(Room); !fetch(Thing).
+!fetch(Thing) : room(Room) & not searched(Room) & not ~in(Thing, Room)[source(percept)]
   <- !search(Room); !fetch(Thing).

+!search(Room) <- go(Room); +searched(Room).
