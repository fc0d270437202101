"""What a guesser is asked, and what it answers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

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
        weight: How much lower the chance of the question would be without this belief.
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
        rest: What the other beliefs moved it by, and what beliefs did only together.
        remembered: Where experience mattered, the remembered states that had most say.
    """

    base: float
    beliefs: list[Evidence]
    rest: float
    remembered: Sequence[Reminder] = ()

    def to_json(self) -> dict[str, Any]:
        """The account as plain data."""
        beliefs = [
            {"belief": str(belief), "similarity": round(similarity, 6), "weight": round(weight, 6)}
            for belief, similarity, weight in self.beliefs
        ]
        data = {"base": round(self.base, 6), "beliefs": beliefs, "rest": round(self.rest, 6)}
        remembered = [{"row": row, "share": round(share, 6)} for row, share in self.remembered]
        return data | {"remembered": remembered} if remembered else data


class Guesser(Protocol):
    """Guesses from laws and beliefs. A class is built as `Guesser(laws, seed)`.

    A guesser may also have these, which are used if they are there:

    - `method`, a word for how the present guesses are made.
    - `is_exact`, true if no proof from the laws and beliefs could better the latest guess.
    - `remember(experience)`, which begins an episode with the agent's `Experience`.
    - `follow(changes)`, which tells it the atoms that the agent's own actions have flipped.
    - `base(question)`, the chance of a question before any belief.
    - `reminders()`, the remembered states that have most say.
    """

    def fit(self, beliefs: Sequence[Formula], weights: Sequence[float] | None = None) -> None:
        """Replace the beliefs. A weight, above 0 and at most 1, is the chance that one is sound."""
        ...

    def guess(self, question: Formula) -> Guess:
        """The likelier answer to the question."""
        ...

    def evidence(self, question: Formula, count: int = 5) -> list[Evidence]:
        """The `count` beliefs that weighed most in the guess, heaviest first. Changes nothing."""
        ...


def account_of(guesser: Guesser, question: Formula, guess: Guess, count: int = 5) -> Account:
    """The account of a guess. A guesser that has no `base` starts from an even chance."""
    base = getattr(guesser, "base", lambda _: 0.5)(question)
    beliefs = guesser.evidence(question, count)
    rest = Guess(*guess).chance - base - sum(one.weight for one in beliefs)
    return Account(base, beliefs, rest, getattr(guesser, "reminders", list)())


def heaviest(evidence: Iterable[Evidence], count: int) -> list[Evidence]:
    """The items that weigh most, without those that weigh nothing."""
    weighty = [item for item in evidence if abs(item.weight) > 1e-6]
    return sorted(weighty, key=lambda item: -abs(item.weight))[:count]


def weighted(beliefs: Sequence[Formula], weights: Sequence[float] | None) -> dict[Formula, float]:
    """Each belief with its weight. One that is given twice keeps the higher."""
    weights = [1.0] * len(beliefs) if weights is None else weights
    if len(weights) != len(beliefs) or not all(0 < weight <= 1 for weight in weights):
        raise InputError("each belief needs one weight, above 0 and at most 1")
    found: dict[Formula, float] = {}
    for belief, weight in zip(beliefs, weights, strict=True):
        found[belief] = max(float(weight), found.get(belief, 0.0))
    return found
