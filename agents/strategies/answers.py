"""A question as a plan puts it, and the answer that comes back."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from ...reasoning.guessers.guesses import Guess
from ...reasoning.logic.formula import Formula
from ...reasoning.provers.verdicts import Outcome, Verdict
from ..beliefs.base import STALE


class Source(StrEnum):
    """Where an answer came from: a stored `BELIEF`, a `PROOF`, a `GUESS`, or `NONE` of them."""

    BELIEF = "belief"
    PROOF = "proof"
    GUESS = "guess"
    NONE = "none"


_OPEN = (Source.GUESS, Source.NONE)


class Question(NamedTuple):
    """A formula, and what the asker can do about it."""

    formula: Formula
    """What is asked."""
    sure: bool = False
    """The asker wants no guess. A strategy that cannot prove guesses anyway."""
    can_look: bool = False
    """If there is no answer, the agent will take an action to find out."""
    one_of_many: bool = False
    """It is about one candidate, and `Strategy.choose` will decide among them all."""
    stake: float | None = None
    """What acting on a wrong answer costs, if that is not a failed move."""
    prize: float | None = None
    """What acting on a right "true" gains, if the asker could also leave it."""


@dataclass(slots=True)
class Answer:
    """An answer, with the attempts that led to it."""

    formula: Formula
    """What was asked."""
    value: bool | None = None
    """True, False, or None for no answer."""
    source: Source = Source.NONE
    """Where the value came from."""
    confidence: float | None = None
    """The chance that it is right: by the guess, or by the trust in the beliefs and their age."""
    work: int = 0
    """The reasoner's work, over all attempts."""
    verdict: Verdict | None = None
    """What the reasoner last found, if it was asked."""
    guess: Guess | None = None
    """What the guesser said, if it was asked, whether or not that was taken."""
    why: str = ""
    """Why the strategy chose this way, where that is not plain from the outcome."""
    method: str | None = None
    """How the guess was made: "kernel", "count", or a baseline's name."""
    guess_work: int = 0
    """The guesser's work, over all attempts."""
    freshness: float = 1.0
    """For a belief or a proof, the chance that none of the facts used has changed since."""

    @property
    def is_stale(self) -> bool:
        """Whether it rests on beliefs that have more likely changed than not."""
        return not self.is_open and self.freshness < STALE

    def withhold(self) -> Answer:
        """Take its value away, so that the agent looks where it can. Return it."""
        self.value, self.source, self.confidence = None, Source.NONE, None
        return self

    @property
    def outcome(self) -> Outcome | None:
        """How the reasoner's last attempt ended, or None if it was not asked."""
        return self.verdict.outcome if self.verdict else None

    @property
    def is_open(self) -> bool:
        """Whether no belief or proof settles the question."""
        return self.source in _OPEN

    @property
    def chance(self) -> float | None:
        """The chance that the formula is true, or None if it was neither settled nor guessed."""
        if self.source in _OPEN:
            return self.guess and self.guess.chance
        sure = 1.0 if self.confidence is None else self.confidence
        return sure if self.value else 1 - sure

    def to_json(self) -> dict[str, Any]:
        """The answer's fields as decisions.jsonl has them."""
        return {
            "formula": str(self.formula),
            "answer": self.value,
            "source": self.source.value,
            "outcome": self.outcome and self.outcome.value,
            "confidence": self.confidence and round(float(self.confidence), 6),
            "work": self.work,
            "guess_work": self.guess_work,
            "method": self.method,
        }
