"""What Mesa's own tools expect of a model, on Mesa 3.3 and 3.5 alike."""

from __future__ import annotations

from inspect import currentframe
from numbers import Integral
from traceback import walk_stack
from typing import Any

import mesa
import numpy as np

from ...reasoning.errors import InputError
from ..log.columns import STEP_COLUMNS, step_row
from ..log.observer import Observer

_HAS_LAGGING_BATCH_RUN = tuple(map(int, mesa.__version__.split(".")[:2])) < (3, 4)


def with_seed(settings: dict[str, Any], rng: Any) -> dict[str, Any]:
    """The settings, with Mesa's `rng` as their seed. None leaves the scenario's own seed."""
    if rng is None:
        return settings
    try:
        # A SolaraViz text box gives its number as text.
        is_whole = isinstance(rng, Integral | str)
        seed = int(rng) if is_whole else int(np.random.default_rng(rng).integers(2**63))
    except (TypeError, ValueError):
        raise InputError(f"rng: expected a whole number or a generator; got {rng!r:.60}") from None
    if settings.get("seed", seed) != seed:
        raise InputError(f"seed={settings['seed']!r:.30} and rng={rng!r:.30} differ: give only one")
    return settings | {"seed": seed}


class Collecting(Observer):
    """Fills a scenario's `datacollector`, for the same steps under either `batch_run`."""

    def __init__(self) -> None:
        self._last_step = _batch_runs_last_step() if _HAS_LAGGING_BATCH_RUN else None

    def acted(self, model: Any) -> None:
        model._rows = {report.state: step_row(report) for report in model.reports}
        model.datacollector.collect(model)
        if model.clock == self._last_step:
            model.running = False


def collector() -> mesa.DataCollector:
    """The columns of steps.csv for agents, and running totals for the model."""

    def column(name: str) -> Any:
        return lambda agent: agent.model._rows.get(getattr(agent, "mental_state", None), {}).get(
            name
        )

    def accuracy(source: str | None, tally: str = "questions") -> Any:
        return lambda model: getattr(model.recording.totals, tally).confusion(source).accuracy

    made = mesa.DataCollector(
        # `mesa.batch_run` puts both kinds in one row, so the totals need names of their own.
        model_reporters={
            "solved": lambda model: model.solved,
            "cost_so_far": lambda model: model.recording.totals.cost,
            "accuracy_so_far": accuracy(None),
            "guess_accuracy_so_far": accuracy("guess"),
            "probe_accuracy_so_far": accuracy(None, "probes"),
            # It replaces the Step of `batch_run`, which on Mesa 3.3 is one too low.
            "Step": lambda model: model.clock,
        },
        agent_reporters={name: column(name) for name in STEP_COLUMNS if name != "step"},
    )
    if _HAS_LAGGING_BATCH_RUN:
        made._agent_records = _CountedFromZero()
    else:
        vars(made)["_collection_steps"] = _EndingWithTheLast()
    return made


class _CountedFromZero(dict[int, Any]):
    """Agents' rows by step, for the `batch_run` of Mesa 3.3.

    That asks for steps 0 to n - 1, and gets the model's rows 1 to n. Collecting at step 0 as well
    would line them up, but lose the last step, which is the one that it reports by default.
    """

    def get(self, step: int, default: Any = None) -> Any:  # pyright: ignore[reportIncompatibleMethodOverride]
        return super().get(step + 1, default)


class _EndingWithTheLast(list[int]):
    """The collected steps. Of every nth, the `batch_run` of Mesa 3.5 would leave out the last."""

    def __getitem__(self, index: Any) -> Any:
        chosen = super().__getitem__(index)
        is_every_nth = isinstance(index, slice) and index.step and index.start is index.stop is None
        return sorted({*chosen, *self[-1:]}) if is_every_nth else chosen


def _batch_runs_last_step() -> int | None:
    """The `max_steps` of the `batch_run` that is making a model. Mesa 3.3 would take one more."""
    frames = (
        frame
        for frame, _ in walk_stack(currentframe())
        if frame.f_code.co_name == "_model_run_func"
    )
    return next((frame.f_locals.get("max_steps") for frame in frames), None)
