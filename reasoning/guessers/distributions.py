"""A weight for each of some states, which gives any formula a chance."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import work
from ..kernel.states import MAX_LISTED, States, coin_flips, repeat, signs, unpack
from ..logic.evaluation import evaluate, holds
from ..logic.formula import Atom, Formula, Not
from .guesses import Guess

# An atom that the states know nothing of is a fair coin. Up to this many in one question are
# tried in every combination, and more are sampled.
MOST_COINS_TRIED = 6
COIN_SAMPLES = 1 << 14
MOST_COMPARED = 4096


class Backing(NamedTuple):
    """Another source of chances, and how many states of a sample it is worth."""

    chance: Callable[[Formula], float]
    worth: float = 1

    def margin(self, question: Formula) -> float:
        if type(question) is Not:
            return -self.margin(question.parts[0])  # So that the two are exact opposites.
        return 2 * self.chance(question) - 1


def _half(question: Formula) -> float:
    return 0.5


NO_BACKING = Backing(_half)


class Distribution:
    """Over the states in `mask`: uniform, or else by `weights`, which add up to 1.

    `atoms` are those that the states give a value to. A sample can miss a rare state, so it is
    mixed with its `backing`, and never gives certainty.

    Attributes:
        is_exact: Every possible state has its due weight.
        work: What it has taken so far.
    """

    def __init__(
        self,
        states: States,
        atoms: Container[Atom],
        mask: int | None = None,
        weights: NDArray[np.floating] | None = None,
        backing: Backing = NO_BACKING,
    ) -> None:
        self._backing, self.is_exact, self.work = backing, states.exhaustive, 0.0
        self.states, self.atoms = states, atoms
        self.mask = states.everywhere if mask is None else mask
        self.size = self.mask.bit_count()
        self.weights = None if weights is None else weights.astype(np.float32)

    def margin(self, question: Formula) -> float:
        """The chance that the question is true, less the chance that it is false."""
        cases = self.cases(question)
        margin = min(1.0, max(-1.0, sum(map(self._margin, cases)) / len(cases)))
        self.work += work.GUESS + len(cases) * work.evaluating(question.size + 8, self.states.count)
        if self.is_exact:
            return margin
        worth = self._backing.worth
        return (margin * self.size + self._backing.margin(question) * worth) / (self.size + worth)

    def chance(self, question: Formula) -> float:
        return (1 + self.margin(question)) / 2

    def guess(self, question: Formula) -> Guess:
        margin = self.margin(question)
        answer = margin > 0 if margin else self._break_tie(question)
        return Guess(answer, (1 + abs(margin)) / 2)

    def cases(self, formula: Formula) -> list[int]:
        """The states in which the formula holds, for each way that its coins can fall."""
        states = self.states
        coins = [atom for atom in formula.atoms if atom not in self.atoms]
        if not coins:
            return [states.where(formula)]
        known = {atom: states[atom] for atom in formula.atoms if atom in self.atoms}
        if len(coins) > MOST_COINS_TRIED:
            return list(self._tossed(formula, known, coins))
        return [
            evaluate(formula, known | dict(zip(coins, values, strict=True)), states.everywhere)
            for values in product((0, states.everywhere), repeat=len(coins))
        ]

    def truth(self, formula: Formula) -> NDArray[np.float32]:
        """The formula's value in each state: 1, 0, or its chance where coins decide."""
        return unpack(self.cases(formula), self.states.count).mean(axis=0, dtype=np.float32)

    def signs(self, formulas: Sequence[Formula]) -> NDArray[np.floating]:
        """A row for each formula. The dot product of two is twice their similarity, less 1."""
        rows, shares = self._sample
        return np.array([2 * self.truth(formula)[rows] - 1 for formula in formulas]) * shares**0.5

    @cached_property
    def _sample(self) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
        """The states in the mask, evenly thinned if there are many, and the share of each."""
        rows = np.flatnonzero(unpack([self.mask], self.states.count)[0])
        shares = np.ones(len(rows), np.float32) if self.weights is None else self.weights[rows]
        if len(rows) > MOST_COMPARED:
            rows = rows[systematic(shares, MOST_COMPARED, np.random.default_rng(0))]
            shares = np.ones(len(rows), np.float32)
        return rows, shares / shares.sum()

    def _margin(self, bits: int) -> float:
        true = (bits & self.mask).bit_count()
        if self.weights is None or true in (0, self.size):
            return (2 * true - self.size) / self.size
        return float(signs(bits, self.states.count) @ self.weights)

    def _break_tie(self, question: Formula) -> bool:
        """The question's value in the first state, so that its negation gets the other answer."""
        first, known = self.mask & -self.mask, filter(self.atoms.__contains__, question.atoms)
        return holds(question, {atom for atom in known if self.states[atom] & first})

    def _tossed(self, formula: Formula, known: dict[Atom, int], coins: list[Atom]) -> Iterator[int]:
        """`cases` for random tosses. Where states are few, many tosses are evaluated at once."""
        count, everywhere = self.states.count, self.states.everywhere
        tosses = max(2, min(COIN_SAMPLES // self.size, 256, MAX_LISTED // len(coins)))
        at_once = min(tosses, max(1, COIN_SAMPLES // count))
        columns = {atom: repeat(bits, count, at_once) for atom, bits in known.items()}
        for turn in range(tosses // at_once):
            columns |= {atom: coin_flips(atom, count * at_once, turn) for atom in coins}
            bits = evaluate(formula, columns, (1 << count * at_once) - 1)
            yield from (bits >> toss * count & everywhere for toss in range(at_once))


def systematic(
    weights: NDArray[np.floating], count: int, rng: np.random.Generator
) -> NDArray[np.intp]:
    """Systematic resampling: `count` indices in proportion to the weights, with little noise."""
    totals = weights.cumsum(dtype=float)
    return totals[:-1].searchsorted((np.arange(count) + rng.random()) * (totals[-1] / count))
