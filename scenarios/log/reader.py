"""Reads a run back from its events. It reruns nothing, and imports neither Mesa nor users' code."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Annotated, cast

from pydantic import Field, TypeAdapter, ValidationError

from ...reasoning.errors import InputError
from ...reasoning.names import suggestion
from ...worlds.scene import Scene
from .curves import Accuracy
from .schema import (
    EVENTS,
    FORMAT,
    MODEL_FORMAT,
    AgentRecord,
    AgentStep,
    EndEvent,
    EpisodeRecord,
    StartEvent,
    StepEvent,
)


@dataclass
class _Births:
    born: list[AgentRecord]


_START, _BIRTHS = TypeAdapter(StartEvent), TypeAdapter(_Births)
_LATER = TypeAdapter[StepEvent | EndEvent](
    Annotated[StepEvent | EndEvent, Field(discriminator="type")]
)


class RunState:
    """A run as far as its log has been read, with what the log leaves out filled in."""

    def __init__(self, start: StartEvent) -> None:
        self.start = start
        self.step: StepEvent | None = None
        self.end: EndEvent | None = None
        self.episode = EpisodeRecord(1, start.goal, start.goal_scene, start.obstacle)
        """The present episode, with its goal."""
        self.accuracy = Accuracy()
        self.agents: dict[str, AgentStep] = {}
        """Each agent's latest step, by name."""
        self.members = {agent.name: agent for agent in start.agents}
        """Every agent that the log has followed so far, by name."""
        self.removed: set[str] = set()
        self._beliefs: dict[str, dict[str, None]] = {agent.name: {} for agent in start.agents}

    @property
    def world_scene(self) -> Scene:
        return (self.end or self.step or self.start).scene or self.start.scene

    def believed_scene(self, agent: str) -> Scene | None:
        """None before the agent's first step."""
        if self.end and agent in self.end.believed:
            return self.end.believed[agent]
        return self.agents[agent].scene if agent in self.agents else None

    def follow(self, line: bytes) -> StepEvent | EndEvent:
        """Take in the next line of events.jsonl."""
        event = _LATER.validate_json(line)
        if isinstance(event, EndEvent):
            self._check_agents(event.believed)
            self.end = event
            return event
        if event.step != (due := self.accuracy.last_step + 1):
            raise InputError(f"step {due} should come here, not step {event.step}")
        for member in event.born:
            self.members[member.name], self._beliefs[member.name] = member, {}
            self.agents.pop(member.name, None)
            self.removed.discard(member.name)
        self._check_agents([agent.name for agent in event.agents], event.died)
        self.removed.update(event.died)
        event.scene = _whole_scene(event, self.world_scene)
        for agent in event.agents:
            agent.scene = _whole_scene(agent, self.believed_scene(agent.name))
            if (last := self.agents.get(agent.name)) and last.values:
                agent.values = last.values | (agent.values or {})
            if last and last.memories:
                agent.memories = last.memories | (agent.memories or {})
            held = self._beliefs[agent.name]
            for loss in agent.lost:
                held.pop(loss.formula, None)
            held.update(dict.fromkeys(belief.formula for belief in agent.gained))
            agent.beliefs = list(held)
            self.agents[agent.name] = agent
        self.step, self.episode = event, event.new_episode or self.episode
        self.accuracy.add(event)
        return event

    def _check_agents(self, names: Iterable[str], died: Iterable[str] = ()) -> None:
        """In a user's own model, an agent need not take a turn in every step."""
        named, living = {*names, *died}, self.members.keys() - self.removed
        if not (named <= living if self.start.format == MODEL_FORMAT else named == living):
            raise InputError("these are not the agents that the run began with")


def _whole_scene(record: StepEvent | AgentStep, previous: Scene | None) -> Scene | None:
    changes, record.redrawn = record.redrawn, None
    return changes.applied_to(previous) if changes else record.scene or previous


class RunLog:
    """A run's folder. Steps are read one at a time, so a long run takes little memory."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self.path = _events_file(Path(folder))
        self.folder = self.path.parent
        with self.path.open("rb") as file:
            self.start = read_start(file.readline(), self.path)

    @cached_property
    def members(self) -> dict[str, AgentRecord]:
        """Every agent that the log follows at some time, by name."""
        members = {agent.name: agent for agent in self.start.agents}
        with self.path.open("rb") as file:
            for line in (one for one in file if b'"born": [' in one):
                # `steps` reports a damaged line, with its number.
                with suppress(ValidationError):
                    members |= {one.name: one for one in _BIRTHS.validate_json(line).born}
        return members

    @property
    def names(self) -> list[str]:
        """Their names."""
        return list(self.members)

    def steps(self, state: RunState | None = None) -> Iterator[StepEvent]:
        """Every whole step, with `state` kept up to date. A last line cut short is left out."""
        state = state or RunState(self.start)
        with self.path.open("rb") as file:
            lines = ((number, line) for number, line in enumerate(file, 1) if line.strip())
            next(lines)
            for number, line in lines:
                try:
                    event = state.follow(line)
                except InputError as error:
                    raise error.at(self.path, number) from None
                except ValidationError as error:
                    if error.errors()[0]["type"] == "json_invalid" and not next(lines, None):
                        break
                    raise InputError(_damage(error), self.path, number) from None
                if isinstance(event, StepEvent):
                    yield event

    def state(self, number: int | None = None) -> RunState:
        """The run at this step or, with no number, as far as the log goes."""
        state = RunState(self.start)
        if any(step.step == number for step in self.steps(state)) or number is None:
            return state
        last = state.accuracy.last_step
        held = f"its steps are 1 to {last}" if last else "it stopped before its first step"
        raise InputError(f"this run has no step {number}: {held}", self.folder)

    def step(self, number: int) -> StepEvent:
        return cast(StepEvent, self.state(number).step)


def read_start(line: bytes, path: Path | None = None) -> StartEvent:
    """The first line of a log, which also says whether this version can read the rest."""
    try:
        first = json.loads(line)
    except (ValueError, RecursionError):
        first = None
    if first is None and not line.endswith(b"\n"):
        raise InputError("the run stopped before it had logged anything", path)
    if not isinstance(first, dict) or first.get("type") != "start":
        raise InputError("this is not the log of a run", path, 1)
    if first.get("format") not in (FORMAT, MODEL_FORMAT):
        cause = f"the log has format {first.get('format')!r:.20}, and this mesa-hunch reads"
        raise InputError(f"{cause} formats up to {MODEL_FORMAT}: upgrade it", path, 1)
    try:
        start = _START.validate_json(line.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        raise InputError(_damage(error), path, 1) from None
    if not start.agents and start.format != MODEL_FORMAT:
        raise InputError("the log is damaged: it names no agent", path, 1)
    return start


def pick_agent(name: str | None, names: list[str]) -> str:
    """The name, if it is one of `names`. None picks the first."""
    if name is not None and name not in names:
        raise InputError(f"no agent is named {name!r}: {suggestion(name, names)}")
    return name or next(iter(names), "")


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
