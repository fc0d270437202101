"""What a reasoner is asked, and what it answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Protocol

from ..logic.formula import Atom, Formula

if TYPE_CHECKING:
    from .proofs import Proof


class Outcome(StrEnum):
    """What the reasoner found. A timeout says nothing about the question."""

    PROVED = "proved"
    REFUTED = "refuted"
    UNDETERMINED = "undetermined"
    TIMEOUT = "timeout"
    INCONSISTENT = "inconsistent"


@dataclass(frozen=True, slots=True)
class Verdict:
    """An outcome, the work that it took, and the proof if the reasoner gives one."""

    outcome: Outcome
    work: int
    proof: Proof | None = None

    @property
    def answer(self) -> bool | None:
        """True if proved, false if refuted, and otherwise None."""
        return {Outcome.PROVED: True, Outcome.REFUTED: False}.get(self.outcome)


@dataclass(frozen=True, slots=True)
class Consistency:
    """Whether the laws and beliefs can all be true: None if the check ran out of budget or time.

    True comes with a `model`, and False with beliefs that `conflict` (not always the fewest).
    """

    consistent: bool | None
    model: dict[Atom, bool] | None = None
    core: tuple[Formula, ...] = ()
    work: int = 0
    proof: Proof | None = None

    @property
    def conflict(self) -> tuple[Formula, ...]:
        """The beliefs that the proof uses or, without one, the `core` that the solver names."""
        return self.proof.beliefs if self.proof else self.core


class Reasoner(Protocol):
    """Decides questions from laws and beliefs. A class is built as `Reasoner(laws)`."""

    def load(self, beliefs: Sequence[Formula]) -> int:
        """Replace the beliefs, forget what earlier questions taught, and return the work done."""
        ...

    def ask(
        self, question: Formula, budget: int | None = None, deadline: float | None = None
    ) -> Verdict:
        """Decide the question within `budget` steps and `deadline` seconds; None is no limit."""
        ...
