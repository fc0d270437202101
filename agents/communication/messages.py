"""Messages between agents, and the post that delays or loses them."""

from __future__ import annotations

from collections import defaultdict
from typing import Any, Literal, NamedTuple

from ...reasoning.errors import InputError
from ...reasoning.names import suggestion
from ...reasoning.randomness import sealed_stream

Kind = Literal["tell", "ask", "request", "unsure"]


class Message(NamedTuple):
    """A message from one agent to another.

    Attributes:
        sender: The name of the agent that sent it.
        receiver: The name of the agent that it is for.
        kind: `tell` a formula, `ask` whether one holds, `request` a goal, or reply `unsure`.
        content: A formula, a goal, or a sentence. A sentence that is told may turn out, once the
            receiver has read it, to be a question or a request.
        step: When the content held.
    """

    sender: str
    receiver: str
    kind: Kind
    content: Any
    step: int
    """When the content held."""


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
    """

    def __init__(
        self, delay: int = 0, loss: float = 0.0, neighbours: int | None = None, seed: int = 0
    ) -> None:
        self.delay, self.loss, self.neighbours = delay, loss, neighbours
        self._chance = sealed_stream(seed, "post")
        self._members: list[str] = []
        self._in_transit: defaultdict[str, list[_Envelope]] = defaultdict(list)

    def join(self, name: str) -> None:
        """Add an agent to the team, or raise `InputError` if the name is taken."""
        if self.knows(name):
            raise InputError(f"two agents are named {name!r}")
        self._members.append(name)

    def knows(self, name: str) -> bool:
        """Whether an agent of this name has joined."""
        return name in self._members

    def teammates(self, name: str) -> list[str]:
        """The other agents' names, in order of joining, starting after this one and wrapping."""
        place = self._members.index(name)
        return self._members[place + 1 :] + self._members[:place]

    def send(self, message: Message, now: int, routine: bool = False) -> bool:
        """Send a message, subject to delay and loss.

        Args:
            message: What to send. Its receiver must have joined.
            now: The present step.
            routine: It is unasked news, which does not keep a finished agent running.

        Returns:
            Whether it will arrive.
        """
        if not self.knows(message.receiver):
            hint = suggestion(message.receiver, self._members)
            raise InputError(f"no agent is named {message.receiver!r}: {hint}")
        if self.loss and self._chance.random() < self.loss:
            return False
        self.deliver(message, now + 1 + self.delay, routine)
        return True

    def deliver(self, message: Message, step: int, routine: bool = False) -> None:
        """Have a message arrive at this step, with no delay or loss."""
        self._in_transit[message.receiver].append(_Envelope(message, step, routine))

    def collect(self, name: str, now: int) -> list[Message]:
        """Remove and return the named agent's messages that are due by step `now`."""
        waiting = self._in_transit.pop(name, [])
        if later := [envelope for envelope in waiting if envelope.due > now]:
            self._in_transit[name] = later
        return [envelope.message for envelope in waiting if envelope.due <= now]

    def expects(self, name: str) -> bool:
        """Whether more than routine news is on its way to this agent."""
        return not all(envelope.routine for envelope in self._in_transit.get(name, ()))
