"""Experience: earlier states of a world, as far as they were perceived."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..kernel.states import MatrixStates
from ..logic.formula import Atom
from ..logic.laws import Laws
from ..provers.sat import WarmSolver

MAX_STATES = 10_000
MAX_CELLS = 5_000_000
_CASES_KEPT = 64


@dataclass(frozen=True, eq=False)
class Experience:
    """A table with a column for each atom and a row for each earlier state.

    Attributes:
        atoms: The columns.
        values: 1 for true, 0 for false, and NaN for what was not perceived.
        case_width: If each row is about one of many like things, such as a cell, how many first
            arguments name that thing. The columns leave those out: `wet` stands for `wet(x,y)`.
    """

    atoms: tuple[Atom, ...]
    values: NDArray[np.float32]
    case_width: int = 0

    @classmethod
    def of(cls, atoms: Sequence[Atom], states: Iterable[Mapping[Atom, bool]]) -> Experience:
        """The table of these states. An atom that a state leaves out is unknown there."""
        rows = [[state.get(atom, np.nan) for atom in atoms] for state in states]
        return cls(tuple(atoms), np.array(rows, np.float32).reshape(len(rows), len(atoms)))

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def columns(self) -> dict[Atom, None]:
        """The atoms, to look one up among."""
        return dict.fromkeys(self.atoms)

    def about(self, atoms: Iterable[Atom]) -> Experience:
        """The table as it applies to these atoms. If it is of cases, to the first one's case."""
        if not (width := self.case_width):
            return self
        for atom in atoms:
            if len(atom.args) >= width and Atom(atom.name, *atom.args[width:]) in self.columns:
                return self._of_case(atom.args[:width])
        return NO_EXPERIENCE

    @cached_property
    def _of_case(self) -> Callable[[tuple[str, ...]], Experience]:
        atoms, values = self.atoms, self.values

        @lru_cache(maxsize=_CASES_KEPT)
        def of_case(case: tuple[str, ...]) -> Experience:
            return Experience(tuple(Atom(one.name, *case, *one.args) for one in atoms), values)

        return of_case

    def state(self, row: int) -> dict[Atom, bool]:
        """What is known of the state in this row, counted from 0."""
        cells = zip(self.atoms, self.values[row].tolist(), strict=True)
        return {atom: value == 1 for atom, value in cells if value in (0, 1)}

    def with_states(self, states: Sequence[Mapping[Atom, bool]]) -> Experience:
        """With more states, and a column for each new atom. In a full table the oldest give way."""
        atoms = tuple(dict.fromkeys(chain(self.atoms, *states)))
        gaps = np.full((len(self), len(atoms) - len(self.atoms)), np.nan, np.float32)
        values = np.vstack([np.hstack([self.values, gaps]), Experience.of(atoms, states).values])
        return Experience(atoms, values[-most_states(len(atoms)) :], self.case_width)

    def keeps(self, laws: Laws) -> bool:
        """Whether the laws are about its own columns alone, and hold in each state with no gap."""
        if not set(self.atoms).issuperset(laws.atoms) or not laws.atoms:
            return not laws.atoms
        whole = self.values[~np.isnan(self.values).any(axis=1)] == 1
        states = MatrixStates(whole, {atom: place for place, atom in enumerate(self.atoms)})
        only_its_own = all(set(self.atoms).issuperset(law.formula.atoms) for law in laws)
        return only_its_own and all(states.where(law.formula) == states.everywhere for law in laws)

    def completed(self, laws: Laws) -> NDArray[np.float32]:
        """The values, with each gap filled that the laws settle by unit propagation."""
        return _completed(self, laws)


@lru_cache(maxsize=2)  # An agent, its probes and the picture of its beliefs each ask in turn.
def _completed(experience: Experience, laws: Laws) -> NDArray[np.float32]:
    atoms, values = experience.atoms, experience.values
    with_gaps = np.flatnonzero(np.isnan(values).any(axis=1)).tolist()
    if not (with_gaps and any(laws)):
        return values
    values, solver = values.copy(), WarmSolver(laws)
    for row in with_gaps:
        known = experience.state(row)
        known |= solver.implied(known, atoms)
        values[row] = [known.get(atom, np.nan) for atom in atoms]
    return values


NO_EXPERIENCE = Experience.of((), ())


def most_states(atoms: int) -> int:
    """How many states of this many atoms an experience may hold."""
    return min(MAX_STATES, MAX_CELLS // max(atoms, 1))


def check_size(states: int, atoms: int) -> None:
    """Refuse an experience that is too large."""
    if states > (most := most_states(atoms)):
        raise InputError(f"with {atoms:,} atoms, experience holds {most:,} states, not {states:,}")
