"""The candidate model, which the search mends until it breaks no clause.

A search that had to give every variable a value would pay for the whole world at each question.
This one pays only for the clauses that its changes touch.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from .propagation import Propagator, Reason, ShortTable

ALL_FALSE = b"\0\1"
OPTIONS_WEIGHED = 3


class Candidate:
    """A value for every variable, and enough bookkeeping to find a clause that it breaks.

    Every broken clause is a suspect, or holds a literal that was lately made false.
    """

    def __init__(self, root: Propagator, short: ShortTable, tabled: list[list[int]]) -> None:
        """`short` holds the short clauses of the laws, and those in `tabled`."""
        self._index, self._short = root.index, short
        self._occurrences: defaultdict[int, list[Reason]] = defaultdict(list)
        self._falsified: dict[int, None] = {}
        self._turns = 0
        self.holds = holds = bytearray(ALL_FALSE * (len(root.value) // 2))
        for false in root.trail:
            if false & 1:
                holds[false], holds[false ^ 1] = 0, 1
        # After propagation, making the rest false cannot break a Horn clause.
        self._suspects: list[Reason] = [*root.index.non_horn, *reversed(tabled)]

    def add(self, clauses: list[list[int]]) -> None:
        """Take in clauses that are in none of the tables."""
        occurrences = self._occurrences
        for clause in clauses:
            for literal in clause:
                occurrences[literal].append(clause)
        self._suspects += reversed(clauses)

    def remove(self, clauses: list[list[int]]) -> None:
        """Take back the clauses that were added last."""
        for clause in clauses:
            for literal in clause:
                self._occurrences[literal].pop()
        gone = set(map(id, clauses))
        self._suspects = [clause for clause in self._suspects if id(clause) not in gone]

    def return_to(self, model: bytes) -> None:
        self.holds[: len(model)] = model
        self._suspects.clear()
        self._falsified.clear()

    def falsify(self, literals: Iterable[int]) -> None:
        holds, falsified = self.holds, self._falsified
        for false in literals:
            if holds[false]:
                holds[false], holds[false ^ 1] = 0, 1
                falsified[false] = None

    def broken_clause(self) -> Reason | None:
        suspects, holds = self._suspects, self.holds
        while suspects or self._falsified:
            if not suspects:
                false, _ = self._falsified.popitem()
                if not holds[false]:
                    suspects += self._broken_with(false)
            elif any(map(holds.__getitem__, suspects[-1])):
                suspects.pop()
            else:
                return suspects[-1]
        return None

    def mend(self, value: list[bool | None], steps: int, keeping: int = 0) -> int:
        """Flip unassigned variables to mend broken clauses, and return how many flips were tried.

        It stops at a model, at a dead end, or after `steps`. The literal `keeping` stays true, and
        so does any that broke a clause on becoming true, so it cannot go round in circles.
        """
        holds, barred, tried = self.holds, {keeping ^ 1}, 0
        while (clause := self.broken_clause()) is not None:
            options: list[tuple[int, int, list[Reason]]] = []
            for literal in self.options(clause, value):
                if literal in barred:
                    continue
                if tried == steps:
                    return tried
                tried += 1
                false = literal ^ 1
                holds[false], holds[literal] = 0, 1
                broken = self._broken_with(false)
                holds[false], holds[literal] = 1, 0
                if _can_be_mended(broken, false, value, barred):
                    options.append((len(broken), literal, broken))
                    if not broken or len(options) == OPTIONS_WEIGHED:
                        break
            if not options:
                break
            _, literal, broken = min(options)
            holds[literal ^ 1], holds[literal] = 0, 1
            if broken:
                barred.add(literal ^ 1)
                self._suspects += broken
        return tried

    def options(self, clause: Reason, value: list[bool | None]) -> list[int]:
        """The clause's unassigned literals, those that endanger the fewest laws first."""
        unassigned = [literal for literal in clause if value[literal] is None]
        # Ties go round, or the same few variables would be fought over by every clause.
        self._turns += OPTIONS_WEIGHED
        start = self._turns % len(unassigned) if unassigned else 0
        return sorted(unassigned[start:] + unassigned[:start], key=self._index.risk.__getitem__)

    def _broken_with(self, false: int) -> list[Reason]:
        holds, index = self.holds, self._index
        broken: list[Reason] = []
        for clauses in (self._occurrences.get(false, ()), index.long.get(false, ())):
            for clause in clauses:
                for literal in clause:
                    if holds[literal]:
                        break
                else:
                    broken.append(clause)
        if false < len(self._short) and (short := self._short[false]):
            for other in short[0]:
                if not holds[other]:
                    broken.append((other, false))
            for first, second in zip(short[1], short[2]):  # noqa: B905
                if not holds[first] and not holds[second]:
                    broken.append((first, second, false))
        return broken


def _can_be_mended(
    clauses: list[Reason], false: int, value: list[bool | None], barred: set[int]
) -> bool:
    for clause in clauses:
        for literal in clause:
            if value[literal] is None and literal != false and literal not in barred:
                break
        else:
            return False
    return True
