"""Training and asking any scikit-learn classifier."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError

# With fewer examples than this, a classifier that refuses them is not at fault.
FEW_EXAMPLES = 20
_COPIES_AT_FULL_WEIGHT, _MOST_COPIES_IN_ALL = 10, 4_000
_WEIGHTS = "sample_weight"

Features = NDArray[np.floating]


def trained(
    classifier: Any, features: Features, labels: Sequence[bool], weights: Sequence[float], seed: int
) -> Any:
    """A fitted copy of the classifier, or None if it needs more examples."""
    from sklearn.base import clone

    model: Any = clone(classifier)
    for name, value in model.get_params().items():
        if name.endswith("random_state") and value is None:
            model.set_params(**{name: seed % 2**32})
    keywords = {}
    if set(weights) != {1}:
        keywords = dict.fromkeys(_weight_keywords(model), np.array(weights))
        if not keywords and not _needs_square_features(model):
            rows = _repeated(np.divide(weights, max(weights)).tolist())
            features, labels = features[rows], np.array(labels)[rows].tolist()
    try:
        model.fit(features, labels, **keywords)
        chances(model, features[:1])
    except ValueError as error:
        scarce = min(sum(labels), len(labels) - sum(labels)) < FEW_EXAMPLES / 2
        if scarce and not isinstance(error, TypeError):  # A bad parameter is both.
            return None
        raise InputError(f"{type(model).__name__} cannot learn the beliefs: {error}") from error
    return model


def chances(model: Any, features: Features) -> NDArray[np.float64]:
    """The chance of "true" for each row, or the nearest thing that the classifier offers."""
    if hasattr(model, "predict_proba"):
        return np.nan_to_num(model.predict_proba(features)[:, 1], nan=0.5)
    if hasattr(model, "decision_function"):
        return (1 + np.tanh(model.decision_function(features) / 2)) / 2
    return model.predict(features).astype(float)


def _weight_keywords(model: Any) -> list[str]:
    """The keywords of `fit` that bring sample weights to every classifier within, if any do."""
    from sklearn.pipeline import Pipeline
    from sklearn.utils.validation import has_fit_parameter

    if isinstance(model, Pipeline):
        steps = [(name, step) for name, step in model.steps if hasattr(step, "fit")]
        keywords = [f"{name}__{key}" for name, step in steps for key in _weight_keywords(step)]
        return keywords if _weight_keywords(steps[-1][1]) else []
    if members := [one for _, one in getattr(model, "estimators", ()) if hasattr(one, "fit")]:
        # An ensemble hands on this keyword and no other.
        return [_WEIGHTS] * all(_weight_keywords(one) == [_WEIGHTS] for one in members)
    if has_fit_parameter(model, _WEIGHTS):
        return [_WEIGHTS]
    # A search hands on whatever it is given.
    return _weight_keywords(model.estimator) if hasattr(model, "refit") else []


def _needs_square_features(model: Any) -> bool:
    from sklearn.utils import get_tags

    return get_tags(model).input_tags.pairwise


def _repeated(weights: Sequence[float]) -> NDArray[np.intp]:
    """Each example as often as its weight is worth, for a classifier that takes no weights."""
    copies = min(max(_MOST_COPIES_IN_ALL // len(weights), 1), _COPIES_AT_FULL_WEIGHT)
    return np.repeat(np.arange(len(weights)), np.rint(np.multiply(weights, copies)).astype(int))
