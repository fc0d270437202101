"""Guesses each small problem once, whatever its atoms are called.

A crowd on a grid meets the same few problems over and over, each time about other cells.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

from ...reasoning.guessers.factory import make_guesser
from ...reasoning.guessers.guesser import Guesser
from ...reasoning.guessers.guesses import Guess
from ...reasoning.logic.formula import Atom, Formula
from ...reasoning.logic.laws import Laws

# With so few open atoms the guesser counts the states, so its answer depends on nothing else.
MOST_OPEN_ATOMS = 12
_PLAIN = "_x"

_Pattern = tuple[Formula, tuple[Atom, ...]]
"""A formula over the atoms _x(0), _x(1), …, and the problem's own atom for each of those."""
_Premises = tuple[tuple[_Pattern, float], ...]
_Rates = tuple[tuple[str, float], ...]


class SmallProblem:
    """Weighted premises, with their atoms numbered in order of appearance.

    An atom keeps its predicate only if that has a rate.
    """

    def __init__(self, premises: Mapping[Formula, float], rates: Mapping[str, float]) -> None:
        self._numbered: dict[Atom, Atom] = {}
        self._rates = rates
        self._premises = tuple((self._pattern(one), weight) for one, weight in premises.items())

    def guess(self, question: Formula) -> Guess | None:
        """What the `world` guesser would say, or None if it cannot count the states."""
        return _counted(self._premises, tuple(self._rates.items()), self._pattern(question))

    def _pattern(self, formula: Formula) -> _Pattern:
        numbered = self._numbered
        for atom in formula.atoms:
            if atom not in numbered:
                numbered[atom] = _atom(
                    atom.name if atom.name in self._rates else _PLAIN, len(numbered)
                )
        return _shape(formula), tuple(map(numbered.__getitem__, formula.atoms))


@lru_cache(maxsize=1 << 15)
def _counted(premises: _Premises, rates: _Rates, question: _Pattern) -> Guess | None:
    guesser = _fitted(premises, rates)
    guess = guesser.guess(_instance(question))
    return guess if guesser.method == "count" else None


@lru_cache(maxsize=64)
def _fitted(premises: _Premises, rates: _Rates) -> Guesser:
    guesser = make_guesser("world", rates_alone(rates))
    guesser.fit([_instance(one) for one, _ in premises], [weight for _, weight in premises])
    return guesser


@lru_cache(maxsize=16)
def rates_alone(rates: _Rates) -> Laws:
    """Laws that have these rates, and nothing else."""
    return Laws(rates=dict(rates))


@lru_cache(maxsize=1 << 15)
def _shape(formula: Formula) -> Formula:
    atoms = enumerate(formula.atoms)
    return _renamed(formula, {atom: _atom(_PLAIN, place) for place, atom in atoms})


@lru_cache(maxsize=1 << 12)
def _instance(pattern: _Pattern) -> Formula:
    shape, atoms = pattern
    return _renamed(shape, {_atom(_PLAIN, place): atom for place, atom in enumerate(atoms)})


@lru_cache(maxsize=1 << 10)
def _atom(predicate: str, number: int) -> Atom:
    return Atom(predicate, number)


def _renamed(formula: Formula, names: Mapping[Atom, Atom]) -> Formula:
    if type(formula) is Atom:
        return names[formula]
    parts = [_renamed(part, names) for part in formula.parts]
    return formula.with_parts(parts) if parts else formula
