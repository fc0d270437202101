"""Actions on lists. Several take a string too."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from ..language.arithmetic import length, whole
from ..language.internal_actions import Failure, Runaway, action, computes, each
from ..language.syntax import is_literal
from ..language.terms import Bindings, ListTerm, Term, Var, order, show, substitute
from ..language.unification import unifiable, unify
from .printing import text_of
from .strings import replace

MAX_LENGTH = 10_000_000


def _items(sequence: ListTerm | str) -> Any:
    return sequence if isinstance(sequence, str) else sequence.items


def _like(sequence: ListTerm | str, items: Any) -> Term:
    return items if type(sequence) is str else ListTerm(items)


def as_set(items: Iterable[Term]) -> ListTerm:
    return ListTerm(sorted(dict.fromkeys(items), key=order))


@action(".member")
def member(agent: Any, bindings: Bindings, item: Term, items: ListTerm) -> Iterator[bool]:
    return each(item, items.items, bindings)


computes(".length")(length)


@action(".empty")
def empty(agent: Any, bindings: Bindings, term: Term) -> bool:
    return length(term) == 0


@action(".concat")
def concat(agent: Any, bindings: Bindings, first: Term, second: Term, *more: Term) -> bool:
    *parts, result = first, second, *more
    if sum(length(part) or 0 for part in parts) > MAX_LENGTH:
        raise Runaway(f"a list or string would be longer than {MAX_LENGTH:,}")
    if type(first) is not ListTerm:
        text = "".join(one.functor[1:-1] if _is_quoted(one) else text_of(one) for one in parts)
        return unify(text, result if type(result) is Var else text_of(result), bindings)
    if not all(type(part) is ListTerm for part in parts):
        raise Failure("wrong_arguments", ".concat can join a list only to lists")
    joined = ListTerm([item for part in parts for item in part.items], parts[-1].tail)
    return unify(joined, result, bindings)


def _is_quoted(term: Term) -> bool:
    return is_literal(term) and not term.args and term.functor.startswith("'")


@action(".nth")
def nth(
    agent: Any, bindings: Bindings, index: float | Var, sequence: ListTerm | str, item: Term
) -> Any:
    items = _items(sequence)
    if isinstance(index, Var):
        pairs = (ListTerm([float(place), one]) for place, one in enumerate(items))
        return each(ListTerm([index, item]), pairs, bindings)
    if not 0 <= whole(index) < len(items):
        cause = f"nth: index {whole(index)} is out of bounds ({len(items)})"
        raise Failure("internal_action", cause)
    return unify(item, items[whole(index)], bindings)


@computes(".reverse")
def reverse(sequence: ListTerm | str) -> Term:
    if isinstance(sequence, str):
        return sequence[::-1]
    return ListTerm(sequence.items[::-1], sequence.tail)


@computes(".sort")
def sort(items: ListTerm) -> Term:
    return ListTerm(sorted(items.items, key=order))


@action(".shuffle")
def shuffle(agent: Any, bindings: Bindings, items: ListTerm, result: Term) -> bool:
    return unify(
        result, ListTerm(sorted(items.items, key=lambda _: agent.random.double())), bindings
    )


def _define_extreme(name: str, best: Any) -> None:
    @action(name)
    def run(agent: Any, bindings: Bindings, first: Term, second: Term, result: Term = None) -> bool:
        """Of a list, or of a term's values over the solutions of a condition."""
        if type(first) is ListTerm:
            values, result = first.items, second
        elif result is None:
            raise Failure("wrong_arguments", f"{name} needs a list, not {show(first)}")
        else:
            values = [substitute(first, bindings) for _ in agent.solver.solutions(second, bindings)]
        return bool(values) and unify(result, best(values, key=order), bindings)


_define_extreme(".min", min)
_define_extreme(".max", max)


@computes(".union")
def union(one: ListTerm, other: ListTerm) -> Term:
    return as_set((*one.items, *other.items))


@computes(".intersection")
def intersection(one: ListTerm, other: ListTerm) -> Term:
    return as_set(filter(set(other.items).__contains__, one.items))


@computes(".difference")
def difference(one: ListTerm, other: ListTerm) -> Term:
    unwanted = set(other.items)
    return as_set(item for item in one.items if item not in unwanted)


@computes(".delete")
def delete(what: Term, second: Term, third: Term = None) -> Term:
    """An index, a range of indices, each match of a pattern, or each item that unifies."""
    sequence = second if third is None else third
    if type(what) is float and type(sequence) in (str, ListTerm):
        start, items = whole(what), _items(sequence)
        end = whole(second) if type(second) is float else start + 1
        return _like(sequence, items[: max(start, 0)] + items[max(start, end, 0) :])
    if type(what) is str and type(sequence) is not ListTerm:
        return replace(sequence, what, "")
    if type(sequence) is not ListTerm:
        raise Failure("internal_action", f".delete cannot take anything from {show(sequence)}")
    return ListTerm(item for item in sequence.items if not unifiable(what, item, {}))


@action(".prefix")
def prefix(agent: Any, bindings: Bindings, part: Term, sequence: ListTerm | str) -> Any:
    items = _items(sequence)
    parts = (_like(sequence, items[:end]) for end in range(len(items), -1, -1))
    return each(part, parts, bindings)


@action(".suffix")
def suffix(agent: Any, bindings: Bindings, part: Term, sequence: ListTerm | str) -> Any:
    items = _items(sequence)
    return each(part, (_like(sequence, items[start:]) for start in range(len(items) + 1)), bindings)


@action(".sublist")
def sublist(agent: Any, bindings: Bindings, part: Term, items: ListTerm) -> Iterator[bool]:
    for start in range(items.size):
        rest = items.after(start)
        parts = (ListTerm(rest.first(size)) for size in range(rest.size, 0, -1))
        yield from each(part, parts, bindings)
    yield from each(part, [ListTerm()], bindings)


@action(".range")
def range_(
    agent: Any, bindings: Bindings, value: float | Var, first: float, last: float, step: float = 1.0
) -> Any:
    if isinstance(value, float):
        return whole(first) <= whole(value) <= whole(last)
    if not whole(step):
        raise Failure("wrong_arguments", "the step of .range cannot be 0")
    end = whole(last) + (1 if step > 0 else -1)
    return each(value, map(float, range(whole(first), end, whole(step))), bindings)
