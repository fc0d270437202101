"""A run drawn as HTML, step by step, for the replay page and the dashboard."""

from __future__ import annotations

import gzip
import json
from base64 import b64decode, b64encode
from itertools import pairwise
from typing import Any

from ...scenarios.log.reader import RunLog, RunState
from ...scenarios.log.schema import StepEvent
from ..text import wording
from .panels import panels
from .slots import RunView, Slots

CHUNK_STEPS = 16
"""Neighbouring steps are alike and compress well together. This many still unpack without a lag."""
_NO_ONE = "no one"


class _Frames:
    """The HTML of some of the page's slots at every step, in compressed chunks.

    Within a chunk, null stands for the same HTML as in the step before.
    """

    def __init__(self) -> None:
        self.chunks: list[str] = []
        self._frames: list[Slots] = []

    def add(self, slots: Slots, *, last: bool = False) -> None:
        self._frames.append(slots)
        if last or len(self._frames) == CHUNK_STEPS:
            by_slot = {
                name: [
                    None if before and frame.get(name) == before.get(name) else frame.get(name, "")
                    for before, frame in pairwise([{}, *self._frames])
                ]
                for name in dict.fromkeys(name for frame in self._frames for name in frame)
            }
            self.chunks.append(_pack(by_slot))
            self._frames = []

    def __getitem__(self, index: int) -> Slots:
        chunk, place = divmod(index, CHUNK_STEPS)
        if chunk == len(self.chunks):
            return self._frames[place]
        by_slot = json.loads(gzip.decompress(b64decode(self.chunks[chunk])))
        return {
            name: next(one for one in steps[place::-1] if one is not None)
            for name, steps in by_slot.items()
        }


class RenderedRun:
    """A frame for each step that `state` has read and, once it is closed, one more for its end.

    Attributes:
        moments: What a reader may jump to: its kind, its step, and whose it is, if anyone's.
    """

    def __init__(self, state: RunState, name: str = "") -> None:
        self.state, self.name, self.view = state, name, RunView(state)
        self.moments: list[tuple[str, int, str | None]] = []
        self.steps, self.is_closed = 0, False
        self._shared = _Frames()
        self._minds = {name: _Frames() for name in state.members or [_NO_ONE]}

    @classmethod
    def of(cls, log: RunLog) -> RenderedRun:
        """All that the log holds."""
        run = cls(RunState(log.start), log.folder.resolve().name)
        for step in log.steps(run.state):
            run.add(step)
        run.close()
        return run

    @property
    def names(self) -> list[str]:
        """The agents that have been followed so far."""
        return list(self.state.members) or [_NO_ONE]

    def add(self, step: StepEvent) -> None:
        """Draw the step that `state` has just read."""
        self.view.add(step)
        names = self.names
        # A user's model may shuffle its agents, and the list should keep still.
        minds = sorted(step.agents, key=lambda mind: names.index(mind.name))
        self._shared.add(self.view.shared() | {"team": panels().team(step, minds)})
        for mind in step.agents:
            self.moments += [(kind, step.step, mind.name) for kind in wording.moments(mind)]
        for reason, leavers in wording.leavers(step).items():
            followed = next((name for name in leavers if name in step.died), None)
            self.moments += [
                (one, step.step, followed) for one in (wording.LEFT, wording.leaving(reason))
            ]
        for name in names:
            if name not in self._minds:
                self._minds[name] = _Frames()
                for number in range(1, step.step):
                    self._minds[name].add(self.view.before_followed(name, number))
            self._minds[name].add(self.view.during(name))
        self.steps = step.step

    def close(self) -> None:
        """A run that was cut short ends on the pictures of its last whole step."""
        living = [name for name in self.names if name not in self.state.removed]
        team = panels().team_at_end(living, self.state.end)
        self._shared.add(self.view.shared() | {"team": team}, last=True)
        for name in self.names:
            self._minds[name].add(self.view.afterwards(name), last=True)
        self.is_closed = True

    def slots(self, step: int, name: str) -> Slots:
        """The HTML of every slot at this step, for a page that follows this agent."""
        trust = self.view.trust(name, max(self.steps, 1))
        return self._shared[step - 1] | self._minds[name][step - 1] | {"trust": trust}

    def to_json(self, span: int) -> dict[str, Any]:
        return {
            "steps": self.steps,
            "agents": self.names,
            "shared": self._shared.chunks,
            "minds": [self._minds[name].chunks for name in self.names],
            "whole": [_pack({"trust": self.view.trust(name, span)}) for name in self.names],
        }


def _pack(content: object) -> str:
    return b64encode(gzip.compress(json.dumps(content).encode(), compresslevel=6, mtime=0)).decode()
