"""The files of a run's folder, which are written as the run goes on."""

from __future__ import annotations

import csv
import json
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from io import StringIO
from pathlib import Path
from typing import Any, TextIO

from ...reasoning.files.tables import csv_cell
from ...reasoning.files.writing import open_log, write_whole
from .schema import to_line


class RunFolder(ExitStack):
    """Opens each file when it is first written to, and closes all at the end of a `with` block.

    With no path, the files are only kept in memory.
    """

    def __init__(self, path: Path | None) -> None:
        super().__init__()
        self._path = path
        self._files: dict[str, TextIO] = {}

    def add_lines(self, name: str, records: Iterable[object]) -> None:
        """Add a line of JSON for each record."""
        self._file(name).writelines(map(to_line, records))

    def add_row(self, name: str, cells: Iterable[object]) -> None:
        """Add a row to a CSV file."""
        csv.writer(self._file(name), lineterminator="\n").writerow(map(csv_cell, cells))

    def flush(self) -> None:
        """Make sure that what has been added outlasts a kill."""
        for file in self._files.values():
            file.flush()

    def write_summary(self, summary: Mapping[str, Any]) -> None:
        text = json.dumps(summary, indent=2, allow_nan=False)
        if self._path:
            write_whole(self._path / "summary.json", text + "\n")

    def texts(self) -> dict[str, str]:
        """The files that are kept in memory, by name."""
        return {name: one.getvalue() for name, one in self._files.items() if type(one) is StringIO}

    def _file(self, name: str) -> TextIO:
        if name not in self._files:
            path = self._path
            self._files[name] = self.enter_context(open_log(path / name)) if path else StringIO()
        return self._files[name]
