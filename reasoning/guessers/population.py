"""The population: states that obey the laws, and that are moved towards the beliefs.

This is population annealing (sequential Monte Carlo). A state pays a penalty for each belief that
it breaks. The penalties rise by stages; at each, the states are resampled by what they pay, and
then moved by the Metropolis algorithm. A new belief takes a stage or none, and a cold start many.

The penalties stop short of certainty, so that the states keep moving freely and some of them break
each belief. The classifier learns from those what the belief rules out, and does the rest.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from itertools import filterfalse

import numpy as np
from numpy.typing import NDArray

from ..kernel.lawful import lawful_states, positions
from ..kernel.models import some_models
from ..kernel.states import MatrixStates, unpack
from ..logic.counts import Count
from ..logic.formula import Atom, Formula, atoms_of
from ..logic.laws import Laws
from ..logic.priors import Moves, MovingPrior
from ..randomness import stream
from .circuit import build_circuit
from .constraints import (
    Constraint,
    Constraints,
    firm_beliefs,
    firm_literals,
    law_clauses,
    prior_vote,
)
from .flips import STEPS_PER_ATOM, flips_of
from .recall import Leanings
from .ridge import Floats
from .sample import Sample
from .votes import systematic

# A world's own moves mix well, so few states will do. With flips alone, there are as many as the
# work allows.
STATES_WITH_MOVES, STATES_WITH_EXPERIENCE, MOST_STATES = 100, 200, 2048
WORK_PER_SWEEP = 1_000_000
# Effective sample sizes, as shares of the states. A stage raises the penalties as far as keeps the
# first. Annealing ends once raising them all the way would keep the second.
KEPT_PER_STAGE, KEPT_AT_REST = 0.5, 0.8
MOST_STAGES = 100
HIGHEST_PENALTY = 40.0
# The most that a penalty falls in a stage. Resampling cannot spread states out, so they need
# sweeps between the stages.
FASTEST_FALL = 3.0
# Experience pulls the states far from where the prior puts them, so they need more sweeps.
SWEEPS_TO_LEAN, SWEEPS_WHILE_LEANING = 6, 2
SOLVER_STARTS = 256
_STARTS = 2048
# The shares of the remaining change in the penalties that a stage may take, largest first.
_STRIDES = 0.7 ** np.arange(14)
# A belief that is no longer held: its penalty is 0.
_GONE = Constraint(0.0, 1.0)


class Population:
    """`size` states, or as many as suit the work. On average each breaks `slack` beliefs at most.

    A prior's own moves keep the laws. With no prior, the laws are kept by penalties, like beliefs.
    The states of a prior that has no moves are drawn anew each time, and only weighed.
    """

    def __init__(self, laws: Laws, size: int | None, slack: float, seed: int) -> None:
        self._laws, self._size, self._slack, self._seed = laws, size, slack, seed
        self._prior = laws.prior if isinstance(laws.prior, MovingPrior) else None
        self.can_move = bool(self._prior or not laws.prior)
        self._paid: dict[Formula, float] = {}
        """The penalty of each formula that the present states already allow for."""
        self._actions: list[Mapping[Atom, bool]] = []
        self._matrix = np.zeros((0, 0), np.uint8)
        self._columns: dict[Atom, int] = {}

    def follow(self, changes: Mapping[Atom, bool]) -> None:
        """Note an action of the agent's own, to be carried out when the states next move."""
        if len(self._matrix) and changes.keys() <= self._columns.keys():
            self._actions.append(changes)

    def move_towards(self, beliefs: Constraints, leanings: Leanings) -> Sample:
        """Move the states from the last beliefs to these or, if too much has changed, from cold."""
        if self._actions:
            self._carry_out_actions()
        wanted = beliefs | self._law_clauses
        is_near = 2 * sum(map(wanted.__contains__, self._paid)) >= len(self._paid)
        warm = len(self._matrix) and self.can_move and is_near and self._hand_over(leanings.shares)
        if not warm:
            self._start_cold(wanted, leanings)
        # A belief that has gone stays until its penalty has fallen to nothing.
        wanted |= dict.fromkeys(filterfalse(wanted.__contains__, self._paid), _GONE)
        self._prepare(wanted, leanings)
        self._sweep(0 if not leanings.atoms else 1 if warm else SWEEPS_TO_LEAN)
        return self._anneal(wanted, SWEEPS_WHILE_LEANING if leanings.atoms else 1)

    def restart_from_solver(self, beliefs: Constraints) -> bool:
        """Replace the states with a SAT solver's models of the firm beliefs, if there are any."""
        firm = Laws([*self._laws, *firm_beliefs(beliefs)], self._columns)
        models = some_models(firm, SOLVER_STARTS, self._rng).view(np.uint8)
        if len(models):
            self._matrix = models[np.arange(len(self._matrix)) % len(models)]
        return len(models) > 0

    @cached_property
    def _rng(self) -> np.random.Generator:
        return stream(self._seed, "population")

    @cached_property
    def _own_moves(self) -> list[Moves]:
        return [self._prior.moves()] if self._prior else []

    @property
    def _law_clauses(self) -> Constraints:
        return self._laws.shared(law_clauses)

    def _fitting_size(self, constraints: Constraints, leanings: Leanings) -> int:
        if self._prior:
            return STATES_WITH_EXPERIENCE if leanings.atoms else STATES_WITH_MOVES
        wires = sum(len(formula.atoms) for formula in constraints)
        work = wires + STEPS_PER_ATOM * max(len(atoms_of(constraints)), len(leanings.atoms), 1)
        return int(np.clip(WORK_PER_SWEEP // work, STATES_WITH_MOVES, MOST_STATES))

    def _carry_out_actions(self) -> None:
        """Carry out each action in the states where it could have happened."""
        moved, changed = self._matrix.copy(), set[Atom]()
        for changes in self._actions:
            places, new = [self._columns[atom] for atom in changes], list(changes.values())
            moved[np.ix_((moved[:, places] != new).all(axis=1), places)] = new
            changed.update(changes)
        obeyed = self._prior.obeyed(moved) if self._prior else slice(None)
        self._matrix[obeyed], self._actions = moved[obeyed], []
        self._paid = {
            formula: penalty
            for formula, penalty in self._paid.items()
            if changed.isdisjoint(formula.atoms) or formula in self._law_clauses
        }

    def _start_cold(self, constraints: Constraints, leanings: Leanings) -> None:
        laws, rng = self._laws, self._rng
        size = self._size or self._fitting_size(constraints, leanings)
        self._columns = dict(laws.shared(positions)) if laws.prior else {}
        self._matrix, self._paid = np.zeros((size, 0), np.uint8), {}
        if self._prior:
            drawn = laws.shared(_starts)
            self._matrix = drawn[rng.integers(len(drawn), size=size)]
        elif laws.prior:
            known = {
                a: value for a, value in firm_literals(constraints).items() if a in self._columns
            }
            self._matrix = lawful_states(laws, known, size, self._seed).matrix(laws.atoms)
        if leanings.atoms and not self.can_move:
            self._anchors = systematic(leanings.shares, max(size, len(self._matrix)), rng)
            self._redraw_towards(leanings)
        else:
            self._anchors = systematic(leanings.shares, len(self._matrix), rng)

    def _redraw_towards(self, leanings: Leanings) -> None:
        """States that cannot move follow experience by resampling, for one anchor at a time."""
        lawful = [place for place, atom in enumerate(leanings.atoms) if atom in self._columns]
        columns = [self._columns[leanings.atoms[place]] for place in lawful]
        drawn, rows = self._matrix[:, columns].astype(float), []
        for anchor, count in zip(*np.unique(self._anchors, return_counts=True), strict=True):
            gains = drawn @ leanings.log_odds[anchor, lawful]
            rows.append(systematic(np.exp(gains - gains.max()), count, self._rng))
        self._matrix = self._matrix[np.concatenate(rows)]

    def _hand_over(self, shares: Floats) -> bool:
        """Reassign states so that each anchor has its share. False if half or more had to go."""
        if len(shares) == 1:
            return True
        count = len(self._anchors)
        wanted = np.bincount(systematic(shares, count, self._rng), minlength=len(shares))
        held = np.bincount(self._anchors, minlength=len(shares))
        order = np.argsort(self._anchors, kind="stable")
        ranks = np.arange(count) - np.repeat(held.cumsum() - held, held)
        spare = order[ranks >= wanted[self._anchors[order]]]
        self._anchors[spare] = np.repeat(np.arange(len(shares)), np.maximum(wanted - held, 0))
        return 2 * len(spare) < count

    def _prepare(self, constraints: Constraints, leanings: Leanings) -> None:
        """Lay the constraints, the leanings and the moves out in arrays."""
        self._formulas, columns = list(constraints), self._columns
        self._penalties = np.array([self._paid.get(formula, 0.0) for formula in constraints])
        self._graded = np.array(
            [type(formula) is Count and one.weight == 1 for formula, one in constraints.items()],
            bool,
        )
        mentioned = (*atoms_of(constraints), *leanings.atoms)
        if new := dict.fromkeys(filterfalse(columns.__contains__, mentioned)):
            columns.update({atom: place for place, atom in enumerate(new, len(columns))})
            coins = self._rng.integers(2, size=(len(self._matrix), len(new)), dtype=np.uint8)
            self._matrix = np.hstack([self._matrix, coins])
        self._leanings = np.zeros((len(leanings.shares), len(columns)))
        self._leanings[:, [columns[atom] for atom in leanings.atoms]] = leanings.log_odds
        self._moves = list(self._own_moves)
        if len(columns) > (drawn := len(self._laws.atoms) if self._laws.prior else 0):
            self._moves.append(flips_of(list(columns)[drawn:], self._formulas, columns))
        if self._moves:
            self._circuit = build_circuit(self._formulas, columns)

    def _anneal(self, constraints: Constraints, sweeps: int) -> Sample:
        """Change the penalties by stages, until about `tolerated` of the states break each."""
        limits = np.array([one.penalty for one in constraints.values()])
        priors = np.array([one.prior for one in constraints.values()])
        highest = np.minimum(limits, HIGHEST_PENALTY)
        # The 30 keeps this share small where the beliefs are few.
        tolerated = self._slack / (len(constraints) + 30)
        enough = -np.log(tolerated * priors) if self._moves else highest
        goals = np.minimum(np.maximum(self._penalties, enough), highest)
        for _ in range(MOST_STAGES):
            change = np.maximum(goals - self._penalties, -FASTEST_FALL)
            tries, kept = _reweighed(self._broken @ change.astype(np.float32))
            weights = tries[0]
            if not self._moves or (kept[0] >= KEPT_AT_REST and change.min(initial=0) > -1):
                # Where other beliefs or experience pull against a belief, raise its penalty more.
                shares = weights @ self._broken
                pulled = (shares > 3 * tolerated + 3 / len(weights)) & (goals < highest)
                if not pulled.any():
                    break
                goals[pulled] += np.log(shares[pulled] / tolerated)
                goals = np.minimum(goals, highest)
                if shares[pulled].max() < 0.5:
                    continue
            stride = min((kept < KEPT_PER_STAGE).sum(), len(_STRIDES) - 1)
            self._penalties += _STRIDES[stride] * change
            self._resample(tries[stride])
            self._sweep(sweeps)
        else:
            weights = np.full(len(self._matrix), 1 / len(self._matrix))
        paid = zip(self._formulas, self._penalties.tolist(), strict=True)
        self._paid = {formula: penalty for formula, penalty in paid if penalty > 1e-6}
        return Sample(
            *(self._matrix.astype(bool), dict(self._columns), weights, self._anchors.copy()),
            *(self._formulas, np.minimum(self._broken, 1), goals, limits),
        )

    def _resample(self, weights: Floats) -> None:
        anchors = self._anchors
        if len(self._leanings) > 1:
            # The anchors' shares already allow for the beliefs, so resample within each anchor.
            weights = (
                weights / np.bincount(anchors, weights)[anchors] * np.bincount(anchors)[anchors]
            )
        rows = systematic(weights, len(weights), self._rng)
        self._matrix, self._anchors = self._matrix[rows], anchors[rows]

    def _sweep(self, sweeps: int) -> None:
        """Move the states, and note which constraints each now breaks."""
        if not self._moves:
            states = MatrixStates(self._matrix.view(bool), self._columns)
            kept = unpack(list(map(states.where, self._formulas)), states.count)
            self._broken = 1 - kept.T.astype(np.float32)
            return
        from .metropolis import sweep

        for moves in self._moves:
            self._broken = sweep(
                *(self._matrix, self._circuit, self._penalties, self._graded),
                *(self._leanings, self._anchors),
                moves._replace(steps=sweeps * moves.steps),
                int(self._rng.integers(2**63)),
            )


def _reweighed(costs: NDArray[np.floating]) -> tuple[Floats, Floats]:
    """For each stride, the weights once that much of the costs is paid, and the effective size."""
    weights = np.exp(np.outer(_STRIDES, costs.min() - costs)) + 1e-300
    weights /= weights.sum(axis=1, keepdims=True)
    return weights, 1 / (weights**2).sum(axis=1) / len(costs)


def _starts(laws: Laws) -> NDArray[np.uint8]:
    states = laws.shared(prior_vote).states
    chosen = np.random.default_rng(0).permutation(states.count)[:_STARTS]
    return states.select(chosen, False).matrix(laws.atoms)
