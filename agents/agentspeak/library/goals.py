"""Actions on desires and intentions. A desire is a goal that is intended, or is still an event."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..language.arithmetic import AGENT
from ..language.internal_actions import SUSPENDED, action, each
from ..language.syntax import Atom, Body, Deed
from ..language.terms import Bindings, ListTerm, Structure, Term, Var, renamed, substitute
from ..language.unification import unifiable, unify
from ..runtime.intentions import Event, Frame, Intention
from ..runtime.outcomes import unwind
from .beliefs import Pattern

_BY_ACTION, _RESUMED = Atom("suspend_ia"), Atom("resume_ia")


def _events(agent: Any, goal: Term) -> list[Event]:
    events = agent.pending_events()
    return [one for one in events if one.operator == "+!" and unifiable(goal, one.literal, {})]


def _intentions(agent: Any, goal: Term) -> list[Intention]:
    return [one for one in agent.all_intentions() if one.depth_of(goal) is not None]


def _intended(agent: Any, suspended_too: bool) -> list[ListTerm]:
    return [
        ListTerm([frame.literal, float(intention.number)])
        for intention in agent.all_intentions()
        if suspended_too or not intention.suspended
        for frame in reversed(intention.stack)
        if frame.operator == "+!"
    ]


@action(".intend")
def intend(agent: Any, bindings: Bindings, goal: Pattern, number: Term = None) -> Iterator[bool]:
    pattern = ListTerm([goal, Var() if number is None else number])
    return each(pattern, _intended(agent, False), bindings)


@action(".desire")
def desire(agent: Any, bindings: Bindings, goal: Pattern, number: Term = None) -> Iterator[bool]:
    raised = [
        ListTerm([event.literal, float(event.intention.number) if event.intention else Var()])
        for event in (agent.current_event, *agent.pending_events())
        if event and event.operator == "+!"
    ]
    pattern = ListTerm([goal, Var() if number is None else number])
    return each(pattern, raised + _intended(agent, True), bindings)


def _outcome(agent: Any, affected: list[Intention]) -> Any:
    """An action that has moved its own intention must not also have it go on."""
    return SUSPENDED if agent.current in affected else True


@action(".drop_intention", in_context=False)
def drop_intention(agent: Any, bindings: Bindings, goal: Pattern | None = None) -> Any:
    dropped = [agent.current] if goal is None else _intentions(agent, goal)
    for intention in dropped:
        agent.drop(intention)
    return _outcome(agent, dropped)


@action(".drop_event")
def drop_event(agent: Any, bindings: Bindings, goal: Pattern) -> bool:
    for event in _events(agent, goal):
        agent.discard(event)
    return True


@action(".drop_desire", in_context=False)
def drop_desire(agent: Any, bindings: Bindings, goal: Pattern) -> Any:
    drop_event(agent, bindings, goal)
    return drop_intention(agent, bindings, goal)


@action(".drop_future_intention", in_context=False)
def drop_future_intention(agent: Any, bindings: Bindings, goal: Pattern) -> Any:
    def calls(deed: Deed) -> bool:
        return deed.functor in ("!", "!!") and unifiable(renamed(deed.args[0]), goal, {})

    running = [one for one in agent.all_intentions() if one.stack]
    dropped = [one for one in running if any(map(calls, one.stack[-1].plan.body.deeds))]
    for intention in dropped:
        agent.drop(intention)
    drop_event(agent, bindings, goal)
    return _outcome(agent, dropped)


@action(".drop_all_intentions")
def drop_all_intentions(agent: Any, bindings: Bindings) -> bool:
    """All but its own."""
    for intention in list(agent.all_intentions()):
        if intention is not agent.current:
            agent.drop(intention)
    agent.alarms.clear()
    return True


@action(".drop_all_events")
def drop_all_events(agent: Any, bindings: Bindings) -> bool:
    for event in agent.pending_events():
        agent.discard(event)
    return True


@action(".drop_all_desires")
def drop_all_desires(agent: Any, bindings: Bindings) -> bool:
    drop_all_intentions(agent, bindings)
    for event in agent.pending_events():
        if event.operator[1:]:
            agent.discard(event)
    return True


@action(".succeed_goal", in_context=False)
def succeed_goal(agent: Any, bindings: Bindings, goal: Structure) -> Any:
    affected = _intentions(agent, goal)
    for intention in affected:
        depth = intention.depth_of(goal) or 0
        agent.take_out(intention)
        while len(intention.stack) > depth + 1:
            intention.pop()
        intention.stack[-1].steps = None
        unwind(agent, intention)
        if intention.stack:
            agent.ready(intention)
    for event in _events(agent, goal):
        agent.announce_end("+!", event.literal, "achieved")
        if event.intention:
            agent.go_on(event.intention)
        else:
            agent.discard(event)
    return _outcome(agent, affected)


@action(".fail_goal", in_context=False)
def fail_goal(agent: Any, bindings: Bindings, goal: Structure) -> Any:
    affected = _intentions(agent, goal)
    agent.fail_goal(goal)
    return _outcome(agent, affected)


def _first_instance(goal: Structure, intentions: list[Intention], bindings: Bindings) -> Structure:
    """As in Jason, the first intention that matches binds the goal's variables for the others."""
    for intention in intentions:
        if (depth := intention.depth_of(goal)) is not None:
            unify(goal, intention.stack[depth].literal, bindings)
            break
    return substitute(goal, bindings)


