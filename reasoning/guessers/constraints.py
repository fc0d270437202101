"""Beliefs as penalties: how much less likely a state is for breaking each."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache
from math import inf, log1p

from ..kernel.lawful import POOL_SEED, drawn_states, lawful_states, positions, rate_penalties
from ..kernel.wide_counts import literal_count
from ..logic.evaluation import holds, substitute
from ..logic.formula import FALSE, TRUE, And, Atom, Formula, as_literal, conjuncts
from ..logic.laws import Laws
from .distributions import Distribution

PRIOR_SAMPLES = 4096
_RAREST, _RAREST_COUNT = 1e-6, 1e-250
_MOST_ATOMS_EXPANDED = 10

Constraints = dict[Formula, float]
"""For each formula, the log odds that it adds to the states that keep it. A firm one adds inf."""


def penalty_of(weight: float, prior: float) -> float:
    """That of a doubted belief. Alone, it then has the chance weight + (1 - weight) * prior."""
    return log1p(weight / (1 - weight) / prior)


def prior_distribution(laws: Laws) -> Distribution:
    """What the laws alone say, their rates aside. Get it with `laws.shared(prior_distribution)`."""
    return Distribution(lawful_states(laws, {}, PRIOR_SAMPLES, POOL_SEED), laws.shared(positions))


def law_clauses(laws: Laws) -> Constraints:
    """Laws that have no prior, as beliefs. Get them with `laws.shared(law_clauses)`."""
    parts = (part for law in (() if laws.prior else laws) for part in conjuncts(law.formula))
    return dict.fromkeys(parts, inf)


def prior_chance(formula: Formula, laws: Laws) -> float:
    """The formula's chance before any belief. It is never quite 0, since it gets divided by."""
    lawful, atoms = laws.shared(positions), formula.atoms
    if laws.rates and len(atoms) <= _MOST_ATOMS_EXPANDED:
        return max(_by_rates(formula, tuple(laws.rates.items())), _RAREST)
    is_sampled = laws.prior and not laws.shared(prior_distribution).is_exact
    if laws.rates or (is_sampled and all(map(lawful.__contains__, atoms))):
        states = laws.shared(drawn_states)
        return (states.where(formula).bit_count() + 0.5) / (states.count + 1)
    count = literal_count(formula)
    if count and lawful.keys().isdisjoint(count.signs):
        # A sample of coins would never hold a rare total, such as 40 of 256.
        return max(count.completions(0)[0] / (1 << len(count.signs)), _RAREST_COUNT)
    return max(laws.shared(prior_distribution).chance(formula), _RAREST)


def in_parts(beliefs: Mapping[Formula, float]) -> dict[Formula, float]:
    """The beliefs with their weights, and each firm conjunction taken apart."""
    parts: dict[Formula, float] = {}
    for belief, weight in beliefs.items():
        if weight < 1:
            parts.setdefault(belief, weight)
        elif type(belief) is And:
            parts.update(dict.fromkeys(belief.parts, weight))
        else:
            parts[belief] = weight
    return parts


def with_rates(constraints: Constraints, atoms: Iterable[Atom], laws: Laws) -> Constraints:
    """These constraints, and a penalty for each of the atoms that has its rarer value."""
    known = firm_literals(constraints)
    rates = rate_penalties([atom for atom in atoms if atom not in known], laws)
    return constraints | {usual: constraints.get(usual, 0) + rates[usual] for usual in rates}


def firm_beliefs(constraints: Constraints) -> list[Formula]:
    """Those of full weight."""
    return [belief for belief, penalty in constraints.items() if penalty == inf]


def firm_literals(constraints: Constraints) -> dict[Atom, bool]:
    return dict(filter(None, map(as_literal, firm_beliefs(constraints))))


@lru_cache(maxsize=1 << 14)
def _by_rates(formula: Formula, rates: tuple[tuple[str, float], ...]) -> float:
    """By Shannon expansion on the first atom."""
    if not formula.atoms:
        return float(holds(formula, ()))
    atom = formula.atoms[0]
    rate = dict(rates).get(atom.name, 0.5)
    true, false = (_by_rates(substitute(formula, {atom: one}), rates) for one in (TRUE, FALSE))
    return rate * true + (1 - rate) * false
