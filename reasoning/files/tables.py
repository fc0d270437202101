"""Writes CSV files in which text never becomes a spreadsheet formula."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence
from os import PathLike

from .writing import write_whole


def csv_cell(value: object) -> object:
    """The value as a cell: empty if missing, and after a `'` if a spreadsheet would run it."""
    if value is None or value != value:
        return ""
    if isinstance(value, str) and (
        value.startswith(("\t", "\r")) or value.lstrip().startswith(("=", "+", "-", "@"))
    ):
        return f"'{value}"
    return value


def write_csv(
    path: str | PathLike[str], header: Iterable[str], rows: Iterable[Sequence[object]]
) -> None:
    """Write a table as UTF-8, with the same bytes on every system."""
    text = io.StringIO(newline="")
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(csv_cell, header))
    writer.writerows(map(csv_cell, row) for row in rows)
    write_whole(path, text.getvalue())
