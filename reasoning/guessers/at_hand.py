"""The states that a guesser has without any effort: drawn once from the laws, and remembered."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import log2

import numpy as np
from numpy.typing import NDArray

from .. import work
from ..kernel.lawful import POOL_STATES, drawn_states, positions
from ..kernel.states import States, pack_rows, repeat, unpack
from ..logic.formula import Atom
from ..logic.laws import Laws
from ..provers.sat import WarmSolver
from .experience import Experience
from .ridge import Floats

DRAWN_STATES = 1024
# With no laws the drawn states only stand for ignorance, so fewer will do beside experience.
DRAWN_BESIDE_A_TABLE = 256
# A state with gaps is filled in this many ways, which together have the weight of one state.
FILLINGS = 8


class StatesAtHand(States):
    """The drawn states, then each filling of the remembered ones.

    Remembered states are the starts of episodes. So with experience, all the states are taken as
    starts, and `follow` carries them through the agent's own actions.

    Attributes:
        drawn: How many of the states were drawn.
        remembered: How many states the experience has.
        remembered_atoms: The atoms that it says something of.
        share_of_the_laws: The say that the drawn states keep beside it, before any belief.
        work: What it took to lay the experience out.
    """

    def __init__(
        self, laws: Laws, experience: Experience, samples: int | None, rng: np.random.Generator
    ) -> None:
        self.laws, self._pool = laws, laws.shared(drawn_states)
        self.remembered = len(experience)
        usual = DRAWN_BESIDE_A_TABLE if self.remembered and not laws.atoms else DRAWN_STATES
        self.drawn = min(max(samples or 0, usual), POOL_STATES // 2)
        self._offset = int(rng.integers(POOL_STATES - self.drawn))
        values = experience.completed(laws)
        self._fillings = FILLINGS if np.isnan(values).any() else 1
        super().__init__(self.drawn + self.remembered * self._fillings)
        self._recalled = self._filled(experience.atoms, values, rng) if values.size else {}
        self.remembered_atoms = tuple(self._recalled)
        # Laws count for one remembered state, as in Laplace's rule. A prior knows more of its
        # atoms, and counts for a few.
        worth = log2(len(laws.atoms) + 1) if laws.prior else 1
        self.share_of_the_laws = worth / (worth + self.remembered)
        self.work = values.size * self._fillings * work.REMEMBERED_VALUE
        self._flipped: set[Atom] = set()

    def knows(self, atom: Atom) -> bool:
        """Whether the laws, their rates or the experience say anything of the atom."""
        laws = self.laws
        return atom in laws.shared(positions) or atom in self._recalled or atom.name in laws.rates

    def settled_by(self, known: dict[Atom, bool]) -> dict[Atom, bool]:
        """These values, and those that laws with no prior then give by unit propagation."""
        if self.laws.prior or not self.laws.atoms:
            return known
        return self._solver.implied(known, self.laws.atoms) | known

    @cached_property
    def _solver(self) -> WarmSolver:
        return WarmSolver(self.laws)

    def column(self, atom: Atom) -> int:
        bits = self._pool[atom] >> self._offset & (1 << self.drawn) - 1
        if self.remembered:
            recalled = self._recalled.get(atom)
            bits |= (self._unrecalled(atom) if recalled is None else recalled) << self.drawn
        return bits ^ self.everywhere if atom in self._flipped else bits

    def follow(self, changes: Mapping[Atom, bool]) -> None:
        """Flip these atoms. Where the action was impossible, beliefs will rule the state out."""
        for atom in changes:
            self._flipped ^= {atom}
            self.pop(atom, None)

    def table(self, columns: Sequence[int]) -> NDArray[np.float32]:
        """A row of numbers for each column of bits. The fillings of a state all get their mean."""
        values = unpack(columns, self.count).astype(np.float32)
        if self._fillings > 1:
            fillings = values[:, self.drawn :].reshape(-1, self._fillings, self.remembered)
            values[:, self.drawn :] = np.tile(fillings.mean(axis=1), self._fillings)
        return values

    def weights(self, share_of_the_drawn: float) -> Floats:
        """A weight for each state, alike among the drawn and among the remembered."""
        each = (1 - share_of_the_drawn) / max(self.count - self.drawn, 1)
        weights = np.full(self.count, each, np.float32)
        weights[: self.drawn] = share_of_the_drawn / self.drawn
        return weights

    def by_remembered_state(self, weights: Floats) -> Floats:
        """The weight that these give to each remembered state."""
        return weights[self.drawn :].reshape(self._fillings, -1).sum(axis=0)

    def frequencies(self, says: Floats) -> tuple[Floats, Floats]:
        """Of each remembered atom: in the drawn states, and in the remembered ones by their say."""
        places, drawn, rows = self._remembered_table
        found = np.array([drawn, rows @ says])
        flipped = [places[atom] for atom in self._flipped if atom in places]
        found[:, flipped] = 1 - found[:, flipped]
        return found[0], found[1]

    @cached_property
    def _remembered_table(self) -> tuple[dict[Atom, int], Floats, Floats]:
        atoms, rows = self.remembered_atoms, self.remembered * self._fillings
        true = np.array([self._pool[atom].bit_count() for atom in atoms])
        values = unpack(list(self._recalled.values()), rows).reshape(len(atoms), self._fillings, -1)
        # A sample never shows that something is impossible.
        drawn = (true + 0.5) / (POOL_STATES + 1)
        return {atom: at for at, atom in enumerate(atoms)}, drawn, values.mean(axis=1)

    def _filled(
        self, atoms: Sequence[Atom], values: NDArray[np.float32], rng: np.random.Generator
    ) -> dict[Atom, int]:
        """The bits of each column that has a value. A gap is true as often as the rest of it is.

        That assumes that whether an atom was perceived does not depend on its value.
        """
        if self._fillings == 1:
            return dict(zip(atoms, pack_rows(values.T == 1), strict=True))
        gaps = np.isnan(values)
        seen = (~gaps).sum(axis=0)
        chances = np.where(gaps, np.nansum(values, axis=0) / np.maximum(seen, 1), values)
        fillings = [(rng.random(gaps.shape, np.float32) < chances).T for _ in range(FILLINGS)]
        columns = zip(atoms, pack_rows(np.hstack(fillings)), seen, strict=True)
        return {atom: bits for atom, bits, count in columns if count}

    def _unrecalled(self, atom: Atom) -> int:
        """An atom that the experience lacks takes its values from drawn states."""
        rows = self.count - self.drawn
        return repeat(self._pool[atom], POOL_STATES, 1 + rows // POOL_STATES) & (1 << rows) - 1
