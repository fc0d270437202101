"""What an experiment compares its runs on, and how that is read from a finished model."""

from __future__ import annotations

from math import isfinite, isnan
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ...reasoning.errors import InputError
from ...reasoning.names import resolve, suggestion

TIMES = ("seconds", "answer_seconds")
LABELS = ("strategy", "seed", "status", "error", *TIMES)
COUNTS = ("runs", "failed", "infinite", "no_value")
"""With the `LABELS`, the columns whose names a metric or a swept key cannot take."""


class Measure(NamedTuple):
    """A column of the runs, and the words for it.

    Attributes:
        column: Its name.
        minimise: Whether less is better.
        words: What a sentence calls it.
        style: The format of a mean.
        lead: Says that a strategy is better than `other` by `size`.
        gap: "difference", or "change" for a difference as a share of the other's mean.
        gap_style: The format of that.
    """

    column: str
    minimise: bool
    words: str
    style: str
    lead: str
    gap: str = "difference"
    gap_style: str = ".1%"

    @property
    def gap_column(self) -> str:
        return f"{self.column}_{self.gap}"


COST = Measure("cost", True, "cost", ".2f", "costs {size} less than {other}", gap="change")
PROBES = Measure(
    "probe_right",
    False,
    "share of probes answered rightly",
    ".1%",
    "is right on a further {size} of the probes over {other}",
)


def measure_of(metric: Any, minimise: Any) -> Measure:
    """The measure for a user's metric: a name, an import path or a function."""
    if not (isinstance(metric, str) or callable(metric)):
        raise InputError("metric: say which attribute of the model to compare strategies on")
    if not isinstance(minimise, bool):
        raise InputError(f"minimise: expected true or false; got {minimise!r:.60}")
    name = metric if isinstance(metric, str) else getattr(metric, "__name__", "<lambda>")
    name = name.rpartition(":")[2]
    column = "metric" if name in (*LABELS, *COUNTS, "<lambda>") else name
    lead = f"scores {{size}} {'lower' if minimise else 'higher'} on {{words}} than {{other}}"
    return Measure(column, minimise, column, ",.4g", lead, gap_style=",.4g")


def metrics_of(model: Any) -> list[str]:
    """The names of the model's attributes, methods and collected columns."""
    collected = getattr(getattr(model, "datacollector", None), "model_vars", {})
    return [name for name in (*dir(model), *collected) if not name.startswith("_")]


def read_metric(model: Any, metric: Any, ours: dict[str, Any]) -> Any:
    """The metric of a finished model or, if it has none of that name, the figure in `ours`."""
    if not isinstance(metric, str) or ":" in metric:
        return resolve("metric", metric, {})(model)
    if hasattr(model, metric):
        value = getattr(model, metric)
        return value() if callable(value) else value
    if metric in metrics_of(model):
        return (model.datacollector.model_vars[metric] or [None])[-1]
    if metric in ours:
        return ours[metric]
    numbers = [name for name in metrics_of(model) if isinstance(vars(model).get(name), Real)]
    hint = suggestion(metric, sorted({*numbers, *ours}))
    raise InputError(f"metric: {type(model).__name__} has no attribute {metric!r}: {hint}")


def as_saved(value: Any) -> float | str | None:
    """A metric in JSON's types, which have no NaN and no infinity."""
    if not isinstance(value, Real | np.bool_ | None):
        raise InputError(f"metric: expected a number; got {value!r:.60}")
    if value is None or isnan(value):
        return None
    return float(value) if isfinite(value) else str(float(value))
