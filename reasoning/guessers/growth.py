"""Models of beliefs that coin flips almost never fit, grown an atom at a time.

Each new atom doubles a list of partial models, and each belief strikes out those that already make
it false. A list that grows too long is thinned at random, which is fair only on average.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import and_

import numpy as np
from numpy.typing import NDArray

from ..kernel.states import States, pack_rows, unpack
from ..logic.formula import TRUE, And, Atom, Formula, Iff, Implies, Not, Or, atoms_of, conjuncts

# The time grows with the square of the atoms that beliefs link together.
MAX_LINKED = 128
# Beliefs that more than this share of the coin flips fit can be left to those.
_LOOSE = 1 / 8
# A thinned list must be worth this many independent models.
_LEAST_WORTH = 48
_WIDEST_GAP = 0.2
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

    Thinning can lose a branch that is rare at first and large in the end, or leave only models
    with one ancestor. A second try, which meets the atoms in the opposite order, then disagrees.
    """
    tries: list[NDArray[np.bool_]] = []
    backwards = {belief: own[::-1] for belief, own in reversed(list(beliefs.items()))}
    for order in (beliefs, backwards):
        growth = _Growth(known, min(_CELLS // len(atoms), _LONGEST), rng)
        if not growth.through(order):
            return None
        tries.append(growth.models(atoms))
        if growth.complete:
            return tries[-1]
    one, other = (models.mean(axis=1) for models in tries)
    mean, gaps = (one + other) / 2, np.abs(one - other)
    agree = _LEAST_WORTH * np.sum(gaps**2) <= 2 * np.sum(mean * (1 - mean))
    return np.hstack(tries) if agree and gaps.max() <= _WIDEST_GAP else None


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
                if atom in atoms:
                    atoms.remove(atom)
                    self._mask &= ~self._settled(belief)[1]
                    if not atoms:
                        del lacking[belief]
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

    def _settled(self, formula: Formula) -> tuple[int, int]:
        """The partial models in which the formula is already true, and already false."""
        kind, mask = type(formula), self._mask
        if type(formula) is Atom:
            if formula in self._known:
                return (mask, 0) if self._known[formula] else (0, mask)
            bits = self._columns.get(formula)
            return (0, 0) if bits is None else (bits, bits ^ mask)
        if not formula.parts:
            return (mask, 0) if formula is TRUE else (0, mask)
        true, false = self._settled(formula.parts[0])
        if kind is Not or kind is Implies or kind is Iff:
            true, false = false, true
        for part in formula.parts[1:]:
            yes, no = self._settled(part)
            if kind is And:
                true, false = true & yes, false | no
            elif kind is Or or kind is Implies:
                true, false = true | yes, false & no
            else:
                true, false = true & no | false & yes, true & yes | false & no
        return true, false

    def _places(self) -> NDArray[np.intp]:
        return np.flatnonzero(unpack([self._mask], self._count))

    def _rows(self, atoms: Sequence[Atom], places: NDArray[np.intp]) -> NDArray[np.bool_]:
        columns = [self._columns[atom] for atom in atoms]
        return unpack(columns, self._count).view(bool).take(places, axis=1)
