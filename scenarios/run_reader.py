"""Reads a run back from its events. It reruns nothing, and imports neither Mesa nor users' code."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, cast

from pydantic import Field, TypeAdapter, ValidationError

from ..reasoning.errors import InputError
from ..reasoning.names import suggestion
from ..worlds.scene import Scene
from .records import End, Start, Step

EVENTS = "events.jsonl"
READABLE_FORMAT = 1

_START = TypeAdapter(Start)
_LATER: TypeAdapter[Step | End] = TypeAdapter(Annotated[Step | End, Field(discriminator="type")])


class Playhead:
    """Follows events in order, and fills in what the log leaves out because it did not change."""

    def __init__(self, start: Start) -> None:
        self.start = start
        self.step: Step | None = None
        self.end: End | None = None
        self._beliefs: dict[str, dict[str, None]] = {agent.name: {} for agent in start.agents}

    @classmethod
    def from_event(cls, start: dict[str, Any]) -> Playhead:
        return cls(_START.validate_python(start))

    @property
    def world_scene(self) -> Scene:
        return (self.end or self.step or self.start).scene or self.start.scene

    def believed_scene(self, rank: int) -> Scene | None:
        """None before the first step."""
        if self.end:
            return self.end.believed[self.start.agents[rank].name]
        return self.step.agents[rank].scene if self.step else None

    def follow(self, event: bytes | dict[str, Any]) -> Step | End:
        """Take the next event, as a line of the file or as `EventRecorder` gives it."""
        is_line = isinstance(event, bytes)
        record = _LATER.validate_json(event) if is_line else _LATER.validate_python(event)
        due = self.step.step + 1 if self.step else 1
        if isinstance(record, End):
            self._expect(record.believed)
            self.end = record
            return record
        if record.step != due:
            raise InputError(f"step {due} should come here, not step {record.step}")
        self._expect(mind.name for mind in record.agents)
        record.scene = record.scene or self.world_scene
        for rank, mind in enumerate(record.agents):
            mind.scene = mind.scene or self.believed_scene(rank)
            held = self._beliefs[mind.name]
            for loss in mind.lost:
                held.pop(loss.formula, None)
            held.update(dict.fromkeys(belief.formula for belief in mind.gained))
            mind.beliefs = list(held)
        self.step = record
        return record

    def _expect(self, names: Iterable[str]) -> None:
        if list(names) != list(self._beliefs):
            raise InputError("these are not the agents that the run began with")


class RunLog:
    """A run's folder. Steps are read one at a time, so a long run takes little memory."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self.path = _events_file(Path(folder))
        self.folder = self.path.parent
        self.start = self._read_start()
        self.end: End | None = None
        """Known once `steps` has been read through, unless the run was cut short."""

    def steps(self, playhead: Playhead | None = None) -> Iterator[Step]:
        """Every whole step. A last line that a kill or a full disk cut short is left out."""
        playhead = playhead or Playhead(self.start)
        with self.path.open("rb") as file:
            lines = ((number, line) for number, line in enumerate(file, 1) if line.strip())
            next(lines)
            for number, line in lines:
                try:
                    record = playhead.follow(line)
                except InputError as error:
                    raise error.at(self.path, number) from None
                except ValidationError as error:
                    if error.errors()[0]["type"] == "json_invalid" and not next(lines, None):
                        break
                    raise InputError(_damage(error), self.path, number) from None
                if isinstance(record, Step):
                    yield record
        self.end = playhead.end

    def playhead(self, number: int | None = None) -> Playhead:
        """The run at this step or, with no number, as far as the log goes."""
        playhead, last = Playhead(self.start), 0
        for step in self.steps(playhead):
            if (last := step.step) == number:
                return playhead
        if number is None:
            return playhead
        held = f"its steps are 1 to {last}" if last else "it stopped before its first step"
        raise InputError(f"this run has no step {number}: {held}", self.folder)

    def step(self, number: int) -> Step:
        return cast(Step, self.playhead(number).step)

    def rank(self, agent: str | None) -> int:
        return rank_of(agent, [member.name for member in self.start.agents])

    def _read_start(self) -> Start:
        with self.path.open("rb") as file:
            line = file.readline()
        try:
            first = json.loads(line)
        except (ValueError, RecursionError):
            first = None
        if first is None and not line.endswith(b"\n"):
            raise InputError("the run stopped before it had logged anything", self.path)
        if not isinstance(first, dict) or first.get("type") != "start":
            raise InputError("this is not the log of a run", self.path, 1)
        if first.get("format") != READABLE_FORMAT:
            cause = f"the log has format {first.get('format')!r:.20}, and this mesa-hunch reads"
            raise InputError(f"{cause} format {READABLE_FORMAT}: upgrade it", self.path, 1)
        try:
            start = _START.validate_json(line.removeprefix(b"\xef\xbb\xbf"))
        except ValidationError as error:
            raise InputError(_damage(error), self.path, 1) from None
        if not start.agents:
            raise InputError("the log is damaged: it names no agent", self.path, 1)
        return start


def rank_of(agent: str | None, names: list[str]) -> int:
    """The named agent's place in the team, or the first place."""
    if agent is not None and agent not in names:
        raise InputError(f"no agent is named {agent!r}: {suggestion(agent, names)}")
    return 0 if agent is None else names.index(agent)


def _events_file(path: Path) -> Path:
    if not path.exists():
        raise InputError("no such run: give the folder that `hunch run` wrote", path)
    folder = path if path.is_dir() else path.parent
    if (folder / EVENTS).is_file() and path in (folder, folder / EVENTS, folder / "replay.html"):
        return folder / EVENTS
    if not path.is_dir():
        raise InputError("this is a file: give the folder that `hunch run` wrote", path)
    inside = min(path.glob(f"*/{EVENTS}"), default=None)
    hint = f": try {inside.parent}" if inside else ""
    raise InputError(f"this is not a run's folder, for it has no {EVENTS}{hint}", path)


def _damage(error: ValidationError) -> str:
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"]))
    return f"the log is damaged: {place + ': ' if place else ''}{first['msg'][:200]}"
