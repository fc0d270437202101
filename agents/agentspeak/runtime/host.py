"""What an agent needs from whatever runs it: Jason's agent architecture."""

from __future__ import annotations

import sys
from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import Any, NamedTuple, Protocol

from ....reasoning.files.writing import plain
from ..language.internal_actions import Failure
from ..language.program import Program
from ..language.terms import Structure, Term, show
from .intentions import Intention


class Speech(NamedTuple):
    """A message: who says it, its performative and content, and the message that it answers."""

    sender: str
    force: str
    content: Term
    id: str = "mid"
    reply_to: str | None = None

    def __str__(self) -> str:
        return show(self.content)


def print_line(name: str, text: str) -> None:
    sys.stdout.write(plain(f"[{name}] {text}\n"))


def print_warning(name: str, text: str) -> None:
    sys.stderr.write(plain(f"[{name}] warning: {text}\n"))


class Clock:
    """Simulated time in milliseconds, and what is to happen when."""

    def __init__(self) -> None:
        self.now = 0.0
        self.timers: list[tuple[float, int, Callable[[], None]]] = []
        self._order = count()

    def after(self, delay: float, ring: Callable[[], None]) -> None:
        """A delay that is infinite, or is not a number, never ends."""
        if delay < inf:
            heappush(self.timers, (self.now + max(delay, 0), next(self._order), ring))

    def advance_to(self, time: float) -> None:
        self.now = time
        while self.timers and self.timers[0][0] <= time:
            heappop(self.timers)[2]()


class Directory:
    """The yellow pages: for each service, who provides it and who wants to hear of providers."""

    def __init__(self) -> None:
        self.providers: dict[str, dict[str, None]] = {}
        self.subscribers: dict[str, dict[str, None]] = {}

    def forget(self, name: str) -> None:
        for names in (*self.providers.values(), *self.subscribers.values()):
            names.pop(name, None)


class Host(Protocol):
    """Runs agents, and stands between each of them and everything else."""

    clock: Clock
    directory: Directory
    warned: set[str]
    """What has been said about the programs' text, once for all the agents that share it."""

    def names(self) -> list[str]:
        """The living agents."""
        ...

    def wake(self, agent: Any) -> None:
        """An agent that was asleep has something to do."""
        ...

    def say(self, name: str, text: str) -> None:
        """Show the `text` that the agent `name` prints."""
        ...

    def warn(self, name: str, text: str) -> None:
        """Show a warning about the agent `name`."""
        ...

    def send(self, receiver: str, speech: Speech) -> bool:
        """Deliver a message to the agent `receiver`. Return False if there is no such agent."""
        ...

    def act(self, agent: Any, intention: Intention, action: Structure) -> None:
        """Begin an action on the world, or raise `Failure`."""
        ...

    def weigh(self, intention: Intention, options: list[Structure]) -> None:
        """Begin the try or the look that wastes least, or raise `Failure`."""
        raise Failure("action_failed", ".weigh needs a world")

    def create(self, name: str, program: Program) -> str:
        """Add an agent, and return the name that it got."""
        ...

    def kill(self, name: str) -> bool:
        """Remove the agent `name`, and return whether there was one."""
        ...

    def stop(self, status: int) -> None:
        """End the run with this exit `status`."""
        ...
