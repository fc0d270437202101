"""Bootstrap intervals. Whole seeds are resampled, since rows with one seed share a world."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from math import copysign, inf, isnan, nan, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr, stdtrit

RESAMPLES = 4_000
FEWEST_SEEDS = 6
"""With fewer, even the whole range of the data covers less than 95%, so no interval is given."""
# It stands in for infinity in the sums, where a seed that is drawn 0 times would give NaN.
_HUGE = 1e200


class Estimate(NamedTuple):
    """A value and its 95% interval. Each is NaN if there are too few data."""

    value: float = nan
    low: float = nan
    high: float = nan

    def __neg__(self) -> Estimate:
        # Taking from 0 gives no -0.0, which would print with its sign.
        return Estimate(0 - self.value, 0 - self.high, 0 - self.low)

    @property
    def is_level(self) -> bool:
        """Whether a difference is 0, with no interval that has room for anything else."""
        return self.value == 0 and not self.low < self.high

    def interval(self, written: Callable[[float], str]) -> str:
        """The interval in words, with each end `written` as a number."""
        if isnan(self.low):
            return "too few seeds for an interval"
        return f"95% interval {written(self.low)} to {written(self.high)}"

    def columns(self, name: str) -> dict[str, float]:
        """The three numbers as the columns NAME, NAME_low and NAME_high."""
        return dict(zip((name, f"{name}_low", f"{name}_high"), self, strict=True))


def ratio_of_sums(seeds: ArrayLike, parts: ArrayLike, wholes: ArrayLike = 1.0) -> Estimate:
    """Σ parts ÷ Σ wholes over the rows that have both; with no `wholes`, the mean.

    The interval is Hesterberg's expanded percentile interval, which is not too narrow for few
    seeds as the plain one is. An infinite part counts, and makes every sum that has it infinite.
    """
    return _mean_of_ratios(seeds, [(parts, wholes)])


def balanced_mean(seeds: ArrayLike, values: ArrayLike, truths: ArrayLike) -> Estimate:
    """The mean of two means: over the true rows, and over the false. It needs some of each."""
    classes = np.asarray(truths, bool), ~np.asarray(truths, bool)
    return _mean_of_ratios(seeds, [(np.asarray(values, float) * one, one) for one in classes])


def _mean_of_ratios(seeds: ArrayLike, ratios: list[tuple[ArrayLike, ArrayLike]]) -> Estimate:
    terms = np.array(
        np.broadcast_arrays(*(np.asarray(one, float) for two in ratios for one in two))
    )
    known = ~np.isnan(terms).any(axis=0)
    parts, wholes = terms[::2, known], terms[1::2, known]
    if np.isinf(wholes).any() or (np.isposinf(parts).any() and np.isneginf(parts).any()):
        return Estimate()
    terms = terms.clip(-_HUGE, _HUGE)
    _, group = np.unique(np.asarray(seeds)[known], return_inverse=True)
    sums = np.array([np.bincount(group, one[known]) for one in terms])
    above, below, count = sums[::2], sums[1::2], sums.shape[1]
    if not below.sum(axis=1).all():
        return Estimate()
    value = _rounded(np.mean(above.sum(axis=1) / below.sum(axis=1)))
    if np.count_nonzero(below, axis=1).min() < FEWEST_SEEDS:
        return Estimate(value)
    drawn = np.einsum("rs,ks->kr", _resamples(count), sums)
    drawn = drawn[:, drawn[1::2].all(axis=0)]
    tail = ndtr(sqrt(count / (count - 1)) * stdtrit(count - 1, 0.025))
    ends = np.quantile((drawn[::2] / drawn[1::2]).mean(axis=0), [tail, 1 - tail])
    return Estimate(value, *map(_rounded, ends))


@lru_cache(maxsize=4)
def _resamples(count: int) -> NDArray[np.uint8]:
    """How often each resample draws each seed. They are fixed, so that a report repeats."""
    rng, drawn = np.random.default_rng(0), np.empty((RESAMPLES, count), np.uint8)
    for row in drawn:
        row[:] = np.bincount(rng.integers(count, size=count), minlength=count)
    return drawn


def _rounded(value: Any) -> float:
    return copysign(inf, value) if abs(value) > sqrt(_HUGE) else round(float(value), 6) + 0.0
