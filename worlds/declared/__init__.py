"""Worlds that are declared by operators, in Python or in PDDL.

`operators` has the data, and `grounding` fills in its variables. A `problem` adds a start that is
partly unknown, whose `states` can be drawn, and `world` runs it. `pddl` reads one from files.
"""
