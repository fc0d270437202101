"""Child processes that each do one call at a time, so that a call which kills one fails alone.

A shared pool cannot tell which call killed it. This file imports nothing heavy, so children can
be started before their parent has loaded the rest.
"""

from __future__ import annotations

import gc
import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from threading import Lock, Thread, Timer
from typing import IO, Any

_SERVE = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as child; child.serve()"
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Died(Exception):
    """The child ended during a call. The argument is its exit code, or minus a signal's number."""


class Unfit(Exception):
    """The child could not be set up, or could not read the call."""


class _Child:
    def __init__(self) -> None:
        self.setup: bytes | None = None
        self._path = _import_path()
        self.process: Any = subprocess.Popen(
            [sys.executable, "-c", _SERVE, *self._path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD,
            process_group=0,  # Ctrl-C is the parent's to handle.
        )

    def suits(self, setup: bytes) -> bool:
        is_new = self.setup is None and self._path == _import_path()
        return (is_new or self.setup == setup) and self.process.poll() is None

    def call(self, request: bytes) -> Any:
        try:
            _send(request, self.process.stdin)
            value, complaint = _receive(self.process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise Died(self.process.wait()) from None
        if complaint:
            raise Unfit(complaint)
        return value

    def set_up(self, setup: bytes) -> None:
        try:
            self.call(setup)
        except Died as death:
            raise Unfit(f"it ended before its first run, with the code {death}") from None
        self.setup = setup

    def close(self) -> None:
        with suppress(OSError), self.process:
            self.process.kill()


_idle: list[_Child] = []
_busy: set[_Child] = set()
_lock = Lock()
_closer = Timer(0, lambda: None)


def start(count: int) -> None:
    """Have this many new children ready."""
    with _lock:
        _idle.extend(_Child() for _ in range(count - sum(one.setup is None for one in _idle)))


def call(setup: bytes, request: bytes) -> Any:
    """Call a pickled function in a child that has called `setup`, and no other, once before."""
    with _lock:
        _close([one for one in _idle if not one.suits(setup)])
        child = _idle.pop() if _idle else _Child()
        _busy.add(child)
    try:
        if child.setup is None:
            child.set_up(setup)
        value = child.call(request)
    except BaseException:
        child.close()
        raise
    finally:
        _busy.discard(child)
    _idle.append(child)
    return value


def call_on_worker(setup: bytes, request: bytes) -> Any:
    """The same from a Dask worker, which a run can then neither kill nor leave with old code."""
    from distributed import get_worker

    try:
        return call(setup, request)
    except Unfit as error:
        raise Unfit(f"the worker at {get_worker().address} is refused: {error}") from None


def close_idle(after: float = 0) -> None:
    """End the children that are not in a call, now or after so many seconds."""
    global _closer
    _closer.cancel()
    if after:
        _closer = Timer(after, close_idle)
        _closer.daemon = True
        _closer.start()
    else:
        with _lock:
            _close(list(_idle))


def interrupt() -> None:
    """Kill the children that are in a call."""
    for child in list(_busy):
        child.process.kill()


def _import_path() -> list[str]:
    return [str(place) or os.getcwd() for place in sys.path]


def _close(children: list[_Child]) -> None:
    for child in children:
        _idle.remove(child)
        child.close()


def serve() -> None:
    """Be a child: answer calls until the parent has gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a call reads or prints must stay out of those two pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    waiting: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                waiting.put(_receive(requests))
        finally:
            os._exit(0)

    Thread(target=listen, daemon=True).start()
    gc.disable()  # The collector need not search the libraries again and again.
    import_module(".jobs", __package__)
    gc.freeze()
    gc.enable()
    while True:
        try:
            reply = pickle.loads(waiting.get())(), None  # noqa: S301
        except Exception as error:
            reply = None, str(error) or type(error).__name__
        _send(reply, replies)


def _send(message: Any, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> Any:
    return pickle.load(pipe)  # noqa: S301
