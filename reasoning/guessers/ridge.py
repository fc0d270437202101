"""Kernel ridge regression on the similarity of formulas, collapsed to a weight for each state."""

from __future__ import annotations

from collections.abc import Sequence
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from ..kernel.states import signs, unpack

RIDGE = 0.02
# A belief is trusted less when few sampled states stand for it: half, when this many do.
SCARCE = 4.0
# The share of the sampling noise by which the limits of a margin are rounded off.
BLUR = 0.1


class StateRidge:
    """Shifts a vote over the states in `mask`, so that each of the beliefs comes out true.

    A belief is the set of states where it holds. The kernel is the covariance of two such sets,
    which is their similarity less what chance gives. As it is an inner product over states, the
    fit is one weight for each state, and a guess costs the same for any number of beliefs.
    """

    def __init__(self, beliefs: Sequence[int], mask: int, count: int) -> None:
        self._mask, self._count, self._size = mask, count, mask.bit_count()
        self._inside = unpack([mask], count)[0].astype(np.float32)
        self._rows, self._shares = self._features(beliefs)
        kernel = self._covariance(self._rows, self._shares)
        kernel[np.diag_indices_from(kernel)] += self._ridge(self._shares)
        self._inverse = np.linalg.inv(kernel)
        self._collapse()

    @property
    def beliefs(self) -> int:
        return len(self._shares)

    def add(self, belief: int) -> None:
        """Take in one more belief, by bordering the inverse of the kernel."""
        row, share = self._features([belief])
        border = self._covariance(row, share)[:, 0]
        solved = np.append(self._inverse @ border, -1.0)
        novelty = share * (1 - share) + self._ridge(share) - border @ solved[:-1]
        inverse = np.outer(solved, solved / novelty)
        inverse[:-1, :-1] += self._inverse
        self._inverse = inverse
        self._rows, self._shares = np.vstack([self._rows, row]), np.append(self._shares, share)
        self._collapse()

    def shift(self, bits: int) -> float:
        """How far the beliefs move the margin of the formula that holds in these states."""
        return float(signs(bits, self._count).dot(self._weights))

    def temper(self, margin: float, shift: float) -> float:
        """The shifted margin, less what sampling noise explains, and kept inside (-1, 1)."""
        noise = self._variance * (1 - margin * margin)
        if shift:
            margin += shift**3 / (shift * shift + noise)
        blur = BLUR * noise
        return (sqrt((1 + margin) ** 2 + blur) - sqrt((1 - margin) ** 2 + blur)) / 2

    def _features(self, beliefs: Sequence[int]) -> tuple[NDArray[np.float32], NDArray[np.float64]]:
        inside = [bits & self._mask for bits in beliefs]
        shares = np.array([bits.bit_count() for bits in inside]) / self._size
        return unpack(inside, self._count).astype(np.float32), shares

    def _covariance(
        self, rows: NDArray[np.float32], shares: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        together = (self._rows @ rows.T).astype(np.float64)
        return together / self._size - np.outer(self._shares, shares)

    def _ridge(self, shares: NDArray[np.float64]) -> NDArray[np.float64]:
        return RIDGE * shares * (1 - shares) + SCARCE / self._size

    def _collapse(self) -> None:
        dual = self._inverse @ (1 - self._shares) / self._size
        self._weights = dual.astype(np.float32) @ self._rows
        self._weights -= np.float32(dual @ self._shares) * self._inside
        self._variance = float(self._weights @ self._weights)
