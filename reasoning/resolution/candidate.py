"""The candidate model, which the search mends until it breaks no clause.

A search that had to give every variable a value would pay for the whole world at each question.
This one pays only for the clauses that its changes touch.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from .propagation import Propagator, Reason

ALL_FALSE = b"\0\1"


class Candidate:
    """A value for every variable, and enough bookkeeping to find a clause that it breaks.

    Every broken clause is a suspect, or holds a literal that was lately made false.
    """

    def __init__(self, root: Propagator, clauses: list[list[int]]) -> None:
        self._short = root.index.short
        self._occurrences: defaultdict[int, list[Reason]] = defaultdict(list)
        self._falsified: dict[int, None] = {}
        self.holds = bytearray(ALL_FALSE * (len(root.value) // 2))
        for false in root.trail:
            if false & 1:
                self.holds[false], self.holds[false ^ 1] = 0, 1
        # After propagation, making the rest false cannot break a Horn clause.
        self._suspects: list[Reason] = list(root.index.non_horn)
        self.add(clauses)

    def add(self, clauses: list[list[int]]) -> None:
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

    def risk(self, literal: int) -> int:
        """How many clauses could break if the literal were made true."""
        false = literal ^ 1
        short = self._short[false] if false < len(self._short) else None
        return len(self._occurrences.get(false, ())) + (sum(map(len, short)) if short else 0)

    def try_flip(self, literal: int) -> bool:
        """Make the literal true, unless that breaks a clause."""
        holds, false = self.holds, literal ^ 1
        holds[false], holds[literal] = 0, 1
        if self._broken_with(false):
            holds[false], holds[literal] = 1, 0
        return holds[literal] == 1

    def _broken_with(self, false: int) -> list[Reason]:
        holds = self.holds
        look_up = holds.__getitem__
        broken: list[Reason] = [
            clause for clause in self._occurrences.get(false, ()) if not any(map(look_up, clause))
        ]
        if false < len(self._short) and (short := self._short[false]):
            broken += [(other, false) for other in short[0] if not holds[other]]
            broken += [(a, b, false) for a, b in short[1] if not (holds[a] or holds[b])]
        return broken
