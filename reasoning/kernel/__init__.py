"""The similarity of formulas, and the guessers built on it."""
