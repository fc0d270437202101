"""A library of plans: short generators that ask questions, raise subgoals and act."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from ...reasoning.errors import InputError, about
from ...reasoning.logic.formula import And, Atom, Formula, as_literal
from ...worlds.environment.vocabulary import Predicate
from ..beliefs.base import Belief
from ..beliefs.revision import Loss
from ..communication.messages import Kind, Message
from ..desires import describe
from ..interpreter import Event
from .mind import Mind

Body = TypeVar("Body", bound=Callable[..., Any])
Context = Formula | str | Callable[[Mind, Any], Formula | str | bool] | None
Pattern = Formula | str | Callable[[Formula], bool]
Reader = Callable[[str], Formula]
Filter = Callable[[Event, Reader], bool]


class PlanFailure(Exception):
    """A plan cannot go on. Raise it to give up; catch it around a step that may fail."""


class Plan(NamedTuple):
    """A plan's function, and the context in which it applies."""

    body: Callable[..., Any]
    when: Context = None

    @property
    def name(self) -> str:
        """The function's name, for the log."""
        return getattr(self.body, "__name__", type(self.body).__name__)


@dataclass(frozen=True)
class Reaction:
    """The goal of running one plan in response to a belief gained or lost, or a message."""

    plan: Plan
    event: Belief | Message
    priority: float = field(repr=False)

    def __str__(self) -> str:
        about = self.event.formula if isinstance(self.event, Belief) else self.event.content
        return f"{self.plan.name}({describe(about)})"


