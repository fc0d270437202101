"""The process that takes a dashboard's steps, one whenever it is asked.

It is apart from the server so that it can be ended whatever a user's plan is doing, and so that
each run reads the user's code afresh.
"""

from __future__ import annotations

import os
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from traceback import FrameSummary, extract_stack, extract_tb
from typing import Any

from ...reasoning.errors import InputError
from ...scenarios.log.observer import Observer
from ...scenarios.log.recording import Recording
from ...scenarios.running.runs import finish, started
from .keys import form_of, load

# The dashboard's own floor, and so every other, is in this folder.
_OURS = Path(__file__).parents[2]
_FLOORS = ("reasoning", "worlds", "agents", "scenarios", "ui")


class _Gate(Observer):
    """Tells the server of each step that is in the log, and holds the next until it is asked for.

    It is sent "step" or "where". It sends ("keys", the form), ("logged", None), ("where", text) and
    ("problem", text).
    """

    def __init__(self, server: Connection) -> None:
        self._server, self._sending = server, threading.Lock()
        self._asked = threading.Semaphore(0)
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, kind: str, content: Any = None) -> None:
        with self._sending:
            self._server.send((kind, content))

    def started(self, model: Any) -> None:
        self.acted(model)

    def acted(self, model: Any) -> None:
        self.send("logged")
        if Recording.of(model).running:
            self._asked.acquire()

    def _listen(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                if self._server.recv() == "step":
                    self._asked.release()
                else:
                    frame = sys._current_frames()[threading.main_thread().ident or 0]
                    place = _users_place(extract_stack(frame))
                    self.send("where", place and f"{place.filename}, line {place.lineno}")
        os._exit(0)  # The server has gone.


def take_steps(source: str, assignments: list[str], folder: Path, server: Connection) -> None:
    """Log a run in `folder`, as `hunch run` would."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle.
    # A module that is mended within a second of its import would be read from its old bytecode.
    sys.dont_write_bytecode = True
    gate = _Gate(server)
    try:
        # A file may need these settings to be valid at all. If not, its fault is met again below.
        with suppress(InputError):
            gate.send("keys", form_of(source))
        with started(load(source, assignments)) as recording:
            finish(recording, folder, [gate])
    except (Exception, SystemExit) as error:  # Users' code may raise anything.
        gate.send("problem", _described(error))


def _described(error: BaseException) -> str:
    """An error in one line, with the place at which it was raised."""
    if isinstance(error, InputError):
        return str(error)
    frames = extract_tb(error.__traceback__)
    last = _users_place(frames) or frames[-1]
    return str(InputError(f"{type(error).__name__}: {error}", last.filename, last.lineno))


def _users_place(frames: list[FrameSummary]) -> FrameSummary | None:
    """The innermost frame that is not ours, Python's or an installed package's."""
    others = [*(_OURS / floor for floor in _FLOORS), Path(os.__file__).parent]

    def is_users(path: Path) -> bool:
        is_installed = {"site-packages", "dist-packages"} & set(path.parts)
        return path.suffix == ".py" and not (is_installed or any(map(path.is_relative_to, others)))

    return next((one for one in reversed(frames) if is_users(Path(one.filename))), None)
