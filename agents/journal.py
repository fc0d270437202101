"""What one agent sensed, thought and did in one step. It holds nothing of the truth."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..reasoning.logic.formula import Formula
from ..reasoning.work import Spent
from ..worlds.actions import Action, Percept, Result
from ..worlds.rules import Meaning
from .beliefs.base import Belief
from .beliefs.revision import Loss
from .communication.messages import Message
from .pacing import Thought
from .strategies.answers import Answer, Question, Source


class Asked(NamedTuple):
    """An answer, and the goal on whose behalf it was asked for."""

    answer: Answer
    intention: str
    line: str | None = None
    """The place and text of the AgentSpeak line that asked."""


class Checked(NamedTuple):
    """A sender's claim that the agent's own percepts confirmed or refuted."""

    sender: str
    claim: Formula
    right: bool


class Note(NamedTuple):
    """Something that happened to a goal, such as `committed`, `plan failed` or `achieved`."""

    event: str
    goal: str
    detail: str = ""


class Assumption(NamedTuple):
    """An open literal that a plan rests on, with its chance now and when the plan was made."""

    formula: Formula
    chance: float
    source: Source
    """With `NONE`, the chance is the share of the states that fit the beliefs."""
    first: float


class Planned(NamedTuple):
    """What the general planner has in mind as it acts.

    Attributes:
        goal: What the plan is for.
        steps: What is left of it.
        assumptions: What those steps take on trust.
        doubt: The question that it is settling first, if any.
        detour: The steps that lead to a look at that.
        why: If the plan is new, what was wrong with the last. It is empty for the first.
        work: What its search took in this step.
    """

    goal: Formula
    steps: list[Action]
    assumptions: list[Assumption]
    doubt: Formula | None
    detour: list[Action]
    why: str | None
    work: int


@dataclass(slots=True)
class Journal:
    """One agent's record of one step, from which the logs are written.

    Attributes:
        step: The agent's clock.
        percepts: What it sensed, and what its last action revealed.
        values: The values that changed, by name.
        gained: The beliefs that were added.
        seconded: Held beliefs that a further sender has told.
        lost: The beliefs that were dropped, each with the reason.
        received: The messages that arrived.
        readings: How it read each message that was a sentence.
        sent: Its messages, each with whether it will arrive. The agent never reads that.
        checked: The claims that moved its trust in their senders.
        asked: Its answers, by question and version of the beliefs.
        notes: What happened to its goals.
        action: The action that ended in this step.
        result: What came of the action, once that is observed.
        spent: The work and time that its thinking took.
        thinking: The train of thought that kept it from acting in this step, if one did.
        plan: The plan behind its action, if the general planner chose that.
        began_afresh: It remembered a state before it asked anything, so the step is the first of
            a new episode, and not the last of the old.
    """

    step: int
    percepts: list[Percept] = field(default_factory=list)
    values: dict[str, Any] = field(default_factory=dict)
    gained: list[Belief] = field(default_factory=list)
    seconded: list[Belief] = field(default_factory=list)
    lost: list[Loss] = field(default_factory=list)
    received: list[Message] = field(default_factory=list)
    readings: list[tuple[Message, Meaning]] = field(default_factory=list)
    sent: list[tuple[Message, bool]] = field(default_factory=list)
    checked: list[Checked] = field(default_factory=list)
    asked: dict[tuple[Question, int], Asked] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    action: Action | None = None
    result: Result | None = None
    spent: Spent = field(default_factory=Spent)
    thinking: Thought | None = None
    plan: Planned | None = None
    began_afresh: bool = False
