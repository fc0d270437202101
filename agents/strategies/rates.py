"""Restates beliefs about atoms that have known rates, for a guesser that takes atoms for coins.

To a guesser, a belief of weight w has the chance w + (1 - w) * p, where p is its chance before.
So a weighted literal can stand for a rate, and any other weight can be corrected for its p.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache

from ...reasoning.logic.evaluation import holds, substitute
from ...reasoning.logic.formula import FALSE, TRUE, Atom, Formula, as_literal, labelled

# A rate of 0 or 1 must still give way to a percept.
_SUREST = 1 - 1e-9
_MOST_ATOMS_CORRECTED = 10


def over_fair_coins(
    beliefs: Mapping[Formula, float], open_atoms: Iterable[Atom], rates: Mapping[str, float]
) -> dict[Formula, float]:
    """Weighted formulas that give over fair coins what these beliefs give over the rates."""
    chances = {atom: rates.get(atom.name, 0.5) for atom in sorted(open_atoms, key=str)}
    restated: dict[Formula, float] = {}
    for belief, weight in beliefs.items():
        if weight == 1:
            restated[belief] = weight
        elif literal := as_literal(belief):
            atom, value = literal
            chances[atom] = weight * value + (1 - weight) * rates.get(atom.name, 0.5)
        else:
            odds = weight / (1 - weight) * _rarity(belief, tuple(rates.items()))
            restated[belief] = min(odds / (1 + odds), _SUREST)
    return restated | {
        labelled(atom, chance > 0.5): min(abs(2 * chance - 1), _SUREST)
        for atom, chance in chances.items()
        if chance != 0.5
    }


@lru_cache(maxsize=1 << 14)
def _rarity(formula: Formula, rates: tuple[tuple[str, float], ...]) -> float:
    """How many times likelier the formula is over fair coins than over the rates."""
    if len(formula.atoms) > _MOST_ATOMS_CORRECTED:
        return 1.0
    return max(_chance(formula, {}), 1e-9) / max(_chance(formula, dict(rates)), 1e-9)


def _chance(formula: Formula, rates: Mapping[str, float]) -> float:
    """By Shannon expansion on the first atom."""
    if not formula.atoms:
        return float(holds(formula, ()))
    atom = formula.atoms[0]
    rate = rates.get(atom.name, 0.5)
    if_true, if_false = (_chance(substitute(formula, {atom: one}), rates) for one in (TRUE, FALSE))
    return rate * if_true + (1 - rate) * if_false
