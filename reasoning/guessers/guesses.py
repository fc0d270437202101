"""What a guesser is asked, and what it answers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from ..logic.formula import Formula


class Guess(NamedTuple):
    """An answer, and the probability that it is right."""

    answer: bool
    confidence: float


class Evidence(NamedTuple):
    """One belief's part in a guess. A positive `weight` speaks for the question being true."""

    belief: Formula
    similarity: float
    weight: float


class Guesser(Protocol):
    """Guesses from laws and beliefs. A class is built as `Guesser(laws, seed)`."""

    def fit(self, beliefs: Sequence[Formula], weights: Sequence[float] | None = None) -> None:
        """Replace the beliefs. Each is held true, with a weight above 0 and at most 1."""
        ...

    def guess(self, question: Formula) -> Guess: ...

    def evidence(self, question: Formula, count: int = 5) -> list[Evidence]:
        """The beliefs that weighed most in the guess, heaviest first. Changes nothing."""
        ...
