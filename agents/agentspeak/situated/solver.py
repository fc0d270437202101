"""Solves conditions in which some literals are about the world, and so go to the strategy."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

from ....reasoning.logic.formula import FALSE, TRUE, Formula, all_of, any_of, negate
from ...inquiry import Inquiry
from ...strategies.answers import Answer, Question, Source
from ..language.internal_actions import Runaway
from ..language.syntax import And, Atom, Not, Steps, is_source
from ..language.terms import (
    EMPTY,
    AnnotatedVar,
    Bindings,
    Structure,
    Term,
    Var,
    is_ground,
    substitute,
)
from ..language.unification import undo, unify
from ..runtime.solver import Solver, annotated_matches
from .world_beliefs import WorldBeliefs

MAX_INSTANCES = 1_000
MAX_ASSUMPTIONS = 2_000
MAX_RULE_DEPTH = 500


class Used(Var):
    """A key under which a solution's bindings hold an answer, so backtracking takes that back."""

    __slots__ = ()


class _Assumed(Var):
    """The same for a formula that is assumed while a `not` is being turned into a question."""

    __slots__ = ()


class _Scope(Structure):
    """Marks the end of a rule's body among the goals, and keeps what that body has supposed."""

    __slots__ = ("supposed",)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.supposed: dict[Formula, Var] = {}


_ASSUMING = _Scope("not")
"""The last of the goals while a `not` is being turned into a question."""


_BY_FAILURE = _Scope("not by failure")
"""Among the goals once a `not` has been too large for that, so that none inside it tries."""


_ONLY_KNOWN = Question(TRUE, sure=True)
"""How questions are put where only beliefs and proofs count, and nothing is looked at."""


class _TooLarge(Exception):
    pass


