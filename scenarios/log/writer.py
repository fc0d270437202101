"""Writes a run's folder as the run goes on."""

from __future__ import annotations

import csv
import json
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from time import perf_counter
from typing import Any, ClassVar

from ...reasoning.clock import setup_seconds
from ...reasoning.files.tables import csv_cell
from ...reasoning.files.writing import open_log, write_whole
from .following import FollowedPart, Following
from .metrics import Report, Tally, answer_columns
from .recorder import Logged, Recorder
from .schema import EVENTS, MODEL_FORMAT, CrowdRow, EndEvent, Event, StepRow, TimeRow, to_line


class RunWriter(Recorder):
    """Flushes every file at the end of each step, so that a killed run keeps its steps."""

    _TABLES: ClassVar[dict[str, Any]] = {"steps.csv": StepRow, "times.csv": TimeRow}

    def __init__(self, folder: Path, closing: ExitStack) -> None:
        super().__init__(self._write_event)
        self._folder = folder
        self._files = {
            name: closing.enter_context(open_log(folder / name))
            for name in (EVENTS, "decisions.jsonl", "probes.jsonl", *self._TABLES)
        }
        for name, columns in self._TABLES.items():
            self._write_cells(name, columns.__annotations__)
        self._began = perf_counter()
        self._setup_seconds = setup_seconds()

    def acted(self, model: Logged) -> None:
        for report in model.reports:
            self._write_row("steps.csv", report.row())
            self._write_row("times.csv", self._times(model.clock, report))
            asker = {"step": model.clock, "agent": report.agent.name}
            for name, scored in (("decisions", report.questions), ("probes", report.probes)):
                lines = (to_line(asker | one.to_json()) for one in scored)
                self._files[f"{name}.jsonl"].writelines(lines)
        super().acted(model)

    def _times(self, step: int, report: Report) -> TimeRow:
        """Set-up is shared by the agents, so the first row after it has it."""
        spent, before, self._setup_seconds = (
            report.journal.spent,
            self._setup_seconds,
            setup_seconds(),
        )
        return TimeRow(
            step=step,
            agent=report.agent.name,
            reasoning_seconds=round(spent.reasoning_seconds, 6),
            guessing_seconds=round(spent.guessing_seconds, 6),
            upkeep_seconds=round(spent.upkeep_seconds, 6),
            setup_seconds=round(self._setup_seconds - before, 6),
            seconds_so_far=round(perf_counter() - self._began, 6),
        )

    def _write_event(self, event: Event) -> None:
        self._files[EVENTS].write(to_line(event))
        for file in self._files.values():
            file.flush()
        if isinstance(event, EndEvent):
            text = json.dumps(event.summary, indent=2, allow_nan=False)
            write_whole(self._folder / "summary.json", text + "\n")

    def _write_row(self, name: str, row: Mapping[str, Any]) -> None:
        self._write_cells(name, map(row.get, self._TABLES[name].__annotations__))

    def _write_cells(self, name: str, cells: Iterable[object]) -> None:
        csv.writer(self._files[name], lineterminator="\n").writerow(map(csv_cell, cells))


class ModelWriter(RunWriter):
    """Writes the `Recording` of a user's own model, with a row of crowd.csv for each step."""

    _TABLES = RunWriter._TABLES | {"crowd.csv": CrowdRow}

    def started(self, model: Any) -> None:
        heading = {"scenario": model.name, "description": model.description, "seed": model.seed}
        self._start(model, False, format=MODEL_FORMAT, **heading)

    def acted(self, model: Any) -> None:
        assert self._step is not None
        self._step.crowd = crowd = model.crowd()
        marks = Tally(scored for report in model.reports for scored in report.questions).marks()
        for source, (right, asked) in crowd.others.items():
            own_right, own_asked = marks.get(source, (0, 0))
            marks[source] = right + own_right, asked + own_asked
        self._write_row("crowd.csv", {"step": model.clock, **vars(crowd), **answer_columns(marks)})
        super().acted(model)


class FollowingWriter(ModelWriter):
    """Writes a scenario's run, with only the followed agents in full."""

    _FORMAT = MODEL_FORMAT

    def __init__(self, folder: Path, closing: ExitStack, following: Following) -> None:
        super().__init__(folder, closing)
        self._following = following

    def started(self, model: Any) -> None:
        self._part: Any = FollowedPart(model, self._following)
        RunWriter.started(self, self._part)

    def decided(self, model: Any) -> None:
        self._part.choose_reports()
        super().decided(self._part)

    def acted(self, model: Any) -> None:
        self._part.count_crowd()
        super().acted(self._part)
        if not model.running:
            self._following.warn_of_unmet_names()
