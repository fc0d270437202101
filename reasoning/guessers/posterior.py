"""The states that remain once some beliefs are taken as certain.

Beliefs come in by three routes. Literals steer the drawing of the states. Other beliefs strike
out the states that break them, while enough are left. The kernel takes in the rest.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import islice, product

import numpy as np

from ..kernel.lawful import lawful_states, positions
from ..kernel.states import MAX_LISTED, States, WithFreeAtoms, coin_flips, unpack
from ..logic.evaluation import evaluate, holds
from ..logic.formula import Atom, Formula
from ..logic.laws import Laws
from .growth import grown_columns, share_fitting
from .literals import forced
from .ridge import StateRidge

# A plain vote needs this many sampled states.
ENOUGH = 48
# With more new beliefs than this, starting over is quicker.
MAX_ADDED = 8
# The kernel costs the cube of its beliefs, so it takes at most this many.
MAX_IN_KERNEL = 1000
# Each round of finding forced literals asks the prior again.
MAX_ROUNDS = 6
# Where very many listed states remain, this many vote.
THINNED = 1 << 14
# Coins are so cheap that the atoms outside the laws get this many times the sample.
COIN_FACTOR = 16
# Where a smaller share of coin flips fits the beliefs, models of those are grown instead.
RARE = 1 / 32
# A question's unheard-of atoms are tried in every combination, up to this many of them.
MAX_TRIED = 6
# Beyond that they are flipped like coins, in up to this many turns.
MAX_TURNS = 256


class Posterior:
    """What the laws and some certain beliefs say about any formula."""

    def __init__(self, laws: Laws, seed: int, samples: int) -> None:
        self._laws, self._seed, self._samples = laws, seed, samples
        self._lawful = laws.shared(positions)
        self._beliefs: dict[Formula, None] | None = None
        self.rough = False
        """No state that was drawn fits all the beliefs."""

    def fit(self, beliefs: Sequence[Formula]) -> None:
        """Replace the beliefs. If some were only added, the states are kept where they can be."""
        old, new = self._beliefs, dict.fromkeys(beliefs)
        self._beliefs = None
        added = [belief for belief in new if belief not in old] if old else []
        only_added = old is not None and len(old) + len(added) == len(new)
        if not (only_added and len(added) <= MAX_ADDED and all(map(self._take_in, added))):
            self._start_over(list(new))
        self._beliefs = new

    def _start_over(self, beliefs: Sequence[Formula]) -> None:
        states = self._draw(beliefs)
        everywhere = mask = states.everywhere
        where = list(map(states.where, beliefs))
        telling = [bits for bits in where if bits != everywhere and bits]
        for bits in telling:
            mask &= bits
        self.rough = not states.exhaustive and not (mask and all(where))
        left: list[int] = []
        if mask.bit_count() < (1 if states.exhaustive else ENOUGH):
            floor = 1 if states.exhaustive else min(states.count, 4 * self._samples) // 2
            mask, left = _strike_out(telling, everywhere, floor)
        # The kernel weighs each state, which costs far more than counting it.
        most = 4 * self._samples if left and not states.exhaustive else MAX_LISTED
        if states.count > most:
            states = self._thin(states, mask, min(most, max(THINNED, self._samples)))
            mask, left = states.everywhere, list(map(states.where, beliefs)) if left else []
        left = [bits for bits in left if 0 != bits & mask != mask][-MAX_IN_KERNEL:]
        self._states, self._mask, self._size = states, mask, mask.bit_count()
        self._ridge = StateRidge(left, mask, states.count) if left else None

    def _draw(self, beliefs: Sequence[Formula]) -> States:
        """States that fit the believed literals, and the literals that follow from those."""
        mentioned = (atom for belief in beliefs for atom in belief.atoms)
        free = self._free = {atom: None for atom in mentioned if atom not in self._lawful}
        known: dict[Atom, bool] = {}
        for belief in beliefs:
            known.update(forced(belief, True, known.get) or ())
        clues = [belief for belief in beliefs if belief.size > 2]

        def value(atom: Atom) -> bool | None:
            stated = known.get(atom)
            return states.settled(atom) if stated is None and atom not in free else stated

        def draw() -> States:
            lawful = {atom: truth for atom, truth in known.items() if atom not in free}
            return lawful_states(self._laws, lawful, self._samples, self._seed)

        states = draw()
        # A short list of states needs no steering, and a false atom seldom settles any more.
        steering = free or not states.exhaustive or states.count > MAX_LISTED
        for _ in range(MAX_ROUNDS if steering else 0):
            before = len(known)
            for clue in clues:
                known.update(forced(clue, True, value) or ())
            if len(known) > before:
                states = draw()
            if not any(islice(known.values(), before, None)):
                break
        if not free:
            return states
        samples = self._samples * (COIN_FACTOR if states.exhaustive else 1)
        states = WithFreeAtoms(states, list(free), known, samples, self._seed)
        lawless = [belief for belief in beliefs if self._lawful.keys().isdisjoint(belief.atoms)]
        if not states.exhaustive and share_fitting(lawless, states) < RARE:
            states.update(grown_columns(lawless, known, states, self._seed))
        return states

    def _thin(self, states: States, mask: int, most: int) -> States:
        """Just the states in the mask, or a sample of them, so that a guess stays quick."""
        indices = np.flatnonzero(unpack([mask], states.count)[0].view(bool))
        if len(indices) <= most:
            return states.select(indices, states.exhaustive)
        rng = np.random.default_rng(self._seed)
        return states.select(rng.choice(indices, most, replace=False, shuffle=False), False)

    def _take_in(self, belief: Formula) -> bool:
        """Add a belief without drawing anew, unless too few of the states fit it."""
        if self._unheard_of(belief):
            return False
        bits = self._states.where(belief) & self._mask
        size = bits.bit_count()
        if size == self._size:
            return True
        if self._ridge is None:
            if size < (1 if self._states.exhaustive else max(ENOUGH, self._size // 4)):
                return False
            self._mask, self._size = bits, size
        elif size < self._size // 4 or self._ridge.beliefs >= MAX_IN_KERNEL:
            return False
        else:
            self._ridge.add(bits)
        return True

    def margin(self, question: Formula) -> float:
        """The chance that the question is true, less the chance that it is false."""
        cases, size, ridge = self._cases(question), self._size, self._ridge
        votes, shift = 0, 0.0
        for bits in cases:
            true = (bits & self._mask).bit_count()
            votes += 2 * true - size
            if ridge and 0 < true < size:
                shift += ridge.shift(bits)
        margin = votes / (size * len(cases))
        if ridge:
            margin = ridge.temper(margin, shift / len(cases))
        # A sample can miss a rare state, so it never gives certainty.
        return margin if self._states.exhaustive else margin * size / (size + 1)

    def tie_break(self, question: Formula) -> bool:
        """The question's value in one fixed state: the first left, with unheard-of atoms false."""
        first, unheard = self._mask & -self._mask, self._unheard_of(question)
        heard = (atom for atom in question.atoms if atom not in unheard)
        return holds(question, {atom for atom in heard if self._states[atom] & first})

    def _cases(self, formula: Formula) -> list[int]:
        """Where the formula holds, for each way to set the atoms that nothing has mentioned."""
        states, unheard = self._states, self._unheard_of(formula)
        if not unheard:
            return [evaluate(formula, states, states.everywhere)]
        columns = {atom: states[atom] for atom in formula.atoms if atom not in unheard}
        return [
            evaluate(formula, columns | setting, states.everywhere)
            for setting in self._settings(unheard)
        ]

    def _unheard_of(self, formula: Formula) -> dict[Atom, None]:
        return {a: None for a in formula.atoms if a not in self._lawful and a not in self._free}

    def _settings(self, atoms: Collection[Atom]) -> Iterator[dict[Atom, int]]:
        states = self._states
        if len(atoms) <= MAX_TRIED:
            for values in product((0, states.everywhere), repeat=len(atoms)):
                yield dict(zip(atoms, values, strict=True))
            return
        wanted = COIN_FACTOR * self._samples // self._size
        for turn in range(max(2, min(wanted, MAX_TURNS, MAX_LISTED // len(atoms)))):
            yield {atom: coin_flips(atom, states.count, (self._seed, turn)) for atom in atoms}


def _strike_out(beliefs: Sequence[int], mask: int, floor: int) -> tuple[int, list[int]]:
    """Apply the mildest beliefs first while `floor` states remain. Gives those, and the rest."""
    left: list[int] = []
    for bits in sorted(beliefs, key=int.bit_count, reverse=True):
        if (mask & bits).bit_count() >= floor:
            mask &= bits
        else:
            left.append(bits)
    return mask, left
