"""How much each belief adds to a question's chance: how much lower that would be without it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property

from ..logic.formula import Formula, conjuncts
from ..logic.laws import Laws
from .constraints import Constraints, constraints_of
from .counting import Census, counted_by_solver
from .population import Population
from .recall import NO_LEANINGS, Leanings
from .ridge import Floats
from .sample import Weigher
from .votes import Vote

MOST_BELIEFS_REFITTED = 128
MOST_BELIEFS_SOLVED = 8
MOST_BELIEFS_RECALLED = 8
# A sampled weight below this may be noise, so it is left to the account's `rest`.
LEAST_SAMPLED_WEIGHT = 0.06

_Weights = dict[Formula, float]
_Refit = Callable[[Formula | None], Vote | None]
"""Gives the vote without one belief, or with them all for None."""


class BeliefWeights:
    """The weights of one set of beliefs.

    `population` is kept for accounts alone, and `with_experience` gives the vote of some
    beliefs and the experience, from new states.

    Where a fit is cheap, each belief is left out in turn. Elsewhere its weight is read off the
    states that break it, which the population has many of.
    """

    def __init__(
        self,
        laws: Laws,
        beliefs: Mapping[Formula, float],
        constraints: Constraints,
        leanings: Leanings,
        population: Population,
        with_experience: Callable[[Constraints], Vote],
    ) -> None:
        self._laws, self._beliefs, self._constraints = laws, beliefs, constraints
        self._leanings, self._population = leanings, population
        self._with_experience = with_experience

    def about(self, question: Formula, by_solver: bool) -> _Weights:
        """The beliefs that weigh in a question. `by_solver`: a SAT solver listed the states."""
        beliefs = self._beliefs
        if len(beliefs) <= MOST_BELIEFS_REFITTED and self._leanings is NO_LEANINGS:
            counted = _left_out(beliefs, question, lambda one: self._census(one).vote_on(question))
            if counted is not None:
                return counted
            if not self._population.can_move:
                return _significant(_left_out(beliefs, question, self._drawn) or {})
        if len(beliefs) <= MOST_BELIEFS_RECALLED and self._leanings is not NO_LEANINGS:
            return _significant(_left_out(beliefs, question, self._recalled) or {})
        slopes = self._slopes(question)
        weights = _significant({belief: slopes[belief] for belief in beliefs})
        if by_solver:
            # Flips hardly reach the few states that fit, so the sampled weights are rough. They
            # only pick the beliefs that the solver then leaves out in turn.
            suspects = sorted(weights, key=lambda one: -abs(weights[one]))[:MOST_BELIEFS_SOLVED]
            return _left_out(suspects, question, self._solved) or {}
        return weights

    @cached_property
    def _census(self) -> Callable[[Formula | None], Census]:
        return cache(lambda belief: Census(self._laws, self._without(belief)))

    @cached_property
    def _drawn(self) -> _Refit:
        move = self._population.move_towards
        return cache(lambda belief: move(self._without(belief), NO_LEANINGS).vote())

    @cached_property
    def _solved(self) -> _Refit:
        return cache(lambda belief: counted_by_solver(self._laws, self._without(belief)))

    @cached_property
    def _recalled(self) -> _Refit:
        return cache(lambda belief: self._with_experience(self._without(belief)))

    @cached_property
    def _slopes(self) -> Weigher:
        whole = constraints_of(self._beliefs, self._laws, self._constraints, whole=True)
        return self._population.move_towards(whole, self._leanings).weigher(self._support())

    def _support(self) -> dict[Formula, Floats]:
        """What the anchors would lose with each belief: the support of the parts only it has."""
        support = self._leanings.support
        parts = {one: conjuncts(one) if w == 1 else (one,) for one, w in self._beliefs.items()}
        holders = Counter(part for each in parts.values() for part in set(each))
        found: dict[Formula, Floats] = {}
        for belief, each in parts.items():
            for part in dict.fromkeys(each):
                if part in support and holders[part] == 1:
                    found[belief] = found.get(belief, 0) + support[part]
        return found

    def _without(self, left_out: Formula | None) -> Constraints:
        others = {one: weight for one, weight in self._beliefs.items() if one is not left_out}
        return constraints_of(others, self._laws, self._constraints)


def _left_out(beliefs: Iterable[Formula], question: Formula, refit: _Refit) -> _Weights | None:
    """Each belief's weight by leaving it out, or None if one of the fits cannot be made."""
    if (whole := refit(None)) is None:
        return None
    chance, weights = whole.chance(question), _Weights()
    for belief in beliefs:
        if (vote := refit(belief)) is None:
            return None
        weights[belief] = chance - vote.chance(question)
    return weights


def _significant(weights: _Weights) -> _Weights:
    return {one: weight for one, weight in weights.items() if abs(weight) >= LEAST_SAMPLED_WEIGHT}
