"""Reads PDDL: its `syntax`, then `formulas`, then whole `files`."""
