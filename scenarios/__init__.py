"""Scenarios: the Mesa model, its files and logs, and experiments over many runs."""

from typing import TYPE_CHECKING

import lazy_loader

if TYPE_CHECKING:
    from .experiments.comparison import compare
    from .experiments.task_scores import summarise
    from .files import built_in_scenarios, load_scenario
    from .forks import Fork, fork_run
    from .model import HunchModel, Observer
    from .recording import record
    from .replayable import Replayable
    from .runs import Run, run_scenario
    from .schema import Scenario

__all__ = [
    "Fork",
    "HunchModel",
    "Observer",
    "Replayable",
    "Run",
    "Scenario",
    "built_in_scenarios",
    "compare",
    "fork_run",
    "load_scenario",
    "record",
    "run_scenario",
    "summarise",
]

# Loaded on first use, so that reading a log does not wait for Mesa to import.
__getattr__, _, _ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "experiments.comparison": ["compare"],
        "experiments.task_scores": ["summarise"],
        "files": ["built_in_scenarios", "load_scenario"],
        "forks": ["Fork", "fork_run"],
        "model": ["HunchModel", "Observer"],
        "recording": ["record"],
        "replayable": ["Replayable"],
        "runs": ["Run", "run_scenario"],
        "schema": ["Scenario"],
    },
)
