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

    With k pieces raised (off the ground), k are loaded. List the raised ones, starting with a
    leader that is not loaded. Each rests on the next if that one is loaded, and otherwise on the
    next loaded piece that is not raised. Every stacking comes from exactly one such list. So it
    is enough to draw k and the leader by their counts, then the two sets, then the order.
    """

    def __init__(self, raised: Flags, loaded: Flags) -> None:
        self._raised, self._loaded = _Choice(raised), _Choice(loaded)
        self._leaders: dict[tuple[bool, bool], list[int]] = {}
        for piece, (is_raised, is_loaded) in enumerate(zip(raised, loaded, strict=True)):
            if is_raised is not False and is_loaded is not True:
                self._leaders.setdefault((is_raised is None, is_loaded is None), []).append(piece)
        self._cases: list[tuple[int, list[int], int]] = []
        for (maybe_raised, maybe_loaded), leaders in self._leaders.items():
            for links in range(1, len(raised)):
                ways = self._raised.ways(links - maybe_raised, maybe_raised)
                ways *= self._loaded.ways(links, maybe_loaded)
                if ways:
                    self._cases.append((links, leaders, ways * len(leaders) * factorial(links - 1)))
        if not any(raised) and not any(loaded):
            self._cases.append((0, [0], 1))
        self.total = sum(ways for _, _, ways in self._cases)

    def draw(self, count: int, rng: np.random.Generator) -> Stackings:
        links, leaders = self._links_and_leaders(count, rng)
        raised = self._raised.draw(links, leaders, True, rng)
        loaded = self._loaded.draw(links, leaders, False, rng)
        pieces = raised.shape[1]
        starts = np.arange(count) * pieces
        order = _shuffles(pieces, count, rng).copy()
        _move_to(order, leaders, 0)
        cells = (order + starts[:, None]).ravel()
        listed = cells.compress(raised.ravel().take(cells))
        # A list's last piece is followed by the next list's leader, which is never loaded.
        below = np.roll(listed, -1)
        below[np.flatnonzero(~loaded.ravel().take(below))] = np.flatnonzero(loaded & ~raised)
        supports = np.full(count * pieces, GROUND, np.int8)
        supports[listed] = below - np.repeat(starts, links)
        return np.ascontiguousarray(supports.reshape(count, pieces).T)

    def _links_and_leaders(
        self, count: int, rng: np.random.Generator
    ) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        links, leaders, ways = zip(*self._cases, strict=True)
        sizes = np.array([len(group) for group in leaders])
        chances = np.repeat([each / self.total for each in ways] / sizes, sizes)
        drawn = rng.multinomial(count, chances / chances.sum())
        return np.repeat(links, sizes).repeat(drawn), np.concatenate(leaders).repeat(drawn)


class _Choice:
    """Chooses a set of pieces, of which some are known to be in and some to be out."""

    def __init__(self, flags: Flags) -> None:
        self._flags = flags
        self._open = [piece for piece, flag in enumerate(flags) if flag is None]
        self._sure = flags.count(True)

    def ways(self, size: int, without: int) -> int:
        return comb(len(self._open) - without, size - self._sure) if size >= self._sure else 0

    def draw(
        self,
        sizes: NDArray[np.intp],
        leaders: NDArray[np.intp],
        with_leader: bool,
        rng: np.random.Generator,
    ) -> NDArray[np.bool_]:
        chosen = np.tile(np.array(self._flags, dtype=bool), (len(sizes), 1))
        if self._open:
            ranks = _shuffles(len(self._open), len(sizes), rng).copy()
            places = np.full(len(self._flags), -1)
            places[self._open] = range(len(self._open))
            rows = np.flatnonzero(places[leaders] >= 0)
            # The leader trades ranks with the first piece to be chosen, or with the last.
            rank, columns = 0 if with_leader else len(self._open) - 1, places[leaders[rows]]
            holders = (ranks == rank).argmax(axis=1)[rows]
            ranks[rows, holders] = ranks[rows, columns]
            ranks[rows, columns] = rank
            chosen[:, self._open] = ranks < (sizes - self._sure).astype(np.int8)[:, None]
        return chosen


def _move_to(shuffles: NDArray[np.int8], values: NDArray[np.intp], place: int) -> None:
    """In each row, swap its value into the place."""
    found = (shuffles == values.astype(np.int8)[:, None]).argmax(axis=1)
    shuffles[np.arange(len(shuffles)), found] = shuffles[:, place]
    shuffles[:, place] = values


def _shuffles(size: int, count: int, rng: np.random.Generator) -> NDArray[np.int8]:
    if count > _TABLE_SIZE // 4:
        return _new_shuffles(size, count, rng)
    start = rng.integers(_TABLE_SIZE - count)
    return _shuffle_table(size)[start : start + count]


@lru_cache
def _shuffle_table(size: int) -> NDArray[np.int8]:
    return _new_shuffles(size, _TABLE_SIZE, np.random.default_rng(size))


def _new_shuffles(size: int, count: int, rng: np.random.Generator) -> NDArray[np.int8]:
    return rng.permuted(np.tile(np.arange(size, dtype=np.int8), (count, 1)), axis=1)
