"""The clause form of a count: the totalizer of Bailleux and Boufkhad.

The parts are halved again and again, and each variable says that at least so many of one stretch
are true. Only the variables that the count needs are made, so k of n takes about
2n × min(k, n - k) clauses.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from .counts import Count
from .formula import FALSE, TRUE, Formula


class Subtotal(Count):
    """At least so many of a stretch of a count's parts. Proofs use it, and never show it."""

    __slots__ = ()


def in_order(count: Count) -> tuple[Formula, ...]:
    """The parts, sorted so that counts of the same formulas share their subtotals."""
    return count.parts if type(count) is Subtotal else tuple(sorted(count.parts, key=str))


def halves(parts: tuple[Formula, ...]) -> tuple[tuple[Formula, ...], tuple[Formula, ...]]:
    return parts[: len(parts) // 2], parts[len(parts) // 2 :]


def define_count(count: Count, literal: Callable[[Formula], int]) -> Iterator[list[int]]:
    """Clauses that make the count's literal equivalent to it. `literal` numbers any formula."""
    whole, parts = literal(count), in_order(count)
    if type(count) is Subtotal:
        yield from _add_halves(whole, count.bound, parts, literal)
        return
    # Even where the bounds decide the count, each part needs a value in a model.
    for part in count.parts:
        literal(part)
    enough = literal(_at_least(count.least, parts))
    too_many = literal(_at_least(count.most + 1, parts))
    yield from ([whole ^ 1, enough], [whole ^ 1, too_many ^ 1], [whole, enough ^ 1, too_many])


def _add_halves(
    whole: int, bound: int, parts: tuple[Formula, ...], literal: Callable[[Formula], int]
) -> Iterator[list[int]]:
    left, right = halves(parts)
    for share in range(max(bound - len(right), 0), min(bound, len(left) + 1) + 1):
        on_left = literal(_at_least(share, left))
        if share <= len(left):
            # So many on the left and the rest on the right make the bound.
            yield [whole, on_left ^ 1, literal(_at_least(bound - share, right)) ^ 1]
        if share > 0:
            # With fewer on the left, the bound needs more on the right.
            yield [whole ^ 1, on_left, literal(_at_least(bound - share + 1, right))]


def _at_least(bound: int, parts: Sequence[Formula]) -> Formula:
    if not 0 < bound <= len(parts):
        return FALSE if bound > 0 else TRUE
    return Subtotal("at least", bound, parts) if len(parts) > 1 else parts[0]