class Plans:
    """A plan library. Its decorators register plans, which are tried in that order.

    Args:
        *inherited: Libraries whose plans are tried after this one's.

    Example:
        >>> from mesa_hunch.agents import Achieve
        >>> plans = Plans()
        >>> @plans.achieve(Achieve, when="ready")
        ... def wait_for_it(mind, goal):
        ...     while not (yield mind.ask(goal.condition)):
        ...         yield
    """

    def __init__(self, *inherited: Plans) -> None:
        self._inherited = inherited
        self._plans: list[tuple[type, Plan]] = []
        self._handlers: list[tuple[type, Plan]] = []
        self._triggers: list[tuple[Filter, Plan, float]] = []

    def achieve(self, goal_type: type, when: Context = None) -> Callable[[Body], Body]:
        """A decorator that registers `plan(mind, goal)`.

        Args:
            goal_type: The class of the goals that the plan is for.
            when: Its context: a formula, or a function of the mind and goal that returns a formula
                or a bool. A formula is answered through the agent's strategy.
        """
        _check_type(goal_type)
        return _registrar(lambda body: self._plans.append((goal_type, Plan(body, when))))

    def on_failure(self, goal_type: type) -> Callable[[Body], Body]:
        """A decorator that registers `handler(mind, goal, failure)` for a class of goal.

        It runs once every plan for a goal has failed. If it ends normally, the plan that raised
        the goal goes on.
        """
        _check_type(goal_type)
        return _registrar(lambda body: self._handlers.append((goal_type, Plan(body))))

    def on_belief(
        self, pattern: Pattern, when: Context = None, priority: float = 1
    ) -> Callable[[Body], Body]:
        """A decorator that registers `plan(mind, belief)` for each new belief that fits.

        A belief that is already held fires it again for each further agent that tells it.

        Args:
            pattern: A formula, the name of a predicate, or a test of a formula.
            when: The plan's context, as for `achieve`.
            priority: The plan suspends intentions of lower priority. A desire's default is 0.
        """

        def fits(event: Event, read: Reader) -> bool:
            return isinstance(event, Belief) and _fits(event.formula, pattern, read)

        return self._trigger(fits, when, priority)

    def on_loss(
        self, pattern: Pattern, when: Context = None, priority: float = 1
    ) -> Callable[[Body], Body]:
        """Like `on_belief`, for each belief that is no longer held, whatever the reason."""

        def fits(event: Event, read: Reader) -> bool:
            return isinstance(event, Loss) and _fits(event.belief.formula, pattern, read)

        return self._trigger(fits, when, priority)

    def on_message(
        self, kind: Kind | type | None = None, when: Context = None, priority: float = 1
    ) -> Callable[[Body], Body]:
        """A decorator that registers `plan(mind, message)` for each message that fits.

        Args:
            kind: A kind of message, such as "tell", or the class of its content. By default, any.
            when: The plan's context, as for `achieve`.
            priority: As for `on_belief`.
        """

        def fits(event: Event, read: Reader) -> bool:
            if isinstance(kind, type):
                return isinstance(event, Message) and isinstance(event.content, kind)
            return isinstance(event, Message) and kind in (None, event.kind)

        return self._trigger(fits, when, priority)

    def for_goal(self, goal: Any) -> list[Plan]:
        """The plans that are relevant to a goal, in the order in which to try them."""
        if isinstance(goal, Reaction):
            return [goal.plan]
        entries = (entry for library in self._libraries() for entry in library._plans)
        return [plan for goal_type, plan in entries if isinstance(goal, goal_type)]

    def handler_for(self, goal: Any) -> Plan | None:
        """The first failure handler for a goal, or None."""
        entries = (entry for library in self._libraries() for entry in library._handlers)
        return next((plan for goal_type, plan in entries if isinstance(goal, goal_type)), None)

    def reactions(self, events: Iterable[Event], read: Reader) -> list[Reaction]:
        """A goal for each plan that each event triggers. `read` parses a pattern given as text."""
        if not (self._triggers or self._inherited):
            return []
        triggers = [trigger for library in self._libraries() for trigger in library._triggers]
        return [
            Reaction(plan, event.belief if isinstance(event, Loss) else event, priority)
            for event in (events if triggers else ())
            for fits, plan, priority in triggers
            if fits(event, read)
        ]

    def functions(self) -> tuple[Any, ...]:
        """The body and the context of every plan, handler and trigger."""
        libraries = list(self._libraries())
        entries = (e for one in libraries for e in (*one._plans, *one._handlers, *one._triggers))
        return tuple(part for entry in entries for part in entry[1])

    def _trigger(self, fits: Filter, when: Context, priority: float) -> Callable[[Body], Body]:
        return _registrar(lambda body: self._triggers.append((fits, Plan(body, when), priority)))

    def _libraries(self) -> Iterator[Plans]:
        yield self
        for library in self._inherited:
            yield from library._libraries()


def _fits(formula: Formula, pattern: Pattern, read: Reader) -> bool:
    if isinstance(pattern, Predicate):
        return type(formula) is Atom and formula.name == pattern
    if callable(pattern):
        return pattern(formula)
    if isinstance(pattern, str) and pattern.isidentifier():
        # The world may spell a predicate in its own way, such as clear(A) for ~covered(A). So
        # try the name with each prefix of the formula's arguments, as the world would read it.
        args = literal[0].args if (literal := as_literal(formula)) else ()
        texts = (f"{pattern}({','.join(args[:count])})" for count in range(1, len(args) + 1))
        return any(_reads_as(text, formula, read) for text in (pattern, *texts))
    with about(f"the trigger {str(pattern)!r}"):
        wanted = read(pattern) if isinstance(pattern, str) else pattern
        if isinstance(wanted, And):
            raise InputError(
                "each conjunct is a belief of its own: give one, and the rest as when="
            )
    return formula is wanted


def _reads_as(text: str, formula: Formula, read: Reader) -> bool:
    try:
        return read(text) is formula
    except InputError:
        return False


def _check_type(goal_type: object) -> None:
    if not isinstance(goal_type, type):
        raise TypeError(f"a plan is registered for a class of goal, such as Achieve: {goal_type!r}")


def _registrar(register: Callable[[Callable[..., Any]], None]) -> Callable[[Body], Body]:
    def decorate(body: Body) -> Body:
        register(body)
        return body

    return decorate
