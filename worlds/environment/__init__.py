"""A user's own Mesa model as a world: its predicates, its actions and its picture."""
