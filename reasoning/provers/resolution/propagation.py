"""Unit propagation, over the laws' shared tables and each reasoner's own watched clauses.

The trail and the tables are keyed by the literal that became *false*, since its clauses are the
ones to visit.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from operator import length_hint
from typing import Any

from ...logic.clauses import Clause, LawClauses
from ...logic.laws import Laws

Reason = Sequence[int]
ShortTable = list[tuple[tuple[int, ...], tuple[int, ...], tuple[int, ...]] | None]
"""By literal: the rest of each binary clause that holds it, and the two others of each ternary."""

_negated = (1).__and__


class LawIndex:
    """The laws' clauses, indexed by literal and never changed. Use `laws.shared(LawIndex)`.

    Attributes:
        short: The clauses of two and three literals, which are nearly all. They need no watches, so
            every reasoner can use the one table.
        others, long: The remaining clauses: as a list, and under each of their literals.
        non_horn: The clauses with two or more positive literals.
        risk: For each literal, how many clauses have its negation.
    """

    def __init__(self, laws: Laws) -> None:
        self.laws = laws.shared(LawClauses)
        size = 2 * self.laws.form.variables
        # One int object for each literal keeps the tables in the CPU's cache, which triples speed.
        same = list(range(size)).__getitem__
        clauses = self.laws.clauses
        self.short = with_short([None] * size, (tuple(map(same, each)) for each in clauses))
        self.others = [clause for clause in clauses if not is_short(clause)]
        self.non_horn = [each for each in clauses if len(each) - sum(map(_negated, each)) > 1]
        self.long: dict[int, list[Clause]] = {}
        for clause in self.others:
            for literal in clause:
                self.long.setdefault(literal, []).append(clause)
        self.risk: Counter[int] = Counter()
        for literal, short in enumerate(self.short):
            in_short = len(short[0]) + len(short[1]) if short else 0
            self.risk[literal ^ 1] = in_short + len(self.long.get(literal, ()))


def is_short(clause: Reason) -> bool:
    return 2 <= len(clause) <= 3


def with_short(table: ShortTable, clauses: Iterable[Reason]) -> ShortTable:
    """Enter the clauses of two and three literals in the table, and return it."""
    singles: defaultdict[int, list[int]] = defaultdict(list)
    pairs: defaultdict[int, list[int]] = defaultdict(list)
    for clause in clauses:
        if len(clause) == 2:
            a, b = clause
            singles[a].append(b)
            singles[b].append(a)
        elif len(clause) == 3:
            a, b, c = clause
            pairs[a] += b, c
            pairs[b] += a, c
            pairs[c] += a, b
    for literal in singles.keys() | pairs.keys():
        ones, firsts, seconds = table[literal] or ((), (), ())
        twos = tuple(pairs.get(literal, ()))
        table[literal] = (
            (*ones, *singles.get(literal, ())),
            firsts + twos[::2],
            seconds + twos[1::2],
        )
    return table


class Propagator:
    """A partial assignment, with the reason clause for each propagated literal."""

    def __init__(self, index: LawIndex, variables: int) -> None:
        self.index = index
        self.short = index.short
        self.value: list[bool | None] = [None] * (2 * variables)
        self.reason: dict[int, Reason] = {}
        self.trail: list[int] = []
        self.head = 0
        self.work = 0
        self.watches: defaultdict[int, list[list[int]]] = defaultdict(list)
        self.clauses: list[list[int]] = []
        self.contradiction: Reason | None = None

    def assign(self, literal: int, reason: Reason) -> None:
        false = literal ^ 1
        self.value[literal], self.value[false] = True, False
        self.reason[false] = reason
        self.trail.append(false)

    def add(self, clause: Reason) -> None:
        """Add a clause, at decision level 0."""
        value = self.value
        unset = []
        for literal in clause:
            state = value[literal]
            if state is None:
                unset.append(literal)
            elif state:
                return
        if len(unset) > 1:
            if len(unset) < len(clause):
                unset += [literal for literal in clause if value[literal] is False]
            self.clauses.append(unset)
            self.watch(unset)
        elif unset:
            self.assign(unset[0], clause)
        else:
            self.contradiction = self.contradiction or clause

    def watch(self, clause: list[int]) -> None:
        self.watches[clause[0]].append(clause)
        self.watches[clause[1]].append(clause)

    def propagate(self, steps: int) -> Reason | None:
        """Propagate at most `steps` literals, and return a clause if one becomes false."""
        value, reason, trail, watches = self.value, self.reason, self.trail, self.watches
        short, push = self.short, trail.append
        tabled = len(short)
        # A list's iterator sees what is appended, and is faster than indexing.
        queue: Any = iter(trail)
        queue.__setstate__(self.head)
        try:
            for false in islice(queue, steps):
                if false < tabled and (clauses := short[false]):
                    for first in clauses[0]:
                        if not value[first]:
                            if value[first] is False:
                                return first, false
                            opposite = first ^ 1
                            value[first], value[opposite] = True, False
                            reason[opposite] = first, false
                            push(opposite)
                    for first, second in zip(clauses[1], clauses[2]):  # noqa: B905
                        if value[first]:
                            continue
                        if value[first] is False:
                            if value[second]:
                                continue
                            first, second = second, first
                        elif value[second] is not False:
                            continue
                        if value[first] is False:
                            return first, second, false
                        opposite = first ^ 1
                        value[first], value[opposite] = True, False
                        reason[opposite] = first, second, false
                        push(opposite)
                if false not in watches:
                    continue
                watching = iter(watches[false])
                kept = watches[false] = []
                for clause in watching:
                    first = clause[0]
                    if first == false:
                        first = clause[0] = clause[1]
                        clause[1] = false
                    if value[first]:
                        kept.append(clause)
                        continue
                    for other in clause:
                        if value[other] is not False and other != first:
                            clause[clause.index(other)] = false
                            clause[1] = other
                            watches[other].append(clause)
                            break
                    else:
                        kept.append(clause)
                        if value[first] is False:
                            kept += watching
                            return clause
                        opposite = first ^ 1
                        value[first], value[opposite] = True, False
                        reason[opposite] = clause
                        push(opposite)
            return None
        finally:
            head = len(trail) - length_hint(queue)
            self.work += head - self.head
            self.head = head

    def propagate_all(self) -> None:
        """Propagate until nothing more follows, at decision level 0."""
        self.contradiction = self.contradiction or self.propagate(len(self.value))
