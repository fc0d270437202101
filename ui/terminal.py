"""Writes to the terminal. Users' text stays text: no markup, and no control characters."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ..reasoning.files.writing import plain as plain

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress


def _console(stderr: bool = False) -> Console:
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(text: object = "", *, stderr: bool = False) -> None:
    """Print a line. With `--json`, everything but the JSON goes to standard error."""
    _console(stderr).print(plain(text), soft_wrap=True)


def say_json(value: object) -> None:
    """Print one line of JSON."""
    print(json.dumps(value, allow_nan=False), flush=True)


def say_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None
) -> None:
    """Print a table."""
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for name in header:
        table.add_column(plain(name), overflow="fold")
    for row in rows:
        table.add_row(*map(cell, row))
    if title:
        say(title)
    _console().print(table)


def cell(value: object) -> str:
    """A float gets three decimals, and None gets a dash."""
    if value is None or value != value:
        return "-"
    return f"{value:.3f}" if isinstance(value, float) else plain(value)


def progress_bar() -> Progress:
    """A progress bar on standard error, to use in a `with` block."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=_console(stderr=True),
        redirect_stdout=False,
    )
