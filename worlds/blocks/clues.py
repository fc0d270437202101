"""Clues: true statements about a state that are vague, or hard to draw conclusions from."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from ...reasoning.logic.counts import exactly
from ...reasoning.logic.formula import Formula, any_of, labelled
from .vocabulary import TABLE, Supports, covered, on

T = TypeVar("T")

_BLOCKS_COUNTED = 4


def pick(options: Sequence[T], rng: np.random.Generator) -> T:
    return options[int(rng.integers(len(options)))]


def vague_clue(supports: Supports, rng: np.random.Generator, width: int = 2) -> Formula:
    """A disjunction of a true fact and decoys, such as "A is on B or C", in random order."""
    if width > 2:
        return _wide_clue(supports, rng, width)
    blocks = list(supports)
    block = pick(blocks, rng)
    support = supports[block]
    others = [other for other in blocks if other not in (block, support)]
    if not others:
        return on(block, support)
    other = pick(others, rng)
    form = rng.integers(3)
    if form == 0:
        parts = [on(block, support), on(block, other)]
    elif form == 1:
        parts = [on(block, support), on(other, support)]
    else:
        is_covered = block in supports.values()
        parts = [labelled(covered(block), is_covered), labelled(covered(other), rng.random() < 0.5)]
    return any_of(parts if rng.random() < 0.5 else parts[::-1])


def _wide_clue(supports: Supports, rng: np.random.Generator, width: int) -> Formula:
    """What one block rests on, among random facts of that kind. A small world has fewer to give."""
    places = [(block, one) for block in supports for one in (*supports, TABLE) if one != block]
    true = pick(list(supports.items()), rng)
    places.remove(true)
    facts = [true, *(places[index] for index in rng.permutation(len(places))[: width - 1])]
    return any_of(on(*facts[index]) for index in rng.permutation(len(facts)))


def count_clue(supports: Supports, rng: np.random.Generator) -> Formula:
    """A support for each of four blocks, and how many are right. Each is a decoy half the time."""
    blocks = list(supports)
    claims: list[tuple[str, str]] = []
    for index in rng.permutation(len(blocks))[:_BLOCKS_COUNTED]:
        block = blocks[index]
        decoys = [other for other in (*blocks, TABLE) if other not in (block, supports[block])]
        is_decoy = decoys and rng.random() < 0.5
        claims.append((block, pick(decoys, rng) if is_decoy else supports[block]))
    right = sum(supports[block] == support for block, support in claims)
    return exactly(right, [on(*claim) for claim in claims])


def riddle_clues(supports: Supports, size: int, rng: np.random.Generator) -> list[Formula]:
    """Clues that entail the whole state, by way of the pigeonhole principle.

    Each of `size` blocks is said to rest on one of `size` others, so all those others are covered.
    Resolution needs exponentially many steps to prove that, and every other fact depends on it.
    """
    stacked = [block for block, support in supports.items() if support != TABLE]
    pigeons = [stacked[index] for index in rng.permutation(len(stacked))[:size]]
    holes = sorted(supports[pigeon] for pigeon in pigeons)
    clues = [any_of(on(pigeon, hole) for hole in holes if hole != pigeon) for pigeon in pigeons]
    for block, support in supports.items():
        guard = pick([hole for hole in holes if hole != support] or holes, rng)
        clues.append(on(block, support) | ~covered(guard))
    return clues
