"""The experiments of Ballout et al. on guessing formulas, and the questions they left open."""
