"""Legal states of the block world, drawn uniformly."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from math import comb, factorial

import numpy as np

from .vocabulary import supports_of


def lah_numbers(blocks: int) -> list[int]:
    """How many states of these blocks have 1, 2, ... towers."""
    return [
        comb(blocks - 1, towers - 1) * factorial(blocks) // factorial(towers)
        for towers in range(1, blocks + 1)
    ]


def random_supports(blocks: Sequence[str], rng: np.random.Generator) -> dict[str, str]:
    """One legal state, all being equally likely: a random order, cut into towers."""
    counts = lah_numbers(len(blocks))
    total = sum(counts)
    cut_count = rng.choice(len(blocks), p=[count / total for count in counts])
    order = [blocks[index] for index in rng.permutation(len(blocks))]
    cuts = sorted(rng.permutation(len(blocks) - 1)[:cut_count] + 1)
    return supports_of(order[start:end] for start, end in pairwise([0, *cuts, len(blocks)]))


class BlockPrior:
    """Every legal state is equally likely."""

    def __init__(self, blocks: Sequence[str]) -> None:
        self.blocks = tuple(blocks)
