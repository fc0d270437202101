"""The population: states that obey the laws, and that are moved towards the beliefs.

This is population annealing (sequential Monte Carlo). A state pays a penalty for each belief that
it breaks. The penalties rise by stages; at each, the states are resampled by what they pay, and
then moved by the Metropolis algorithm. A new belief takes a stage or none, and a cold start many.
The work can stop after any stage, and go on later towards the same beliefs or others.

The penalties stop short of certainty, so that the states keep moving freely and some of them break
each belief. The classifier learns from those what the belief rules out, and does the rest.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from math import inf

import numpy as np
from numpy.typing import NDArray

from .. import work
from ..logic.formula import Atom, Formula
from ..logic.laws import Laws
from ..logic.priors import MovingPrior
from ..provers.limits import Limits
from ..randomness import stream
from .constraints import Constraints, firm_beliefs, firm_literals, law_clauses
from .distributions import systematic
from .leanings import Leanings
from .ridge import Floats
from .sample import Sample
from .walkers import Walkers, work_per_sweep

# A world's own moves mix well, so few states will do, or twice as many with experience. With flips
# alone, there are as many as a sweep of this much work can move.
STATES_WITH_MOVES, MOST_STATES = 100, 2048
WORK_PER_SWEEP = 25_000
FEWEST_STATES = 8
# Under a limit on the effort, the states are few enough for it to pay for this many stages.
STAGES_FROM_COLD = 30
# How many beliefs a state may break on average.
SLACK = 2.0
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
# The shares of the remaining change in the penalties that a stage may take, largest first.
_STRIDES = 0.7 ** np.arange(14)
# This is no true chance. The lower it is, the higher a law's penalty is set.
_PRIOR_OF_A_LAW = 0.25


class Population:
    """`size` states, or as many as suit the effort.

    A prior's own moves keep the laws. With no prior, the laws are kept by penalties, like beliefs.
    The states of a prior that has no moves are drawn anew each time, and only weighed.
    """

    def __init__(self, laws: Laws, size: int | None, seed: int) -> None:
        self._laws, self._size, self._seed = laws, size, seed
        self._walkers: Walkers | None = None
        self._formulas: list[Formula] = []
        self._penalties: Floats = np.zeros(0)
        """The penalty of each formula that the present states already allow for."""
        self._work_per_sweep: tuple[Collection[Formula], float] | None = None
        self._actions: list[Mapping[Atom, bool]] = []

    @property
    def is_started(self) -> bool:
        """Whether it has states that can be carried over to other beliefs."""
        return self._walkers is not None and self._walkers.can_move

    def size_for(self, beliefs: Collection[Formula], effort: int, leans: bool) -> int:
        """How many states to start with, or 0 if the effort would not move even a few."""
        laws, sweeps = self._laws, SWEEPS_WHILE_LEANING if leans else 1
        # States that cannot move are drawn and weighed in one stage.
        is_drawn = laws.prior and not isinstance(laws.prior, MovingPrior)
        each_stage = effort / (1 if is_drawn else STAGES_FROM_COLD) - work.STAGE
        if each_stage <= 0:
            return 0
        if not self._work_per_sweep or self._work_per_sweep[0] is not beliefs:
            self._work_per_sweep = (
                beliefs,
                work_per_sweep(laws, [*beliefs, *laws.shared(law_clauses)]),
            )
        each = self._work_per_sweep[1]
        usual = min(max(WORK_PER_SWEEP / each, STATES_WITH_MOVES), MOST_STATES)
        if isinstance(laws.prior, MovingPrior):
            usual = STATES_WITH_MOVES * sweeps
        paid_for = each_stage / (each * sweeps)
        return 0 if paid_for < FEWEST_STATES else self._size or int(min(usual, paid_for))

    def follow(self, changes: Mapping[Atom, bool]) -> None:
        """Note an action of the agent's own, to be carried out when the states are next aimed."""
        if self.is_started:
            self._actions.append(changes)

    def aim(
        self,
        beliefs: Constraints,
        prior_of: Callable[[Formula], float],
        leanings: Leanings,
        effort: int,
    ) -> float:
        """Turn from the last beliefs to these or, if too much has changed, start from cold.

        Returns:
            The work that it took.
        """
        laws, walkers = self._laws.shared(law_clauses), self._walkers
        wanted, before = beliefs | laws, walkers.work if walkers else 0.0
        self._sweeps_per_stage = SWEEPS_WHILE_LEANING if leanings.atoms else 1
        paid = self._carried_over(wanted)
        self._sweeps_due = 0 if not leanings.atoms else SWEEPS_TO_LEAN if paid is None else 1
        if paid is None or walkers is None:
            size = self.size_for(beliefs, effort, bool(leanings.atoms)) or FEWEST_STATES
            self._walkers = walkers = Walkers(self._laws, size, firm_literals(beliefs), self._rng)
            paid, before = {}, 0.0
        priors = [_PRIOR_OF_A_LAW if one in laws else prior_of(one) for one in wanted]
        # A belief that has gone stays until its penalty has fallen to nothing.
        gone = [formula for formula in paid if formula not in wanted]
        self._beliefs, self._formulas, self._stages = beliefs, [*wanted, *gone], 0
        self._penalties = np.array([paid.get(formula, 0.0) for formula in self._formulas])
        self._owed = np.array([*wanted.values(), *[0.0] * len(gone)])
        self._highest = np.minimum(self._owed, HIGHEST_PENALTY)
        walkers.face(self._formulas, self._owed == inf, leanings)
        # The 30 keeps this share small where the beliefs are few.
        self._tolerated = SLACK / (len(self._formulas) + 30)
        enough = -np.log(self._tolerated * np.array(priors + [1.0] * len(gone)))
        self._goals = np.minimum(np.maximum(self._penalties, enough), self._highest)
        if not walkers.has_moves:
            self._goals = self._highest
        return work.AIM + len(self._formulas) * work.AIMED_BELIEF + walkers.work - before

    def advance(self, limits: Limits) -> Sample | None:
        """Change the penalties by stages until the states fit. None if the limits end first."""
        walkers = self._walkers
        assert walkers is not None
        while self._stages < MOST_STAGES:
            if self._sweeps_due:
                if not limits.take(work.STAGE + walkers.work_to_sweep(self._sweeps_due)):
                    return None
                walkers.sweep(self._penalties, self._sweeps_due)
                self._sweeps_due = 0
            self._stages += 1
            if (weights := self._next_stage(walkers)) is not None:
                break
        else:
            weights = np.full(walkers.count, 1 / walkers.count)
        return Sample(
            *(walkers.states(), walkers.columns, weights),
            *(np.minimum(walkers.broken, 1), self._goals, self._owed),
        )

    def restart_from_solver(self, limits: Limits) -> bool:
        """Replace the states with a SAT solver's models of the firm beliefs, if there are any."""
        assert self._walkers is not None
        if not self._walkers.jump_to_models([*self._laws, *firm_beliefs(self._beliefs)], limits):
            return False
        # The solver knows nothing of weights, so those penalties must rise again.
        self._penalties[self._owed < inf] = 0
        self._sweeps_due, self._stages = self._sweeps_per_stage, 0
        return True

    @cached_property
    def _rng(self) -> np.random.Generator:
        return stream(self._seed, "population")

    def _carried_over(self, wanted: Constraints) -> Constraints | None:
        """The penalties that still count after the agent's actions, or None if most do not."""
        actions, self._actions = self._actions, []
        if self._walkers is None or not self.is_started:
            return None
        changed = self._walkers.carry_out(actions) if actions else set[Atom]()
        laws = self._laws.shared(law_clauses)
        paid = {
            formula: penalty
            for formula, penalty in zip(self._formulas, self._penalties.tolist(), strict=True)
            if penalty > 1e-6 and (changed.isdisjoint(formula.atoms) or formula in laws)
        }
        return paid if 2 * sum(map(wanted.__contains__, paid)) >= len(paid) else None

    def _next_stage(self, walkers: Walkers) -> Floats | None:
        """Raise the penalties and resample. Or, if weights can do what is left, return those."""
        change = np.maximum(self._goals - self._penalties, -FASTEST_FALL)
        tries, kept = _reweighed(walkers.broken @ change.astype(np.float32))
        if not walkers.has_moves or (kept[0] >= KEPT_AT_REST and change.min(initial=0) > -1):
            # Where other beliefs or experience pull against a belief, raise its penalty more.
            shares, goals = tries[0] @ walkers.broken, self._goals
            pulled = (shares > 3 * self._tolerated + 3 / walkers.count) & (goals < self._highest)
            if not pulled.any():
                return tries[0]
            goals[pulled] += np.log(shares[pulled] / self._tolerated)
            np.minimum(goals, self._highest, out=goals)
            if shares[pulled].max() < 0.5:
                return None
        stride = min(np.count_nonzero(kept < KEPT_PER_STAGE), len(_STRIDES) - 1)
        self._penalties += _STRIDES[stride] * change
        walkers.keep(systematic(tries[stride], walkers.count, self._rng))
        self._sweeps_due = self._sweeps_per_stage
        return None


def _reweighed(costs: NDArray[np.floating]) -> tuple[Floats, Floats]:
    """For each stride, the weights once that much of the costs is paid, and the effective size."""
    weights = np.exp(np.outer(_STRIDES, costs.min() - costs)) + 1e-300
    weights /= weights.sum(axis=1, keepdims=True)
    return weights, 1 / (weights**2).sum(axis=1) / len(costs)
