"""Turns a user's file into text, however it was saved."""

from __future__ import annotations

from os import PathLike
from pathlib import Path

from .errors import InputError

MAX_FILE_BYTES = 50_000_000


def read_text(path: str | PathLike[str]) -> str:
    """The file's text, with every line ending in `\\n`."""
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from None
