"""Writes a recorded run: its tables, and its events."""

from __future__ import annotations

from time import perf_counter

import mesa

from ...reasoning.clock import setup_seconds
from .columns import ANSWER_COLUMNS, STEP_COLUMNS, step_row
from .folder import RunFolder
from .metrics import Report, Tally
from .observer import Observer
from .recording import Recording
from .schema import EVENTS, EndEvent, Event

_TIME_COLUMNS = (
    "step",
    "agent",
    "reasoning_seconds",
    "guessing_seconds",
    "upkeep_seconds",
    "setup_seconds",
    "seconds_so_far",
)


class TableWriter(Observer):
    """Adds each step's rows to the CSV files, and its questions to decisions.jsonl."""

    def __init__(self, folder: RunFolder) -> None:
        self._folder, self._began = folder, perf_counter()
        self._setup_seconds = setup_seconds()
        folder.add_row("steps.csv", STEP_COLUMNS)
        folder.add_row("times.csv", _TIME_COLUMNS)
        folder.add_lines("decisions.jsonl", [])
        folder.add_lines("probes.jsonl", [])

    def started(self, model: mesa.Model) -> None:
        self._run = Recording.of(model)
        if self._run.following.has_crowd:
            self._folder.add_row("crowd.csv", ["step", "agents", "born", "died", *ANSWER_COLUMNS])

    def acted(self, model: mesa.Model) -> None:
        run, folder = self._run, self._folder
        followed = [report for report in run.reports if report.is_followed]
        for report in followed:
            folder.add_row("steps.csv", step_row(report).values())
            folder.add_row("times.csv", self._times(report))
            asker = {"step": report.step, "agent": report.state.name}
            folder.add_lines("decisions.jsonl", (asker | one.to_json() for one in report.questions))
            folder.add_lines("probes.jsonl", (asker | one.to_json() for one in report.probes))
        if run.following.has_crowd:
            tally = Tally(scored for report in followed for scored in report.questions)
            tally.merge(run.crowd.questions)
            counts = run.clock, run.population, run.turnover["born"], run.turnover["died"]
            folder.add_row("crowd.csv", [*counts, *(one(tally) for one in ANSWER_COLUMNS.values())])
        if metrics := run.series.present:
            if run.clock == 1:
                folder.add_row("metrics.csv", ["step", *metrics])
            values = (float(one) if isinstance(one, str) else one for one in metrics.values())
            folder.add_row("metrics.csv", [run.clock, *values])

    def _times(self, report: Report) -> list[object]:
        """Set-up is shared by the agents, so the first row after it has it."""
        spent, before = report.journal.spent, self._setup_seconds
        self._setup_seconds = setup_seconds()
        own = spent.reasoning_seconds, spent.guessing_seconds, spent.upkeep_seconds
        shared = self._setup_seconds - before, perf_counter() - self._began
        return [report.step, report.state.name, *(round(one, 6) for one in (*own, *shared))]


def write_event(folder: RunFolder, event: Event) -> None:
    """Log a `Recorder`'s event. Every file is flushed, so that a killed run keeps its steps."""
    folder.add_lines(EVENTS, [event])
    folder.flush()
    if isinstance(event, EndEvent):
        folder.write_summary(event.summary)
