"""Events, and intentions as stacks of running plans."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..language.syntax import NOWHERE, Place, Plan, Steps, Trigger
from ..language.terms import Bindings, Structure, Term, substitute
from ..language.unification import unify


class Event:
    """Something to find a plan for. If an intention caused it, that waits for the plan to end."""

    __slots__ = ("intention", "literal", "operator")

    def __init__(
        self, operator: str, literal: Structure, intention: Intention | None = None
    ) -> None:
        self.operator, self.literal, self.intention = operator, literal, intention

    def __str__(self) -> str:
        return f"{self.operator}{self.literal}"


class Frame:
    """A running plan: Jason's intended means.

    Attributes:
        operator: That of the event that it is for.
        literal: That of the event, as it was when the plan was chosen.
        steps: What is left of its body. A step that is under way is still the first.
        returns: For each unbound variable of that step's subgoal, what stands for it there.
    """

    __slots__ = ("bindings", "literal", "operator", "plan", "returns", "steps")

    def __init__(self, operator: str, literal: Structure, plan: Plan, bindings: Bindings) -> None:
        self.operator, self.plan, self.bindings = operator, plan, bindings
        self.literal = literal if literal.ground else substitute(literal, bindings)
        self.steps: Any = plan.steps
        self.returns: Bindings | None = None

    @property
    def trigger(self) -> Trigger:
        return Trigger(self.operator, (self.literal,))

    @property
    def place(self) -> Place:
        """Where it has got to in the program's text."""
        place = self.steps[0].place if self.steps else NOWHERE
        return self.plan.place if place is NOWHERE else place

    def then(self, steps: Steps) -> None:
        """Put these in place of all that follows the present step."""
        self.steps = self.steps[0], steps


class Wait:
    """Why an intention is put aside. `check(event)` is called as things change."""

    __slots__ = ("check", "is_action", "reason")

    def __init__(self, reason: Term, check: Callable[[Event | None], None] | None = None) -> None:
        self.reason, self.check, self.is_action = reason, check, False


class Intention:
    """A stack of plans. It is ready to run, unless it has an event or a wait.

    Attributes:
        atomic: How many of its plans are atomic.
        event: The event of its top plan's step, until a plan is found for that.
        suspended: By `.suspend`. It then stays out of the queue even if it is ready.
    """

    __slots__ = ("atomic", "event", "number", "stack", "suspended", "wait")

    def __init__(self, number: int) -> None:
        self.number = number
        self.stack: list[Frame] = []
        self.atomic = 0
        self.event: Event | None = None
        self.wait: Wait | None = None
        self.suspended = False

    def pop(self) -> Frame:
        frame = self.stack.pop()
        self.atomic -= frame.plan.atomic
        return frame

    def depth_of(self, goal: Term) -> int | None:
        """The index of the outermost plan that is for this achievement goal."""
        for depth, frame in enumerate(self.stack):
            if frame.operator == "+!" and unify(goal, frame.literal, {}):
                return depth
        return None
