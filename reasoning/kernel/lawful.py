"""States that obey the laws: from the world's prior, or from the laws alone."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from math import inf, log

import numpy as np

from ..clock import setting_up
from ..errors import InputError
from ..logic.formula import Atom, Formula, conjuncts, labelled
from ..logic.laws import Laws
from ..logic.priors import ConditionalPrior
from ..randomness import stream
from .diagram import Diagram, TooLargeError
from .states import MatrixStates, States, coin_flips, pack, repeat, unpack

# A pool is drawn once for all runs, so it cannot take any one run's seed.
POOL_SEED = 0
POOL_SIZE = 1 << 15
POOL_STATES = 1 << 13
_MOST_COINS_KEPT = 1 << 14
# A rate of 0 or 1 must still give way to a percept.
_RAREST_RATE = 1e-9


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


class _Drawn(States):
    def __init__(self, laws: Laws) -> None:
        super().__init__(POOL_STATES)
        lawful = _by_rates(laws) if laws.rates else lawful_states(laws, {}, POOL_STATES, POOL_SEED)
        order = np.random.default_rng(POOL_SEED).permutation(max(lawful.count, POOL_STATES))
        self._lawful = lawful.select(order[:POOL_STATES] % lawful.count, exhaustive=False)
        self._positions, self._rates = laws.shared(positions), laws.rates

    def column(self, atom: Atom) -> int:
        if atom in self._positions:
            with setting_up():
                return self._lawful[atom]
        if len(self) > _MOST_COINS_KEPT + len(self._positions):
            self.clear()
        rate = self._rates.get(atom.name)
        if rate is None:
            return coin_flips(atom, self.count, POOL_SEED)
        return pack(stream(POOL_SEED, str(atom)).random(self.count) < rate)


def drawn_states(laws: Laws) -> States:
    """`POOL_STATES` lawful states in random order. Get them with `laws.shared(drawn_states)`.

    An atom outside the laws is true at its rate, or else as often as a fair coin.
    """
    return _Drawn(laws)


def rate_penalties(atoms: Iterable[Atom], laws: Laws) -> dict[Formula, float]:
    """For each atom that has a rate, its usual value and the log odds in favour of that."""
    rates = ((atom, laws.rates.get(atom.name, 0.5)) for atom in atoms)
    return {
        labelled(atom, rate > 0.5): abs(log(max(rate, _RAREST_RATE) / max(1 - rate, _RAREST_RATE)))
        for atom, rate in rates
        if rate != 0.5
    }


def _by_rates(laws: Laws) -> States:
    """Lawful states by their rates: from a decision diagram, or else by resampling."""
    rates, rng = rate_penalties(laws.atoms, laws), np.random.default_rng(POOL_SEED)
    with suppress(TooLargeError):
        # A formula that costs nothing makes sure that each atom is drawn.
        free = [(atom, 0.0) for atom in laws.atoms]
        firm = [(part, inf) for law in laws for part in conjuncts(law.formula)]
        diagram = Diagram([*firm, *rates.items(), *free])
        if laws.atoms and diagram.log_weight > -inf:
            return MatrixStates(diagram.draw(POOL_STATES, rng), diagram.atoms)
    states = laws.shared(_pool)
    gains = np.array([*rates.values()]) @ unpack([*map(states.where, rates)], states.count)
    shares = np.exp(gains - gains.max())
    return states.select(rng.choice(states.count, POOL_STATES, p=shares / shares.sum()), False)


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
