"""Messages between agents, and the post that delays or loses them."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection
from typing import Any, Literal, NamedTuple

from ...reasoning.errors import InputError
from ...reasoning.logic.formula import Atom
from ...reasoning.names import suggestion
from ...reasoning.randomness import sealed_stream

Kind = Literal["tell", "ask", "request", "unsure"]


class Message(NamedTuple):
    """A message from one agent to another.

    Attributes:
        sender: The name of the agent that sent it.
        receiver: The name of the agent that it is for.
        kind: `tell` a formula, `ask` whether one holds, `request` a goal, or reply `unsure`.
        content: A formula, a goal, a sentence, a dict of values, or any other object. A sentence
            that is told may turn out, once it is read, to be a question or a request.
        step: When the content held.
        changed: The atoms in the content whose values the sender's own action has just changed.
    """

    sender: str
    receiver: str
    kind: Kind
    content: Any
    step: int
    changed: Collection[Atom] = ()


class _Envelope(NamedTuple):
    message: Message
    due: int
    routine: bool


class Post:
    """Carries one team's messages.

    Args:
        delay: The steps that a message takes beyond the usual one.
        loss: The chance that a message never arrives.
        neighbours: How many teammates an agent tells its news to. None is all.
        seed: Seeds the losses.

    Attributes:
        programs: The names of the agents that run AgentSpeak.
    """

    def __init__(
        self, delay: int = 0, loss: float = 0.0, neighbours: int | None = None, seed: int = 0
    ) -> None:
        self.delay, self.loss, self.neighbours = delay, loss, neighbours
        # Every lone agent has a post, which seldom loses anything. Its seed, 0, is no secret.
        self._random = sealed_stream(seed, "post") if seed else None
        self.programs: set[str] = set()
        self._members: list[str] = []
        self._ranks: dict[str, int] = {}
        self._gone: set[str] = set()
        self._joined = 0
        self._in_transit: defaultdict[str, list[_Envelope]] = defaultdict(list)

    @property
    def size(self) -> int:
        """How many agents are on the team."""
        return len(self._members)

    def join(self, name: str) -> None:
        """Add an agent to the team, or raise `InputError` if the name is taken."""
        if self.knows(name):
            raise InputError(f"two agents are named {name!r}")
        self._members.append(name)
        self._ranks[name] = self._joined = self._joined + 1
        self._gone.discard(name)

    def leave(self, name: str) -> None:
        """Take an agent off the team. Messages to it are lost from now on."""
        del self._members[self._place(name)]
        del self._ranks[name]
        self._in_transit.pop(name, None)
        self.programs.discard(name)
        self._gone.add(name)

    def knows(self, name: str) -> bool:
        """Whether an agent of this name is on the team."""
        return name in self._ranks

    def teammates(self, name: str, most: int | None = None) -> list[str]:
        """Up to `most` others' names, in order of joining, starting after this one and wrapping."""
        if name not in self._ranks:
            return []
        place, members = self._place(name), self._members
        count = len(members) - 1 if most is None else min(most, len(members) - 1)
        after = members[place + 1 : place + 1 + count]
        return after + members[: count - len(after)]

    def send(self, message: Message, now: int, routine: bool = False) -> bool:
        """Send a message, subject to delay and loss.

        Args:
            message: What to send. Its receiver must have joined.
            now: The present step.
            routine: It is unasked news, which does not keep a finished agent running.

        Returns:
            Whether it will arrive.
        """
        if message.receiver in self._gone:
            return False
        if not self.knows(message.receiver):
            hint = suggestion(message.receiver, self._members)
            raise InputError(f"no agent is named {message.receiver!r}: {hint}")
        if self.loss:
            self._random = self._random or sealed_stream(0, "post")
            if self._random.random() < self.loss:
                return False
        self.deliver(message, now + 1 + self.delay, routine)
        return True

    def deliver(self, message: Message, step: int, routine: bool = False) -> None:
        """Have a message arrive at this step, with no delay or loss."""
        self._in_transit[message.receiver].append(_Envelope(message, step, routine))

    def collect(self, name: str, now: int) -> list[Message]:
        """Remove and return the named agent's messages that are due by step `now`."""
        if not (waiting := self._in_transit.pop(name, None)):
            return []
        if later := [envelope for envelope in waiting if envelope.due > now]:
            self._in_transit[name] = later
        return [envelope.message for envelope in waiting if envelope.due <= now]

    def in_transit(self, name: str) -> list[Message]:
        """The messages that are on their way to this agent."""
        return [envelope.message for envelope in self._in_transit.get(name, ())]

    def expects(self, name: str) -> bool:
        """Whether more than routine news is on its way to this agent."""
        return not all(envelope.routine for envelope in self._in_transit.get(name, ()))

    def _place(self, name: str) -> int:
        return bisect_left(self._members, self._ranks[name], key=self._ranks.__getitem__)
