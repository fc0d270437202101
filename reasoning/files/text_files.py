"""Turns a user's file into text, however it was saved."""

from __future__ import annotations

import codecs
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from hashlib import blake2b
from os import PathLike
from pathlib import Path

from ..errors import InputError

MAX_FILE_BYTES = 50_000_000
MAX_LINES = 1_000_000

_UNMARKED_ENCODINGS = ["utf-8", "windows-1252"]
_EMPTY_FILES = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_INVISIBLE = re.compile(r"[\ufeff\u200b]|\x1a\s*\Z")

Digests = dict[str, str]
"""A digest of each file's text, by the file's whole path."""
_noted: ContextVar[Digests] = ContextVar("noted")


def read_text(path: str | PathLike[str]) -> str:
    """The file's text, from UTF-8, Windows 1252 or marked UTF-16, with `\\n` for line ends."""
    text = normalise(_decoded(path))
    note_reads({str(Path(path).resolve()): blake2b(text.encode(), digest_size=8).hexdigest()})
    return text


@contextmanager
def noting_reads() -> Iterator[Digests]:
    """The files that `read_text` reads in this block."""
    token = _noted.set(read := {})
    try:
        yield read
    finally:
        _noted.reset(token)


def note_reads(read: Digests) -> None:
    """Count these files as read. A cache calls this when it saves reading them again."""
    _noted.get({}).update(read)


def _decoded(path: str | PathLike[str]) -> str:
    from bs4.dammit import UnicodeDammit  # Slow to import, and `hunch --help` reads no file.

    if Path(path).is_dir():
        raise InputError("this is a folder, and a file is needed", path)
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"the file is larger than {MAX_FILE_BYTES // 10**6} MB", path)
    if data in _EMPTY_FILES:
        return ""
    decoded = UnicodeDammit(data, user_encodings=_UNMARKED_ENCODINGS)
    text, mark = decoded.unicode_markup or "", decoded.detector.sniffed_encoding
    if mark and decoded.original_encoding != mark:
        line = data.decode(mark, "replace").partition("\ufffd")[0].count("\n") + 1
        cause = f"the file is marked as {mark.upper()}, and a character here is damaged"
        raise InputError(f"{cause}: type it again", path, line)
    if _is_binary(text) or decoded.original_encoding not in (mark, *_UNMARKED_ENCODINGS):
        raise InputError("this is not a text file: save it as plain text or CSV, in UTF-8", path)
    return text


def read_lines(path: str | PathLike[str]) -> list[str]:
    """The lines of `read_text`, if there are at most `MAX_LINES`."""
    text = read_text(path)
    if text.count("\n") > MAX_LINES:
        raise InputError(f"the file has more than {MAX_LINES:,} lines", path)
    return text.split("\n")


def normalise(text: str) -> str:
    """The text with `\\n` for line ends, accents composed (NFC) and zero-width marks removed."""
    text = re.sub(r"\r+\n|\r", "\n", text) if "\r" in text else text
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def _is_binary(text: str) -> bool:
    """Whether it is rich text, or has more control characters than the stray few of real text."""
    if text.startswith("{\\rtf"):
        return True
    return "\0" in text or _CONTROL.subn("", text)[1] > 1 + len(text) // 1000
