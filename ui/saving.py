"""Finds the run that a caller means, and writes pictures of it without leaving half a file."""

from __future__ import annotations

import os
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from ..reasoning.errors import InputError
from ..scenarios.log.reader import RunLog

if TYPE_CHECKING:
    from ..scenarios.runs import Run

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


def write_whole(path: Path, content: bytes) -> Path:
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(content)
        return draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
