"""The candidate model, which local search repairs until it satisfies every clause.

Plain CDCL assigns every variable before it can report a model, so each question would cost as much
as the whole world. Repairing the last model costs only the clauses that the changes touch.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from .propagation import Propagator, Reason, ShortTable

ALL_FALSE = b"\0\1"
FLIPS_COMPARED = 3


class Candidate:
    """A complete assignment, with enough bookkeeping to find a clause that it falsifies.

    Each falsified clause is in `_unchecked`, or has a literal in `_made_false`.
    """

    def __init__(self, root: Propagator, short: ShortTable, short_beliefs: list[list[int]]) -> None:
        """`short` holds the short clauses of the laws, and those in `short_beliefs`."""
        self._index, self._short = root.index, short
        self._occurrences: defaultdict[int, list[Reason]] = defaultdict(list)
        self._made_false: dict[int, None] = {}
        self._turns = 0
        self.holds = holds = bytearray(ALL_FALSE * (len(root.value) // 2))
        for false in root.trail:
            if false & 1:
                holds[false], holds[false ^ 1] = 0, 1
        # After propagation, making the rest false cannot break a Horn clause.
        self._unchecked: list[Reason] = [*root.index.non_horn, *reversed(short_beliefs)]

    def add(self, clauses: list[list[int]]) -> None:
        """Add clauses that are not in the tables of short clauses."""
        occurrences = self._occurrences
        for clause in clauses:
            for literal in clause:
                occurrences[literal].append(clause)
        self._unchecked += reversed(clauses)

    def remove(self, clauses: list[list[int]]) -> None:
        """Remove the clauses that were added last."""
        for clause in clauses:
            for literal in clause:
                self._occurrences[literal].pop()
        gone = set(map(id, clauses))
        self._unchecked = [clause for clause in self._unchecked if id(clause) not in gone]

    def return_to(self, model: bytes) -> None:
        self.holds[: len(model)] = model
        self._unchecked.clear()
        self._made_false.clear()

    def falsify(self, literals: Iterable[int]) -> None:
        holds, made_false = self.holds, self._made_false
        for false in literals:
            if holds[false]:
                holds[false], holds[false ^ 1] = 0, 1
                made_false[false] = None

    def falsified_clause(self) -> Reason | None:
        unchecked, holds = self._unchecked, self.holds
        while unchecked or self._made_false:
            if not unchecked:
                false, _ = self._made_false.popitem()
                if not holds[false]:
                    unchecked += self._falsified_with(false)
            elif any(map(holds.__getitem__, unchecked[-1])):
                unchecked.pop()
            else:
                return unchecked[-1]
        return None

    def repair(self, value: list[bool | None], steps: int, keeping: int = 0) -> int:
        """Flip unassigned variables to satisfy falsified clauses, and return the flips tried.

        It stops at a model, at a dead end, or after `steps`. The literal `keeping` stays true. So
        does any literal whose flip falsified another clause, which rules out cycles (tabu search).
        """
        holds, tabu, tried = self.holds, {keeping ^ 1}, 0
        while (clause := self.falsified_clause()) is not None:
            options: list[tuple[int, int, list[Reason]]] = []
            for literal in self.options(clause, value):
                if literal in tabu:
                    continue
                if tried == steps:
                    return tried
                tried += 1
                false = literal ^ 1
                holds[false], holds[literal] = 0, 1
                broken = self._falsified_with(false)
                holds[false], holds[literal] = 1, 0
                if _can_be_repaired(broken, false, value, tabu):
                    options.append((len(broken), literal, broken))
                    if not broken or len(options) == FLIPS_COMPARED:
                        break
            if not options:
                break
            _, literal, broken = min(options)
            holds[literal ^ 1], holds[literal] = 0, 1
            if broken:
                tabu.add(literal ^ 1)
                self._unchecked += broken
        return tried

    def options(self, clause: Reason, value: list[bool | None]) -> list[int]:
        """The clause's unassigned literals, those whose negation is in the fewest laws first."""
        unassigned = [literal for literal in clause if value[literal] is None]
        # Rotate the ties, or every clause would try to flip the same few variables.
        self._turns += FLIPS_COMPARED
        start = self._turns % len(unassigned) if unassigned else 0
        return sorted(unassigned[start:] + unassigned[:start], key=self._index.risk.__getitem__)

    def _falsified_with(self, false: int) -> list[Reason]:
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


def _can_be_repaired(
    clauses: list[Reason], false: int, value: list[bool | None], tabu: set[int]
) -> bool:
    for clause in clauses:
        for literal in clause:
            if value[literal] is None and literal != false and literal not in tabu:
                break
        else:
            return False
    return True
