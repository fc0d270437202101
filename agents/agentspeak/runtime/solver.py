"""Finds the solutions of a condition by SLD resolution with negation as failure."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

from ..language.internal_actions import ACTIONS, Failure, Runaway, each
from ..language.syntax import (
    And,
    Atom,
    Block,
    Body,
    InternalAction,
    Not,
    Or,
    Plan,
    Relation,
    Rule,
    Steps,
    as_trigger,
    is_literal,
)
from ..language.terms import (
    EMPTY,
    AnnotatedVar,
    Bindings,
    ListTerm,
    Structure,
    Term,
    Var,
    annotation_set,
    in_space,
    order,
    renamed,
    split_space,
    substitute,
)
from ..language.unification import undo, unify
from .belief_base import BeliefBase

MAX_CHOICE_POINTS = 200_000
MAX_INFERENCES = 10_000_000

_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_EXHAUSTED: Any = object()


class _Refuted(NamedTuple):
    """The formula under a `not` has a solution: go back to this many choice points, and fail."""

    choices: int


class Solver:
    """Depth-first search on stacks of its own, so rules recurse deeper than Python does."""

    _closed = True
    """The belief base is all that there is to a literal."""

    def __init__(self, agent: Any, beliefs: BeliefBase) -> None:
        self._agent, self._beliefs = agent, beliefs

    def holds(self, formula: Term, bindings: Bindings) -> bool:
        """Add the bindings of the first solution, if there is one."""
        if type(formula) is Relation:
            return relation_holds(formula, bindings)
        size = len(bindings)
        # Most conditions begin with parts that leave no choice, and so need no search.
        while formula is not None:
            first, rest = formula.args if type(formula) is And else (formula, None)
            holds = self._holds_plainly(first, bindings)
            if holds is None:
                holds, rest = next(self.solutions(formula, bindings), False), None
            if not holds:
                undo(bindings, size)
                return False
            formula = rest
        return True

    def _holds_plainly(self, goal: Term, bindings: Bindings) -> bool | None:
        """Settle a comparison, or a literal that at most one fact can match. Else give None."""
        if type(goal) is Relation:
            return relation_holds(goal, bindings)
        if self._closed and type(goal) is Structure and goal.annots is EMPTY:
            only = self._beliefs.candidates(goal, bindings)
            if only == ():
                return goal.functor == "true" and not goal.args
            if type(only) is tuple and type(only[0]) is Structure and only[0].ground:
                return unify(goal, only[0], bindings)
        return None

    def solutions(self, formula: Term, bindings: Bindings) -> Iterator[bool]:
        """Yield with each solution in the bindings, and take the last one back at the end."""
        goals: Steps = (formula, None)
        choices: list[tuple[int, Iterator[Steps]]] = []
        start = len(bindings)
        for _ in range(MAX_INFERENCES):
            if goals is None:
                yield True
            else:
                goal, goals = goals
                kind = type(goal)
                if kind is And:
                    goals = goal.args[0], (goal.args[1], goals)
                    continue
                if kind is Relation:
                    if relation_holds(goal, bindings):
                        continue
                elif kind is _Refuted:
                    del choices[goal.choices :]
                elif len(choices) < MAX_CHOICE_POINTS:
                    choices.append((len(bindings), self.ways(goal, bindings, goals, len(choices))))
                else:
                    raise Runaway(f"rules call each other more than {MAX_CHOICE_POINTS:,} deep")
            while choices:
                size, ways = choices[-1]
                undo(bindings, size)
                if (goals := next(ways, _EXHAUSTED)) is not _EXHAUSTED:
                    break
                choices.pop()
            else:
                return undo(bindings, start)
        raise Runaway(f"a condition takes more than {MAX_INFERENCES:,} inferences")

    def known(self, formula: Term, bindings: Bindings) -> Iterator[bool]:
        """The solutions that rest on no guess. Without a world, that is all of them."""
        return self.solutions(formula, bindings)

    def for_loop(self, formula: Term, bindings: Bindings) -> Iterator[bool]:
        """The solutions for a loop, which may act between one and the next."""
        return self.solutions(formula, bindings)

    def ways(self, goal: Term, bindings: Bindings, rest: Steps, depth: int) -> Iterator[Steps]:
        """For each way to solve one goal, bind its variables and give the goals that are left."""
        kind = type(goal)
        if kind is Not:
            return iter(((goal.args[0], (_Refuted(depth), rest)), rest))
        if kind is Or:
            return iter(((goal.args[0], rest), (goal.args[1], rest)))
        if kind is InternalAction:
            return self._calls(goal, bindings, rest)
        goal = substitute(goal, bindings)
        if type(goal) in (Structure, Atom, Var, AnnotatedVar):
            return self.matches(goal, bindings, rest)
        if isinstance(goal, Body) and len(goal.deeds) == 1:
            return iter(((goal.deeds[0].args[0], rest),))
        if type(goal) in (And, Or, Not, Relation, InternalAction):
            return iter(((goal, rest),))
        return iter(())

    def matches(self, goal: Term, bindings: Bindings, rest: Steps) -> Iterator[Steps]:
        """The ways to solve a literal: each belief and rule that unifies with it."""
        if isinstance(goal, Structure) and goal.functor == "true" and not goal.args:
            yield rest
            return
        plain = getattr(goal, "annots", EMPTY) is EMPTY
        for clause in self._beliefs.candidates(goal):
            if not clause.ground:
                clause = renamed(clause)
            if type(clause) is Rule:
                if unify(goal, clause.args[0], bindings):
                    yield clause.args[1], rest
            elif plain:
                if unify(goal, clause, bindings):
                    yield rest
            else:
                yield from (rest for _ in annotated_matches(goal, clause, bindings))

    def _calls(self, call: InternalAction, bindings: Bindings, rest: Steps) -> Iterator[Steps]:
        """In a condition, an action that is misused is false."""
        definition = ACTIONS[call.functor]
        try:
            if not definition.in_context:
                raise Failure("ia_failed", f"{call.functor} cannot be used in a condition")
            result = definition(self._agent, bindings, call.args)
            for _ in result if isinstance(result, Iterator) else range(bool(result)):
                yield rest
        except Failure as failure:
            self._agent.warn(f"{substitute(call, bindings)} failed: {failure}")


def annotated_matches(goal: Term, literal: Structure, bindings: Bindings) -> Iterator[bool]:
    """One solution for each choice of the literal's annotations that fits the goal's."""
    if goal.annots.tail or not goal.annots.items:
        return each(goal, [literal], bindings)
    choices = combinations(literal.annots.items, len(goal.annots.items))
    return each(goal, (literal.rebuilt(literal.args, ListTerm(some)) for some in choices), bindings)


def relation_holds(relation: Relation, bindings: Bindings) -> bool:
    sign = relation.functor
    left, right = relation.args
    left = substitute(left, bindings)
    if type(right) is not float:
        right = substitute(right, bindings)
    if sign == "=":
        return unify(left, right, bindings)
    if sign in _ORDERINGS:
        if type(left) is float and type(right) is float:
            return _ORDERINGS[sign](left, right)
        return _ORDERINGS[sign](order(left), order(right))
    if sign == "=..":
        return _takes_apart(left, right, bindings)
    return (left == right) == (sign == "==")


def _takes_apart(whole: Term, parts: Term, bindings: Bindings) -> bool:
    """`=..`: a literal is its namespace, functor, arguments and annotations. The first may go."""
    if type(whole) is Plan:
        return unify(ListTerm(whole.args), parts, bindings)
    if is_literal(whole):
        space, name = split_space(whole.functor)
        items = Atom(space), Structure(name), ListTerm(whole.args), whole.annots
        short = type(parts) is ListTerm and len(parts.items) == 3
        return unify(ListTerm(items[short:]), parts, bindings)
    built = _put_together(*parts.items) if type(parts) is ListTerm and parts.items else None
    return built is not None and unify(whole, built, bindings)


def _put_together(*parts: Term) -> Term | None:
    if len(parts) == 4 and isinstance(parts[3], Body):
        label, event, context, body = parts
        trigger = as_trigger(event)
        return trigger and Plan(label, trigger, context, Block.of([body]))
    name, args, annots, *_ = *parts[len(parts) == 4 :], EMPTY, EMPTY
    if not (name and isinstance(name, str | Structure) and type(args) is type(annots) is ListTerm):
        return None
    functor = name if isinstance(name, str) else name.functor
    if len(parts) == 4 and isinstance(parts[0], Structure):
        functor = in_space(parts[0].functor, functor)
    return Structure(functor, args.items, annotation_set(annots.items))
