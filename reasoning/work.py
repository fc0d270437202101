"""Work: the one unit in which reasoners, guessers and upkeep count their computation.

One unit is one resolution step. Everything else counts its own operations, and converts them by
the constants here. They are ratios of CPU time, which `benchmarks/work.py` checks. No clock is
read while an agent runs, so runs repeat.
"""

from __future__ import annotations

from dataclasses import dataclass, field

# Loading beliefs into the resolution reasoner, and indexing them for its first search.
LOAD = 7.0
LOADED_BELIEF = 0.5
LOADED_LITERAL = 0.05
INDEXED_LITERAL = 0.06

# MiniSat.
SAT_CALL = 2.0
SAT_CLAUSE = 0.25
SAT_PROPAGATION = 0.012
SAT_CONFLICT = 3.0

# Revising beliefs.
CHECKED_BELIEF = 0.1

# Any guesser: taking in beliefs, and answering from states that are ready.
FIT = 6.0
FITTED_BELIEF = 0.15
GUESS = 3.5
PRIOR = 1.0
# One connective of a formula, and each state that it is evaluated in.
CONNECTIVE = 0.05
CONNECTIVE_STATE = 1.5e-6
WEIGHED_STATE = 3e-4

# The kernel over the states at hand.
REGRESSION = 28.0
REGRESSED_VALUE = 3e-4
MULTIPLICATION = 6e-6
REMEMBERED_VALUE = 2e-3
CHOSEN_RIDGE = 3.0

# A scikit-learn classifier, and the similarities that it is given.
TRAINING = 300.0
TRAINED_VALUE = 0.015
PREDICTION = 40.0
FEATURES = 4.0
EXACT_SIMILARITY = 3.0

# Counting states.
COUNT = 10.0
COUNTED_BELIEF = 0.2
SELECTED_ATOM = 1.5
DIAGRAM_CELL = 0.025
LISTED_MODEL = 5.0

# Moving states.
AIM = 30.0
AIMED_BELIEF = 0.4
FOLLOWED_ACTION = 12.0
DRAWN_VALUE = 2e-3
LEANING = 0.04
LAID_WIRE = 0.1
STAGE = 18.0
SWEPT_NODE = 6e-4
MOVE = 0.022
MOVED_WIRE = 0.007

# The general planner: its heuristic, its search, and its view of the beliefs.
PLANNED_ACTION = 15.0
PLAN = 60.0
RELAXATION = 6.0
RELAXED_NODE = 0.13
RELAXED_EDGE = 0.04
TESTED_STEP = 0.015
SEARCHED_BRANCH = 0.6
LOOKED_AHEAD = 0.12
REPLAYED_STEP = 0.12
WEIGHED_LOOK = 0.25
RECALLED_BELIEF = 0.25
SUBSTITUTED_PART = 0.15


def evaluating(connectives: int, states: int) -> float:
    """The work of evaluating formulas of this total size in so many states at once."""
    return connectives * (CONNECTIVE + states * CONNECTIVE_STATE)


def regressing(beliefs: int, states: int) -> float:
    """The work of a regression on so many beliefs over so many states."""
    return REGRESSION + beliefs * states * (REGRESSED_VALUE + beliefs * MULTIPLICATION)


@dataclass(slots=True)
class Spent:
    """What thinking has taken so far. Only the work is priced; the seconds are for the log.

    Attributes:
        work: The reasoner's, on questions, and the general planner's.
        guess_work: The guesser's.
        upkeep_work: On checking beliefs, and on loading them into the reasoner.
    """

    work: int = 0
    guess_work: int = 0
    upkeep_work: int = 0
    reasoning_seconds: float = field(default=0.0, compare=False)
    guessing_seconds: float = field(default=0.0, compare=False)
    upkeep_seconds: float = field(default=0.0, compare=False)

    @property
    def seconds(self) -> float:
        """The time of all three kinds."""
        return self.reasoning_seconds + self.guessing_seconds + self.upkeep_seconds

    @property
    def total(self) -> int:
        """All the work."""
        return self.work + self.guess_work + self.upkeep_work

    def __sub__(self, earlier: Spent) -> Spent:
        return Spent(
            self.work - earlier.work,
            self.guess_work - earlier.guess_work,
            self.upkeep_work - earlier.upkeep_work,
            self.reasoning_seconds - earlier.reasoning_seconds,
            self.guessing_seconds - earlier.guessing_seconds,
            self.upkeep_seconds - earlier.upkeep_seconds,
        )
