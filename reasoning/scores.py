"""How good some answers were: accuracy, MCC, and whether their confidence can be believed."""

from __future__ import annotations

from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class Confusion(NamedTuple):
    """Answers counted against the truth. A score of no answers is None."""

    true_positives: int = 0
    false_positives: int = 0
    false_negatives: int = 0
    true_negatives: int = 0

    @classmethod
    def of(cls, answers: ArrayLike, truths: ArrayLike) -> Confusion:
        cells = 2 * ~np.asarray(answers, dtype=bool) + ~np.asarray(truths, dtype=bool)
        return cls(*np.bincount(cells.ravel(), minlength=4).tolist())

    @property
    def total(self) -> int:
        return sum(self)

    @property
    def right(self) -> int:
        return self.true_positives + self.true_negatives

    @property
    def accuracy(self) -> float | None:
        return self.right / self.total if self.total else None

    @property
    def mcc(self) -> float | None:
        """Matthews' correlation, which is undefined if the answers or the truths are all alike."""
        tp, fp, fn, tn = map(int, self)
        spread = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
        return (tp * tn - fp * fn) / sqrt(spread) if spread else None


class ReliabilityBin(NamedTuple):
    """Answers of similar confidence: its mean, the share that were right, and how many."""

    confidence: float
    accuracy: float
    size: int


def reliability_bins(
    confidences: ArrayLike, right: ArrayLike, bins: int = 10
) -> list[ReliabilityBin]:
    """Answers in bins of equal width from 0.5 to 1, without the empty bins."""
    stated, correct = np.asarray(confidences, dtype=float), np.asarray(right, dtype=float)
    places = np.clip(((stated - 0.5) * 2 * bins).astype(int), 0, bins - 1)
    members = (places == place for place in np.unique(places))
    return [
        ReliabilityBin(float(stated[each].mean()), float(correct[each].mean()), int(each.sum()))
        for each in members
    ]


def calibration_error(confidences: ArrayLike, right: ArrayLike, bins: int = 10) -> float | None:
    """The gap between confidence and accuracy in each bin, averaged over the answers."""
    found = reliability_bins(confidences, right, bins)
    gaps = sum(abs(each.confidence - each.accuracy) * each.size for each in found)
    return gaps / sum(each.size for each in found) if found else None
