"""The population at one moment, and what the classifier makes of it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..kernel.states import MatrixStates
from ..logic.formula import Atom, Formula
from .ridge import Floats, KernelRidge
from .votes import Vote

RIDGE = 2.0

Weigher = Callable[[Formula], dict[Formula, float]]
"""Gives, for a question, how much lower its chance would be without each belief."""


@dataclass(frozen=True)
class Sample:
    """Weighted states that roughly fit the beliefs."""

    matrix: NDArray[np.bool_]
    """A row for each state."""
    columns: Mapping[Atom, int]
    weights: Floats
    anchors: NDArray[np.intp]
    """For each state, the remembered state that it leans towards."""
    formulas: Sequence[Formula]
    broken: Floats
    """A row for each state, with a 1 for each of the formulas that it breaks."""
    paid: Floats
    """The penalty for breaking each formula that the weights allow for."""
    owed: Floats
    """Each formula's full penalty, which is infinite for a belief of full weight."""

    def vote(self, weights: Floats | None = None) -> Vote:
        """The vote of the states, by their own weights unless others are given."""
        states = MatrixStates(self.matrix, self.columns)
        return Vote(states, self.columns, weights=self.weights if weights is None else weights)

    def classified(self) -> Vote:
        """The vote once kernel ridge regression has made up for the penalties still owed."""
        ridge = KernelRidge(self.broken, self.weights, RIDGE)
        # The unpaid part of a penalty lowers the odds of breaking that belief by exp(-unpaid).
        left = ridge.shares * np.exp(self.paid - self.owed)
        return self.vote(ridge.state_weights(left / np.maximum(left + 1 - ridge.shares, 1e-9)))

    def meets_beliefs(self) -> bool:
        """Whether some of the states keep all the laws and all the beliefs of full weight."""
        return bool(self.weights @ (self.broken @ (self.owed == np.inf) == 0) > 0.01)

    def is_narrow(self) -> bool:
        """Whether most of the states are repeats, which suggests that few fit the beliefs."""
        distinct = set(map(bytes, np.packbits(self.matrix, axis=1)))
        return 2 * len(distinct) < len(self.matrix)

    def weigher(self, support: Mapping[Formula, Floats]) -> Weigher:
        """Reads a belief's weight off the states that break it. `support` is that of `Leanings`."""
        ridge, vote = KernelRidge(self.broken, self.weights, RIDGE), self.vote()
        odds = ridge.odds_alone()
        # The odds of breaking each belief if it had no penalty, and if it had its full one.
        without, held = odds * np.exp(self.paid), odds * np.exp(self.paid - self.owed)
        falls = without / (1 + without) - held / (1 + held)
        # A belief also shifts the anchors' shares. Undoing that shift shows what it was worth.
        unmoved = np.zeros(self.anchors.max() + 1)
        fits = np.array([support.get(one, unmoved)[self.anchors] for one in self.formulas])
        others = self.weights * np.exp(-fits.reshape(-1, len(self.weights)))
        recalled = self.weights - others / others.sum(axis=1, keepdims=True)

        def weigh(question: Formula) -> dict[Formula, float]:
            truth = vote.truth(question)
            weights = recalled @ truth - falls * ridge.slopes(truth)
            return dict(zip(self.formulas, weights.clip(-1, 1).tolist(), strict=True))

        return weigh
