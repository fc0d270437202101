"""Makes folders for results, never over earlier ones."""

from __future__ import annotations

import re
from itertools import count
from os import PathLike
from pathlib import Path

from ..errors import InputError


def new_folder(chosen: str | PathLike[str] | None, name: str) -> Path:
    """The chosen folder, which must be new or empty; without one, `runs/NAME` or `runs/NAME-2`."""
    if chosen is not None:
        folder = Path(chosen)
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError("already exists and is not an empty folder: choose another", folder)
        folder.mkdir(parents=True, exist_ok=True)
        return folder
    name = re.sub(r"[^\w-]+", "_", name)
    Path("runs").mkdir(exist_ok=True)
    attempts = count(2)
    folder = Path("runs", name)
    while True:
        try:
            folder.mkdir()
        except FileExistsError:
            folder = Path("runs", f"{name}-{next(attempts)}")
        else:
            return folder
