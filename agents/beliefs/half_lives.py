"""Learns how fast each predicate changes, from how often percepts overturn older beliefs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...reasoning.logic.formula import Formula, as_literal, conjuncts
from .base import NOTE, Belief, Beliefs
from .confidence import PriorChances, still_true
from .revision import Loss

FIRST_HALF_LIFE = 10.0
"""That of a predicate which no percept has yet confirmed or overturned."""

# From a fact that is drawn afresh in nearly every step, to one that hardly ever changes.
_DOUBLINGS = np.arange(-6, 10.1, 0.5)
_CANDIDATES = FIRST_HALF_LIFE * 2**_DOUBLINGS
# Even over the short ones, and thinning over the long, so that it errs towards doubt.
_LOG_PRIOR = -np.log1p((_DOUBLINGS.clip(min=0) / 4) ** 2)

_rounded = lru_cache(1 << 10)(round)  # Rounding to decimals is slow.

_Check = tuple[int, float, float, float, bool]
"""A belief's age, trust and prior chance, the percept's trust, and whether the two agreed."""


class _Posterior:
    """Over the candidates for a half-life."""

    def __init__(self, logs: NDArray[np.floating]) -> None:
        self.logs = logs
        below = np.exp(logs - logs.max()).cumsum()
        self.median: float = _CANDIDATES.item(below.searchsorted(below[-1] / 2))


_PRIOR = _Posterior(_LOG_PRIOR)


@lru_cache(maxsize=1 << 14)
def _updated(before: _Posterior, checks: tuple[tuple[_Check, int], ...]) -> _Posterior:
    """The agents of a crowd often make the same checks in the same order."""
    return _Posterior(sum((count * _log_likelihood(*one) for one, count in checks), before.logs))


class _Evidence:
    """The checks of one predicate's beliefs."""

    def __init__(self) -> None:
        self.posterior = _PRIOR
        self.pending: dict[_Check, int] = {}
        self.checks = self.weighed = 0

    def half_life(self) -> float:
        """The median of the posterior."""
        self.posterior = _updated(self.posterior, tuple(self.pending.items()))
        self.pending, self.weighed = {}, self.checks
        return self.posterior.median


class HalfLifeLearner:
    """Keeps `beliefs.learned_half_lives` up to date."""

    def __init__(self, beliefs: Beliefs, prior: PriorChances) -> None:
        self._beliefs, self._prior = beliefs, prior
        self._evidence: defaultdict[str, _Evidence] = defaultdict(_Evidence)
        self._sensed: dict[bool, set[str]] = {True: set(), False: set()}
        """The predicates that its senses have affirmed, and those that they have denied."""

    def confirm(self, sensed: Iterable[Belief]) -> None:
        """Count the held literals that these percepts repeat. Call it before they are taken in."""
        held = self._beliefs.held
        for formula, _, _, trust in sensed:
            for part in (formula,) if formula.literal else conjuncts(formula):
                if literal := part.literal:
                    self._sensed[literal[1]].add(literal[0].name)
                    if part in held:
                        self._count(held[part], literal[0].name, trust, True)

    def overturn(
        self, losses: Iterable[Loss], sensed: Sequence[Belief], told: set[Formula]
    ) -> None:
        """Count the literals that lost to these percepts, unless a teammate `told` of it too."""
        for belief, _, against, _ in losses:
            literal = as_literal(belief.formula)
            # What no sense reports is never confirmed, so its losses alone would mislead.
            if literal is None or literal[0].name not in self._sensed[literal[1]]:
                continue
            winners = {one.formula for one in against}
            percepts = (one for one in sensed if not winners.isdisjoint(conjuncts(one.formula)))
            if winners.isdisjoint(told) and (percept := next(percepts, None)):
                self._count(belief, literal[0].name, percept.trust, agreed=False)

    def _count(self, held: Belief, predicate: str, trust: float, agreed: bool) -> None:
        formula, source, step, old_trust = held
        age = self._beliefs.now - step
        if age <= 0 or source == NOTE or predicate in self._beliefs.half_lives:
            return
        evidence, prior = self._evidence[predicate], _rounded(self._prior(formula), 3)
        check = age, _rounded(old_trust, 2), prior, trust, agreed
        evidence.pending[check] = evidence.pending.get(check, 0) + 1
        evidence.checks += 1
        # One more confirmation among many changes little.
        if not agreed or evidence.checks > 1.2 * evidence.weighed:
            self._beliefs.learned_half_lives[predicate] = evidence.half_life()


@lru_cache(maxsize=1 << 12)
def _log_likelihood(
    age: int, trust: float, prior: float, percepts_trust: float, agreed: bool
) -> NDArray[np.floating]:
    true = still_true(trust, 0.5 ** (age / _CANDIDATES), prior)
    agrees = true * percepts_trust + (1 - true) * (1 - percepts_trust)
    return np.log((agrees if agreed else 1 - agrees) + 1e-9)
