"""Training and asking any scikit-learn classifier."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError

# With fewer examples than this, a classifier that refuses them is not at fault.
FEW_EXAMPLES = 20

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
    keywords = dict.fromkeys(
        _weight_keywords(model) if set(weights) != {1} else (), np.array(weights)
    )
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
    """The keywords of `fit` that take sample weights. A pipeline has one for each such step."""
    from sklearn.pipeline import Pipeline
    from sklearn.utils.validation import has_fit_parameter

    if isinstance(model, Pipeline):
        steps = [(name, step) for name, step in model.steps if hasattr(step, "fit")]
        return [f"{name}__{key}" for name, step in steps for key in _weight_keywords(step)]
    return ["sample_weight"] if has_fit_parameter(model, "sample_weight") else []
