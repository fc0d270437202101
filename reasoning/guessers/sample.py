"""The population at one moment, and what the classifier makes of it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from .. import work
from ..kernel.states import States
from ..logic.formula import Atom
from .distributions import Backing, Distribution
from .ridge import Floats, KernelRidge

# A belief that this many states break gets half of its correction.
RIDGE_STATES = 2.0


@dataclass(frozen=True)
class Sample:
    """Weighted states that roughly fit the beliefs."""

    states: States
    columns: Mapping[Atom, int]
    weights: Floats
    broken: Floats
    """A row for each state, with a 1 for each of the formulas that it breaks."""
    paid: Floats
    """The penalty for breaking each formula that the weights allow for."""
    owed: Floats
    """Each formula's full penalty, which is infinite for a belief of full weight."""

    @property
    def work(self) -> float:
        """What `classified` takes."""
        taught = int(self.broken.any(axis=0).sum())
        return work.regressing(taught, len(self.weights)) if taught else 0

    def unclassified(self, backing: Backing) -> Distribution:
        """The states with their own weights."""
        return Distribution(self.states, self.columns, weights=self.weights, backing=backing)

    def classified(self, backing: Backing) -> Distribution:
        """The states once kernel ridge regression has made up for the penalties still owed."""
        # A belief that no state breaks has nothing to teach.
        taught, weights = np.flatnonzero(self.broken.any(axis=0)), self.weights
        if len(taught):
            kept, ridge = 1 - self.broken[:, taught].T, RIDGE_STATES * float(weights @ weights)
            regression = KernelRidge(kept, weights, 0.0, ridge)
            # The unpaid part of a penalty lowers the odds of breaking that belief by exp(-unpaid).
            left = (1 - regression.shares) * np.exp(self.paid - self.owed)[taught]
            weights = regression.state_weights(
                1 - left / np.maximum(left + regression.shares, 1e-9)
            )
        return Distribution(self.states, self.columns, weights=weights, backing=backing)

    def meets_beliefs(self) -> bool:
        """Whether some of the states keep all the laws and all the beliefs of full weight."""
        return bool(self.weights @ (self.broken @ (self.owed == np.inf) == 0) > 0.01)

    def is_narrow(self) -> bool:
        """Whether most of the states are repeats, which suggests that few fit the beliefs."""
        distinct = set(map(bytes, np.packbits(self.states.matrix(list(self.columns)), axis=1)))
        return 2 * len(distinct) < self.states.count
