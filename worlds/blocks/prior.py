"""Legal states of the block world, drawn uniformly."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from functools import cached_property, lru_cache, partial, reduce
from itertools import pairwise
from math import comb, factorial
from operator import or_

import numpy as np
from numpy.typing import NDArray

from ...reasoning.clock import setting_up
from ...reasoning.kernel.states import States, pack_rows, unpack
from ...reasoning.logic.formula import Atom
from ...reasoning.logic.priors import Moves
from .stackings import GROUND, Stackings, StackingSampler, all_stackings
from .vocabulary import TABLE, block_atoms, supports_of

# Eight pieces can be stacked in 394,353 ways, and nine in 4,596,553.
MAX_LISTED_PIECES = 8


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
    order = [blocks[int(index)] for index in rng.permutation(len(blocks))]
    cuts = sorted(rng.permutation(len(blocks) - 1)[:cut_count] + 1)
    return supports_of(order[start:end] for start, end in pairwise([0, *cuts, len(blocks)]))


class BlockPrior:
    """Every legal state is equally likely."""

    def __init__(self, blocks: Sequence[str]) -> None:
        self.blocks = tuple(blocks)

    def draw(self, count: int, rng: np.random.Generator) -> NDArray[np.bool_]:
        states = _Pieces(self.blocks, {}).sampled(count, rng)
        return unpack([states[atom] for atom in block_atoms(self.blocks)], count).T.astype(bool)

    def draw_given(
        self, known: Mapping[Atom, bool], count: int, rng: np.random.Generator
    ) -> States:
        """All the states, if few pieces are loose; otherwise a uniform sample.

        The sample fits every kind of literal but `~on(x,y)` between two blocks.
        """
        pieces = _Pieces(self.blocks, known)
        if len(pieces.loose) <= MAX_LISTED_PIECES:
            return _BlockStates(pieces, _listed(len(pieces.loose)))
        return pieces.sampled(count, rng)

    def moves(self) -> Moves:
        from .moves import block_moves  # It needs numba, which small worlds never wait for.

        return block_moves(len(self.blocks))

    def obeyed(self, states: NDArray[np.uint8]) -> NDArray[np.bool_]:
        """A move's changes keep every law but that against loops."""
        from .moves import has_no_loop

        return has_no_loop(states, len(self.blocks))


class _Pieces:
    """The blocks, joined into runs by the known `on` facts. A fact that cannot hold is skipped."""

    def __init__(self, blocks: Sequence[str], known: Mapping[Atom, bool]) -> None:
        self.support: dict[str, str] = {}
        self.load: dict[str, str] = {}
        self.raised: dict[str, bool] = {}
        self.covered: dict[str, bool] = {}
        top_of = {block: block for block in blocks}
        bottom_of = dict(top_of)
        for atom, value in known.items():
            block, support = atom.args[0], atom.args[-1]
            if atom.name == "covered":
                self.covered.setdefault(block, value)
            elif support == TABLE:
                self.raised.setdefault(block, not value)
            elif value and block in top_of and support in bottom_of and top_of[block] != support:
                top, bottom = top_of.pop(block), bottom_of.pop(support)
                top_of[bottom], bottom_of[top] = top, bottom
                self.support[block], self.load[support] = support, block
                self.raised[block] = self.covered[support] = True
        # A run that is known to be on the table and clear is a finished tower.
        self.loose = [
            (bottom, top)
            for bottom, top in top_of.items()
            if self.raised.get(bottom, True) or self.covered.get(top, True)
        ]
        self.by_bottom = {bottom: index for index, (bottom, _) in enumerate(self.loose)}
        self.by_top = {top: index for index, (_, top) in enumerate(self.loose)}

    def joined(self, atom: Atom) -> bool | None:
        """The atom's value, if it is the same however the loose pieces are stacked."""
        block, support = atom.args[0], atom.args[-1]
        if atom.name == "covered":
            return None if block in self.by_top else block in self.load
        if block not in self.by_bottom:
            return self.support.get(block, TABLE) == support
        if support != TABLE and self.by_top.get(support) in (None, self.by_bottom[block]):
            return False
        return None

    def sampled(self, count: int, rng: np.random.Generator) -> States:
        return _BlockStates(self, _Columns(partial(self._draw, count, rng), count, False))

    def _draw(self, count: int, rng: np.random.Generator) -> Stackings:
        raised = [self.raised.get(bottom) for bottom, _ in self.loose]
        sampler = StackingSampler(raised, [self.covered.get(top) for _, top in self.loose])
        if not sampler.total:
            sampler = StackingSampler([None] * len(raised), [None] * len(raised))
        return sampler.draw(count, rng)


class _Columns(dict[int, list[int]]):
    """For a support, the stackings in which each piece rests on it, as bits.

    The stackings are made on first use, since the guesser may ask only what is settled.
    """

    def __init__(self, make: Callable[[], Stackings], count: int, exhaustive: bool) -> None:
        self._make, self.count, self.exhaustive = make, count, exhaustive

    @cached_property
    def stackings(self) -> Stackings:
        return self._make()

    def __missing__(self, support: int) -> list[int]:
        # A full list is made once, and shared by every world.
        with setting_up() if self.exhaustive else nullcontext():
            columns = self[support] = pack_rows(self.stackings == support)
        return columns


@lru_cache
def _listed(pieces: int) -> _Columns:
    return _Columns(partial(all_stackings, pieces), sum(lah_numbers(pieces)) or 1, True)


class _BlockStates(States):
    def __init__(self, pieces: _Pieces, columns: _Columns) -> None:
        super().__init__(columns.count, columns.exhaustive)
        self._pieces, self._columns = pieces, columns

    def column(self, atom: Atom) -> int:
        pieces = self._pieces
        value = pieces.joined(atom)
        if value is not None:
            return self.everywhere if value else 0
        block, support = atom.args[0], atom.args[-1]
        if atom.name == "covered":
            return reduce(or_, self._columns[pieces.by_top[block]])
        below = GROUND if support == TABLE else pieces.by_top[support]
        return self._columns[below][pieces.by_bottom[block]]

    def select(self, indices: NDArray[np.intp], exhaustive: bool) -> States:
        chosen = partial(self._columns.stackings.take, indices, axis=1)
        return _BlockStates(self._pieces, _Columns(chosen, len(indices), exhaustive))
