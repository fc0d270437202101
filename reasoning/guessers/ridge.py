"""The default classifier: kernel ridge regression on the similarity of formulas over some states.

Similarity is the share of states on which two formulas agree. Less what chance alone would give,
that is their covariance, which is the kernel here. The training examples are the beliefs, each
labelled true. The kernel is an inner product over states, so the fit comes down to one weight for
each state, and a guess costs the same however many beliefs there are.
"""

from __future__ import annotations

from copy import copy

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

# The ridges that a question may choose among, as multiples of the usual one.
STRENGTHS = 4.0 ** np.arange(6)


class KernelRidge:
    """A regression on the beliefs.

    Args:
        kept: A row for each belief, with a 1 for each state that keeps it.
        weights: Each state's say in a frequency. They add up to 1.
        noise: The variance of each belief's label, as a multiple of the belief's own.
        ridge: A weight: a belief that states of so much weight keep, or break, gets half of its
            correction.
        spread: Each state's say in a covariance, if that differs from `weights`.

    Attributes:
        shares: The weight of the states that keep each belief.
        kernel: The covariance of each pair of beliefs, with the noise on its diagonal.
    """

    def __init__(
        self,
        kept: Floats,
        weights: Floats,
        noise: Floats | float,
        ridge: float,
        spread: Floats | None = None,
    ) -> None:
        self.weights, self.ridge = weights, ridge
        self.spread = weights if spread is None else spread
        self.shares = kept @ weights
        self._roots = np.sqrt(self.spread)
        self._scaled = kept - (kept @ self.spread)[:, None]
        self._scaled *= self._roots
        self.kernel = (self._scaled @ self._scaled.T).astype(float)
        self.kernel.flat[:: len(self.kernel) + 1] *= 1 + noise

    def around(self, kept: Floats, weights: Floats) -> KernelRidge:
        """The same regression, but starting from the frequencies that other weights give."""
        moved = copy(self)
        moved.weights, moved.shares = weights, kept @ weights
        return moved

    def covariances(self, values: Floats) -> Floats:
        """The covariance of each belief with something that has a value in each state."""
        return self._scaled @ (values * self._roots)

    def regularised(self, strength: float = 1.0) -> Floats:
        """The kernel with the ridge added."""
        kernel = self.kernel.copy()
        kernel.flat[:: len(kernel) + 1] += self.ridge * strength
        return kernel

    def state_weights(self, wanted: Floats | float = 1.0) -> Floats:
        """Weights under which each belief is kept about as often as `wanted`."""
        dual = np.linalg.solve(self.regularised(), wanted - self.shares)
        return self.weights + self._roots * (dual.astype(self._scaled.dtype) @ self._scaled)


class RidgeChooser:
    """Gives each question the ridge that best explains it in the states, which are `count` cases.

    A question that one belief settles then follows that belief closely, however rare it is, while
    one that the beliefs say little about stays near its frequency.
    """

    def __init__(self, regression: KernelRidge, count: int) -> None:
        self._regression, self._count = regression, count
        variances, self._axes = np.linalg.eigh(regression.kernel)
        variances, ridges = variances.clip(min=0), regression.ridge * STRENGTHS[:, None]
        self._inverses = 1 / (variances + ridges)
        self._complexities = np.log1p(variances / ridges).sum(axis=1)
        self._shifts = self._inverses * ((1 - regression.shares) @ self._axes)

    def best(self, signs: Floats) -> tuple[float, float]:
        """The strength of greatest marginal likelihood for these ±1s, and what it predicts."""
        regression = self._regression
        along = regression.covariances(signs) @ self._axes
        variance = 1 - float(signs @ regression.spread) ** 2
        unexplained = np.maximum(variance - self._inverses @ (along * along), 1e-6)
        chosen = int((self._count * np.log(unexplained) + self._complexities).argmin())
        return STRENGTHS.item(chosen), float(
            signs @ regression.weights + self._shifts[chosen] @ along
        )
