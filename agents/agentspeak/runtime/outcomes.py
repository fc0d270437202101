"""What follows when a plan ends or fails."""

from __future__ import annotations

from contextlib import suppress

from ..language.arithmetic import AGENT, Call
from ..language.internal_actions import Failure
from ..language.syntax import Atom, Place
from ..language.terms import ListTerm, Structure, Term, Var, is_ground, renamed, show, substitute
from ..language.unification import unifiable, unify
from .circumstance import Circumstance
from .intentions import Event, Frame, Intention

GOALS = ("+!", "+?")
FAILURES = ("-!", "-?")


def unwind(agent: Circumstance, intention: Intention) -> None:
    """Pop each plan that has ended, and hand its goal's bindings to its caller."""
    stack = intention.stack
    while stack and stack[-1].steps is None:
        done = intention.pop()
        if agent.plans.watches_goals and done.operator in (*GOALS, *FAILURES):
            agent.announce_end(done.operator, done.literal, "achieved")
        if stack and done.operator in FAILURES:
            _pop_failed(intention, done.literal)
        if stack and (caller := stack[-1]).steps:
            if caller.returns:
                values = renamed(substitute(ListTerm(caller.returns.values()), done.bindings))
                unify(ListTerm(caller.returns), values, caller.bindings)
                caller.returns = None
            caller.steps = caller.steps[1]
    if not stack:
        agent.end(intention, "achieved")


def _pop_failed(intention: Intention, goal: Structure) -> None:
    """A failure plan ran on top of the plans that failed. Now they go, down to the goal's own."""
    if _is_calling(intention.stack[-1], goal):
        return
    while intention.stack:
        frame = intention.pop()
        if frame.operator[1:] and unifiable(frame.literal, goal, frame.bindings):
            return


def _is_calling(frame: Frame, goal: Structure) -> bool:
    """Whether the plan's step is this very goal, as written. Then the goal had no plan."""
    if not frame.steps or frame.steps[0].functor != "!":
        return False
    called = frame.steps[0].args[0]
    return isinstance(called, Structure) and unifiable(called, renamed(goal), frame.bindings)


def fail_step(agent: Circumstance, intention: Intention, failure: Failure) -> None:
    """The step of an intention's top plan has failed."""
    frame = intention.stack[-1]
    code: Term = str(frame.steps[0].args[0])
    # Without the agent, no function draws a random number or warns a second time.
    with suppress(Failure):
        values = {var: one for var, one in frame.bindings.items() if var is not AGENT}
        step = renamed(substitute(frame.steps[0].args[0], values))
        code = show(step) if _has_call(step) else step
    fail(agent, Event(frame.operator, frame.literal, intention), failure, code, frame.place)


def _has_call(term: Term) -> bool:
    """A call that is left in an event would be made again by each plan that is tried."""
    if type(term) is Var or is_ground(term):
        return False
    return (type(term) is Call and bool(term.args)) or any(map(_has_call, term.parts()))


def fail(agent: Circumstance, failed: Event, failure: Failure, code: Term, place: Place) -> None:
    """Raise the nearest failure event that has a plan, or else drop the intention."""
    intention, event = failed.intention, failure_event(agent, failed)
    if failed.operator[1:] in ("!", "?"):
        agent.announce(failed.operator, failed.literal, "failed", Atom(failure.error))
    if event is None:
        agent.abandon(failed, f"{failure}, at {place}" if place.file else str(failure))
        return
    known = {one.functor for one in event.literal.annots.items if isinstance(one, Structure)}
    where = {
        "code": code,
        "code_src": f"file:{place.file}" if place.file else Atom("no_code"),
        "code_line": float(place.line) if place.line else Atom("no_code"),
    }
    annots = [Structure(name, (value,)) for name, value in where.items() if name not in known]
    agent.post(
        Event(event.operator, event.literal.annotated([*failure.annots, *annots]), intention)
    )
    agent.announce(failed.operator, failed.literal, "executing", Atom("has_failure_plan"))


def failure_event(agent: Circumstance, failed: Event) -> Event | None:
    """Climb the stack to the first event whose opposite has plans. Their contexts play no part."""
    stack = failed.intention.stack[::-1] if failed.intention else []
    causes: list[Event | Frame] = [failed, *stack]
    if failed.operator in FAILURES and len(stack) > 1:
        causes = [*stack[_past_goal(stack, failed.literal) :]]
    for cause in causes:
        operator = "-" + cause.operator[1:]
        if agent.plans.candidates(operator, cause.literal):
            return Event(operator, cause.literal, failed.intention) if operator != "-" else None
    return None


def _past_goal(stack: list[Frame], goal: Structure) -> int:
    """When a failure plan fails, the search starts below the plans for its goal."""
    found = False
    for place, frame in enumerate(stack[1:], 1):
        if unifiable(frame.literal, goal, frame.bindings):
            found = True
        elif found:
            return place
    return len(stack) - 1
