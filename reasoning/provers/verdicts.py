"""What a reasoner is asked, and what it answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from ..errors import InputError
from ..logic.formula import Atom, Formula

if TYPE_CHECKING:
    from .proofs import Proof


class Outcome(StrEnum):
    """What the reasoner found. Each member is equal to its name in lower case.

    Attributes:
        PROVED: The question follows.
        REFUTED: Its negation follows.
        UNDETERMINED: Neither follows: there is a model for each.
        TIMEOUT: The budget or the deadline ran out. This says nothing about the question.
        INCONSISTENT: The laws and beliefs contradict each other.
    """

    PROVED = "proved"
    REFUTED = "refuted"
    UNDETERMINED = "undetermined"
    TIMEOUT = "timeout"
    INCONSISTENT = "inconsistent"


_ANSWERS = {Outcome.PROVED: True, Outcome.REFUTED: False}


@dataclass(frozen=True, slots=True)
class Verdict:
    """A reasoner's reply to one question.

    Attributes:
        outcome: What was found.
        work: What it took, in resolution steps.
        proof: Unless the outcome is open, or the reasoner gives no proofs.
        upkeep: Work on the beliefs that `load` had put off. It counts against no budget.
        core: The beliefs that the answer rests on, from a reasoner that gives no proof.
    """

    outcome: Outcome
    work: int
    proof: Proof | None = None
    upkeep: int = 0
    core: tuple[Formula, ...] | None = None

    @property
    def beliefs(self) -> tuple[Formula, ...] | None:
        """Those that the answer rests on, or None if the reasoner does not say."""
        return self.proof.beliefs if self.proof else self.core

    @property
    def answer(self) -> bool | None:
        """True if proved, false if refuted, and otherwise None."""
        return _ANSWERS.get(self.outcome)


@dataclass(frozen=True, slots=True)
class Consistency:
    """Whether the laws and beliefs can all be true.

    Attributes:
        consistent: None if the budget or the deadline ran out.
        model: If they are consistent, a value for each atom.
        core: If not, the beliefs that a solver without proofs blames. Read `conflict` instead.
        work: The steps that the check took.
        proof: The proof that they conflict.
    """

    consistent: bool | None
    model: dict[Atom, bool] | None = None
    core: tuple[Formula, ...] = ()
    work: int = 0
    proof: Proof | None = None

    @property
    def conflict(self) -> tuple[Formula, ...]:
        """Beliefs that cannot all be true. They are not always the fewest that conflict."""
        return self.proof.beliefs if self.proof else self.core


class Reasoner:
    """What a reasoner does. It is built as `TheClass(laws)`, and need not inherit from this."""

    def load(self, beliefs: Sequence[Formula]) -> int:
        """Replace the beliefs, before any questions about them.

        Args:
            beliefs: All that is believed, besides the laws.

        Returns:
            The work done, in resolution steps. It is upkeep, and counts against no budget.
        """
        raise NotImplementedError

    def ask(
        self, question: Formula, budget: int | None = None, deadline: float | None = None
    ) -> Verdict:
        """Decide whether the question, or its negation, follows from the laws and beliefs.

        Args:
            question: It may have atoms that appear nowhere else.
            budget: The steps allowed. By default there is no limit.
            deadline: The seconds allowed. With one, a result may not repeat.

        Returns:
            The outcome, with the work done and any proof.
        """
        raise NotImplementedError

    def check(self, budget: int | None = None, deadline: float | None = None) -> Consistency:
        """Decide whether the laws and beliefs can all be true. Only `hunch check` needs this.

        Args:
            budget: The steps allowed. By default there is no limit.
            deadline: The seconds allowed. With one, a result may not repeat.

        Returns:
            A model, or beliefs that conflict.
        """
        raise InputError(f"the reasoner {type(self).__name__} has no method check(budget)")
