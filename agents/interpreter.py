"""What the reasoning cycle needs from a kind of plan."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol

from ..reasoning.logic.formula import Formula
from ..worlds.actions import Action, Result
from .beliefs.base import Belief
from .beliefs.revision import Loss
from .communication.messages import Message

Event = Belief | Loss | Message
"""What can trigger a plan: a belief gained, a belief lost or a message."""


class Interpreter(Protocol):
    """Runs one agent's plans, and keeps the desires and intentions of its `MentalState`."""

    def handle(self, events: Iterable[Event]) -> None:
        """Trigger plans for this step's events: losses, then gains, then messages."""
        ...

    def deliberate(self, step: int) -> Action | None:
        """Commit to intentions, and run them up to the next action. None waits for a step."""
        ...

    def resume(self, result: Result, informative: bool) -> None:
        """Take the action's result. It is `informative` if it brought news or met a clash."""
        ...

    def guess_settled(self, formula: Formula, guessed: bool, right: bool) -> None:
        """Hear that a percept has confirmed or contradicted an earlier guess.

        Args:
            formula: The question that was guessed.
            guessed: The answer that was given.
            right: Whether the percept agrees.
        """
        ...

    def begin_episode(self) -> None:
        """Start afresh, after `give_up_all` and once the beliefs are those of a new episode."""

    def give_up_all(self, reason: str) -> None:
        """Drop every desire and intention, since the agent can no longer act."""
        ...
