"""Writes files whole or not at all, and names the file in any error."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, TextIO

from ..errors import InputError

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: object) -> str:
    """The text with control characters spelt out, so that it cannot drive the terminal."""
    return _CONTROL.sub(lambda match: ascii(match.group())[1:-1], str(text))


@contextmanager
def naming(path: str | PathLike[str]) -> Iterator[None]:
    """Name this file in any `OSError` of the block. A full disk's error names no file itself."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None


def write_whole(path: str | PathLike[str], content: str | bytes) -> Path:
    """Write a file under a temporary name and then rename it, so that it is never cut short.

    Args:
        path: The file. It is replaced if it exists.
        content: Text is written as UTF-8, with its line ends unchanged.

    Returns:
        The file.
    """
    path = Path(path)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    with naming(path):
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            return draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def unused(path: str | PathLike[str]) -> Path:
    """The path, if a new file can go there."""
    if os.path.lexists(path := Path(path)):
        raise InputError("already exists: choose another name", path)
    if not path.parent.is_dir():
        raise InputError("there is no such folder", path.parent)
    return path


class _NamedFile(io.FileIO):
    def write(self, data: Any, /) -> int:
        with naming(str(self.name)):
            return super().write(data)


def open_log(path: str | PathLike[str]) -> TextIO:
    """Open a new UTF-8 file to be written bit by bit. An error in writing names the file."""
    return io.TextIOWrapper(io.BufferedWriter(_NamedFile(path, "x")), "utf-8", newline="")
