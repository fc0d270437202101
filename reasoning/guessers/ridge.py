"""The default classifier: kernel ridge regression on the similarity of formulas over some states.

Similarity is the share of states on which two formulas agree. Less what chance alone would give,
that is their covariance, which is the kernel here. The training examples are the beliefs, each
labelled true. The kernel is an inner product over states, so the fit comes down to one weight for
each state, and a guess costs the same however many beliefs there are.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]


class KernelRidge:
    """`broken` has a row for each state, with a 1 for each belief that it breaks.

    `weights` are the states' own, and add up to 1. `ridge`, the regularisation, is a number of
    states: a belief that so many states break gets half of its correction.
    """

    def __init__(self, broken: Floats, weights: Floats, ridge: float) -> None:
        self.shares = weights @ broken
        """The share of the states that break each belief."""
        self._weights = weights
        # A belief that no state breaks has nothing to teach.
        self._taught = np.flatnonzero(self.shares)
        self._centred = broken[:, self._taught] - self.shares[self._taught]
        self._kernel = (self._centred.T * weights) @ self._centred
        self._kernel.flat[:: len(self._kernel) + 1] += ridge * (weights @ weights)

    def state_weights(self, wanted: Floats) -> Floats:
        """Weights under which each belief is broken about as often as `wanted`: never, if firm."""
        dual = np.linalg.solve(self._kernel, (wanted - self.shares)[self._taught])
        return self._weights * (1 + self._centred @ dual)

    def slopes(self, truths: Floats) -> Floats:
        """Regress `truths`, a value for each state, on what it breaks: a slope for each belief."""
        slopes = np.zeros((len(self.shares), *truths.shape[1:]))
        slopes[self._taught] = self._inverse @ ((self._centred.T * self._weights) @ truths)
        return slopes

    def odds_alone(self) -> Floats:
        """For each belief, the odds that a state breaks it if it keeps all the others."""
        chances = np.zeros(len(self.shares))
        chances[self._taught] = self._inverse @ self.shares[self._taught] / self._inverse.diagonal()
        chances = chances.clip(0, 0.999)
        return chances / (1 - chances)

    @cached_property
    def _inverse(self) -> Floats:
        return np.linalg.inv(self._kernel)
