"""Counts (cardinality constraints): exactly, at most or at least so many of some formulas."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any, Literal, Self

from ..errors import InputError
from .formula import Constant, Formula

MAX_COUNT_WORK = 250_000
"""The limit on n × (min(k, n - k) + 1) for k of n, to which the clause form is proportional."""

Relation = Literal["exactly", "at most", "at least"]


class Count(Formula):
    """True when from `least` to `most` of its parts are. A part listed twice counts twice."""

    __slots__ = ("bound", "least", "most", "relation")
    relation: Relation
    bound: int
    least: int
    most: int

    def __new__(cls, relation: Relation, bound: int, parts: Sequence[Formula]) -> Self:
        parts, size = tuple(parts), len(parts)
        if cls is Count and size * (min(bound, size - bound) + 1) > MAX_COUNT_WORK:
            raise InputError(
                f"{relation} {bound:,} of {size:,} formulas is too large a count: for k of n, "
                f"n × (min(k, n - k) + 1) may be at most {MAX_COUNT_WORK:,}"
            )
        least = 0 if relation == "at most" else bound
        most = size if relation == "at least" else min(bound, size)
        fields = {"relation": relation, "bound": bound, "least": least, "most": most}
        return cls._intern((cls, relation, bound, parts), parts, **fields)

    def with_parts(self, parts: Sequence[Formula]) -> Formula:
        return Count(self.relation, self.bound, parts)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.relation, self.bound, self.parts)

    def _format(self) -> str:
        # `str` would add a frame for each level, too many for the deepest formulas.
        texts = ", ".join(map(Formula.__str__, self.parts))
        return f"{self.relation} {self.bound} of ({texts})"


def exactly(bound: int, formulas: Iterable[Formula]) -> Formula:
    """The formula that exactly so many of these are true.

    Args:
        bound: How many: 0 or more.
        formulas: What is counted. One that is listed twice counts twice.

    Returns:
        One node, however many formulas there are. Of no formulas, `TRUE` or `FALSE`.

    Example:
        >>> from mesa_hunch.reasoning import Atom
        >>> exactly(2, [Atom("mine", x) for x in range(3)])
        parse('exactly 2 of (mine(0), mine(1), mine(2))')
    """
    return _count("exactly", bound, formulas)


def at_most(bound: int, formulas: Iterable[Formula]) -> Formula:
    """The formula that no more than so many of these are true.

    Args:
        bound: How many: 0 or more.
        formulas: What is counted, as for `exactly`.

    Returns:
        A formula that is true when no more than `bound` of them are.

    Example:
        >>> from mesa_hunch.reasoning import Atom
        >>> at_most(1, map(Atom, "abc"))
        parse('at most 1 of (a, b, c)')
    """
    return _count("at most", bound, formulas)


def at_least(bound: int, formulas: Iterable[Formula]) -> Formula:
    """The formula that no fewer than so many of these are true.

    Args:
        bound: How many: 0 or more.
        formulas: What is counted, as for `exactly`.

    Returns:
        A formula that is true when `bound` or more of them are.

    Example:
        >>> from mesa_hunch.reasoning import Atom
        >>> at_least(2, map(Atom, "abc"))
        parse('at least 2 of (a, b, c)')
    """
    return _count("at least", bound, formulas)


def has_count(formula: Formula) -> bool:
    """Whether a count stands anywhere in the formula."""
    return isinstance(formula, Count) or any(map(has_count, formula.parts))


def _count(relation: Relation, bound: int, formulas: Iterable[Formula]) -> Formula:
    if not isinstance(bound, Integral) or bound < 0:
        raise InputError(f"{relation} needs a whole number, 0 or more, and got {bound!r}")
    if parts := tuple(formulas):
        return Count(relation, int(bound), parts)
    return Constant(bound == 0 or relation == "at most")
