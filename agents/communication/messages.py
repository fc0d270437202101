"""Messages between agents, and the post that delays or loses them."""

from __future__ import annotations

from collections import defaultdict
from typing import Any, Literal, NamedTuple

from ...reasoning.errors import InputError
from ...reasoning.names import suggestion
from ...reasoning.randomness import stream

Kind = Literal["tell", "ask", "request", "unsure"]


class Message(NamedTuple):
    """`tell` a formula, `ask` whether one holds, `request` a goal, or reply that one is `unsure`.

    Text as content is read by the receiver, and what it says decides the kind.
    """

    sender: str
    receiver: str
    kind: Kind
    content: Any
    step: int
    """When the content held."""


class _Letter(NamedTuple):
    message: Message
    due: int
    routine: bool


class Post:
    """Carries one team's messages. Each arrives `delay` steps late, or is lost by chance."""

    def __init__(
        self, delay: int = 0, loss: float = 0.0, neighbours: int | None = None, seed: int = 0
    ) -> None:
        self.delay, self.loss, self.neighbours = delay, loss, neighbours
        self._chance = stream(seed, "post")
        self._members: list[str] = []
        self._on_the_way: defaultdict[str, list[_Letter]] = defaultdict(list)

    def join(self, name: str) -> None:
        if self.knows(name):
            raise InputError(f"two agents are named {name!r}")
        self._members.append(name)

    def knows(self, name: str) -> bool:
        return name in self._members

    def teammates(self, name: str) -> list[str]:
        """Everyone else, in order around a ring."""
        place = self._members.index(name)
        return self._members[place + 1 :] + self._members[:place]

    def send(self, message: Message, now: int, routine: bool = False) -> bool:
        """Post a message for the next step or later, and say whether it will arrive."""
        if not self.knows(message.receiver):
            hint = suggestion(message.receiver, self._members)
            raise InputError(f"no agent is named {message.receiver!r}: {hint}")
        if self.loss and self._chance.random() < self.loss:
            return False
        self.deliver(message, now + 1 + self.delay, routine)
        return True

    def deliver(self, message: Message, step: int, routine: bool = False) -> None:
        """Hand over a message at this step, without fail."""
        self._on_the_way[message.receiver].append(_Letter(message, step, routine))

    def collect(self, name: str, now: int) -> list[Message]:
        waiting = self._on_the_way.pop(name, [])
        if later := [letter for letter in waiting if letter.due > now]:
            self._on_the_way[name] = later
        return [letter.message for letter in waiting if letter.due <= now]

    def expects(self, name: str) -> bool:
        """Whether more than routine news is on its way to this agent."""
        return not all(letter.routine for letter in self._on_the_way.get(name, ()))
