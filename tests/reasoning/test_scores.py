import numpy as np
import pytest
from sklearn.metrics import accuracy_score, matthews_corrcoef

from mesa_hunch.reasoning.scores import Confusion, calibration_error, reliability_bins


@pytest.mark.parametrize("seed", range(5))
def test_accuracy_and_mcc_agree_with_scikit_learn(seed):
    answers, truths = np.random.default_rng(seed).random((2, 50)) < 0.3
    counts = Confusion.of(answers, truths)
    assert counts.false_positives == (answers & ~truths).sum()
    assert counts.accuracy == pytest.approx(accuracy_score(truths, answers))
    assert (counts.mcc or 0) == pytest.approx(matthews_corrcoef(truths, answers))


def test_no_answers_have_no_score():
    nothing = Confusion.of([], [])
    assert (nothing.accuracy, nothing.mcc, calibration_error([], [])) == (None, None, None)
    assert Confusion.of([True, True], [True, False]).mcc is None


def test_calibration_by_hand():
    confidences, right = [0.62, 0.62, 1.0, 1.0, 1.0, 1.0], [1, 0, 1, 1, 1, 0]
    assert reliability_bins(confidences, right) == [(0.62, 0.5, 2), (1.0, 0.75, 4)]
    assert calibration_error(confidences, right) == pytest.approx((2 * 0.12 + 4 * 0.25) / 6)
