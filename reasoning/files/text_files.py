"""Turns a user's file into text, however it was saved."""

from __future__ import annotations

import codecs
import re
import unicodedata
from os import PathLike
from pathlib import Path

from ..errors import InputError

MAX_FILE_BYTES = 50_000_000
MAX_LINES = 1_000_000

_WIDE = ["utf_16", "utf_32", "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]
# A short file fits several code pages equally well, and then the earliest here is taken.
_CODE_PAGES = ["cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1257"]
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_INVISIBLE = re.compile(r"[\ufeff\u200b]|\x1a\s*\Z")


def read_text(path: str | PathLike[str]) -> str:
    """The file's text, from UTF-8, UTF-16 or a Windows code page, with lines ending in `\\n`."""
    if Path(path).is_dir():
        raise InputError("this is a folder, and a file is needed", path)
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"the file is larger than {MAX_FILE_BYTES // 10**6} MB", path)
    try:
        text = data.decode() if data.startswith(codecs.BOM_UTF8) else _decode(data)
    except UnicodeDecodeError as error:
        cause = f"the file is marked as UTF-8, and the byte {data[error.start]:#x} is not UTF-8"
        line = len(data[: error.end].splitlines())
        raise InputError(f"{cause}: type that character again", path, line) from None
    if text is None or _is_binary(text):
        raise InputError("this is not a text file: save it as plain text or CSV", path)
    return normalise(text)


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
    """Whether there are more control characters than the stray few that real text has."""
    return "\0" in text or _CONTROL.subn("", text)[1] > 1 + len(text) // 1000


def _decode(data: bytes) -> str | None:
    # UTF-8 is tried first, since detectors misread short logic such as "¬p".
    text = data.decode("utf-8", errors="replace")
    if "\0" not in text and text.encode() == data:
        return text
    from charset_normalizer import from_bytes

    candidates = _WIDE if "\0" in text else _CODE_PAGES
    # Logic is full of symbols, which a lower threshold would take for noise.
    matches = from_bytes(data, cp_isolation=candidates, threshold=10, preemptive_behaviour=False)
    best = min(matches, key=lambda fit: (fit.chaos, candidates.index(fit.encoding)), default=None)
    return None if best is None else str(best)
