"""Actions that query or change the belief base."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..language.internal_actions import SUSPENDED, Failure, action, each
from ..language.syntax import FALSE, TRUE, Rule, is_literal, with_source
from ..language.terms import (
    AnnotatedVar,
    Bindings,
    ListTerm,
    Structure,
    Term,
    Var,
    renamed,
    show,
    substitute,
)
from ..language.unification import undo, unifiable, unify
from ..runtime.belief_base import head
from ..runtime.messages import without_sources
from .lists import as_set

Pattern = Structure | Var | AnnotatedVar


def _values(agent: Any, bindings: Bindings, term: Term, formula: Term) -> list[Term]:
    return [substitute(term, bindings) for _ in agent.solver.solutions(formula, bindings)]


@action(".findall", raw=True)
def findall(agent: Any, bindings: Bindings, term: Term, formula: Pattern, result: Term) -> bool:
    return unify(result, ListTerm(_values(agent, bindings, term, formula)), bindings)


@action(".setof", raw=True)
def setof(agent: Any, bindings: Bindings, term: Term, formula: Pattern, result: Term) -> bool:
    return unify(result, as_set(_values(agent, bindings, term, formula)), bindings)


@action(".count", raw=True)
def count(agent: Any, bindings: Bindings, formula: Pattern, result: Term) -> bool:
    return unify(result, float(sum(agent.solver.solutions(formula, bindings))), bindings)


@action(".eval", raw=True)
def eval_(agent: Any, bindings: Bindings, result: Term, formula: Pattern) -> bool:
    size = len(bindings)
    holds = agent.solver.holds(formula, bindings)
    undo(bindings, size)
    return unify(result, TRUE if holds else FALSE, bindings)


@action(".belief")
def belief(agent: Any, bindings: Bindings, pattern: Pattern) -> Iterator[bool]:
    """What is stored, without what rules or the strategy would add."""
    stored = agent.stored(pattern)
    facts = (head(one) for one in stored if type(one) is not Rule or one.args[1] == TRUE)
    return each(pattern, map(renamed, facts), bindings)


@action(".known", raw=True)
def known(agent: Any, bindings: Bindings, formula: Pattern) -> Iterator[bool]:
    """The solutions that need no guess and no look."""
    return agent.solver.known(formula, bindings)


@action(".weigh", in_context=False)
def weigh(agent: Any, bindings: Bindings, options: ListTerm) -> Any:
    """Take the best of some `option(Action, Needs, Helps)`, or look before it."""
    if stray := [one for one in options.items if not _is_option(one)]:
        cause = f"{show(stray[0])} must be option(Action, Needs, Helps), with no variables"
        raise Failure("wrong_arguments", cause)
    agent.host.weigh(agent.current, list(options.items))
    return SUSPENDED


def _is_option(term: Term) -> bool:
    if not (is_literal(term) and term.ground and term.functor == "option" and term.args):
        return False
    action, *lists = term.args
    are_lists = all(type(one) is ListTerm and all(map(is_literal, one.items)) for one in lists)
    return is_literal(action) and len(lists) <= 2 and are_lists


@action(".abolish")
def abolish(agent: Any, bindings: Bindings, pattern: Pattern) -> bool:
    for held in list(agent.stored(pattern)):
        if type(held) is not Rule and unifiable(pattern, held, bindings):
            agent.disbelieve(held, {})
    return True


@action(".asserta")
def asserta(agent: Any, bindings: Bindings, clause: Structure) -> bool:
    agent.believe(with_source(clause))
    return True


@action(".assertz")
def assertz(agent: Any, bindings: Bindings, clause: Structure) -> bool:
    agent.believe(with_source(clause), at_end=True)
    return True


def _rules(agent: Any, pattern: Term) -> list[Rule]:
    rules = (one for one in agent.beliefs.candidates(pattern) if type(one) is Rule)
    return [
        Rule(":-", (without_sources(rule.args[0]), rule.args[1]))
        for rule in rules
        if unifiable(renamed(pattern), rule.args[0], {})
    ]


@action(".relevant_rules")
def relevant_rules(agent: Any, bindings: Bindings, pattern: Pattern, result: Term) -> bool:
    return unify(result, ListTerm(_rules(agent, pattern)), bindings)


@action(".list_rules")
def list_rules(agent: Any, bindings: Bindings) -> bool:
    for rule in _rules(agent, Var()):
        agent.host.say(agent.name, str(rule)[2:-2])
    return True


@action(".perceive")
def perceive(agent: Any, bindings: Bindings) -> bool:
    """Percepts come once in a step, so they are already up to date."""
    return True
