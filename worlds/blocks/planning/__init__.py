"""Block problems and their goals, the PDDL reader, and the planner."""
