"""The states that remain once some beliefs are taken as certain.

Beliefs come in by three routes. Literals steer the drawing of the states. Other beliefs strike
out the states that break them, while enough are left. The kernel takes in the rest.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

import numpy as np

from ..evaluation import evaluate, substitute
from ..formula import FALSE, TRUE, And, Atom, Formula, Implies, Not, Or
from ..laws import Laws
from .lawful import lawful_states, positions
from .ridge import StateRidge
from .states import MAX_LISTED, States, WithFreeAtoms, coin_flips, unpack

# A plain vote needs this many sampled states.
ENOUGH = 48
# Coins are so cheap that the atoms outside the laws get this many times the sample.
COIN_FACTOR = 16
# A question's unheard-of atoms are tried in every combination, up to this many of them.
MAX_TRIED = 6


class Posterior:
    """What the laws and some certain beliefs say about any formula."""

    def __init__(self, laws: Laws, seed: int, samples: int) -> None:
        self._laws, self._seed, self._samples = laws, seed, samples
        self._lawful = laws.shared(positions)
        self._beliefs: dict[Formula, None] | None = None

    def fit(self, beliefs: Sequence[Formula]) -> None:
        """Replace the beliefs. If some were only added, the states are kept where they can be."""
        old, new = self._beliefs, dict.fromkeys(beliefs)
        self._beliefs = None
        added = [belief for belief in new if belief not in old] if old else []
        only_added = old is not None and len(old) + len(added) == len(new)
        if not (only_added and len(added) <= 8 and all(map(self._take_in, added))):
            self._start_over(list(new))
        self._beliefs = new

    def _start_over(self, beliefs: Sequence[Formula]) -> None:
        states = self.drawn = self._draw(beliefs)
        everywhere = mask = states.everywhere
        telling = [bits for bits in map(states.where, beliefs) if bits != everywhere and bits]
        for bits in telling:
            mask &= bits
        left: list[int] = []
        if mask.bit_count() < (1 if states.exhaustive else ENOUGH):
            floor = 1 if states.exhaustive else min(states.count, 4 * self._samples) // 2
            mask, left = _strike_out(telling, everywhere, floor)
        if states.count > (MAX_LISTED if states.exhaustive else 2 * self._samples * bool(left)) > 0:
            states = self._thin(states, mask)
            mask = states.everywhere
            left = list(map(states.where, beliefs)) if left else []
        left = [bits for bits in left if 0 != bits & mask != mask]
        self.states, self._mask, self._size = states, mask, mask.bit_count()
        self._ridge = StateRidge(left, mask, states.count) if left else None

    def _draw(self, beliefs: Sequence[Formula]) -> States:
        """States that fit the believed literals, and the literals that follow from those."""
        known: dict[Atom, bool] = {}
        clues: list[Formula] = []
        for belief in beliefs:
            _split(belief, True, known, clues)
        atoms = dict.fromkeys([*known, *(atom for clue in clues for atom in clue.atoms)])
        self._free = {atom: None for atom in atoms if atom not in self._lawful}
        while True:
            lawful = {atom: value for atom, value in known.items() if atom not in self._free}
            states = lawful_states(self._laws, lawful, self._samples, self._seed)
            before = len(known)
            if not (states.exhaustive and not self._free):
                clues = self._simplify(clues, known, states)
            if len(known) == before:
                break
        if not self._free:
            return states
        samples = self._samples * (COIN_FACTOR if states.exhaustive else 1)
        return WithFreeAtoms(states, list(self._free), known, samples, self._seed)

    def _simplify(
        self, clues: Sequence[Formula], known: dict[Atom, bool], states: States
    ) -> list[Formula]:
        """The clues with what is settled put in. Those that become literals go to `known`."""
        rest: list[Formula] = []
        for clue in clues:
            values: dict[Atom, Formula] = {}
            for atom in clue.atoms:
                value = known.get(atom)
                if value is None and atom not in self._free:
                    value = states.settled(atom)
                if value is not None:
                    values[atom] = TRUE if value else FALSE
            if not values:
                rest.append(clue)
            elif len(values) < len(clue.atoms):
                _split(substitute(clue, values), True, known, rest)
        return rest

    def _thin(self, states: States, mask: int) -> States:
        """The states in the mask, or a sample of them if there are too many to be quick."""
        indices = np.flatnonzero(unpack([mask], states.count)[0].view(bool))
        limit = MAX_LISTED if states.exhaustive else 4 * self._samples
        if len(indices) <= limit:
            return states.select(indices, states.exhaustive)
        chosen = np.random.default_rng(self._seed).integers(len(indices), size=8 * self._samples)
        return states.select(indices[chosen], exhaustive=False)

    def _take_in(self, belief: Formula) -> bool:
        """Add a belief without drawing anew, unless too few of the states fit it."""
        if self._unheard_of(belief):
            return False
        bits = self.states.where(belief) & self._mask
        size = bits.bit_count()
        if size == self._size:
            return True
        if self._ridge is None:
            if size < (1 if self.states.exhaustive else max(ENOUGH, self._size // 4)):
                return False
            self._mask, self._size = bits, size
        elif size < self._size // 4:
            return False
        else:
            self._ridge.add(bits)
        return True

    def margin(self, question: Formula) -> float:
        """The chance that the question is true, less the chance that it is false."""
        cases = self.cases(question, self.states)
        mask, total = self._mask, self._size * len(cases)
        margin = (2 * sum([(bits & mask).bit_count() for bits in cases]) - total) / total
        if self._ridge is not None:
            shift = sum(map(self._ridge.shift, cases)) / len(cases)
            margin = self._ridge.temper(margin, shift)
        # A sample can miss a rare state, so it never gives certainty.
        return margin if self.states.exhaustive else margin * self._size / (self._size + 1)

    def tie_break(self, question: Formula) -> bool:
        """The question's value in one fixed state: the first that is left."""
        return bool(self.cases(question, self.states)[0] & self._mask & -self._mask)

    def cases(self, formula: Formula, states: States) -> list[int]:
        """Where the formula holds, for each way to set the atoms that nothing has mentioned."""
        unheard = self._unheard_of(formula)
        if not unheard:
            return [states.where(formula)]
        columns = {atom: states[atom] for atom in formula.atoms if atom not in unheard}
        return [
            evaluate(formula, columns | setting, states.everywhere)
            for setting in self._settings(unheard, states)
        ]

    def _unheard_of(self, formula: Formula) -> list[Atom]:
        return [a for a in formula.atoms if a not in self._lawful and a not in self._free]

    def _settings(self, atoms: Sequence[Atom], states: States) -> Iterator[Mapping[Atom, int]]:
        if len(atoms) <= MAX_TRIED:
            for values in product((0, states.everywhere), repeat=len(atoms)):
                yield dict(zip(atoms, values, strict=True))
            return
        for turn in range(max(2, min(256, COIN_FACTOR * self._samples // self._size))):
            yield {atom: coin_flips(atom, states.count, (self._seed, turn)) for atom in atoms}


def _split(formula: Formula, truth: bool, known: dict[Atom, bool], rest: list[Formula]) -> None:
    """Sort what the formula says, when it has this truth value, into literals and the rest."""
    kind = type(formula)
    if type(formula) is Atom:
        known.setdefault(formula, truth)
    elif kind is Not:
        _split(formula.parts[0], not truth, known, rest)
    elif kind is (And if truth else Or):
        for part in formula.parts:
            _split(part, truth, known, rest)
    elif kind is Implies and not truth:
        _split(formula.parts[0], True, known, rest)
        _split(formula.parts[1], False, known, rest)
    elif formula.parts:
        rest.append(formula if truth else Not(formula))


def _strike_out(beliefs: Sequence[int], mask: int, floor: int) -> tuple[int, list[int]]:
    """Apply the mildest beliefs first while `floor` states remain. Gives those, and the rest."""
    left: list[int] = []
    for bits in sorted(beliefs, key=int.bit_count, reverse=True):
        if (mask & bits).bit_count() >= floor:
            mask &= bits
        else:
            left.append(bits)
    return mask, left
