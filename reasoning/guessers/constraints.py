"""Beliefs as penalties: how much less likely a state is for breaking each."""

from __future__ import annotations

from collections.abc import Mapping
from math import inf, log1p
from typing import NamedTuple

from ..kernel.lawful import POOL_SEED, lawful_states, positions
from ..kernel.wide_counts import literal_count
from ..logic.formula import Atom, Formula, as_literal, conjuncts
from ..logic.laws import Laws
from .votes import Vote

PRIOR_SAMPLES = 4096
_RAREST, _RAREST_COUNT = 1e-6, 1e-250


class Constraint(NamedTuple):
    """A belief's weight, which is the chance that it is sound, and its chance before any belief."""

    weight: float
    prior: float

    @property
    def penalty(self) -> float:
        """The log odds that the belief adds. Alone, it then has the chance w + (1 - w) * prior."""
        return inf if self.weight == 1 else log1p(self.weight / (1 - self.weight) / self.prior)


Constraints = dict[Formula, Constraint]


def prior_vote(laws: Laws) -> Vote:
    """What the laws alone say. Get it with `laws.shared(prior_vote)`."""
    return Vote(lawful_states(laws, {}, PRIOR_SAMPLES, POOL_SEED), laws.shared(positions))


def law_clauses(laws: Laws) -> Constraints:
    """Laws that have no prior, as beliefs. Get them with `laws.shared(law_clauses)`."""
    parts = (part for law in (() if laws.prior else laws) for part in conjuncts(law.formula))
    # The 0.25 is no true chance. The lower it is, the higher the population sets a law's penalty.
    return dict.fromkeys(parts, Constraint(1.0, 0.25))


def prior_chance(formula: Formula, laws: Laws) -> float:
    """The formula's chance by the laws alone. It is never quite 0, since it gets divided by."""
    count = literal_count(formula)
    if count and laws.shared(positions).keys().isdisjoint(count.signs):
        # A sample of coins would never hold a rare total, such as 40 of 256.
        return max(count.completions(0)[0] / (1 << len(count.signs)), _RAREST_COUNT)
    return max(laws.shared(prior_vote).chance(formula), _RAREST)


def constraints_of(
    beliefs: Mapping[Formula, float], laws: Laws, old: Constraints, whole: bool = False
) -> Constraints:
    """The beliefs, with firm conjunctions taken apart unless `whole`. `old` saves work."""
    found: Constraints = {}
    for belief, weight in beliefs.items():
        for part in conjuncts(belief) if weight == 1 and not whole else (belief,):
            if part not in found or found[part].weight < weight:
                chance = old[part].prior if part in old else prior_chance(part, laws)
                found[part] = Constraint(weight, chance)
    return found


def firm_beliefs(constraints: Constraints) -> list[Formula]:
    """Those of full weight."""
    return [belief for belief, constraint in constraints.items() if constraint.weight == 1]


def firm_literals(constraints: Constraints) -> dict[Atom, bool]:
    return dict(filter(None, map(as_literal, firm_beliefs(constraints))))
