"""The replies that one intention is waiting for."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...reasoning.logic.formula import Atom, Formula
from ...worlds.environment.vocabulary import Predicate
from ..state import MentalState
from .messages import Message

Test = Callable[[Message], bool]


class Replies:
    """Takes messages from an agent's mailbox, but none from before the present round of talk."""

    def __init__(self, state: MentalState) -> None:
        self._state = state
        self._first_step, self._is_open = state.clock, False

    def expect(self) -> None:
        """Begin a round, unless one is under way. What has come already cannot be a reply."""
        if not self._is_open:
            self._is_open, self._first_step = True, self._state.clock + 1

    def close(self) -> None:
        """End the round, so that the next message sent begins another."""
        self._is_open = False

    def take(self, fits: Test, last_step: int) -> list[Message]:
        """Remove and return the round's messages that fit, and that arrived by this step."""
        mailbox, taken = self._state.mailbox, []
        for _ in range(len(mailbox)):
            step, message = mailbox.popleft()
            if self._first_step <= step <= last_step and fits(message):
                taken.append(message)
            else:
                mailbox.append((step, message))
        return taken


def message_test(wanted: Any) -> Test:
    """A test for the messages that have this class of content, formula or predicate."""
    if isinstance(wanted, type):
        return lambda message: isinstance(message.content, wanted)
    if isinstance(wanted, Formula):
        return lambda message: message.content is wanted
    if isinstance(wanted, Predicate):
        return lambda message: type(message.content) is Atom and message.content.name == wanted
    if not callable(wanted):
        raise TypeError(f"collect takes a class, a formula, a Predicate or a test: {wanted!r:.60}")
    return lambda message: bool(wanted(message))
