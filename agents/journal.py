"""What one agent sensed, thought and did in one step. It holds nothing of the truth."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from ..worlds.actions import Action, Percept, Result
from ..worlds.rules import Meaning
from .beliefs.base import Belief
from .beliefs.revision import Loss
from .communication.messages import Message
from .strategies.answers import Answer, Question


class Asked(NamedTuple):
    """An answer, and the goal on whose behalf it was asked for."""

    answer: Answer
    intention: str


class Note(NamedTuple):
    """A turn in the life of an intention, such as `adopted`, `plan failed` or `achieved`."""

    event: str
    goal: str
    detail: str = ""


@dataclass(slots=True)
class Journal:
    step: int
    percepts: list[Percept] = field(default_factory=list)
    gained: list[Belief] = field(default_factory=list)
    lost: list[Loss] = field(default_factory=list)
    received: list[Message] = field(default_factory=list)
    readings: list[tuple[Message, Meaning]] = field(default_factory=list)
    sent: list[tuple[Message, bool]] = field(default_factory=list)
    """Each with whether it will arrive, which the agent itself never reads."""
    asked: dict[tuple[Question, int], Asked] = field(default_factory=dict)
    """By the question and the version of the beliefs that it was put to."""
    notes: list[Note] = field(default_factory=list)
    action: Action | None = None
    result: Result | None = None
    upkeep_work: int = 0
