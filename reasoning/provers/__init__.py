"""Deciding questions by proof: resolution, a SAT solver, and the check for consistency."""
