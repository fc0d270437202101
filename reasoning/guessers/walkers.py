"""The states of a population as one matrix, and the moves that take them from state to state."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, filterfalse

import numpy as np
from numpy.typing import NDArray

from .. import work
from ..clock import setting_up
from ..kernel.lawful import drawn_states, lawful_states, positions
from ..kernel.models import some_models
from ..kernel.states import MatrixStates, States, pack_rows, unpack
from ..logic.counts import Count
from ..logic.formula import Atom, Formula
from ..logic.laws import Law, Laws
from ..logic.priors import Moves, MovingPrior
from ..provers.limits import Limits
from .circuit import Circuit, build_circuit
from .distributions import systematic
from .flips import STEPS_PER_ATOM, flips_of
from .leanings import Leanings
from .ridge import Floats

SOLVER_STARTS = 256
_STARTS = 2048


class Walkers:
    """`count` lawful states, or random ones where the laws have no prior.

    Attributes:
        columns: The column of each atom that the states give a value to.
        can_move: Whether every atom can change. A prior with no moves draws its atoms for good.
        broken: A row for each state, with a 1 for each formula that it breaks, or more for a count
            that it misses by more.
        work: What all but its sweeps have taken.
    """

    def __init__(
        self, laws: Laws, count: int, known: Mapping[Atom, bool], rng: np.random.Generator
    ) -> None:
        self._laws, self._rng = laws, rng
        self._prior = laws.prior if isinstance(laws.prior, MovingPrior) else None
        self.can_move = bool(self._prior or not laws.prior)
        self.columns = dict(laws.shared(positions)) if laws.prior else {}
        self._drawn = len(self.columns)
        self._matrix = np.zeros((count, 0), np.uint8)
        if self._prior:
            starts = laws.shared(_starts)
            self._matrix = starts[rng.integers(len(starts), size=count)]
        elif laws.prior:
            given = {atom: value for atom, value in known.items() if atom in self.columns}
            drawn = lawful_states(laws, given, count, int(rng.integers(2**32)))
            self._matrix = drawn.matrix(laws.atoms)
        self.work = work.STAGE + self._matrix.size * (0 if self._prior else work.DRAWN_VALUE)
        self._formulas: Sequence[Formula] = ()
        self.broken = np.zeros((self.count, 0), np.float32)
        self._outdated: set[Atom] = set()

    @property
    def count(self) -> int:
        return len(self._matrix)

    @property
    def has_moves(self) -> bool:
        """Whether any atom can change."""
        return bool(self._prior) or len(self.columns) > self._drawn

    def states(self) -> States:
        """The states as they now are."""
        return MatrixStates(self._matrix.astype(bool), dict(self.columns))

    def keep(self, rows: NDArray[np.intp]) -> None:
        """Replace the states with copies of those in these rows."""
        self._matrix, self.broken = self._matrix[rows], self.broken[rows]

    def carry_out(self, actions: Iterable[Mapping[Atom, bool]]) -> set[Atom]:
        """Carry out each action in the states where it could have happened. Return what changed."""
        moved = self._matrix.copy()
        for changes in actions:
            if changes.keys() <= self.columns.keys():
                places, new = [self.columns[atom] for atom in changes], list(changes.values())
                moved[np.ix_((moved[:, places] != new).all(axis=1), places)] = new
            self._outdated.update(changes)
            self.work += work.FOLLOWED_ACTION
        obeyed = self._prior.obeyed(moved) if self._prior else slice(None)
        self._matrix[obeyed] = moved[obeyed]
        return self._outdated

    def face(
        self, formulas: Sequence[Formula], firm: NDArray[np.bool_], leanings: Leanings
    ) -> None:
        """Take on the formulas that penalties are paid for, and find which each state breaks."""
        old = {formula: place for place, formula in enumerate(self._formulas)}
        places = [
            old.get(one, -1) if self._outdated.isdisjoint(one.atoms) else -1 for one in formulas
        ]
        new = [formula for formula, place in zip(formulas, places, strict=True) if place < 0]
        atoms = list(dict.fromkeys(chain.from_iterable(formula.atoms for formula in new)))
        self._add_coins([*atoms, *leanings.atoms])
        self._leanings = np.zeros(len(self.columns))
        self._leanings[[self.columns[atom] for atom in leanings.atoms]] = leanings.log_odds
        if leanings.atoms and not self.can_move:
            gains = self._matrix[:, : self._drawn] @ self._leanings[: self._drawn]
            self.keep(systematic(np.exp(gains - gains.max()), self.count, self._rng))
        self._formulas, self._firm, self._outdated = formulas, firm, set()
        for stale in ("_layout", "_moves", "_work_per_state"):
            vars(self).pop(stale, None)
        at = np.array(places, np.intp)
        at[at < 0] = len(old) + np.arange(len(new))
        self.broken = np.hstack([self.broken, self._breaking(new, atoms)])[:, at]

    def jump_to_models(self, firm: Sequence[Law | Formula], limits: Limits) -> bool:
        """Replace the states with a SAT solver's models of these formulas, if it finds any."""
        models = some_models(Laws(firm, self.columns), SOLVER_STARTS, self._rng, limits)
        if len(models):
            self._matrix = models.view(np.uint8)[np.arange(self.count) % len(models)]
        return len(models) > 0

    def work_to_sweep(self, sweeps: int) -> float:
        """The work of this many sweeps. Before the first, the formulas must be laid out."""
        wires = 0 if "_layout" in vars(self) else sum(formula.size for formula in self._formulas)
        return wires * work.LAID_WIRE + sweeps * self.count * self._work_per_state

    def sweep(self, penalties: Floats, sweeps: int) -> None:
        """Move each state, so that its chance tends to exp(leanings - penalties)."""
        with setting_up():
            from .metropolis import sweep

        for moves in self._moves:
            self.broken = sweep(
                *(self._matrix, *self._layout, penalties, self._leanings),
                moves._replace(steps=sweeps * moves.steps),
                int(self._rng.integers(2**63)),
            )

    @cached_property
    def _work_per_state(self) -> float:
        return work_per_sweep(self._laws, self._formulas, len(self.columns) - self._drawn)

    @cached_property
    def _layout(self) -> tuple[Circuit, NDArray[np.bool_]]:
        """The circuit, and which of its outputs pay by how far they miss: the firm counts."""
        counts = np.array([type(formula) is Count for formula in self._formulas], bool)
        return build_circuit(self._formulas, self.columns), counts & self._firm

    @cached_property
    def _moves(self) -> list[Moves]:
        free = list(self.columns)[self._drawn :]
        own = [_own_moves(self._prior)] if self._prior else []
        return own + ([flips_of(free, self._formulas, self.columns)] if free else [])

    def _add_coins(self, atoms: Iterable[Atom]) -> None:
        if new := dict.fromkeys(filterfalse(self.columns.__contains__, atoms)):
            self.columns.update({atom: at for at, atom in enumerate(new, len(self.columns))})
            coins = self._rng.integers(2, size=(self.count, len(new)), dtype=np.uint8)
            self._matrix = np.hstack([self._matrix, coins])

    def _breaking(self, formulas: Sequence[Formula], atoms: Sequence[Atom]) -> NDArray[np.float32]:
        states = States(self.count)
        if atoms:
            values = self._matrix[:, [self.columns[atom] for atom in atoms]]
            states.update(zip(atoms, pack_rows(values.T.view(bool)), strict=True))
        self.work += work.evaluating(sum(one.size for one in formulas) + len(atoms), self.count)
        return 1 - unpack(list(map(states.where, formulas)), self.count).T.astype(np.float32)


def work_per_sweep(laws: Laws, formulas: Collection[Formula], free: int | None = None) -> float:
    """The work of moving one state through one sweep. `free` atoms are those that flips move."""
    drawn = laws.shared(positions) if laws.prior else {}
    if free is None:
        free = len(set().union(*(formula.atoms for formula in formulas)).difference(drawn))
    atoms, wires = len(drawn) + free, sum(formula.size for formula in formulas)
    moves = STEPS_PER_ATOM * free + laws.shared(_own_steps)
    per_move = work.MOVE + work.MOVED_WIRE * wires / max(atoms, 1)
    return (atoms + wires + 1) * work.SWEPT_NODE + moves * per_move


def _own_moves(prior: MovingPrior) -> Moves:
    with setting_up():
        return prior.moves()


def _own_steps(laws: Laws) -> int:
    return laws.prior.moves().steps if isinstance(laws.prior, MovingPrior) else 0


def _starts(laws: Laws) -> NDArray[np.uint8]:
    return laws.shared(drawn_states).matrix(laws.atoms)[:_STARTS].copy()
