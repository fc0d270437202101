"""Writes a run's folder as it goes."""

from __future__ import annotations

import csv
import json
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from time import perf_counter
from typing import Any, TextIO

from ..reasoning.files.tables import csv_cell
from .events import Event, EventRecorder
from .model import HunchModel
from .reports import STEP_COLUMNS

_TIME_COLUMNS = ("step", "agent", "reasoning_seconds", "guessing_seconds", "seconds_so_far")
_STREAMS = ("events.jsonl", "steps.csv", "decisions.jsonl", "probes.jsonl", "times.csv")


class RunWriter(EventRecorder):
    """Flushes every file at the end of each step, so that a killed run keeps its steps."""

    def __init__(self, folder: Path, closing: ExitStack) -> None:
        super().__init__()
        self._folder = folder
        self._files: dict[str, TextIO] = {
            name: closing.enter_context((folder / name).open("x", encoding="utf-8", newline=""))
            for name in _STREAMS
        }
        self._write_row("steps.csv", STEP_COLUMNS)
        self._write_row("times.csv", _TIME_COLUMNS)
        self._began = perf_counter()
        self._seconds: dict[str, tuple[float, float]] = {}

    def record(self, event: Event) -> None:
        self._write_line("events.jsonl", event)
        for file in self._files.values():
            file.flush()
        if event["type"] == "end":
            text = json.dumps(event["summary"], indent=2, allow_nan=False)
            (self._folder / "summary.json").write_text(text + "\n", encoding="utf-8")

    def acted(self, model: HunchModel) -> None:
        for report in model.reports:
            name, answerer = report.agent.name, report.agent.mental_state.answerer
            self._write_row("steps.csv", report.row().values())
            asker = {"step": model.clock, "agent": name}
            for file, scored in (("decisions", report.questions), ("probes", report.probes)):
                for one in scored:
                    self._write_line(f"{file}.jsonl", asker | one.to_json())
            now = answerer.reasoning_seconds, answerer.guessing_seconds
            spent = [a - b for a, b in zip(now, self._seconds.get(name, (0, 0)), strict=True)]
            self._seconds[name] = now
            seconds = [round(one, 6) for one in (*spent, perf_counter() - self._began)]
            self._write_row("times.csv", [model.clock, name, *seconds])
        super().acted(model)

    def _write_line(self, name: str, value: dict[str, Any]) -> None:
        self._files[name].write(json.dumps(value, allow_nan=False) + "\n")

    def _write_row(self, name: str, cells: Iterable[object]) -> None:
        csv.writer(self._files[name], lineterminator="\n").writerow(map(csv_cell, cells))
