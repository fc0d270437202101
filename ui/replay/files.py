"""Writes replay.html and accuracy.png into a run's folder."""

from __future__ import annotations

import json
import os
import re
import tempfile
from contextlib import suppress
from hashlib import file_digest
from io import BytesIO
from itertools import count
from pathlib import Path

from ...reasoning.files.writing import write_whole
from ...scenarios.log.reader import RunLog
from ..text import pairs
from .frames import RenderedRun
from .page import Replay, page_html

_ORIGINAL = "original.json"


def save_pictures(folder: Path, original: Path | None = None) -> None:
    """Write replay.html and accuracy.png. The page of a fork shows its `original` beside it."""
    from ..drawing.plots import accuracy_figure

    log = RunLog(folder)
    runs, parting = [run := RenderedRun.of(log)], None
    if original is not None:
        _note_original(folder, first := RunLog(original))
        runs, parting = [RenderedRun.of(first), run], pairs.parting(first, log)
    write_whole(folder / "replay.html", page_html(runs, parting))
    image = BytesIO()
    accuracy_figure(run.state.accuracy).savefig(image, format="png")
    write_whole(folder / "accuracy.png", image.getvalue())


def replay_html(run: Path, other: Path | None = None) -> str:
    """The page for these runs. That of a fork alone shows its original too."""
    log = RunLog(run)
    if other is not None:
        return Replay(run, other).html
    if original := _original_of(log.folder):
        return Replay(original, run).html
    # The page that was saved with a fork may be all that is left of its original.
    if (log.start.changes or (log.folder / _ORIGINAL).exists()) and _has_page(log):
        return (log.folder / "replay.html").read_text("utf-8", "replace")
    return Replay(run).html


def replay_page(run: Path, other: Path | None = None) -> Path:
    """The file of that page, built if it is missing or older than the log.

    If the run's folder cannot take it, as on a full disk, it goes in a temporary folder.
    """
    log = RunLog(run)
    page = log.folder / "replay.html"
    if other is None and _has_page(log):
        return page
    content = replay_html(run, other).encode()
    try:
        if other is not None:
            page = _pair_page(log.folder, RunLog(other).folder.resolve().name, content)
        return write_whole(page, content)
    except OSError:
        return write_whole(Path(tempfile.mkdtemp(prefix="hunch-"), page.name), content)


def _has_page(log: RunLog) -> bool:
    page = log.folder / "replay.html"
    return page.is_file() and page.stat().st_mtime >= log.path.stat().st_mtime


def _note_original(folder: Path, original: RunLog) -> None:
    """The path is relative, so that the two folders can move together."""
    path = original.folder.resolve()
    with suppress(ValueError):  # On Windows they may be on different drives.
        path = Path(os.path.relpath(path, folder.resolve()))
    note = {"folder": path.as_posix(), "sha256": _digest(original.path)}
    write_whole(folder / _ORIGINAL, json.dumps(note) + "\n")


def _original_of(folder: Path) -> Path | None:
    """The run that this one was forked from, if it is still there and unchanged."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        note = json.loads((folder / _ORIGINAL).read_bytes())
        log = RunLog(folder / note["folder"])
        return log.folder if _digest(log.path) == note["sha256"] else None
    return None


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _pair_page(folder: Path, other: str, content: bytes) -> Path:
    """A name that is free, or that holds this very page."""
    stem = "replay-beside-" + re.sub(r"[^\w-]+", "_", other)[:60]
    paths = (folder / f"{stem}{f'-{number}' * (number > 1)}.html" for number in count(1))
    return next(path for path in paths if not path.exists() or path.read_bytes() == content)
