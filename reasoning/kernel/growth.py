"""Models of beliefs that coin flips almost never fit, grown an atom at a time.

Each new atom doubles a list of partial models, and each belief strikes some out as soon as it has
all its atoms. A list that grows too long is thinned at random, so what remains is an even sample.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import and_

import numpy as np
from numpy.typing import NDArray

from ..evaluation import evaluate
from ..formula import Atom, Formula, atoms_of, conjuncts
from .states import States, pack_rows, unpack

# The time grows with the square of the atoms that beliefs link together.
MAX_LINKED = 128
# Beliefs that more than this share of the coin flips fit can be left to those.
_LOOSE = 1 / 8
# A thinned list must be worth this many independent models.
_LEAST_WORTH = 48
_CELLS, _LONGEST = 1 << 20, 1 << 15


def share_fitting(beliefs: Sequence[Formula], states: States) -> float:
    return reduce(and_, map(states.where, beliefs), states.everywhere).bit_count() / states.count


def grown_columns(
    beliefs: Sequence[Formula], known: Mapping[Atom, bool], flips: States, seed: int
) -> dict[Atom, int]:
    """Columns to put in place of the coin flips, for the atoms whose models can be grown."""
    rng = np.random.default_rng(seed)
    unknown = {
        part: [atom for atom in part.atoms if atom not in known]
        for belief in beliefs
        for part in conjuncts(belief)
    }
    columns: dict[Atom, int] = {}
    for group in _linked(unknown):
        if share_fitting(group, flips) > _LOOSE:
            continue
        atoms = [atom for atom in atoms_of(group) if atom not in known]
        if len(atoms) <= MAX_LINKED:
            models = _models({belief: unknown[belief] for belief in group}, atoms, known, rng)
            if models is not None:
                evenly = np.resize(rng.permutation(models.shape[1]), flips.count)
                rows = pack_rows(models.take(rng.permutation(evenly), axis=1))
                columns.update(zip(atoms, rows, strict=True))
    return columns


def _linked(atoms: Mapping[Formula, list[Atom]]) -> Iterator[list[Formula]]:
    """Groups of beliefs that share no atom with another group."""
    mentions: dict[Atom, list[Formula]] = {}
    for belief, own in atoms.items():
        for atom in own:
            mentions.setdefault(atom, []).append(belief)
    met: set[Formula] = set()
    for first, own in atoms.items():
        if own and first not in met:
            met.add(first)
            group = [first]
            for belief in group:
                for atom in atoms[belief]:
                    fresh = [one for one in mentions.pop(atom, ()) if one not in met]
                    group += fresh
                    met.update(fresh)
            yield group


def _models(
    beliefs: Mapping[Formula, list[Atom]],
    atoms: list[Atom],
    known: Mapping[Atom, bool],
    rng: np.random.Generator,
) -> NDArray[np.bool_] | None:
    """A row for each atom and a column for each model, or None if no fair sample was found.

    After much thinning the models may all share one ancestor. A second try then disagrees.
    """
    tries: list[NDArray[np.bool_]] = []
    for _ in range(2):
        growth = _Growth(known, min(_CELLS // len(atoms), _LONGEST), rng)
        if not growth.through(beliefs):
            return None
        tries.append(growth.models(atoms))
        if growth.complete:
            return tries[0]
    one, other = (models.mean(axis=1) for models in tries)
    mean = (one + other) / 2
    agree = _LEAST_WORTH * np.sum((one - other) ** 2) <= 2 * np.sum(mean * (1 - mean))
    return np.hstack(tries) if agree else None


class _Growth:
    """Partial models, one bit of each column for each. Those outside the mask are struck out."""

    def __init__(self, known: Mapping[Atom, bool], longest: int, rng: np.random.Generator) -> None:
        self._known, self._longest, self._rng = known, longest, rng
        self._columns: dict[Atom, int] = {}
        self._count = self._mask = 1
        self.complete = True

    def through(self, beliefs: Mapping[Formula, list[Atom]]) -> bool:
        """Take in the beliefs, given with their unknown atoms, unless too few models are left."""
        lacking = {belief: set(atoms) for belief, atoms in beliefs.items()}
        while lacking:
            # Working towards the belief that lacks the fewest atoms keeps the list short.
            nearest = min(lacking, key=lambda belief: len(lacking[belief]))
            atom = next(filter(lacking[nearest].__contains__, beliefs[nearest]))
            self._add(atom)
            for belief, atoms in list(lacking.items()):
                atoms.discard(atom)
                if not atoms:
                    del lacking[belief]
                    self._strike_out(belief)
            if self._mask.bit_count() < (1 if self.complete else _LEAST_WORTH):
                return False
        return True

    def models(self, atoms: Sequence[Atom]) -> NDArray[np.bool_]:
        return self._rows(atoms, self._places())

    def _add(self, atom: Atom) -> None:
        if 2 * self._count > self._longest:
            self._shorten()
        count = self._count
        self._columns = {old: bits | bits << count for old, bits in self._columns.items()}
        self._columns[atom] = ((1 << count) - 1) << count
        self._mask |= self._mask << count
        self._count *= 2

    def _shorten(self) -> None:
        kept, atoms = self._places(), list(self._columns)
        if len(kept) > self._longest // 4:
            kept = self._rng.choice(kept, self._longest // 4, replace=False, shuffle=False)
            self.complete = False
        self._columns = dict(zip(atoms, pack_rows(self._rows(atoms, kept)), strict=True))
        self._count, self._mask = len(kept), (1 << len(kept)) - 1

    def _strike_out(self, belief: Formula) -> None:
        everywhere, known = (1 << self._count) - 1, self._known
        columns = {
            atom: everywhere * known[atom] if atom in known else self._columns[atom]
            for atom in belief.atoms
        }
        self._mask &= evaluate(belief, columns, everywhere)

    def _places(self) -> NDArray[np.intp]:
        return np.flatnonzero(unpack([self._mask], self._count))

    def _rows(self, atoms: Sequence[Atom], places: NDArray[np.intp]) -> NDArray[np.bool_]:
        columns = [self._columns[atom] for atom in atoms]
        return unpack(columns, self._count).view(bool).take(places, axis=1)
