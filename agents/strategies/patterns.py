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

# With so few open atoms the guesser counts the states, so its answer depends on nothing else.
MOST_OPEN_ATOMS = 12

_Pattern = tuple[Formula, tuple[int, ...]]
"""A formula over the atoms x0, x1, …, and the problem's number for each of those."""


class SmallProblem:
    """Weighted premises, with their atoms numbered in order of appearance."""

    def __init__(self, premises: Mapping[Formula, float]) -> None:
        self._numbers: dict[Atom, int] = {}
        self._premises = tuple((self._pattern(one), weight) for one, weight in premises.items())

    def guess(self, question: Formula) -> Guess | None:
        """What the `world` guesser would say, or None if it cannot count the states."""
        return _counted(self._premises, self._pattern(question))

    def _pattern(self, formula: Formula) -> _Pattern:
        numbers = self._numbers
        return _shape(formula), tuple(
            numbers.setdefault(one, len(numbers)) for one in formula.atoms
        )


@lru_cache(maxsize=1 << 15)
def _counted(premises: tuple[tuple[_Pattern, float], ...], question: _Pattern) -> Guess | None:
    guesser = _fitted(premises)
    guess = guesser.guess(_instance(question))
    return guess if guesser.method == "count" else None


@lru_cache(maxsize=64)
def _fitted(premises: tuple[tuple[_Pattern, float], ...]) -> Guesser:
    guesser = make_guesser("world")
    guesser.fit([_instance(one) for one, _ in premises], [weight for _, weight in premises])
    return guesser


@lru_cache(maxsize=1 << 15)
def _shape(formula: Formula) -> Formula:
    return _renamed(formula, {atom: _atom(place) for place, atom in enumerate(formula.atoms)})


@lru_cache(maxsize=1 << 12)
def _instance(pattern: _Pattern) -> Formula:
    shape, numbers = pattern
    return _renamed(shape, {_atom(place): _atom(number) for place, number in enumerate(numbers)})


@lru_cache(maxsize=1 << 10)
def _atom(number: int) -> Atom:
    return Atom(f"x{number}")


def _renamed(formula: Formula, names: Mapping[Atom, Atom]) -> Formula:
    if type(formula) is Atom:
        return names[formula]
    parts = [_renamed(part, names) for part in formula.parts]
    return formula.with_parts(parts) if parts else formula
