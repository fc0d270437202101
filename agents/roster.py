"""The BDI agents of one Mesa model: who is there, what time it is, and who is watching."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from copy import deepcopy
from inspect import currentframe, getargvalues
from itertools import count
from traceback import walk_stack
from typing import Any, Protocol

import mesa

from ..worlds.base import BaseWorld
from .communication.messages import Post

_imposed: ContextVar[Mapping[str, Any] | None] = ContextVar("imposed", default=None)


class Watcher(Protocol):
    """Hears of each BDI agent of a model, however the model schedules them."""

    def joined(self, agent: Any) -> None:
        """The agent has been made."""
        ...

    def decided(self, agent: Any) -> None:
        """Its journal is new, and the world is as it was for its questions."""
        ...

    def left(self, agent: Any) -> None:
        """It has been removed from the model."""
        ...


class Roster:
    """One model's BDI agents. Get it with `roster_of(model)`.

    Attributes:
        agents: Those that have not been removed, in order of birth, each with its world.
        names: Their names.
        watchers: Each is told of births, decisions and deaths.
        post: The post of an agent that is given none, if the model has such a post.
        latest_step: The furthest that any agent's clock has come.
        arguments: What the model was made with, if the roster was made meanwhile.
    """

    def __init__(self, arguments: dict[str, Any] | None) -> None:
        self.arguments = arguments
        self.agents: dict[Any, BaseWorld] = {}
        self.names: set[str] = set()
        self.watchers: list[Watcher] = []
        self.post: Post | None = None
        self.latest_step = 0

    def __deepcopy__(self, memo: dict[int, Any]) -> Roster:
        if is_collecting():
            return self  # A recording may be watching, whose files cannot be copied.
        memo[id(self)] = copy = Roster(None)
        vars(copy).update(deepcopy(vars(self), memo))
        return copy

    def join(self, agent: Any, world: BaseWorld) -> None:
        """Add an agent that has just been made."""
        self.agents[agent] = world
        self.names.add(agent.mental_state.name)
        for watcher in self.watchers:
            watcher.joined(agent)

    def leave(self, agent: Any) -> None:
        """Take out an agent that has been removed."""
        del self.agents[agent]
        self.names.discard(agent.mental_state.name)
        for watcher in self.watchers:
            watcher.left(agent)

    def newcomers_clock(self, model_steps: int) -> int:
        """Where a new agent's clock starts. It may still take its turn in the present step."""
        # Clocks run ahead of the model where agents are stepped by hand, or twice in a step.
        return self.latest_step if self.latest_step > model_steps else max(model_steps - 1, 0)


def roster_of(model: mesa.Model) -> Roster:
    """The model's roster, which is made when it is first needed."""
    if "_bdi_roster" not in vars(model):
        vars(model)["_bdi_roster"] = Roster(_arguments_of(model))
    return vars(model)["_bdi_roster"]


def _arguments_of(model: mesa.Model) -> dict[str, Any] | None:
    """The arguments of the model's `__init__`, if that is running. Mesa does not keep them."""
    given = None
    for frame, _ in walk_stack(currentframe()):
        if frame.f_code.co_name == "__init__":
            names, _, keywords, values = getargvalues(frame)
            if names and values.get(names[0]) is model:
                given = {name: values.get(name) for name in names[1:]}
                given |= values.get(keywords or "", {})
    return given


def is_collecting() -> bool:
    """Whether a `DataCollector` is at work, which copies whatever its reporters give it."""
    code = mesa.DataCollector.collect.__code__
    return any(frame.f_code is code for frame, _ in walk_stack(currentframe()))


def agent_numbered(model: mesa.Model, unique_id: int) -> Any:
    """The model's BDI agent with this number."""
    return next(agent for agent in roster_of(model).agents if agent.unique_id == unique_id)


@contextmanager
def imposing(settings: Mapping[str, Any]) -> Iterator[None]:
    """Give these settings to every agent that is made in the block, whatever its model says."""
    token = _imposed.set(settings)
    try:
        yield
    finally:
        _imposed.reset(token)


def imposed_settings() -> Mapping[str, Any]:
    """The settings of the innermost `imposing` block."""
    return _imposed.get() or {}


class AgentNumbers:
    """Stands in for Mesa 3.3's table of agents' numbers, which keeps every model for ever.

    A model that numbers its own agents, as all do on Mesa 3.5, stays out of that table.
    """

    def __getitem__(self, model: mesa.Model) -> Iterator[int]:
        numbers_its_own = hasattr(model, "agent_id_counter")
        return count() if numbers_its_own else vars(mesa.Agent)["_ids"][model]
