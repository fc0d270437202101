"""Writes files whole or not at all, and names the file in any error."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path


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
        content: Bytes, or text to write as UTF-8 with its line ends unchanged.

    Returns:
        The path.
    """
    path = Path(path)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    with naming(path):
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            return draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
