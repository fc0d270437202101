"""Work: the one unit in which reasoners, guessers and upkeep count their computation.

One unit is one resolution step. Everything else counts its own operations, and converts them by
the constants here. They are ratios of CPU time, which `benchmarks/work.py` checks. No clock is
read while an agent runs, so runs repeat.
"""

from __future__ import annotations

from dataclasses import dataclass, field, fields

# Loading beliefs into the resolution reasoner, and indexing them for its first search.
LOAD = 3.0
LOADED_BELIEF = 0.1
LOADED_LITERAL = 0.1
INDEXED_LITERAL = 0.05

# MiniSat.
SAT_CALL = 2.0
SAT_CLAUSE = 0.25
SAT_PROPAGATION = 0.04

# Revising beliefs.
CHECKED_BELIEF = 0.1


@dataclass(slots=True)
class Spent:
    """What thinking has taken so far. Only the work is priced; the seconds are for the log.

    Attributes:
        work: The reasoner's, on questions.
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
    def total(self) -> int:
        """All the work."""
        return self.work + self.guess_work + self.upkeep_work

    def __sub__(self, earlier: Spent) -> Spent:
        names = (one.name for one in fields(self))
        return Spent(*(getattr(self, name) - getattr(earlier, name) for name in names))
