"""An experiment's folder, in which each result is saved as it arrives."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import IO, Any

import tomli_w
from filelock import FileLock, Timeout

from ...reasoning.errors import InputError
from ...reasoning.files.folders import new_folder
from ..files import read_toml
from .design import Experiment, Job
from .experiment_files import describe, differences

DESCRIPTION = "experiment.toml"
RESULTS = "results.jsonl"
REPORT = "report.html"
"""Written last, so a folder without it is unfinished."""

Result = dict[str, Any]


class Store:
    """A line for each finished job. Only each line's place is held in memory."""

    def __init__(self, folder: Path, file: IO[bytes]) -> None:
        self.folder, self._file = folder, file
        self._places: dict[Job, int] = {}
        self._failed: set[Job] = set()
        file.seek(place := 0)
        line = b"\n"
        for line in file:
            # A line that a kill cut short is as good as missing.
            with suppress(ValueError, TypeError, KeyError):
                saved = json.loads(line)
                self._note(Job(**saved["job"]), saved["result"], place)
            place += len(line)
        if not line.endswith(b"\n"):
            file.write(b"\n")

    def missing(self, jobs: Iterable[Job]) -> list[Job]:
        """The jobs without a result. One that failed gets another try."""
        return [job for job in jobs if job not in self._places or job in self._failed]

    def save(self, job: Job, result: Result) -> None:
        line = json.dumps({"job": job._asdict(), "result": result}, separators=(",", ":"))
        place = self._file.seek(0, 2)
        self._file.write(f"{line}\n".encode())
        self._file.flush()
        self._note(job, result, place)

    def result(self, job: Job) -> Result:
        self._file.seek(self._places[job])
        return json.loads(self._file.readline())["result"]

    def _note(self, job: Job, result: Result, place: int) -> None:
        self._places[job] = place
        (self._failed.add if "error" in result else self._failed.discard)(job)


@contextmanager
def open_store(experiment: Experiment, out: str | PathLike[str] | None) -> Iterator[Store]:
    """The experiment's store in `out`; without one, an unfinished one in runs/, or a new one."""
    wanted = describe(experiment)
    name = "compare-" + re.sub(r"[^\w-]+", "_", experiment.scenario.name[:40])
    folder = _unfinished(name, wanted) if out is None else _begun(Path(out), wanted)
    if folder is None:
        text = tomli_w.dumps(wanted)
        folder = new_folder(out, name)
        (folder / DESCRIPTION).write_text(text, encoding="utf-8", newline="")
    with _alone_in(folder), open(folder / RESULTS, "a+b") as file:
        yield Store(folder, file)


def _begun(folder: Path, wanted: dict[str, Any]) -> Path | None:
    if not (folder / DESCRIPTION).is_file():
        return None
    if differing := differences(read_toml(folder / DESCRIPTION), wanted):
        cause = f"holds another experiment, which differs in {', '.join(differing)}"
        raise InputError(f"{cause}: choose another folder", folder)
    return folder


def _unfinished(name: str, wanted: dict[str, Any]) -> Path | None:
    for folder in sorted(Path("runs").glob(f"{name}*")):
        with suppress(InputError):
            if not (folder / REPORT).exists() and _begun(folder, wanted):
                with _alone_in(folder):
                    return folder
    return None


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """The system frees this lock when its holder dies, so a kill never leaves it behind."""
    try:
        held = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise InputError("another comparison is at work in this folder", folder) from None
    with held:
        yield
