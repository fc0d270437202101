"""Writes replay.html and accuracy.png into a run's folder."""

from __future__ import annotations

import re
import tempfile
from io import BytesIO
from itertools import count
from pathlib import Path

from ...reasoning.files.writing import write_whole
from ...scenarios.log.reader import RunLog
from .page import RenderedRun, Replay, page_html


def save_pictures(folder: Path, original: Path | None = None) -> None:
    """Write replay.html and accuracy.png. The page of a fork shows its `original` beside it."""
    from ..drawing.plots import accuracy_figure

    run = RenderedRun(RunLog(folder))
    runs = [run] if original is None else [RenderedRun(RunLog(original)), run]
    write_whole(folder / "replay.html", page_html(runs))
    image = BytesIO()
    accuracy_figure(run.state.accuracy).savefig(image, format="png")
    write_whole(folder / "accuracy.png", image.getvalue())


def replay_page(run: Path, other: Path | None = None) -> Path:
    """The page for these runs, built if it is missing or older than the log.

    If the run's folder cannot take it, as on a full disk, it goes in a temporary folder.
    """
    log = RunLog(run)
    page = log.folder / "replay.html"
    if other is None and page.is_file() and page.stat().st_mtime >= log.path.stat().st_mtime:
        return page
    content = Replay(run, other).html.encode()
    try:
        if other is not None:
            page = _pair_page(log.folder, RunLog(other).folder.resolve().name, content)
        return write_whole(page, content)
    except OSError:
        return write_whole(Path(tempfile.mkdtemp(prefix="hunch-"), page.name), content)


def _pair_page(folder: Path, other: str, content: bytes) -> Path:
    """A name that is free, or that holds this very page."""
    stem = "replay-beside-" + re.sub(r"[^\w-]+", "_", other)[:60]
    paths = (folder / f"{stem}{f'-{number}' * (number > 1)}.html" for number in count(1))
    return next(path for path in paths if not path.exists() or path.read_bytes() == content)
