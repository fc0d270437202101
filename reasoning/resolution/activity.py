"""Which variable to decide next: the one most active in recent conflicts (VSIDS)."""

from __future__ import annotations

from collections.abc import Iterable
from heapq import heapify, heappop, heappush

DECAY = 0.95


class Activity:
    """Scores by positive literal. A variable that was in no conflict is never offered."""

    def __init__(self) -> None:
        self._score: dict[int, float] = {}
        self._increment = 1.0
        self._heap: list[tuple[float, int]] = []
        self._queued: dict[int, float] = {}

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
        """Offer these variables again, now that they have no value."""
        score, queued, heap = self._score, self._queued, self._heap
        if score:
            for literal in literals:
                literal &= -2
                if literal in score and queued.get(literal) != (current := score[literal]):
                    queued[literal] = current
                    heappush(heap, (current, literal))

    def most_active(self, value: list[bool | None]) -> int | None:
        heap, queued = self._heap, self._queued
        while heap:
            score, literal = heappop(heap)
            if queued.get(literal) == score:
                del queued[literal]
                if value[literal] is None:
                    return literal
        return None
