"""The bounded resolution reasoner: conflict-driven search that records its resolution steps."""
