"""Unit propagation, over law clauses that everyone shares and watched clauses of one's own.

The trail and the tables are keyed by the literal that became *false*, since that is the one whose
clauses need a visit.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice
from operator import length_hint
from typing import Any

from ..clauses import Clause, LawClauses
from ..laws import Laws

Reason = Sequence[int]
ShortClauses = tuple[tuple[int, ...], tuple[int, ...], tuple[int, ...]]


class LawIndex:
    """The law clauses by literal, never changed. Get it with `laws.shared(LawIndex)`.

    Clauses of two and three literals, nearly all of them, need no watches and so no copies:
    `short[literal]` holds what is left of each when that literal is false. The `others` are also
    listed under each of their literals in `long`. `risk[literal]` counts the clauses that hold the
    literal's opposite.
    """

    def __init__(self, laws: Laws) -> None:
        self.laws = laws.shared(LawClauses)
        size = 2 * self.laws.form.variables
        singles: list[list[int]] = [[] for _ in range(size)]
        pairs: list[list[int]] = [[] for _ in range(size)]
        self.others: list[Clause] = []
        self.long: dict[int, list[Clause]] = {}
        self.non_horn: list[Clause] = []
        for clause in self.laws.clauses:
            if len(clause) == 2:
                a, b = clause
                singles[a].append(b)
                singles[b].append(a)
                negative = (a & 1) + (b & 1)
            elif len(clause) == 3:
                a, b, c = clause
                pairs[a] += b, c
                pairs[b] += a, c
                pairs[c] += a, b
                negative = (a & 1) + (b & 1) + (c & 1)
            else:
                self.others.append(clause)
                for literal in clause:
                    self.long.setdefault(literal, []).append(clause)
                negative = sum(literal & 1 for literal in clause)
            if len(clause) - negative > 1:
                self.non_horn.append(clause)
        self.short: list[ShortClauses | None] = []
        self.risk: Counter[int] = Counter()
        # Flat tables over one object for each literal fit the processor's cache: thrice as fast.
        same = list(range(size)).__getitem__
        for literal in range(size):
            ones, twos = tuple(map(same, singles[literal])), tuple(map(same, pairs[literal]))
            self.short.append((ones, twos[::2], twos[1::2]) if ones or twos else None)
            self.risk[literal ^ 1] = len(ones) + len(twos) // 2 + len(self.long.get(literal, ()))


class Propagator:
    """A partial assignment, with the clause that forced each value."""

    def __init__(self, index: LawIndex, variables: int) -> None:
        self.index = index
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
        """Take in a clause, while no decision is in force."""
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
        short, push = self.index.short, trail.append
        lawful = len(short)
        # A list's iterator sees what is appended, and is faster than indexing.
        queue: Any = iter(trail)
        queue.__setstate__(self.head)
        try:
            for false in islice(queue, steps):
                if false < lawful and (clauses := short[false]):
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

    def saturate(self) -> None:
        """Propagate to the end, while no decision is in force."""
        self.contradiction = self.contradiction or self.propagate(len(self.value))
