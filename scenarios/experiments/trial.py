"""Runs a subject once, and returns its row of runs.csv."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from time import perf_counter
from typing import Any

from ...reasoning.names import importing_from
from ..loading.own_models import ModelSpec
from ..loading.schema import Scenario
from ..log.metrics import ratio
from ..log.observer import Observer
from ..log.series import as_saved, read_metric
from ..running.runs import run_to_end

_COPIED = {
    "hit_step_limit": "boolean",
    "goal_held": "float64",
    "steps": "Int64",
    "cost": "float64",
    **dict.fromkeys(("moves", "failed_moves", "looks", "messages"), "Int64"),
    **dict.fromkeys(("work", "guess_work", "upkeep_work", "thinking_steps"), "Int64"),
    **dict.fromkeys(("optimal_moves", "questions"), "Int64"),
    **dict.fromkeys(("coverage", "accuracy", "mcc"), "float64"),
}
FIGURES = {
    "solved": "boolean",
    **_COPIED,
    **dict.fromkeys(("proved_share", "guessed_share"), "float64"),
    "timeouts": "Int64",
    **dict.fromkeys(("guess_accuracy", "probe_coverage", "probe_accuracy"), "float64"),
    "probe_right": "float64",
}
"""What every run is measured on, with the type of each column."""


def metric_key(rank: int) -> str:
    """Where a run's result has its first metric, its second, and so on."""
    return f"metric{rank + 1}" if rank else "metric"


def trial(
    spec: Scenario | ModelSpec, metrics: Sequence[Any] = (), observers: Iterable[Observer] = ()
) -> dict[str, Any]:
    """Run to the end, and return the `FIGURES`, the times and the `metrics`."""
    started = perf_counter()
    recording = run_to_end(spec, observers)
    seconds, summary = perf_counter() - started, recording.summary()
    sources, probes, solved = summary["by_source"], summary["probes"], summary["solved"]
    row = {
        "solved": None if solved is None else bool(solved and not summary["hit_step_limit"]),
        **{name: summary[name] for name in _COPIED},
        "proved_share": ratio(sources["proof"]["answered"], summary["questions"]),
        "guessed_share": ratio(sources["guess"]["answered"], summary["questions"]),
        "timeouts": summary["outcomes"]["timeout"],
        "guess_accuracy": sources["guess"]["accuracy"],
        "probe_coverage": probes["coverage"],
        "probe_accuracy": probes["accuracy"],
        "probe_right": ratio(recording.totals.probes.confusion().right, probes["questions"]),
    }
    with importing_from(spec.code_folder):
        values = [
            row[one]
            if isinstance(spec, Scenario) and one in FIGURES
            else read_metric(recording.model, one, row)
            for one in metrics
        ]
    row |= {metric_key(rank): as_saved(value) for rank, value in enumerate(values)}
    if isinstance(spec, ModelSpec):
        # Mesa keeps models in its own tables, so let go of the agents' minds.
        recording.model.remove_all_agents()
    if "episodes" in summary:
        row["episodes"] = summary["episodes"]
    times = {"seconds": seconds, "answer_seconds": recording.totals.answer_seconds}
    return row | {name: round(time, 6) for name, time in times.items()}