@action(".suspend", in_context=False)
def suspend(agent: Any, bindings: Bindings, goal: Structure | None = None) -> bool:
    if goal is not None:
        goal = _first_instance(goal, list(agent.intentions.values()), bindings)
    affected = [agent.current] if goal is None else _intentions(agent, goal)
    events = [] if goal is None else _events(agent, goal)
    for event in events:
        agent.announce("+!", event.literal, "suspended", _BY_ACTION)
    for intention in dict.fromkeys([*affected, *(one.intention for one in events)]):
        if intention is None or intention.suspended:
            continue
        if intention.event:
            events.append(intention.event)
        elif intention in agent.running:
            agent.running.remove(intention)
        intention.suspended = True
        agent.announce_top(intention, "suspended", _BY_ACTION)
    for event in events:
        if event in agent.events:
            agent.events.remove(event)
            agent.suspended_events.append(event)
    return True


@action(".resume")
def resume(agent: Any, bindings: Bindings, goal: Structure) -> bool:
    goal = _first_instance(goal, [one for one in agent.all_intentions() if one.suspended], bindings)
    affected, events = _intentions(agent, goal), _events(agent, goal)
    for event in list(agent.suspended_events):
        if event in events or event.intention in affected:
            agent.suspended_events.remove(event)
            agent.events.append(event)
            if event.intention:
                affected.append(event.intention)
            else:
                agent.announce("+!", event.literal, "resumed", _RESUMED)
    for intention in affected:
        if intention.suspended:
            intention.suspended = False
            agent.announce_top(intention, "resumed", _RESUMED)
            if intention.wait:
                agent.announce_top(intention, "waiting", intention.wait.reason)
            elif intention.event is None:
                agent.ready(intention)
    return True


@action(".suspended")
def suspended(agent: Any, bindings: Bindings, goal: Structure, reason: Term) -> bool:
    for intention in _intentions(agent, goal):
        if (wait := intention.wait) or intention.suspended:
            why = _BY_ACTION if not wait else Atom("act") if wait.is_action else wait.reason
            literal = intention.stack[intention.depth_of(goal) or 0].literal
            return unify(ListTerm([goal, reason]), ListTerm([literal, why]), bindings)
    return False


def _frame_term(frame: Frame) -> Structure:
    deeds, steps = [], frame.steps
    while steps:
        deed, steps = steps
        deeds.append(deed if type(deed) is Deed else Deed("", deed.args[0], deed.place))
    file, line, _ = frame.plan.place
    where = [Structure("code_line", (float(line or 0),)), Structure("code_src", (f"file:{file}",))]
    values = ListTerm(
        Structure("map", (Atom(var.name), substitute(var, frame.bindings)))
        for var in frame.bindings
        if var is not AGENT and not var.name.startswith("_")
    )
    label = frame.plan.label.annotated(where if file else [])
    return renamed(Structure("im", (label, frame.trigger, Body.of(deeds), values)))


def _stack_term(intention: Intention) -> ListTerm:
    return ListTerm(map(_frame_term, reversed(intention.stack)))


def _state(intention: Intention) -> Structure:
    if intention.suspended or not (wait := intention.wait):
        return Atom("suspended" if intention.suspended else "running")
    why = Structure("action" if wait.is_action else "reason", (wait.reason,))
    return Structure("waiting", (), ListTerm([why]))


@action(".intention")
def intention_(
    agent: Any,
    bindings: Bindings,
    number: Term,
    state: Term,
    stack: Term = None,
    which: Term = None,
) -> Iterator[bool]:
    chosen = [agent.current] if which == Atom("current") else list(agent.all_intentions())
    found = [
        ListTerm([float(one.number), _state(one), Var() if stack is None else _stack_term(one)])
        for one in chosen
        if one
    ]
    return each(ListTerm([number, state, Var() if stack is None else stack]), found, bindings)


@action(".current_intention")
def current_intention(agent: Any, bindings: Bindings, result: Term) -> bool:
    if (current := agent.current) is None:
        return False
    described = Structure("intention", (float(current.number), _stack_term(current)))
    return unify(result, described, bindings)
