// Every agent's last plans: what it does with a message, unless a plan of its own comes first.

+!kqml_received(Asker, askOne, Query, Id) : not kqml.answers(Query, [_|_])
   <- .add_nested_source(Query, Asker, Test);
      ?Test;
      .remove_source_annot(Test, Found);
      .send(Asker, tell, Found, Id).

@[atomic]
+!kqml_received(Sender, Force, Content, Id) <- kqml.accept(Sender, Force, Content, Id).

-!kqml_received(Asker, askOne, Query, Id)[error(test_goal_failed)] <- .send(Asker, untell, Query, Id).

-!kqml_received(Sender, Force, _, _)[error_msg(Cause)]
   <- .log(warning, "the ", Force, " from ", Sender, " could not be handled: ", Cause).
