"""Actions that read or change the plan library."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ....reasoning.errors import InputError
from ..language.internal_actions import Failure, action, each
from ..language.parser import parse_program, parse_term
from ..language.program import find_file, read_program
from ..language.syntax import SELF, Atom, Plan, Trigger, as_trigger, is_source, source, with_source
from ..language.terms import DEFAULT_SPACE, Bindings, ListTerm, Structure, Term, Var, renamed, show
from ..language.unification import unifiable, unify
from ..runtime.intentions import Event


def trigger_in(term: Term) -> Trigger | None:
    """The trigger that a term or a string is, if it is one."""
    try:
        return as_trigger(parse_term(f"{{{term}}}") if type(term) is str else term)
    except InputError:
        return None


def _trigger(term: Term) -> Trigger:
    if (trigger := trigger_in(term)) is None:
        raise Failure("wrong_arguments", f"{show(term)} is not an event such as {{+!goal}}")
    return trigger


def event_named(term: Term) -> Event:
    trigger = _trigger(term)
    if not isinstance(trigger.literal, Structure):
        raise Failure("wrong_arguments", f"{trigger} names no belief or goal")
    return Event(trigger.functor, renamed(trigger.literal))


def _listed(term: Term) -> tuple[Term, ...]:
    return term.items if type(term) is ListTerm else (term,)


def _plan(term: Term) -> Plan:
    try:
        found = parse_program(re.sub(r"\\(.)", r"\1", term)) if type(term) is str else [term]
    except InputError as error:
        raise Failure("unknown", f"{show(term)} is not a plan: {error.cause}") from None
    if len(found) != 1 or type(found[0]) is not Plan:
        raise Failure("wrong_arguments", f"{show(term)} is not a plan")
    return found[0]


@action(".add_plan")
def add_plan(
    agent: Any, bindings: Bindings, plans: Term, who: Term = SELF, where: Term = None
) -> bool:
    for plan in _listed(plans):
        agent.plans.add(_plan(plan), who, first=where == Atom("begin"))
    return True


@action(".remove_plan")
def remove_plan(agent: Any, bindings: Bindings, labels: Term, who: Term = SELF) -> bool:
    for label in _listed(labels):
        agent.plans.remove(label.label if type(label) is Plan else label, who)
    return True


def relevant(agent: Any, term: Term) -> list[Plan]:
    """The plans whose trigger fits, whatever source it names."""
    trigger = _trigger(term)
    literal = renamed(trigger.literal)
    if isinstance(literal, Structure) and not any(map(is_source, literal.annots.items)):
        literal = literal.annotated([source(Var())])
    candidates = agent.plans.candidates(trigger.functor, literal)
    return [plan for plan in candidates if unifiable(plan.trigger.literal, literal, {})]


@action(".relevant_plans")
def relevant_plans(
    agent: Any, bindings: Bindings, trigger: Term, plans: Term, labels: Term = None
) -> bool:
    found = relevant(agent, trigger)
    return unify(ListTerm(map(renamed, found)), plans, bindings) and (
        labels is None or unify(ListTerm(plan.label for plan in found), labels, bindings)
    )


@action(".relevant_plan")
def relevant_plan(agent: Any, bindings: Bindings, trigger: Term, plan: Term) -> Iterator[bool]:
    if type(trigger) is Var:
        return each(trigger, [_plan(plan).trigger], bindings)
    return each(plan, map(renamed, relevant(agent, trigger)), bindings)


@action(".plan_label")
def plan_label(agent: Any, bindings: Bindings, plan: Term, label: Term) -> Iterator[bool]:
    if type(plan) is Plan and type(label) is Var:
        return each(label, [plan.label], bindings)
    if type(label) is str:
        label = Atom(label)
    pairs = (ListTerm([held.label, renamed(held)]) for held in agent.plans)
    return each(ListTerm([label, plan]), pairs, bindings)


@action(".list_plans")
def list_plans(agent: Any, bindings: Bindings, trigger: Term = None) -> bool:
    own = (plan for plan in agent.plans if "kqml_received" not in str(plan.trigger))
    for plan in own if trigger is None else relevant(agent, trigger):
        agent.host.say(agent.name, f"{plan}.")
    return True


@action(".include")
def include(agent: Any, bindings: Bindings, file: str, space: Term = DEFAULT_SPACE) -> bool:
    """Load a file into a namespace. A variable is given a new one."""
    if type(space) is Var:
        space = bindings.setdefault(space, Atom(f"#{sum(1 for _ in agent.plans)}"))
    if type(space) not in (str, Atom, Structure):
        raise Failure("wrong_arguments", f"{show(space)} cannot be a namespace")
    try:
        name = space if isinstance(space, str) else space.functor
        agent.load(read_program(find_file(file, agent.folders), agent.folders, name))
    except InputError as error:
        raise Failure("unknown", str(error)) from None
    return True


@action(".signal")
def signal(agent: Any, bindings: Bindings, trigger: Term, kind: Term = None) -> bool:
    event = event_named(trigger)
    marks = [Atom("signal")] if kind == Atom("type_signal") else []
    agent.post(Event(event.operator, with_source(event.literal).annotated(marks)))
    return True
