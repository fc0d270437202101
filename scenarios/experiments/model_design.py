"""A comparison of strategies in a user's own Mesa model, on a metric of the user's own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from math import isfinite
from numbers import Real
from time import perf_counter
from typing import Any

import numpy as np

from ...reasoning.errors import InputError
from ...reasoning.names import resolve, suggestion
from ...worlds.environment.world import seed_of
from ..loading.own_models import ModelSpec
from ..log.metrics import ratio
from ..running.recording import Recording
from .design import DEFAULT_SEEDS, Cell, Experiment, Job, label_of
from .trial import TIMES
from .user_code import import_path

_COPIED = ("steps", "cost", "messages", "work", "questions", "coverage", "accuracy")
MEASURES = (*_COPIED, "proved_share", "guessed_share", "timeouts", "guess_accuracy")
_LABELS = ("strategy", "seed", "status", "error", *TIMES)


class ModelExperiment(Experiment):
    """The arguments are those of `compare`. Every cell's model is built once, to check it.

    Attributes:
        metric: The heading of the metric's column.
        minimise: Whether less of it is better.
    """

    def __init__(
        self,
        model: ModelSpec,
        metric: Any = None,
        minimise: bool = False,
        strategies: Iterable[Any] | None = None,
        seeds: int = DEFAULT_SEEDS,
        first_seed: int = 0,
        question_seeds: int | None = None,
        vary: Mapping[str, Iterable[Any]] | None = None,
        settings: Mapping[str, Any] | None = None,
        guessers: None = None,
    ) -> None:
        if question_seeds or guessers is not None:
            key = "question_seeds" if guessers is None else "guessers"
            raise InputError(f"{key}: methods are quizzed only in scenarios")
        self.guessers, self._with_guessers = None, []
        if not (isinstance(metric, str) or callable(metric)):
            raise InputError("metric: say which attribute of the model to compare strategies on")
        if not isinstance(minimise, bool):
            raise InputError(f"minimise: expected true or false; got {minimise!r:.60}")
        name = metric if isinstance(metric, str) else getattr(metric, "__name__", "<lambda>")
        name = name.rpartition(":")[2]
        self.metric = "metric" if name in (*_LABELS, "<lambda>") else name
        self.model, self.minimise = replace(model, metric=metric), minimise
        self._read_design(strategies, seeds, first_seed, vary, settings)
        self.question_seeds = range(0)

    @property
    def name(self) -> str:
        """The name of the model's class."""
        return self.model.name

    def baseline_runs(self) -> Iterator[Job]:
        """None, since the model builds its own agents. Sweep `guesser` instead."""
        return iter(())

    def scenario_of(self, job: Job) -> Any:
        """The spec of a job's model, with its seed."""
        spec: Any = self.cells[job.cell].scenarios[job.strategy]
        return replace(spec, seed=job.seed)

    def subject(self) -> dict[str, Any]:
        """The keys of an experiment file that say what is run and measured."""
        model = self.model
        return {
            "model": import_path(model.kind),
            "code_folder": model.code_folder,
            "metric": import_path(model.metric),
            "minimise": self.minimise,
        }

    def _full_key(self, key: str) -> str:
        table, name = self.model.full_key(key)
        return "agent.strategy" if name == "strategy" else f"{table}.{name}".lstrip(".")

    def _cell(self, values: tuple[Any, ...]) -> Cell:
        varied = dict(zip(self.vary, values, strict=True))
        spec = self.model.changed({"seed": self.seeds[0], **self.settings, **varied})
        specs: Any = {
            name: spec.changed({"strategy": one}) for name, one in self.strategies.items()
        }
        _check(next(iter(specs.values())))
        return Cell({self._heading(key): label_of(one) for key, one in varied.items()}, specs)

    def _heading(self, key: str) -> str:
        if key not in (self.metric, *MEASURES, *_LABELS, "runs", "failed"):
            return key
        return "step_limit" if key == "steps" else self._full_key(key)


def model_trial(spec: ModelSpec) -> dict[str, Any]:
    """Run the model, and return its `metric`, the `MEASURES` and the `TIMES`."""
    started = perf_counter()
    with spec.in_force():
        model = spec.build()
        recording = Recording(model, spec.steps)
        recording.run()
        value = _measured(model, spec.metric)
    summary, seconds = recording.summary(), perf_counter() - started
    _release(model)
    sources = summary["by_source"]
    return {
        "metric": value,
        **{name: summary[name] for name in _COPIED},
        "proved_share": ratio(sources["proof"]["answered"], summary["questions"]),
        "guessed_share": ratio(sources["guess"]["answered"], summary["questions"]),
        "timeouts": summary["outcomes"]["timeout"],
        "guess_accuracy": sources["guess"]["accuracy"],
        "seconds": round(seconds, 6),
        "answer_seconds": round(recording.answer_seconds, 6),
    }


def _check(spec: ModelSpec) -> None:
    """Refuse now what would spoil every run."""
    with spec.in_force():
        model, again = spec.build(), spec.build()
        Recording(model, spec.steps)
    if seed_of(model) != seed_of(again):
        raise InputError(f"{spec.name} ignores its seed: pass rng=rng to super().__init__")
    # A metric may be set only once the run is over.
    if isinstance(spec.metric, str) and spec.metric not in _metrics_of(model):
        model_trial(spec)
    _release(model)
    _release(again)


def _metrics_of(model: Any) -> list[str]:
    collected = getattr(getattr(model, "datacollector", None), "model_vars", {})
    return [name for name in (*dir(model), *collected) if not name.startswith("_")]


def _measured(model: Any, metric: Any) -> float | None:
    """The metric of a finished model. None and NaN mean that this run has no value."""
    if not isinstance(metric, str) or ":" in metric:
        value = resolve("metric", metric, {})(model)
    elif hasattr(model, metric):
        value = getattr(model, metric)
        value = value() if callable(value) else value
    elif metric in (known := _metrics_of(model)):
        value = (model.datacollector.model_vars[metric] or [None])[-1]
    else:
        numbers = [name for name in known if isinstance(vars(model).get(name), Real)]
        hint = suggestion(metric, numbers)
        raise InputError(f"metric: {type(model).__name__} has no attribute {metric!r}: {hint}")
    if not isinstance(value, Real | np.bool_ | None):
        raise InputError(f"metric: expected a number; got {value!r:.60}")
    return float(value) if value is not None and isfinite(value) else None


def _release(model: Any) -> None:
    """Mesa keeps models and cells alive in its own tables, so let go of the agents' minds."""
    model.remove_all_agents()