class WorldSolver(Solver):
    """A solver for which a world's predicates are open: what is not stored may yet be true.

    Attributes:
        inquiry: Asks for the intention whose event or step is being handled.
    """

    _closed = False

    def __init__(self, agent: Any, world: WorldBeliefs, inquiry: Inquiry) -> None:
        super().__init__(agent, agent.beliefs)
        self._world = world
        self.begin(inquiry)
        self._assumptions = 0
        self._warned: set[str] = set()

    def begin(self, inquiry: Inquiry, sure: bool = False) -> None:
        """Ask for this intention from now on. If it must be `sure`, it looks and does not guess."""
        self.inquiry, self._template = inquiry, Question(TRUE, sure, can_look=True)
        inquiry.heard.clear()

    def known(self, formula: Term, bindings: Bindings) -> Iterator[bool]:
        solutions = self.solutions(formula, bindings)
        while True:
            before, self._template = self._template, _ONLY_KNOWN
            try:
                if not next(solutions, False):
                    return
            finally:
                self._template = before
            yield True

    def for_loop(self, formula: Term, bindings: Bindings) -> Iterator[bool]:
        """Solutions about the world are all found first, since finding one may need a look."""
        solutions, size = self.solutions(formula, bindings), len(bindings)
        if not self._is_about_world(formula, bindings, set()):
            return solutions
        return _replayed([list(bindings.items())[size:] for _ in solutions], bindings)

    def ways(self, goal: Term, bindings: Bindings, rest: Steps, depth: int) -> Iterator[Steps]:
        if type(goal) is _Scope:
            return iter((rest,))
        if type(goal) is Not and self._is_about_world(goal, bindings, set()):
            size, scopes = len(bindings), _scopes(rest)
            if _BY_FAILURE in scopes:
                return super().ways(goal, bindings, rest, depth)
            nested = _ASSUMING in scopes
            self._assumptions *= nested
            try:
                return self._negation(negate(self._formula(goal.args[0], bindings)), bindings, rest)
            except (_TooLarge, RecursionError):
                if nested:
                    raise
                undo(bindings, size)
                return super().ways(goal, bindings, (_BY_FAILURE, rest), depth)
        return super().ways(goal, bindings, rest, depth)

    def _is_about_world(self, formula: Term, bindings: Bindings, seen: set[Any]) -> bool:
        """Whether the formula, or a rule that it calls, may have a literal about the world."""
        if type(formula) in (Var, AnnotatedVar):
            formula = substitute(formula, bindings)
        if not isinstance(formula, Structure):
            return False
        if type(formula) not in (Structure, Atom):
            return any(self._is_about_world(part, bindings, seen) for part in formula.args)
        if self._world.covers(formula):
            return True
        if (name := (formula.functor, len(formula.args))) in seen:
            return False
        seen.add(name)
        rules = self._beliefs.rules(*name)
        return any(self._is_about_world(rule.args[1], {}, seen) for rule in rules)

    def _formula(self, condition: Term, bindings: Bindings) -> Formula:
        """What the world must be like for the condition to have a solution."""
        size, ways = len(bindings), []
        for _ in self.solutions(And("&", (condition, _ASSUMING)), bindings):
            added = islice(bindings.items(), size, None)
            ways.append(all_of(formula for key, formula in added if type(key) is _Assumed))
            if ways[-1] is TRUE:
                undo(bindings, size)
                return TRUE
        return any_of(dict.fromkeys(ways))

    def _negation(self, formula: Formula, bindings: Bindings, rest: Steps) -> Iterator[Steps]:
        if formula is FALSE:
            return
        if formula is TRUE:
            yield rest
        elif _ASSUMING in _scopes(rest):
            bindings[_Assumed()] = formula
            yield rest
        elif self._holds(answer := self._ask(formula)):
            bindings[Used()] = answer
            yield rest

    def matches(self, goal: Term, bindings: Bindings, rest: Steps) -> Iterator[Steps]:
        for goals in super().matches(goal, bindings, rest):
            is_rule = goals is not rest and goals is not None
            yield (goals[0], (_Scope(getattr(goal, "functor", "?")), rest)) if is_rule else goals  # pyright: ignore
        if not isinstance(goal, Structure) or not self._world.covers(goal):
            return
        scopes = _scopes(rest)
        if _ASSUMING in scopes and goal.annots is EMPTY:
            yield from self._assume(goal, bindings, rest, scopes)
            return
        for literal, answer in self._answers(goal):
            guessed = answer is not None and answer.source is Source.GUESS
            if guessed and _is_circular(answer.formula, scopes, bindings):  # pyright: ignore
                continue
            for _ in annotated_matches(goal, literal, bindings):
                bindings[key := Used()] = answer
                if guessed and scopes:
                    scopes[0].supposed[answer.formula] = key  # pyright: ignore
                yield rest

    def _answers(self, goal: Structure) -> Iterator[tuple[Structure, Answer | None]]:
        """The instances that hold: those stored, then those proved, then those guessed."""
        found = False
        for literal, formula in self._world.stored(goal):
            found = True
            yield literal, self._ask(formula)
        if any(map(is_source, goal.annots.items)):
            return
        open_ = self._open_instances(goal)
        if all(map(is_ground, goal.args)):
            held = filter(self._holds, map(self._ask, open_))
        else:
            held = filter(self._counts, self.inquiry.which(list(open_), self._template, found))
        for answer in held:
            yield _marked(open_[answer.formula], answer), answer

    def _ask(self, formula: Formula) -> Answer:
        if formula is TRUE:
            return Answer(TRUE, True, Source.PROOF)
        return self.inquiry.ask(self._template._replace(formula=formula))

    def _counts(self, answer: Answer) -> bool:
        """A strategy that cannot prove guesses even where only what is known counts."""
        return answer.source is not Source.GUESS or self._template is not _ONLY_KNOWN

    def _holds(self, answer: Answer) -> bool:
        return bool(answer.value) and self._counts(answer)

    def _is_refuted(self, formula: Formula) -> bool:
        answer = self.inquiry.answer(Question(formula, sure=True))
        return answer.value is False and answer.source is not Source.GUESS

    def _open_instances(self, goal: Structure) -> dict[Formula, Structure]:
        """The instances that are not stored as true or, but for a ground one, as false."""
        stored, ground = self._world.beliefs, all(map(is_ground, goal.args))
        instances = list(islice(self._world.vocabulary.instances(goal), MAX_INSTANCES + 1))
        if len(instances) > MAX_INSTANCES:
            if goal.functor not in self._warned:
                self._warned.add(goal.functor)
                cause = (
                    f"{goal} has over {MAX_INSTANCES:,} instances, so only stored ones are tried"
                )
                self._agent.warn(cause)
            return {}
        return {
            formula: literal
            for literal, formula in instances
            if formula not in stored and (ground or stored.value(formula) is not False)
        }

    def _assume(
        self, goal: Structure, bindings: Bindings, rest: Steps, scopes: list[_Scope]
    ) -> Iterator[Steps]:
        """Each instance that may hold. In a recursion, those that can be refuted are left out."""
        recursive = len({scope.functor for scope in scopes}) < len(scopes)
        choice = not all(map(is_ground, goal.args))
        for literal, formula in self._world.vocabulary.instances(goal):
            self._assumptions += 1
            if self._assumptions > MAX_ASSUMPTIONS:
                raise _TooLarge
            if choice and (
                self._world.beliefs.value(formula) is False
                or _is_circular(formula, scopes, bindings)
                or (recursive and self._is_refuted(formula))
            ):
                continue
            if unify(goal, literal, bindings):
                bindings[key := _Assumed()] = formula
                if scopes[0] is not _ASSUMING:
                    scopes[0].supposed[formula] = key
                yield rest


def _scopes(goals: Steps) -> list[_Scope]:
    """The rules that are being solved, innermost first."""
    scopes = []
    while goals is not None:
        goal, goals = goals
        if type(goal) is _Scope:
            scopes.append(goal)
    if len(scopes) > MAX_RULE_DEPTH:
        raise Runaway(f"rules about the world call each other more than {MAX_RULE_DEPTH} deep")
    return scopes


def _is_circular(formula: Formula, scopes: list[_Scope], bindings: Bindings) -> bool:
    """Whether an outer call of the present rule has supposed this too. Guesses can form a loop."""
    outer = (scope for scope in scopes[1:] if scope.functor == scopes[0].functor)
    return any(scope.supposed.get(formula) in bindings for scope in outer)


def _marked(literal: Structure, answer: Answer) -> Structure:
    how = Atom("guessed" if answer.source is Source.GUESS else "proved")
    return literal.annotated([how, Structure("confidence", (float(answer.confidence or 1),))])


def _replayed(solutions: list[Any], bindings: Bindings) -> Iterator[bool]:
    size = len(bindings)
    for solution in solutions:
        bindings.update(solution)
        yield True
        undo(bindings, size)
