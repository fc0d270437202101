"""A question as a plan puts it, and the answer that comes back."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from ...reasoning.guessers.guesses import Guess
from ...reasoning.logic.formula import Formula
from ...reasoning.provers.verdicts import Outcome, Verdict


class Source(StrEnum):
    """Where an answer came from."""

    BELIEF = "belief"
    PROOF = "proof"
    GUESS = "guess"
    NONE = "none"


class Question(NamedTuple):
    """A formula, and what the asker can do about it."""

    formula: Formula
    sure: bool = False
    """A guess will not do, for a strategy that can prove."""
    can_look: bool = False
    """Given no answer, the agent will look."""
    one_of_many: bool = False
    """It is about one candidate, and `Strategy.choose` will decide among them all."""
    stake: float | None = None
    """What acting on a wrong answer costs, if that is not a failed move."""


@dataclass(slots=True)
class Answer:
    """An answer, with the attempts that led to it. A value of None is no answer."""

    formula: Formula
    value: bool | None = None
    source: Source = Source.NONE
    confidence: float | None = None
    work: int = 0
    verdict: Verdict | None = None
    """What the reasoner last found, if it was asked."""
    guess: Guess | None = None
    """What the guesser said, if it was asked, whether or not that was taken."""
    why: str = ""
    """Why the strategy chose this way, where that is not plain from the outcome."""

    @property
    def outcome(self) -> Outcome | None:
        return self.verdict.outcome if self.verdict else None

    def to_json(self) -> dict[str, Any]:
        return {
            "formula": str(self.formula),
            "answer": self.value,
            "source": self.source.value,
            "outcome": self.outcome and self.outcome.value,
            "confidence": self.confidence and round(float(self.confidence), 6),
            "work": self.work,
        }
