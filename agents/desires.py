"""What an agent wants, and what it is committed to."""

from __future__ import annotations

from dataclasses import dataclass, fields, is_dataclass
from typing import Any

from ..reasoning.logic.formula import Formula
from ..worlds.environment.vocabulary import as_text
from .grounds import Grounds

_PLAIN_DATA = (bool, int, float, tuple, list, dict, set, frozenset)


@dataclass(frozen=True)
class Achieve:
    """The goal of making a formula true. The built-in plans are written for it.

    Attributes:
        condition: The formula.
    """

    condition: Formula


@dataclass(frozen=True, eq=False)
class Desire:
    """A goal, and the terms on which it is wanted.

    The goal is a formula, its text, or any object that a plan is registered for. If it has a
    `condition`, the goal is reached only once that is known; otherwise, when its plan ends.
    """

    goal: Any
    """What is wanted. A formula is stored as `Achieve(formula)`."""
    priority: float = 0
    """A higher priority suspends the lower ones; equal ones take turns."""
    deadline: int | None = None
    """The last step at which the goal can be reached."""
    drop_when: Formula | None = None
    """The goal is no longer wanted once this is answered true."""
    maintain: bool = False
    """Keep the condition true, rather than reach it once."""
    requester: str | None = None
    """Who asked for it. One requester's goals are taken in order."""

    def __post_init__(self) -> None:
        if isinstance(self.goal, Formula):
            object.__setattr__(self, "goal", Achieve(self.goal))
        if self.maintain and self.condition is None and not isinstance(self.goal, str):
            raise TypeError(f"{describe(self.goal)} has no condition to maintain")

    @property
    def condition(self) -> Formula | None:
        """The formula that the goal is to make true, if it has one."""
        return getattr(self.goal, "condition", None)

    def __str__(self) -> str:
        return f"Maintain({self.condition})" if self.maintain else describe(self.goal)


def describe(goal: Any) -> str:
    """A goal as the log names it, such as `Clear(A)`. It has no address, which varies by run."""
    if type(goal).__str__ is not object.__str__ or type(goal) in _PLAIN_DATA:
        return as_text(goal)
    shown = [field.name for field in fields(goal) if field.repr] if is_dataclass(goal) else []
    values = goal if isinstance(goal, tuple) else [getattr(goal, name) for name in shown]
    return f"{type(goal).__name__}({', '.join(map(as_text, values))})"


@dataclass(slots=True)
class Frame:
    """One level of an intention: a goal, its label, the step it was raised at, and its plan."""

    goal: Any
    label: str
    since: int
    plan: str = ""
    line: str | None = None
    """For a plan in AgentSpeak, the file, number and text of the line that it has got to."""


class Intention:
    """A desire that the agent is committed to. An interpreter adds what it needs to run one.

    Attributes:
        desire: What it is for.
        label: The desire as the log names it.
        stack: The goals being pursued, outermost first.
        suspended: Whether an intention of higher priority has taken over.
        grounds: The answers that its next action rests on.
    """

    def __init__(self, desire: Desire) -> None:
        self.desire = desire
        self.label = str(desire)
        self.stack: list[Frame] = []
        self.suspended = False
        self.grounds = Grounds()

    def overrule(self) -> None:
        """Hear that another action was forced in place of the one that it chose."""
        self.grounds.clear()
