"""Formulas: their syntax, their value in a state, their clause form, and the laws of a world."""
