"""One run of the dashboard: its process, its log, and the steps that have been drawn from that."""

from __future__ import annotations

import multiprocessing
import shutil
from contextlib import suppress
from pathlib import Path
from threading import RLock
from time import monotonic
from typing import Any

from ...reasoning.errors import InputError
from ...reasoning.files.folders import new_folder
from ...scenarios.log.reader import RunState, read_start
from ...scenarios.log.schema import EVENTS, StepEvent
from ..replay.files import save_pictures
from ..replay.frames import RenderedRun
from ..replay.outline import outline
from ..replay.panels import panels
from ..text import wording
from . import stepper

# A request is answered after this long at most, so that the page can say what is going on.
_PATIENCE_SECONDS = 0.5

if "forkserver" in multiprocessing.get_all_start_methods():
    # A run then starts at once, from a process that has already loaded the libraries.
    _PROCESSES: Any = multiprocessing.get_context("forkserver")
    _PROCESSES.set_forkserver_preload([stepper.__name__])
else:
    _PROCESSES = multiprocessing.get_context("spawn")


class LiveRun:
    """Takes a step only while a page is waiting for it, so that a pause cannot overshoot.

    Attributes:
        folder: Where it is logged until the server stops.
        is_over: Whether it has ended, failed or been stopped.
    """

    def __init__(self, source: str, assignments: list[str], folder: Path) -> None:
        self.source, self.assignments, self.folder = source, assignments, folder
        self.is_over, self._lock = False, RLock()
        self._drawn: RenderedRun | None = None
        self._keys: dict[str, Any] | None = None
        self._problem, self._where, self._saved = "", "", ""
        self._bytes_read = 0
        self._busy_since: float | None = monotonic()
        self._pipe, theirs = _PROCESSES.Pipe()
        arguments = source, assignments, folder, theirs
        self._process = _PROCESSES.Process(target=stepper.take_steps, args=arguments)
        self._process.start()
        theirs.close()

    def frame(self, step: int, agent: str) -> dict[str, Any]:
        """What the page shows at this step or, if that is slow to come, what is going on."""
        with self._lock:
            self._work_towards(step)
            told: dict[str, Any] = {"run": self.summary(), "keys": self._keys}
            if not self.is_over and self._steps < step:
                return told | {"busy": self._progress()}
            if (run := self._drawn) is None:
                return told
            step = min(step, run.steps + 1)
            agent = agent if agent in run.names else run.names[0]
            return told | {
                "view": {"step": step, "agent": agent},
                "about": run.state.start.description,
                "outline": outline([run]),
                "article": panels("article").article(run, run.steps or 1, ""),
                "slots": run.slots(step, agent),
            }

    def summary(self) -> dict[str, Any]:
        """Its line in the list of runs."""
        with self._lock:
            end = self._drawn and self._drawn.state.end
            result = wording.ending(end.summary) if end else self._unfinished()
            outcome = wording.outcome(end.summary) if end else ""
            return {
                "id": self.folder.name,
                "source": self.source,
                "assignments": self.assignments,
                "result": f"{result}. {outcome}".rstrip(),
                "ended": bool(end),
                "problem": self._problem,
                "steps": self._steps,
                "saved": self._saved,
            }

    def stop(self) -> None:
        """End its process. The steps so far can still be shown and saved."""
        with self._lock:
            if self.is_over:
                return
            self.is_over = True
            # One that has ended is left a moment to close its files.
            self._process.join(5 if self._drawn and self._drawn.state.end else 0)
            self._process.kill()
            self._process.join()
            self._pipe.close()
            if self._drawn:
                self._drawn.close()

    def save(self) -> None:
        """Copy it, as far as it has gone, to a new folder in runs/, with its replay page."""
        with self._lock:
            if self._drawn is None:
                raise InputError("this run has not started, so there is nothing to save")
            start = self._drawn.state.start
            folder = new_folder(None, f"{start.scenario[:40]}-live-{start.seed}")
            shutil.copytree(self.folder, folder, dirs_exist_ok=True)
            save_pictures(folder)
            self._saved = str(folder)

    @property
    def _steps(self) -> int:
        return self._drawn.steps if self._drawn else 0

    def _unfinished(self) -> str:
        if self._drawn is None:
            return "It did not start" if self.is_over else "Starting"
        state = "Failed" if self._problem else "Stopped" if self.is_over else "Unfinished"
        cost = self._drawn.view.timeline.spent.total()
        return f"{state} after {wording.counted(self._steps, 'step')}, cost so far {cost:.2f}"

    def _progress(self) -> str:
        what = f"Step {self._steps + 1}" if self._drawn else "Starting"
        if (seconds := monotonic() - (self._busy_since or monotonic())) < 1:
            return f"{what}…"
        where = f" It is at {self._where}." if self._where else ""
        return f"{what} has taken {seconds:.0f} s.{where}"

    def _work_towards(self, step: int) -> None:
        deadline = monotonic() + _PATIENCE_SECONDS
        try:
            while not self.is_over and self._steps < step and monotonic() < deadline:
                if self._busy_since is None:
                    self._pipe.send("step")
                    self._busy_since, self._where = monotonic(), ""
                if self._pipe.poll(deadline - monotonic()):
                    self._hear(*self._pipe.recv())
                else:
                    with suppress(OSError):  # If it has just ended, its last words are still due.
                        self._pipe.send("where")
        except (EOFError, OSError):
            self._process.join(1)
            self._problem = f"The run's process died, with the code {self._process.exitcode}."
            self.stop()

    def _hear(self, kind: str, content: Any) -> None:
        if kind == "keys":
            self._keys = content
        elif kind == "where":
            self._where = content or ""
        elif kind == "problem":
            self._problem = content
            self.stop()
        else:
            self._busy_since = None
            self._read_log()

    def _read_log(self) -> None:
        with (self.folder / EVENTS).open("rb") as file:
            file.seek(self._bytes_read)
            lines, self._bytes_read = file.readlines(), file.tell()
        for line in lines:
            if self._drawn is None:
                self._drawn = RenderedRun(RunState(read_start(line)))
            elif isinstance(event := self._drawn.state.follow(line), StepEvent):
                self._drawn.add(event)
            else:
                self.stop()
