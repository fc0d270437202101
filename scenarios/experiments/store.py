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
from ...reasoning.files.text_files import Digests
from ...reasoning.files.writing import naming, write_whole
from ..loading.files import built_in_scenarios, read_toml
from .data_files import DataFiles
from .design import Experiment, Job
from .experiment_files import changed_records, describe, differing_settings
from .subjects import ModelSubject

DESCRIPTION = "experiment.toml"
RESULTS = "results.jsonl"
REPORT = "report.html"
"""Written last, so a folder without it is unfinished."""

Result = dict[str, Any]


class Store:
    """A line for each finished job. Only each line's offset is kept in memory.

    Attributes:
        folder: The comparison's folder.
        outdated: The versions, code and data files that made the saved results, where today's
            differ. No result may then be added.
        data_files: Those that the results were made from.
    """

    def __init__(self, folder: Path, file: IO[bytes], outdated: str = "") -> None:
        self.folder, self._file, self.outdated = folder, file, outdated
        self.data_files = DataFiles(folder)
        self._offsets: dict[Job, int] = {}
        self._failed: set[Job] = set()
        file.seek(offset := 0)
        line = b"\n"
        for line in file:
            # A line that a kill cut short counts as missing.
            with suppress(ValueError, TypeError, KeyError):
                saved = json.loads(line)
                self._index(Job(**saved["job"]), saved["result"], offset)
            offset += len(line)
        self._line_is_cut = not line.endswith(b"\n")

    def missing(self, jobs: Iterable[Job]) -> list[Job]:
        """The jobs without a result. One that failed is tried again, unless that is `outdated`."""
        retried = () if self.outdated else self._failed
        return [job for job in jobs if job not in self._offsets or job in retried]

    def __contains__(self, job: Job) -> bool:
        return job in self._offsets

    def __len__(self) -> int:
        return len(self._offsets)

    def save(self, job: Job, result: Result) -> None:
        """Append one job's result to the file."""
        self.data_files.add(result.pop("data_files", {}))
        line = json.dumps({"job": job._asdict(), "result": result}, separators=(",", ":"))
        with naming(self.folder / RESULTS):
            self._file.seek(0, 2)
            self._file.write(b"\n" * self._line_is_cut)
            offset = self._file.tell()
            self._file.write(f"{line}\n".encode())
            self._file.flush()
        self._line_is_cut = False
        self._index(job, result, offset)

    def warnings(self) -> list[str]:
        """A line to say that the results are `outdated`, if they are."""
        said = f"nothing was run: the results in {self.folder} were made with {self.outdated}"
        return [said] if self.outdated else []

    def result(self, job: Job) -> Result:
        """The saved result of a job."""
        self._file.seek(self._offsets[job])
        return json.loads(self._file.readline())["result"]

    def shows_learning(self, experiment: Experiment) -> bool:
        """Whether the agents of a user's model remembered anything in a finished run."""
        finished = (job for job in experiment.runs() if job in self)
        is_model = isinstance(experiment.subject, ModelSubject)
        return is_model and any("episodes" in self.result(job) for job in finished)

    def _index(self, job: Job, result: Result, offset: int) -> None:
        self._offsets[job] = offset
        (self._failed.add if "error" in result else self._failed.discard)(job)


@contextmanager
def open_store(
    experiment: Experiment, out: str | PathLike[str] | None, source: object = None
) -> Iterator[Store]:
    """Open the experiment's folder, and keep other comparisons out of it meanwhile.

    Args:
        experiment: What the folder must hold, if it holds anything.
        out: The folder. Without one, an unfinished one in runs/ is resumed, or a new one is made.
        source: What the experiment was loaded from. If that is the folder's own experiment.toml,
            finished results open even after an edit of the user's code or data.
    """
    wanted, read = describe(experiment), experiment.data_files
    name = "compare-" + re.sub(r"[^\w-]+", "_", experiment.name[:40])
    folder = _unfinished(name, wanted, read) if out is None else Path(out)
    if folder is not None and (folder / DESCRIPTION).is_file():
        outdated = _outdated(folder, wanted, read, is_description_of(folder, source))
    else:
        text, outdated = tomli_w.dumps(wanted), ""
        folder = new_folder(out, name)
        write_whole(folder / DESCRIPTION, text)
    with _locked(folder), _appending(folder / RESULTS) as file:
        store = Store(folder, file, outdated)
        if outdated and (store.missing(experiment.runs()) or store.missing(experiment.quizzes())):
            cause = f"holds an unfinished comparison that was begun with {outdated}"
            raise InputError(f"{cause}: finish it with the same, or choose another folder", folder)
        if not outdated:
            store.data_files.add(read)
        yield store


def _outdated(
    folder: Path, wanted: dict[str, Any], read: Digests, allow_edits: bool = False
) -> str:
    """The folder's versions, code and data that differ from today's. Settings may not."""
    saved = read_toml(folder / DESCRIPTION)
    edits = {
        "code": ", ".join(changed_records(saved, wanted, "code")),
        "data files": ", ".join(DataFiles(folder).changed(read)),
    }
    differing = differing_settings(saved, wanted)
    if not differing and not allow_edits:
        differing = [f"{what} ({names})" for what, names in edits.items() if names]
    if differing:
        cause = f"holds another experiment, which differs in {', '.join(differing)}"
        remedy = f"choose another folder, or open that one with `hunch compare {folder}`"
        raise InputError(f"{cause}: {remedy}", folder)
    versions = changed_records(saved, wanted, "versions")
    listed = ", ".join(f"{name} {version}" for name, version in versions.items())
    changed = {"versions": listed, **edits}
    return " and ".join(f"other {what} ({names})" for what, names in changed.items() if names)


def is_description_of(folder: str | PathLike[str], source: object) -> bool:
    """Whether the source is this folder's own experiment.toml."""
    is_path = isinstance(source, str | PathLike)
    return is_path and Path(source).resolve() == Path(folder, DESCRIPTION).resolve()


def source_and_folder(source: Any, out: str | PathLike[str] | None) -> tuple[Any, Any]:
    """Read a comparison's folder as its experiment.toml and, unless `out` is given, as `out`."""
    if not isinstance(source, str | PathLike) or source in built_in_scenarios():
        return source, out
    if not Path(source, RESULTS).is_file():
        return source, out
    return Path(source, DESCRIPTION), source if out is None else out


def saved_defaults(out: str | PathLike[str] | None) -> dict[str, Any]:
    """The folder's own `question_seeds`, whose default has differed between releases."""
    is_saved = out is not None and Path(out, DESCRIPTION).is_file()
    saved = read_toml(Path(out or "", DESCRIPTION)) if is_saved else {}
    return {"question_seeds": saved.get("question_seeds")}


def _unfinished(name: str, wanted: dict[str, Any], read: Digests) -> Path | None:
    for folder in sorted(Path("runs").glob(f"{name}*")):
        with suppress(InputError):
            if not (folder / REPORT).exists() and not _outdated(folder, wanted, read):
                with _locked(folder):
                    return folder
    return None


@contextmanager
def _appending(path: Path) -> Iterator[IO[bytes]]:
    file = open(path, "a+b")  # noqa: SIM115
    try:
        yield file
    finally:
        # On a full disk, closing tries the failed write again.
        with naming(path):
            file.close()


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Lock the folder. The system frees the lock when its holder dies."""
    try:
        held = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise InputError("another comparison is at work in this folder", folder) from None
    with held:
        yield
