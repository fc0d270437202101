"""Bootstrap intervals. Whole seeds are resampled, since rows with one seed share a world."""

from __future__ import annotations

from functools import lru_cache
from math import nan, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr, stdtrit

RESAMPLES = 4_000
FEWEST_SEEDS = 6
"""With fewer, even the whole range of the data covers less than 95%, so no interval is given."""


class Estimate(NamedTuple):
    """A value and its 95% interval. Each is NaN if there are too few data."""

    value: float = nan
    low: float = nan
    high: float = nan

    def columns(self, name: str) -> dict[str, float]:
        """The three numbers as the columns NAME, NAME_low and NAME_high."""
        return dict(zip((name, f"{name}_low", f"{name}_high"), self, strict=True))


def ratio_of_sums(seeds: ArrayLike, parts: ArrayLike, wholes: ArrayLike = 1.0) -> Estimate:
    """Σ parts ÷ Σ wholes over the rows that have both; with no `wholes`, the mean.

    The interval is Hesterberg's expanded percentile interval, which is not too narrow for few
    seeds as the plain one is.
    """
    above, below = np.broadcast_arrays(np.asarray(parts, float), np.asarray(wholes, float))
    known = ~np.isnan(above + below)
    _, group = np.unique(np.asarray(seeds)[known], return_inverse=True)
    sums = np.array([np.bincount(group, one[known]) for one in (above, below)])
    count = sums.shape[1]
    if not sums[1].sum():
        return Estimate()
    value = _rounded(sums[0].sum() / sums[1].sum())
    if np.count_nonzero(sums[1]) < FEWEST_SEEDS:
        return Estimate(value)
    tops, bottoms = np.einsum("rs,ks->kr", _resamples(count), sums)
    ratios = tops[bottoms != 0] / bottoms[bottoms != 0]
    tail = ndtr(sqrt(count / (count - 1)) * stdtrit(count - 1, 0.025))
    return Estimate(value, *map(_rounded, np.quantile(ratios, [tail, 1 - tail])))


@lru_cache(maxsize=4)
def _resamples(count: int) -> NDArray[np.uint8]:
    """How often each resample draws each seed. They are fixed, so that a report repeats."""
    rng, drawn = np.random.default_rng(0), np.empty((RESAMPLES, count), np.uint8)
    for row in drawn:
        row[:] = np.bincount(rng.integers(count, size=count), minlength=count)
    return drawn


def _rounded(value: float) -> float:
    return round(float(value), 6) + 0.0
