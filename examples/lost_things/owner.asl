!leave.

+!leave <- .send(robot, achieve, gather([keys, glasses, phone])).

+gathered[source(robot)] <- .print("Thank you. Goodbye!"); .stopMAS.
