"""What a guesser is asked, and what it answers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ..errors import InputError
from ..logic.formula import Formula


class Guess(NamedTuple):
    """A guesser's reply to one question.

    Attributes:
        answer: Whether the formula is guessed to be true.
        confidence: The probability that this answer is right.
    """

    answer: bool
    confidence: float

    @classmethod
    def of(cls, chance: float) -> Guess:
        """The guess about a formula that is true with this probability."""
        return cls(chance > 0.5, max(chance, 1 - chance))

    @property
    def chance(self) -> float:
        """The probability that the formula is true."""
        return self.confidence if self.answer else 1 - self.confidence


class Evidence(NamedTuple):
    """One belief's part in a guess.

    Attributes:
        belief: The belief.
        similarity: The share of states on which it agrees with the question, before any belief.
        weight: What it adds to the question's chance, averaged over the orders in which the beliefs
            could have come: an estimate of its Shapley value.
    """

    belief: Formula
    similarity: float
    weight: float


class Reminder(NamedTuple):
    """A remembered state that resembles the present one.

    Attributes:
        row: Its place in the experience, from 0.
        share: Its share of the say in the guess, from 0 to 1.
    """

    row: int
    share: float


class Account(NamedTuple):
    """Why a guess came out as it did. The parts add up to the chance that the formula is true.

    Attributes:
        base: The chance before any belief, from the laws and experience.
        beliefs: The beliefs that moved it most, heaviest first.
        rest: What the other beliefs moved it by, and what the estimates miss.
        remembered: Where experience mattered, the remembered states that had most say.
    """

    base: float
    beliefs: list[Evidence]
    rest: float
    remembered: Sequence[Reminder] = ()

    @classmethod
    def of(
        cls,
        chance: float,
        base: float,
        beliefs: list[Evidence],
        remembered: Sequence[Reminder] = (),
    ) -> Account:
        """The account of this chance, in which `rest` takes what the other parts leave."""
        return cls(base, beliefs, chance - base - sum(one.weight for one in beliefs), remembered)

    def to_json(self) -> dict[str, Any]:
        """The account as plain data."""
        beliefs = [
            {"belief": str(belief), "similarity": round(similarity, 6), "weight": round(weight, 6)}
            for belief, similarity, weight in self.beliefs
        ]
        data = {"base": round(self.base, 6), "beliefs": beliefs, "rest": round(self.rest, 6)}
        remembered = [{"row": row, "share": round(share, 6)} for row, share in self.remembered]
        return data | {"remembered": remembered} if remembered else data


def heaviest(evidence: Iterable[Evidence], count: int) -> list[Evidence]:
    """The items that weigh most, without those that weigh nothing."""
    weighty = [item for item in evidence if abs(item.weight) > 1e-6]
    return sorted(weighty, key=lambda item: -abs(item.weight))[:count]


def weighted(beliefs: Sequence[Formula], weights: Sequence[float] | None) -> dict[Formula, float]:
    """Each belief with its weight. One that is given twice keeps the higher."""
    distinct = {1.0} if weights is None else set(weights)
    is_paired = weights is None or len(weights) == len(beliefs)
    if not is_paired or not all(0 < weight <= 1 for weight in distinct):
        raise InputError("each belief needs one weight, above 0 and at most 1")
    if weights is None or distinct == {1.0}:
        return dict.fromkeys(beliefs, 1.0)
    found: dict[Formula, float] = {}
    for belief, weight in zip(beliefs, weights, strict=True):
        found[belief] = max(float(weight), found.get(belief, 0.0))
    return found
