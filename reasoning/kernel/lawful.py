"""States that obey the laws: from the world's prior, or from the laws alone."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ..errors import InputError
from ..logic.formula import Atom
from ..logic.laws import Laws
from ..logic.priors import ConditionalPrior
from .states import MatrixStates, States, coin_flips, repeat

# A pool is drawn once for all runs, so it cannot take any one run's seed.
POOL_SEED = 0
POOL_SIZE = 1 << 15


def positions(laws: Laws) -> dict[Atom, int]:
    """Where each atom stands in `laws.atoms`."""
    return {atom: position for position, atom in enumerate(laws.atoms)}


def lawful_states(laws: Laws, known: Mapping[Atom, bool], count: int, seed: int) -> States:
    """States that obey the laws, and fit as much of `known` as the prior can arrange."""
    prior = laws.shared(_conditional_prior)
    if prior is None:
        return laws.shared(_pool)
    return _checked(prior.draw_given(known, count, np.random.default_rng(seed)), laws)


class OpenSample(States):
    """About `count` states over any atoms at all: those outside the laws are fair coins."""

    def __init__(self, laws: Laws, count: int, seed: int) -> None:
        lawful = lawful_states(laws, {}, count, seed)
        if lawful.count > count:
            chosen = np.random.default_rng(seed).choice(lawful.count, count, replace=False)
            lawful = lawful.select(chosen, exhaustive=False)
        self._lawful, self._copies = lawful, count // lawful.count
        self._positions, self._seed = laws.shared(positions), seed
        super().__init__(lawful.count * self._copies)

    def column(self, atom: Atom) -> int:
        if atom not in self._positions:
            return coin_flips(atom, self.count, self._seed)
        return repeat(self._lawful[atom], self._lawful.count, self._copies)


def _conditional_prior(laws: Laws) -> ConditionalPrior | None:
    return laws.prior if isinstance(laws.prior, ConditionalPrior) else None


def _pool(laws: Laws) -> States:
    rng = np.random.default_rng(POOL_SEED)
    if laws.prior is not None:
        return _checked(laws.prior.draw(POOL_SIZE, rng), laws)
    if not laws.atoms:
        return States(1, exhaustive=True)
    from .models import models_of

    matrix, exhaustive = models_of(laws, rng)
    return MatrixStates(matrix, laws.shared(positions), exhaustive)


def _checked(drawn: object, laws: Laws) -> States:
    if isinstance(drawn, States):
        return drawn
    matrix = np.asarray(drawn, dtype=bool)
    if matrix.ndim != 2 or not len(matrix) or matrix.shape[1] != len(laws.atoms):
        raise InputError(
            f"{type(laws.prior).__name__} must draw a row for each state and a column for each of "
            f"the {len(laws.atoms)} atoms of the laws, but drew the shape {matrix.shape}"
        )
    return MatrixStates(matrix, laws.shared(positions))
