"""The branching heuristic: which literal to decide next.

Two modes alternate, for ever longer intervals with a restart between them. One picks the variable
most active in recent conflicts (VSIDS). The other sets the literals of the longest clauses false in
a fixed order. That meets the same subproblems again and reuses the clauses learned from them, which
gives far shorter proofs of pigeonhole problems.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from heapq import heapify, heappop, heappush

DECAY = 0.95
FIRST_INTERVAL = 200


class Branching:
    """Activity scores, keyed by positive literal. Only variables met in a conflict have one."""

    def __init__(self) -> None:
        self._score: dict[int, float] = {}
        self._increment = 1.0
        self._heap: list[tuple[float, int]] = []
        self._queued: dict[int, float] = {}
        self._order: list[int] = []
        self._interval = self._conflicts_left = FIRST_INTERVAL

    def bump(self, literals: Iterable[int]) -> None:
        """Raise the scores of assigned variables. `release` brings the heap up to date."""
        score, increment = self._score, self._increment
        for literal in literals:
            literal &= -2
            score[literal] = score.get(literal, 0.0) - increment
        self._increment /= DECAY
        if increment > 1e100:
            self._increment /= increment
            self._score = {literal: old / increment for literal, old in score.items()}
        if increment > 1e100 or len(self._heap) > 4 * len(score) + 100:
            self._queued = dict(self._score)
            self._heap = [(new, literal) for literal, new in self._score.items()]
            heapify(self._heap)

    def release(self, literals: Iterable[int]) -> None:
        """Put these variables back on the heap, now that they are unassigned."""
        score, queued, heap = self._score, self._queued, self._heap
        if score:
            for literal in literals:
                literal &= -2
                if literal in score and queued.get(literal) != (current := score[literal]):
                    queued[literal] = current
                    heappush(heap, (current, literal))

    def restart_is_due(self, clauses: Iterable[Sequence[int]]) -> bool:
        """Count a conflict, and switch modes if the interval is over."""
        self._conflicts_left -= 1
        if self._conflicts_left:
            return False
        if self._order:
            self._order = []
            self._interval = self._conflicts_left = 2 * self._interval
        else:
            longest_first = sorted(clauses, key=len, reverse=True)
            options = (literal for clause in longest_first for literal in sorted(clause))
            self._order = [each ^ 1 for each in dict.fromkeys(options) if each & -2 in self._score]
            self._conflicts_left = self._interval // 2
        return True

    def choose(self, value: list[bool | None], preferred: bytearray) -> int | None:
        for literal in self._order:
            if value[literal] is None:
                return literal
        heap, queued = self._heap, self._queued
        while heap:
            score, literal = heappop(heap)
            if queued.get(literal) == score:
                del queued[literal]
                if value[literal] is None:
                    return literal if preferred[literal] else literal ^ 1
        return None
