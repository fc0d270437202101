"""From a name, a file or a class to all that decides a run. Nothing here takes a step."""
