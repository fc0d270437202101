"""Branches, loops, failure, waiting, time and chance."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import partial
from itertools import count
from math import floor, isfinite
from typing import Any

from ..language.arithmetic import whole
from ..language.internal_actions import SUSPENDED, Failure, action, each
from ..language.syntax import FALSE, And, Body, Relation, is_literal
from ..language.terms import Bindings, ListTerm, Structure, Term, Var
from ..language.unification import undo, unify
from ..runtime.deeds import Turn
from ..runtime.intentions import Event, Intention, Wait
from ..runtime.java_random import JavaRandom
from ..runtime.outcomes import fail_step
from .plans import event_named, trigger_in
from .printing import text_of

_EPOCH = datetime(2000, 1, 1)
_MILLISECONDS = {"s": 1_000, "m": 60_000, "h": 3_600_000, "d": 86_400_000}
_DELAY = re.compile(r"now\s*\+\s*(\d{1,12})(?:\s+(?:(s|m|h|d|second|minute|hour|day)s?|\w+))?\s*")


@action(".if_then_else", raw=True, in_context=False)
def if_then_else(
    agent: Any, bindings: Bindings, test: Term, then: Body, otherwise: Body | None = None
) -> bool:
    frame = agent.current.stack[-1]
    # In Jason, what a leading `=` binds stays bound even if the rest of the test fails.
    while type(test) is And and _is_equation(test.args[0]):
        test = test.args[1] if agent.solver.holds(test.args[0], bindings) else FALSE
    if (block := then if agent.solver.holds(test, bindings) else otherwise) is not None:
        frame.then(block.before(frame.steps[1]))
    return True


def _is_equation(formula: Term) -> bool:
    return type(formula) is Relation and formula.functor in ("=", "=..")


def _begin_loop(agent: Any, again: Callable[[], bool], block: Body) -> bool:
    frame = agent.current.stack[-1]
    if again():
        frame.then(Turn(frame.steps[0], again, block, frame.steps[1]).body)
    return True


@action(".foreach", raw=True, in_context=False)
def for_loop(agent: Any, bindings: Bindings, test: Term, block: Body) -> bool:
    return _begin_loop(agent, partial(next, agent.solver.for_loop(test, bindings), False), block)


@action(".loop", raw=True, in_context=False)
def while_loop(agent: Any, bindings: Bindings, test: Term, block: Body) -> bool:
    size = len(bindings)

    def again() -> bool:
        undo(bindings, size)
        return agent.solver.holds(test, bindings)

    return _begin_loop(agent, again, block)


@action(".fail")
def fail(agent: Any, bindings: Bindings, *annots: Term) -> bool:
    if not annots:
        return False
    said = [one for one in annots if is_literal(one) and one.functor == "error_msg" and one.args]
    message = text_of(said[0].args[0]) if said else "fail"
    raise Failure("internal_action", message, *(one for one in annots if one not in said[:1]))


class _Waiting(Wait):
    """A `.wait` for a time, an event or a condition."""

    def __init__(self, agent: Any, what: Term, elapsed: Term | None) -> None:
        self._agent, self._what, self._elapsed, self._since = agent, what, elapsed, agent.clock.now
        self._intention: Intention = agent.current
        self._bindings = self._intention.stack[-1].bindings
        self._trigger = trigger_in(what)
        timed = type(what) is float
        awaited = self._trigger.literal if self._trigger else what
        about = Structure("time", (what,)) if timed else awaited
        reason = Structure("wait", (float(self._intention.number),), ListTerm([about]))
        super().__init__(reason, None if timed else self._check)

    def _check(self, event: Event | None) -> None:
        if (trigger := self._trigger) is None:
            over = next(self._agent.solver.known(self._what, self._bindings), False)
        else:
            over = event is not None and event.operator == trigger.functor
            over = over and unify(trigger.literal, event.literal, self._bindings)  # pyright: ignore
        if over:
            del self._agent.watchers[self._intention]
            self._agent.soon(self.end)

    def end(self, timed_out: bool = False) -> None:
        agent, intention = self._agent, self._intention
        if intention.wait is not self:
            return
        if self._elapsed is not None:
            unify(self._elapsed, float(floor(agent.clock.now - self._since + 1e-6)), self._bindings)
        elif timed_out and intention in agent.watchers:
            agent.take_out(intention)
            return fail_step(agent, intention, Failure("wait_timeout", "timeout in .wait"))
        agent.go_on(intention)


@action(".wait", in_context=False)
def wait(
    agent: Any, bindings: Bindings, what: Term, timeout: float = -1.0, elapsed: Term = None
) -> Any:
    if type(what) is float:
        timeout = what
    elif trigger_in(what) is None and next(agent.solver.known(what, bindings), False):
        return True
    waiting = _Waiting(agent, what, elapsed)
    agent.put_aside(agent.current, waiting)
    if timeout >= 0 and isfinite(timeout):
        agent.after(floor(timeout), partial(waiting.end, True))
    return SUSPENDED


@action(".at")
def at(agent: Any, bindings: Bindings, when: str, trigger: Term) -> bool:
    if not (match := _DELAY.fullmatch(when)):
        raise Failure("internal_action", f'.at needs a time such as "now +2 s", not "{when}"')
    unit = 1 if not match[2] or when.strip().endswith(" ms") else _MILLISECONDS[match[2][0]]
    event = event_named(trigger)

    def ring() -> None:
        if event in agent.alarms:
            agent.alarms.remove(event)
            agent.post(event)

    agent.alarms.add(event)
    agent.after(int(match[1]) * unit, ring)
    return True


def _now(agent: Any) -> datetime:
    try:
        return _EPOCH + timedelta(milliseconds=agent.clock.now)
    except OverflowError:
        raise Failure("internal_action", "the simulated time is past the year 9999") from None


@action(".time")
def time(agent: Any, bindings: Bindings, hour: Term, minute: Term, *smaller: Term) -> bool:
    now, wanted = _now(agent), (hour, minute, *smaller)
    parts = now.hour, now.minute, now.second, now.microsecond // 1000
    return unify(ListTerm(wanted), ListTerm(map(float, parts[: len(wanted)])), bindings)


@action(".date")
def date(agent: Any, bindings: Bindings, year: Term, month: Term, day: Term) -> bool:
    today = ListTerm(map(float, _now(agent).timetuple()[:3]))
    return unify(ListTerm([year, month, day]), today, bindings)


@action(".nano_time")
def nano_time(agent: Any, bindings: Bindings, result: Term) -> bool:
    return unify(result, float(round(agent.clock.now * 1e6)), bindings)


@action(".random")
def random(
    agent: Any, bindings: Bindings, first: ListTerm | Var, second: Term = None, times: float = 1.0
) -> Iterator[bool]:
    """A number from 0 to 1, or an item of a list. A last number says how often, and 0 is no end."""
    if isinstance(first, Var) and type(second) is float:
        times = second
    elif (type(second) is Var) != (type(first) is ListTerm):
        raise Failure("wrong_arguments", ".random takes a variable, or a list and a variable")
    draws = range(whole(times)) if times else count()
    if isinstance(first, Var):
        return each(first, (agent.random.double() for _ in draws), bindings)
    items = first.items
    return each(second, (items[agent.random.below(len(items))] for _ in items and draws), bindings)


@action(".set_random_seed")
def set_random_seed(agent: Any, bindings: Bindings, seed: float) -> bool:
    agent.random = JavaRandom(int(seed) if isfinite(seed) else 0)
    return True
