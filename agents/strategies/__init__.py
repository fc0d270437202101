"""How a question is answered: from a stored belief, by a proof or by a guess."""

from .strategy import GuessOnly, Hybrid, Reason, Strategy

__all__ = ["GuessOnly", "Hybrid", "Reason", "Strategy"]
