"""Checks the runs and the file names that callers give."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from ..reasoning.errors import InputError
from ..scenarios.log.reader import RunLog

if TYPE_CHECKING:
    from ..scenarios.running.runs import Run

RunSource: TypeAlias = "Run | str | PathLike[str]"


def open_run(run: RunSource) -> RunLog:
    folder = run if isinstance(run, str | PathLike) else run.folder
    if folder is None:
        raise InputError("this run kept no log: give `run_scenario` a folder as `out`")
    return RunLog(folder)


def unused(path: str | PathLike[str]) -> Path:
    """The path, if a new file can go there."""
    path = Path(path)
    if path.exists():
        raise InputError("already exists: choose another name", path)
    if not path.parent.is_dir():
        raise InputError("there is no such folder", path.parent)
    return path
