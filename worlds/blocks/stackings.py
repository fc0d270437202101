"""The ways to stack some pieces into towers: all of them, or a uniform sample.

A piece is a run of blocks that are known to rest on each other. A stacking is a column that gives
each piece's support: another piece's index, or `GROUND`.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from math import comb, factorial

import numpy as np
from numpy.typing import NDArray

GROUND = -1
# Shuffling is most of the cost of a draw, so shuffles are read from a fixed table of this many.
_TABLE_SIZE = 1 << 13

Stackings = NDArray[np.int8]
Flags = Sequence[bool | None]
"""For each piece, whether something holds of it, or None if that is not known."""


@lru_cache
def all_stackings(pieces: int) -> Stackings:
    """Every stacking: the last piece goes alone, under a tower, or just above another piece."""
    if pieces == 0:
        return np.zeros((0, 1), np.int8)
    last, smaller = pieces - 1, all_stackings(pieces - 1)
    grounded = np.vstack([smaller, np.full(smaller.shape[1], GROUND, np.int8)])
    found = [grounded]
    for piece in range(last):
        under = grounded[:, smaller[piece] == GROUND]
        under[piece] = last
        above = np.where(grounded == piece, np.int8(last), grounded)
        above[last] = piece
        found += [under, above]
    return np.ascontiguousarray(np.hstack(found))


class StackingSampler:
    """Draws uniformly from the stackings in which given pieces are, or are not, raised or loaded.

    With k pieces raised (off the ground), k are loaded. Put the raised ones in a ring, in one of
    (k-1)! orders. Each rests on the next if that one is loaded, and otherwise on the bottom of a
    tower. With t tops (raised but not loaded), this gives t(k-1)! stackings. So draw k and one
    top, the leader, by their counts; then the rest of the two sets; then the ring.
    """

    def __init__(self, raised: Flags, loaded: Flags) -> None:
        self._raised, self._loaded = _Choice(raised), _Choice(loaded)
        alike: dict[tuple[bool, bool], list[int]] = {}
        for piece, (is_raised, is_loaded) in enumerate(zip(raised, loaded, strict=True)):
            if is_raised is not False and is_loaded is not True:
                alike.setdefault((is_raised is None, is_loaded is None), []).append(piece)
        self._cases: list[tuple[int, list[int], int]] = []
        for (maybe_raised, maybe_loaded), leaders in alike.items():
            for links in range(max(1, self._raised.sure, self._loaded.sure), len(raised)):
                ways = self._raised.ways(links - maybe_raised, maybe_raised)
                ways *= self._loaded.ways(links, maybe_loaded)
                if ways:
                    self._cases.append((links, leaders, ways * len(leaders) * factorial(links - 1)))
        if not any(raised) and not any(loaded):
            self._cases.append((0, [0], 1))
        self.total = sum(ways for _, _, ways in self._cases)

    def draw(self, count: int, rng: np.random.Generator) -> Stackings:
        links, leaders = self._links_and_leaders(count, rng)
        raised = self._raised.draw(links, leaders, links > 0, rng)
        loaded = self._loaded.draw(links, leaders, np.zeros(count, bool), rng)
        # All the rings lie end to end in one array. A cell is one piece in one stacking.
        pieces = _shuffles(len(raised), count, rng).T.ravel()
        cells = pieces * np.intp(count) + np.arange(count).repeat(len(raised))
        is_raised, is_loaded = raised.take(cells), loaded.take(cells)
        ring = is_raised.nonzero()[0]
        following, lengths = np.roll(ring, -1), links[links > 0]
        ends = lengths.cumsum()
        following[ends - 1] = ring[ends - lengths]
        following[(~is_loaded.take(following)).nonzero()] = (is_loaded & ~is_raised).nonzero()[0]
        supports = np.full(raised.size, GROUND, np.int8)
        supports[cells.take(ring)] = pieces.take(following)
        return supports.reshape(raised.shape)

    def _links_and_leaders(
        self, count: int, rng: np.random.Generator
    ) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        links, groups, ways = zip(*self._cases, strict=True)
        sizes = np.array([len(group) for group in groups])
        chances = ([each / self.total for each in ways] / sizes).repeat(sizes)
        drawn = rng.multinomial(count, chances)
        leaders = np.array([leader for group in groups for leader in group])
        return np.repeat(links, sizes).repeat(drawn), leaders.repeat(drawn)


class _Choice:
    """Chooses a set of pieces, of which some are known to be in and some to be out."""

    def __init__(self, flags: Flags) -> None:
        self._flags, self.sure = flags, flags.count(True)
        self._open = [piece for piece, flag in enumerate(flags) if flag is None]

    def ways(self, size: int, without: int) -> int:
        return comb(len(self._open) - without, size - self.sure) if size >= self.sure else 0

    def draw(
        self,
        sizes: NDArray[np.intp],
        leaders: NDArray[np.intp],
        with_leader: NDArray[np.bool_],
        rng: np.random.Generator,
    ) -> NDArray[np.bool_]:
        """A column for each set: the open pieces of lowest rank, passing over the leader."""
        count, never = len(sizes), len(self._flags) + 1
        fixed = np.array([-1 if flag else never for flag in self._flags], np.int8)
        ranks = fixed[:, None].repeat(count, axis=1)
        ranks[self._open] = _shuffles(len(self._open), count, rng)
        cells = leaders * count + np.arange(count)
        leader_ranks = ranks.take(cells)
        is_open = leader_ranks >= 0
        wanted = sizes - self.sure - (is_open & with_leader)
        chosen = ranks < (wanted + (is_open & (leader_ranks < wanted))).astype(np.int8)
        chosen.put(cells, with_leader)
        return chosen


def _shuffles(size: int, count: int, rng: np.random.Generator) -> NDArray[np.int8]:
    """A random order of `size` things in each of `count` columns."""
    if count > _TABLE_SIZE // 4:
        return _new_shuffles(size, count, rng)
    start = rng.integers(_TABLE_SIZE - count)
    return _shuffle_table(size)[:, start : start + count]


@lru_cache
def _shuffle_table(size: int) -> NDArray[np.int8]:
    return _new_shuffles(size, _TABLE_SIZE, np.random.default_rng(size))


def _new_shuffles(size: int, count: int, rng: np.random.Generator) -> NDArray[np.int8]:
    return rng.permuted(np.arange(size, dtype=np.int8)[:, None].repeat(count, axis=1), axis=0)
