"""Habits: regularities in how the blocks get stacked, which no law states and no agent is told."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil

import numpy as np

from .vocabulary import supports_of

USUAL_HABITS = 3
BLOCKS_IN_A_TOWER = 5
MISPLACED = 0.1
"""The chance that a block goes to a random tower rather than its own."""
SLOPPINESS = 0.5
"""The noise in the order of a tower, as a share of the spread of the weights."""


class Habits:
    """A few ways of stacking. Each gives every block a tower and a weight, heaviest lowest."""

    def __init__(self, blocks: Sequence[str], ways: int, rng: np.random.Generator) -> None:
        self._blocks = blocks
        self._tower_count = ceil(len(blocks) / BLOCKS_IN_A_TOWER)
        self._towers = rng.integers(self._tower_count, size=(ways, len(blocks)))
        self._weights = rng.normal(size=(ways, len(blocks)))

    def draw(self, rng: np.random.Generator) -> dict[str, str]:
        """What each block rests on, after one of the ways has been followed imperfectly."""
        way, count = rng.integers(len(self._towers)), len(self._blocks)
        strays = rng.integers(self._tower_count, size=count)
        towers = np.where(rng.random(count) < MISPLACED, strays, self._towers[way])
        heaviest_first = np.argsort(-(self._weights[way] + SLOPPINESS * rng.normal(size=count)))
        return supports_of(
            [self._blocks[int(index)] for index in heaviest_first if towers[index] == tower]
            for tower in range(self._tower_count)
        )
