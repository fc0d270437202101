"""The guessers that a real one must beat: `even`, `coin`, `prior` and `closed-world`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from .. import work
from ..kernel.lawful import drawn_states, positions
from ..kernel.measures import similarity
from ..logic.evaluation import evaluate, holds
from ..logic.formula import Atom, Formula, Not, as_literal, conjuncts
from ..logic.laws import NO_LAWS, Laws
from ..randomness import derive_seed
from .constraints import PRIOR_SAMPLES, prior_distribution
from .distributions import Distribution
from .guesser import Guesser
from .guesses import Evidence, Guess


class EvenGuesser(Guesser):
    """Gives every question a half, so that a plan simply tries things.

    Where an answer is needed, it supposes that nothing is in the way: that each atom is false.
    """

    method = "even"

    def guess(self, question: Formula) -> Guess:
        return Guess(holds(question, ()), 0.5)


class CoinGuesser(Guesser):
    """Knows nothing. It tosses a coin for each question, and again whenever the beliefs change."""

    method = "coin"

    def __init__(self, laws: Laws = NO_LAWS, seed: int = 0) -> None:
        super().__init__(laws, seed)
        self._toss = seed

    def fit(self, beliefs: Sequence[Formula], weights: Sequence[float] | None = None) -> None:
        self.work += len(beliefs) * work.FITTED_BELIEF
        self._toss = derive_seed(self.seed, *map(str, beliefs))

    def guess(self, question: Formula) -> Guess:
        if type(question) is Not:
            return Guess(not self.guess(question.parts[0]).answer, 0.5)
        return Guess(derive_seed(self._toss, str(question)) % 2 == 1, 0.5)


class PriorGuesser(Guesser):
    """Knows the laws and their rates, and ignores the beliefs."""

    method = "prior"

    def guess(self, question: Formula) -> Guess:
        distribution = self.laws.shared(_before_any_belief)
        self.work += work.GUESS + work.evaluating(question.size + 8, distribution.states.count)
        return distribution.guess(question)

    def base(self, question: Formula) -> float:
        return self.laws.shared(_before_any_belief).chance(question)


def _before_any_belief(laws: Laws) -> Distribution:
    return (
        Distribution(laws.shared(drawn_states), _Rated(laws))
        if laws.rates
        else laws.shared(prior_distribution)
    )


class _Rated:
    """The atoms that have a law or a rate."""

    def __init__(self, laws: Laws) -> None:
        self._laws = laws

    def __contains__(self, atom: Any) -> bool:
        return atom.name in self._laws.rates or atom in self._laws.shared(positions)


class ClosedWorldGuesser(Guesser):
    """Takes every atom to be false unless it is believed, and never doubts."""

    method = "closed-world"

    def __init__(self) -> None:
        self._true: dict[Atom, Formula] = {}

    def fit(self, beliefs: Sequence[Formula], weights: Sequence[float] | None = None) -> None:
        self.work += len(beliefs) * work.FITTED_BELIEF
        self._true = {
            literal[0]: belief
            for belief in beliefs
            for literal in map(as_literal, conjuncts(belief))
            if literal and literal[1]
        }

    def guess(self, question: Formula) -> Guess:
        return Guess(holds(question, self._true), 1.0)

    def base(self, question: Formula) -> float:
        return float(holds(question, ()))

    def evidence(self, question: Formula, count: int = 5) -> list[Evidence]:
        """The believed atoms that the answer turns on."""
        true = [atom for atom in question.atoms if atom in self._true]
        answer, everywhere = holds(question, self._true), (1 << len(true)) - 1
        # In state i, the i-th believed atom is forgotten.
        columns = dict.fromkeys(question.atoms, 0)
        columns.update({atom: everywhere ^ 1 << index for index, atom in enumerate(true)})
        changed = evaluate(question, columns, everywhere) ^ everywhere * answer
        decisive = {self._true[atom]: None for i, atom in enumerate(true) if changed >> i & 1}
        sampled = partial(similarity, question, samples=PRIOR_SAMPLES)
        return [Evidence(each, sampled(each), 2.0 * answer - 1) for each in list(decisive)[:count]]
