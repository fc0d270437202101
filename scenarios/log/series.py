"""A model's own outcome: the numbers that it keeps or collects, read after each step."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from math import isfinite, isnan
from numbers import Integral, Real
from typing import Any

import mesa
import numpy as np

from ...reasoning.errors import InputError, about
from ...reasoning.names import resolve, suggestion
from .schema import MetricValue

Metric = str | Callable[[Any], Any]
"""The name of an attribute, a method or a collected column; `module:function`; or a function."""
Metrics = Metric | Iterable[Metric] | Mapping[str, Metric]


def collected_by(model: Any) -> dict[Any, list[Any]]:
    """Each column of the model's `DataCollector`s, with its values so far."""
    collectors = (one for one in vars(model).values() if isinstance(one, mesa.DataCollector))
    return {name: values for one in collectors for name, values in one.model_vars.items()}


def metrics_of(model: Any) -> list[str]:
    """The names of the model's attributes, methods and collected columns."""
    return [name for name in map(str, (*dir(model), *collected_by(model))) if name[:1] != "_"]


def metric_name(metric: Metric) -> str:
    """What a metric is called where no name is given for it."""
    name = metric if isinstance(metric, str) else getattr(metric, "__name__", "<lambda>")
    return name.rpartition(":")[2].replace("<lambda>", "metric")


def read_metric(model: Any, metric: Metric, ours: Mapping[str, Any] | None = None) -> Any:
    """The metric as it now is or, if the model has none of that name, the figure in `ours`."""
    collected = collected_by(model)
    if isinstance(metric, str) and hasattr(model, metric):
        value = getattr(model, metric)
        return value() if callable(value) else value
    if metric in collected:
        return (collected[metric] or [None])[-1]
    if not isinstance(metric, str) or ":" in metric:
        return resolve("metric", metric, {})(model)
    if ours and metric in ours:
        return ours[metric]
    raise _unknown(model, metric, ours or ())


def as_saved(value: Any) -> MetricValue:
    """A metric in JSON's types, which have no NaN and no infinity."""
    if not _is_number(value):
        raise InputError(f"metric: expected a number; got {value!r:.60}")
    if isinstance(value, Integral | np.bool_):
        return int(value)
    if value is None or isnan(value):
        return None
    return float(value) if isfinite(value) else "inf" if value > 0 else "-inf"


class Series:
    """Reads the `metrics` of a model or, if they are None, what its collectors have collected.

    Attributes:
        present: The values after the latest step. None where a collector did not collect.
        last: The latest value that each had.
    """

    def __init__(self, model: Any, metrics: Metrics | None) -> None:
        self._model, self.named = model, None if metrics is None else _named(model, metrics)
        self._lengths = {name: len(values) for name, values in collected_by(model).items()}
        self._columns: list[Any] | None = None
        self.present: dict[str, MetricValue] = {}
        self.last: dict[str, MetricValue] = {}

    def read(self) -> None:
        """Call it after each step."""
        if self.named is None:
            new = self._newly_collected()
            names = map(str, self._columns or ())
            self.last = {name: new.get(name, self.last.get(name)) for name in names}
            self.present = {name: new.get(name) for name in self.last}
            return
        self.present = self.last = {}
        for name, metric in self.named.items():
            with about(name):
                self.present[name] = as_saved(read_metric(self._model, metric))

    def _newly_collected(self) -> dict[str, MetricValue]:
        """A reporter is never called here, since that could change the run."""
        collected, lengths = collected_by(self._model), self._lengths
        if self._columns is None:
            numeric = (name for name, values in collected.items() if all(map(_is_number, values)))
            self._columns = [name for name in numeric if name != "step"]
        self._lengths = {name: len(values) for name, values in collected.items()}
        grown = (
            name for name in self._columns if self._lengths.get(name, 0) > lengths.get(name, 0)
        )
        latest = {str(name): collected[name][-1] for name in grown}
        return {name: as_saved(value) for name, value in latest.items() if _is_number(value)}


def _named(model: Any, metrics: Any) -> dict[str, Metric]:
    is_several = isinstance(metrics, Iterable) and not isinstance(metrics, str)
    named: dict[str, Metric] = {}
    for given in metrics if is_several else [metrics]:
        metric = metrics[given] if isinstance(metrics, Mapping) else given
        if not (isinstance(metric, str) or callable(metric)):
            raise InputError(f"metrics: expected names or functions; got {metric!r:.60}")
        name = str(given) if isinstance(metrics, Mapping) else metric_name(metric)
        if name in named or name == "step":
            raise InputError(f"metrics: the name {name!r} is taken: give a dict, with other names")
        if isinstance(metric, str) and not hasattr(type(model), metric):
            is_known = hasattr(model, metric) or metric in collected_by(model)
            if not is_known and ":" not in metric:
                raise _unknown(model, metric, ())
        named[name] = metric
    return named


def _is_number(value: Any) -> bool:
    return isinstance(value, Real | np.bool_ | None)


def _unknown(model: Any, metric: str, ours: Iterable[str]) -> InputError:
    own = [name for name in metrics_of(model) if name not in dir(mesa.Model)]
    hint = suggestion(metric, sorted({*own, *ours}))
    return InputError(f"metric: {type(model).__name__} has no attribute {metric!r}: {hint}")
