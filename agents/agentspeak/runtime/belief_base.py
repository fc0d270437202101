"""An agent's literals and rules, in the order in which Jason would try them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from ....reasoning.logic.terms import (
    EMPTY,
    Bindings,
    ListTerm,
    Structure,
    Term,
    annotation_set,
    substitute,
    substitute_all,
)
from ....reasoning.logic.unification import unify
from ..language.syntax import Rule, is_source


class _Cell:
    """A link in a ring, so that beliefs can come and go while a loop reads them."""

    __slots__ = ("after", "before", "clause")

    def __init__(self, clause: Any, before: _Cell | None = None) -> None:
        self.clause = clause
        self.before, self.after = (before, before.after) if before else (self, self)
        self.before.after = self.after.before = self


class _Predicate:
    """The clauses of one functor and arity."""

    def __init__(self) -> None:
        self.ends = _Cell(None)
        self.cells: dict[Any, _Cell] = {}
        self.simple = True
        """Each clause unifies only with equal arguments, so it can be looked up."""

    def __iter__(self) -> Iterator[Any]:
        """It reads one clause ahead, as Jason does: that one is given even if since removed."""
        cell, ends = self.ends.after, self.ends
        clause = cell.clause
        while cell is not ends:
            cell = cell.after
            while cell.clause is None and cell is not ends:
                cell = cell.after
            current, clause = clause, cell.clause
            yield current

    def remove(self, key: Any) -> None:
        cell = self.cells.pop(key)
        cell.before.after, cell.after.before, cell.clause = cell.after, cell.before, None


def _are_simple(terms: tuple[Term, ...]) -> bool:
    for term in terms:
        if type(term) is float or type(term) is str:
            continue
        if not term.ground or (type(term) is not ListTerm and term.annots is not EMPTY):
            return False
        if not _are_simple(term.parts()):
            return False
    return True


def head(clause: Structure) -> Structure:
    return clause.args[0] if type(clause) is Rule else clause


class BeliefBase:
    """Each literal is held once, with all its annotations. It goes with its last source."""

    def __init__(self) -> None:
        self._predicates: dict[tuple[str, int], _Predicate] = {}

    def __iter__(self) -> Iterator[Structure]:
        for predicate in list(self._predicates.values()):
            yield from predicate

    def clauses(self, functor: str, arity: int) -> Iterator[Structure]:
        return iter(self._predicates.get((functor, arity), ()))

    def rules(self, functor: str, arity: int) -> list[Structure]:
        predicate = self._predicates.get((functor, arity))
        if predicate is None or predicate.simple:
            return []
        return [clause for clause in predicate if type(clause) is Rule]

    def candidates(self, pattern: Term, bindings: Bindings | None = None) -> Iterable[Structure]:
        """The literals and rules that might unify with a pattern. A variable gets them all."""
        if not isinstance(pattern, Structure):
            return self
        predicate = self._predicates.get((pattern.functor, len(pattern.args)))
        if predicate is None:
            return ()
        if len(predicate.cells) == 1:
            return (predicate.ends.after.clause,)
        if predicate.simple:
            args = substitute_all(pattern.args, bindings) if bindings else pattern.args
            if _are_simple(args):
                cell = predicate.cells.get(args)
                return (cell.clause,) if cell else ()
        return predicate

    def add(self, clause: Structure, at_end: bool = False) -> Structure | None:
        """Add a literal or rule. Return it with only the annotations that are news, or None."""
        literal = clause.args[0] if type(clause) is Rule else clause
        name = literal.functor, len(literal.args)
        predicate = self._predicates.get(name) or self._predicates.setdefault(name, _Predicate())
        key = clause.args if literal is clause else object()
        cell = predicate.cells.get(key)
        if cell is None:
            predicate.cells[key] = _Cell(
                clause, predicate.ends.before if at_end else predicate.ends
            )
            predicate.simple = predicate.simple and literal is clause and _are_simple(clause.args)
            return clause
        news = [one for one in clause.annots.items if one not in cell.clause.annots.items]
        if not news:
            return None
        cell.clause = cell.clause.annotated(news)
        return clause.rebuilt(clause.args, ListTerm(news))

    def remove(self, pattern: Structure, bindings: Bindings) -> Structure | None:
        """Take the pattern's annotations from the first literal that unifies with it.

        Returns:
            The literal for the event, if there is one.
        """
        for held in self.candidates(pattern):
            if type(held) is Rule or not unify(pattern, held, bindings):
                continue
            predicate = self._predicates[held.functor, len(held.args)]
            if held.annots is pattern.annots and held.ground:
                predicate.remove(held.args)
                return held
            removed = substitute(pattern, bindings)
            left = [one for one in held.annots.items if one not in removed.annots.items]
            if not any(map(is_source, left)):
                predicate.remove(held.args)
                return removed
            predicate.cells[held.args].clause = held.rebuilt(held.args, annotation_set(left))
            return removed if pattern.ground else None
        return None

    def take_first(self, like: Structure) -> Structure | None:
        """Remove the first belief of a literal's predicate, if it has just the same annotations."""
        predicate = self._predicates.get((like.functor, len(like.args)))
        first = predicate and predicate.ends.after.clause
        if predicate is None or first is None or first.annots is not like.annots:
            return None
        predicate.remove(first.args)
        return first

    def remove_rule(self, rule: Rule) -> None:
        """Remove the first rule that unifies with this one."""
        literal = head(rule)
        predicate = self._predicates.get((literal.functor, len(literal.args)), _Predicate())
        for key, cell in predicate.cells.items():
            if type(cell.clause) is Rule and unify(rule, cell.clause, {}):
                return predicate.remove(key)
