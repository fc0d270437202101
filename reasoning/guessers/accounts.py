"""Each belief's share of a guess: an estimate of its Shapley value.

The beliefs are taken in several orders. In each, a belief's share is what it adds to the chance
that those before it gave. That chance is counted while enough states fit, and after that the
regression carries it on. For a guess that the regression made, the regression gives it all.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache, cached_property, lru_cache
from itertools import permutations
from math import exp, factorial, log, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..kernel.lawful import drawn_states
from ..kernel.states import Words, ones, pack_rows, words
from ..logic.formula import Formula, Iff
from .constraints import penalty_of, prior_chance
from .counting import listed_states
from .distributions import Distribution
from .first_guess import FirstGuess
from .guesses import Account, Evidence, Reminder, heaviest
from .ridge import Floats

MOST_ORDERS, FEWEST_ORDERS = 120, 4
# The orders times the square of the beliefs, and the orders times the listed states.
_WORK_ON_ORDERS, _WORK_ON_STATES = 6_000, 6_000_000
ENOUGH_STATES = 30
_MOST_REMINDERS, _LEAST_SHARE_SHOWN = 3, 0.05


class _Paths(NamedTuple):
    """For each order, the chance before any belief and after each, and the noise in each step."""

    chances: Floats
    noise: Floats


class Accountant:
    """Gives accounts for one set of beliefs. `first` is the regression on those."""

    def __init__(self, first: FirstGuess) -> None:
        self._first, self._laws = first, first.at_hand.laws
        self._beliefs: Mapping[Formula, float] = first.beliefs
        self._factors: Callable[[float], tuple[Floats, Floats]] = cache(self._factorised)

    def base(self, question: Formula, by_regression: bool = False) -> float:
        """The question's chance before any belief."""
        if by_regression or self._first.at_hand.remembered:
            states = self._first.at_hand
            return float(self._truth(question) @ states.weights(states.share_of_the_laws))
        return self._counted_over.chance(question)

    def account(self, question: Formula, chance: float, count: int, by_regression: bool) -> Account:
        """The account of a guess that gave this chance. A share that may be noise is not named."""
        base = self.base(question, by_regression)
        if not self._beliefs:
            return Account.of(chance, base, [], self._reminders)
        is_counted = not (by_regression or self._first.at_hand.remembered)
        paths = self._by_count(question) if is_counted else self._by_regression(question)
        if by_regression:
            paths.chances[:, -1] = chance  # With all the beliefs, close rows have their say too.
        orders, places = self._orders, self._orders.argsort(axis=1)
        steps = np.take_along_axis(np.diff(paths.chances.clip(0, 1)), places, axis=1)
        shares, noise = steps.mean(axis=0), np.take_along_axis(paths.noise, places, 1).mean(axis=0)
        # The more beliefs there are, the further the luckiest of them strays by chance.
        is_clear = abs(shares) > noise * sqrt(2 * log(4 * len(shares)))
        if len(orders) < factorial(min(len(self._beliefs), 6)):
            # Where the orders disagree about the sign, others might tip it the other way.
            is_clear &= 2 * abs(shares) > abs(steps).mean(axis=0)
        beliefs = list(self._beliefs)
        clear = (Evidence(beliefs[at], 0, float(shares[at])) for at in np.flatnonzero(is_clear))
        named = [
            one._replace(similarity=prior_chance(Iff(one.belief, question), self._laws))
            for one in heaviest(clear, count)
        ]
        return Account.of(chance, base, named, self._reminders)

    @cached_property
    def _reminders(self) -> list[Reminder]:
        says = self._first.says()
        most = np.argsort(-says, kind="stable")[:_MOST_REMINDERS].tolist()
        return [Reminder(row, float(says[row])) for row in most if says[row] >= _LEAST_SHARE_SHOWN]

    @cached_property
    def _orders(self) -> NDArray[np.intp]:
        beliefs = len(self._beliefs)
        states = 1 if self._first.at_hand.remembered else self._counted_over.states.count
        wanted = min(_WORK_ON_ORDERS // beliefs**2, _WORK_ON_STATES // states, MOST_ORDERS)
        return _orders(beliefs, max(wanted, FEWEST_ORDERS))

    def _truth(self, question: Formula) -> Floats:
        """The question in the states at hand, as they were before any belief."""
        return Distribution(self._first.at_hand, self._first).truth(question)

    def _by_regression(self, question: Formula) -> _Paths:
        """With a Cholesky factor in each order, one sum gives the prediction of every prefix."""
        first, truth = self._first, self._truth(question)
        inverses, surprises = self._factors(first.strength(question))
        covariances = first.ridge.covariances(truth)[self._orders]
        steps = surprises * (inverses @ covariances[:, :, None])[:, :, 0]
        base = float(truth @ first.ridge.weights)
        chances = np.hstack([np.full((len(steps), 1), base), steps]).cumsum(axis=1)
        # Only the drawn states are a sample. The remembered ones are what there is to go by.
        drawn = first.ridge.spread[: first.at_hand.drawn]
        return _Paths(chances, abs(surprises) * np.sqrt(base * abs(1 - base) * (drawn @ drawn)))

    def _factorised(self, strength: float) -> tuple[Floats, Floats]:
        """For each order: the inverse of the kernel's factor, and how surprising each belief is."""
        ridge, orders = self._first.ridge, self._orders
        kernels = ridge.regularised(strength)[orders[:, :, None], orders[:, None, :]]
        inverses = np.linalg.inv(np.linalg.cholesky(kernels))
        return inverses, (inverses @ (1 - ridge.shares)[orders][:, :, None])[:, :, 0]

    def _by_count(self, question: Formula) -> _Paths:
        distribution, (masks, sizes) = self._counted_over, self._fitting
        cases = words(distribution.cases(question), distribution.states.count)
        true = np.zeros(sizes.shape)
        for column, mask in zip(true.T, masks, strict=False):
            column += sum(ones(mask & case) for case in cases)
        chances, noise = true / len(cases) / sizes, np.zeros(self._orders.shape)
        if not distribution.is_exact:
            before = chances[:, :-1]
            noise = np.sqrt(before * (1 - before) * np.diff(1 / sizes))
        if np.isnan(sizes).any():
            regressed = self._by_regression(question)
            steps = np.where(
                np.isnan(noise + sizes[:, 1:]), np.diff(regressed.chances), np.diff(chances)
            )
            noise = np.where(np.isnan(sizes[:, 1:]), regressed.noise, noise)
            chances = np.hstack([chances[:, :1], steps]).cumsum(axis=1)
        return _Paths(chances, noise)

    @cached_property
    def _counted_over(self) -> Distribution:
        """Every lawful state if they are few and the beliefs are firm, or else a large sample."""
        laws = self._laws
        is_plain = not laws.rates and all(weight == 1 for weight in self._beliefs.values())
        if is_plain and (listed := listed_states(laws, {}, self._beliefs)):
            return Distribution(*listed)
        return Distribution(laws.shared(drawn_states), self._first)

    @cached_property
    def _fitting(self) -> tuple[list[Words], Floats]:
        """The states that fit each order's first belief, its first two and so on, and how many.

        Where too few fit, their number is NaN.
        """
        distribution, orders = self._counted_over, self._orders
        count, enough = distribution.states.count, 1 if distribution.is_exact else ENOUGH_STATES
        kept, masks = words(self._kept(), count), [words([distribution.mask], count)]
        sizes = np.zeros((len(orders), len(kept) + 1))
        sizes[:, 0] = distribution.size
        for column, beliefs in zip(sizes.T[1:], orders.T, strict=True):
            masks.append(masks[-1] & kept[beliefs])
            column += ones(masks[-1])
            if column.max() < enough:
                break
        return masks, np.where(sizes < enough, np.nan, sizes)

    def _kept(self) -> list[int]:
        """The states that each belief lets through. A doubted one lets some that break it."""
        states = self._counted_over.states
        kept = list(map(states.where, self._beliefs))
        for place, weight in enumerate(self._beliefs.values()):
            if weight < 1:
                share = exp(
                    -penalty_of(weight, (kept[place].bit_count() + 0.5) / (states.count + 1))
                )
                kept[place] |= _some_states(states.count, round(share * 1024), place)
        return kept


@lru_cache(maxsize=4096)
def _some_states(count: int, in_1024: int, seed: int) -> int:
    return pack_rows(np.random.default_rng(seed).integers(1024, size=(1, count)) < in_1024)[0]


@lru_cache(maxsize=256)
def _orders(beliefs: int, most: int) -> NDArray[np.intp]:
    """All the orders, or else turns of random ones, each with its reverse.

    Turning gives every belief early places and late ones alike, and the reverse puts each pair in
    both orders.
    """
    if factorial(min(beliefs, 6)) <= most:
        return np.array(list(permutations(range(beliefs))))
    rng, turns = np.random.default_rng(beliefs), min(beliefs, most // 2)
    orders = [
        np.roll(shuffled, turn * beliefs // turns)
        for shuffled in (rng.permutation(beliefs) for _ in range(most // 2 // turns))
        for turn in range(turns)
    ]
    return np.vstack([orders, np.fliplr(orders)])
