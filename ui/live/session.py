"""One tab's run: steps it in the background, and shows a step only when one is asked for."""

from __future__ import annotations

import sys
import threading
from collections import deque
from collections.abc import Callable
from importlib import invalidate_caches
from time import monotonic
from traceback import extract_tb
from typing import Any

from ...reasoning.errors import InputError
from ...scenarios.experiments.user_code import is_users
from ...scenarios.log.recorder import Recorder
from ...scenarios.log.schema import Event
from ...scenarios.running.model import HunchModel
from .feed import Feed

# Worlds of one size share their laws and caches, so the tabs take turns.
_MODEL_LOCK = threading.Lock()


class Session:
    """Steps a model for the dashboard's buttons, none of which waits for it.

    A step that is under way at Pause is held back until the next Step or Play.

    Attributes:
        feed: The run as far as it is shown. None until one has been built.
        problem: Why the run cannot start or go on, or "".
        playing: Whether steps follow by themselves.
        seconds_per_step: The least time between them.
        on_change: Called, from any thread, when any of these has changed.
    """

    def __init__(self, kept_modules: frozenset[str] = frozenset()) -> None:
        self.feed: Feed | None = None
        self.problem, self.playing, self.seconds_per_step = "", False, 0.5
        self.on_change: Callable[[], None] = lambda: None
        self._kept_modules = kept_modules
        self._changed = threading.Condition()
        self._wanted: Callable[[], tuple[Any, dict[str, Any]]] | None = None
        self._steps_asked, self._shown_at, self._closed = 0, 0.0, False
        self._model: HunchModel | None = None
        self._unshown: deque[Event] = deque()
        threading.Thread(target=self._work, daemon=True).start()

    @property
    def can_step(self) -> bool:
        return self.feed is not None and not (self.problem or self.feed.state.end)

    def reset(self, choose: Callable[[], tuple[Any, dict[str, Any]]]) -> None:
        """Start again, with the scenario and settings that `choose` gives."""
        self._order(_wanted=choose, playing=False, _steps_asked=0)

    def step(self) -> None:
        with self._changed:
            self._steps_asked += 1
            self._changed.notify()

    def play(self, on: bool) -> None:
        self._order(playing=on, _steps_asked=0)

    def close(self) -> None:
        self.on_change = lambda: None
        self._order(_closed=True)

    def _order(self, **values: Any) -> None:
        with self._changed:
            vars(self).update(values)
            self._changed.notify()
        self.on_change()

    def _work(self) -> None:
        while task := self._next_task():
            try:
                with _MODEL_LOCK:
                    task()
            except (Exception, SystemExit) as error:  # Users' code may raise anything.
                self.problem = _described(error)
            if not self.can_step:
                self.playing, self._steps_asked = False, 0
            self.on_change()

    def _next_task(self) -> Callable[[], None] | None:
        with self._changed:
            while not self._closed:
                due_in = self._shown_at + self.seconds_per_step - monotonic()
                if self._wanted is not None:
                    return self._build
                if self.can_step and (self._steps_asked or (self.playing and due_in <= 0)):
                    return self._advance
                self._changed.wait(due_in if self.playing and self.can_step else None)
        return None

    def _build(self) -> None:
        with self._changed:
            choose, self._wanted = self._wanted, None
        assert choose is not None
        self._forget_users_code()
        self._unshown.clear()
        source, settings = choose()
        recorder = Recorder(self._unshown.append)
        self._model = HunchModel(source, observers=[recorder], collect=False, **settings)
        self.feed, self.problem = Feed(self._unshown.popleft()), ""

    def _advance(self) -> None:
        assert self._model is not None and self.feed is not None
        if not self._unshown:
            self._model.step()
        with self._changed:
            if self._wanted is None and (self.playing or self._steps_asked):
                self._steps_asked, self._shown_at = max(self._steps_asked - 1, 0), monotonic()
                while self._unshown:
                    self.feed.follow(self._unshown.popleft())

    def _forget_users_code(self) -> None:
        """Have the next import read the user's modules afresh, as they may have been mended."""
        invalidate_caches()
        loaded = sys.modules.keys() - self._kept_modules
        for name in [name for name in loaded if is_users(name)]:
            del sys.modules[name]


def _described(error: BaseException) -> str:
    """An error in one line, with the place at which it was raised."""
    if isinstance(error, InputError):
        return str(error)
    last = extract_tb(error.__traceback__)[-1]
    return str(InputError(f"{type(error).__name__}: {error}", last.filename, last.lineno))
