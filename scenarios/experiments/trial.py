"""Runs one scenario, and returns its row of runs.csv."""

from __future__ import annotations

from time import perf_counter
from typing import Any

from ..loading.schema import Scenario
from ..log.metrics import ratio
from ..running.model import HunchModel, Observer

_COPIED = (
    *("hit_step_limit", "goal_held", "steps", "cost", "moves", "failed_moves", "looks"),
    *("messages", "work", "upkeep_work", "optimal_moves", "questions", "coverage", "accuracy"),
    "mcc",
)
MEASURES = (
    *("solved", *_COPIED, "proved_share", "guessed_share", "timeouts", "guess_accuracy"),
    *("probe_coverage", "probe_accuracy", "probe_right"),
)
TIMES = ("seconds", "answer_seconds")


def run_to_end(scenario: Scenario, *observers: Observer) -> HunchModel:
    """The scenario's model after its last step."""
    model = HunchModel(scenario, observers=observers, collect=False)
    model.run_model()
    return model


def trial(scenario: Scenario, *observers: Observer) -> dict[str, Any]:
    """Run to the end, and return the `MEASURES` and the `TIMES`."""
    started = perf_counter()
    model = run_to_end(scenario, *observers)
    seconds, summary = perf_counter() - started, model.summary()
    sources, probes = summary["by_source"], summary["probes"]
    probed = model.totals.probes.confusion()
    answerers = [agent.mental_state.answerer for agent in model.team]
    solved = summary["solved"]
    return {
        "solved": None if solved is None else bool(solved and not summary["hit_step_limit"]),
        **{name: summary[name] for name in _COPIED},
        "proved_share": ratio(sources["proof"]["answered"], summary["questions"]),
        "guessed_share": ratio(sources["guess"]["answered"], summary["questions"]),
        "timeouts": summary["outcomes"]["timeout"],
        "guess_accuracy": sources["guess"]["accuracy"],
        "probe_coverage": probes["coverage"],
        "probe_accuracy": probes["accuracy"],
        "probe_right": ratio(probed.right, probes["questions"]),
        **({"episodes": summary["episodes"]} if "episodes" in summary else {}),
        "seconds": round(seconds, 6),
        "answer_seconds": round(
            sum(one.reasoning_seconds + one.guessing_seconds for one in answerers), 6
        ),
    }
