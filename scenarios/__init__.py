"""Scenarios: the Mesa model, its files and logs, and experiments over many runs."""

from typing import TYPE_CHECKING

import lazy_loader

if TYPE_CHECKING:
    from .experiments.comparison import compare
    from .experiments.task_scores import summarise
    from .loading.files import load_scenario
    from .loading.schema import Scenario
    from .log.observer import Observer
    from .running.forks import Fork, fork_run
    from .running.model import HunchModel
    from .running.replayable import Replayable
    from .running.runs import Run, record, run_scenario

__all__ = [
    "Fork",
    "HunchModel",
    "Observer",
    "Replayable",
    "Run",
    "Scenario",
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
        "loading.files": ["load_scenario"],
        "running.forks": ["Fork", "fork_run"],
        "running.model": ["HunchModel"],
        "log.observer": ["Observer"],
        "running.replayable": ["Replayable"],
        "running.runs": ["Run", "record", "run_scenario"],
        "loading.schema": ["Scenario"],
    },
)
