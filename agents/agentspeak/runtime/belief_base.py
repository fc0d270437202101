"""An agent's literals and rules, in the order in which Jason would try them."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Any

from ..language.syntax import Rule, is_source
from ..language.terms import (
    EMPTY,
    Bindings,
    ListTerm,
    Structure,
    Term,
    annotation_set,
    substitute,
    substitute_all,
)
from ..language.unification import unify

# Fewer clauses than this are quicker to scan than to index.
_WORTH_INDEXING = 8


class _Cell:
    """A link in a ring, so that beliefs can come and go while a loop reads them.

    The higher its rank, the earlier it comes.
    """

    __slots__ = ("after", "before", "clause", "rank")

    def __init__(self, clause: Any, rank: int = 0, before: _Cell | None = None) -> None:
        self.clause, self.rank = clause, rank
        self.before, self.after = (before, before.after) if before else (self, self)
        self.before.after = self.after.before = self


_RANK = attrgetter("rank")


class _Index:
    """A predicate's cells by their arguments at some places, in rising rank.

    Under None are those that may unify with other arguments than their own, such as most rules.
    """

    def __init__(self, places: tuple[int, ...]) -> None:
        self._places = places
        self._cells: dict[Any, list[_Cell]] = {}

    def key(self, clause: Any) -> Any:
        args = tuple(head(clause).args[place] for place in self._places)
        return args if _are_simple(args) else None

    def add(self, cell: _Cell) -> None:
        insort(self._cells.setdefault(self.key(cell.clause), []), cell, key=_RANK)

    def remove(self, cell: _Cell) -> None:
        cells = self._cells[key := self.key(cell.clause)]
        del cells[bisect_left(cells, cell.rank, key=_RANK)]
        if not cells:
            del self._cells[key]

    def first(self, key: Any, below: float) -> _Cell | None:
        """The earliest cell below this rank that may fit the key."""
        lists = self._cells.get(key, ()), self._cells.get(None, ())
        found = [cells[at - 1] for cells in lists if (at := bisect_left(cells, below, key=_RANK))]
        return max(found, key=_RANK, default=None)


class _Predicate:
    """The clauses of one functor and arity."""

    def __init__(self) -> None:
        self.ends = _Cell(None)
        self.cells: dict[Any, _Cell] = {}
        self.simple = True
        """Each clause unifies only with equal arguments, so it can be looked up."""
        self._added = 0
        self._indexes: dict[tuple[int, ...], _Index] = {}

    def __iter__(self) -> Iterator[Any]:
        return self._read(None, None)

    def fitting(self, args: tuple[Term, ...]) -> Iterable[Any]:
        """The clauses that may unify with these arguments, by an index on those that are bound."""
        places = tuple(place for place, arg in enumerate(args) if _are_simple((arg,)))
        if not places:
            return self
        if (index := self._indexes.get(places)) is None:
            index = self._indexes[places] = _Index(places)
            for cell in sorted(self.cells.values(), key=_RANK):
                index.add(cell)
        return self._read(index, tuple(args[place] for place in places))

    def _read(self, index: _Index | None, key: Any) -> Iterator[Any]:
        """It reads one clause ahead, as Jason does: that one is given even if since removed."""
        cell, ends = self.ends.after, self.ends
        clause = cell.clause
        while cell is not ends:
            if index and index.key(clause) not in (key, None):
                if (cell := index.first(key, cell.rank)) is None:
                    return
                clause = cell.clause
            cell = cell.after
            while cell.clause is None and cell is not ends:
                cell = cell.after
            current, clause = clause, cell.clause
            yield current

    def add(self, key: Any, clause: Structure, at_end: bool) -> None:
        self._added += 1
        rank, before = (-self._added, self.ends.before) if at_end else (self._added, self.ends)
        cell = self.cells[key] = _Cell(clause, rank, before)
        for index in self._indexes.values():
            index.add(cell)

    def remove(self, key: Any) -> None:
        cell = self.cells.pop(key)
        for index in self._indexes.values():
            index.remove(cell)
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
        if not predicate.simple and (bindings or len(predicate.cells) < _WORTH_INDEXING):
            return predicate
        args = substitute_all(pattern.args, bindings) if bindings else pattern.args
        if predicate.simple and _are_simple(args):
            cell = predicate.cells.get(args)
            return (cell.clause,) if cell else ()
        return predicate if len(predicate.cells) < _WORTH_INDEXING else predicate.fitting(args)

    def add(self, clause: Structure, at_end: bool = False) -> Structure | None:
        """Add a literal or rule. Return it with only the annotations that are news, or None."""
        literal = clause.args[0] if type(clause) is Rule else clause
        name = literal.functor, len(literal.args)
        predicate = self._predicates.get(name) or self._predicates.setdefault(name, _Predicate())
        key = clause.args if literal is clause else object()
        cell = predicate.cells.get(key)
        if cell is None:
            predicate.add(key, clause, at_end)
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
