"""The three views for SolaraViz as HTML, from the events of a run that is going on."""

from __future__ import annotations

from threading import Lock

from markupsafe import Markup

from ...scenarios.log.reader import RunState, read_start
from ...scenarios.log.schema import Event, StartEvent, StepEvent, to_line
from ..replay.panels import panels
from ..replay.slots import RunView


class Feed:
    """Reads each event back from its line, so that the views show just what a replay would.

    One thread may add events while another draws.
    """

    state: RunState

    def __init__(self) -> None:
        self._lock = Lock()

    @property
    def names(self) -> list[str]:
        """The agents that are followed and have not left."""
        with self._lock:
            return [name for name in self.state.members if name not in self.state.removed]

    def follow(self, event: Event) -> None:
        line = to_line(event).encode()
        with self._lock:
            if isinstance(event, StartEvent):
                self.state = RunState(read_start(line))
                self._view = RunView(self.state)
            elif isinstance(read := self.state.follow(line), StepEvent):
                self._view.add(read)

    def world(self, name: str) -> Markup:
        """The pictures and the agent's latest action, with the run's end if it has come."""
        with self._lock:
            slots, end = self._view.shared() | self._view.during(name), self.state.end
            return panels().live_stage(slots, self._view.sizes, self.state.start, end)

    def mind(self, name: str) -> Markup:
        with self._lock:
            return panels().thoughts(self._view.during(name))

    def figures(self, name: str) -> Markup:
        with self._lock:
            span = max(self.state.accuracy.last_step, 2)
            return panels().live_figures(
                self._view.shared() | {"trust": self._view.trust(name, span)}, self._view, span
            )
