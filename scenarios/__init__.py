"""Scenarios: the Mesa model, its files and logs, and experiments over many runs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .experiments.comparison import compare
    from .experiments.task_scores import summarise
    from .files import built_in_scenarios, load_scenario
    from .model import HunchModel, Observer
    from .runs import Run, run_scenario
    from .schema import Scenario

__all__ = [
    "HunchModel",
    "Observer",
    "Run",
    "Scenario",
    "built_in_scenarios",
    "compare",
    "load_scenario",
    "run_scenario",
    "summarise",
]

# Loaded on first use, so that reading a log does not wait for Mesa to import.
_HOMES = {
    "HunchModel": "model",
    "Observer": "model",
    "Run": "runs",
    "Scenario": "schema",
    "built_in_scenarios": "files",
    "compare": "experiments.comparison",
    "load_scenario": "files",
    "run_scenario": "runs",
    "summarise": "experiments.task_scores",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
