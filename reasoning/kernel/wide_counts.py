"""Exact similarity for a count of many literals, whose truth table is too long to write.

A count depends only on how many of its literals are true. So its chance, given any values of some
of its atoms, is a sum of binomial coefficients.
"""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from itertools import accumulate
from math import comb
from typing import NamedTuple

import numpy as np

from ..logic.counts import Count
from ..logic.evaluation import evaluate
from ..logic.formula import Atom, Formula, Not, as_literal
from .states import alternating, unpack


class LiteralCount(NamedTuple):
    """A count of literals over distinct atoms, or the negation of one."""

    signs: dict[Atom, bool]
    least: int
    most: int
    negated: bool

    def completions(self, fixed: int) -> list[int]:
        """For 0 to `fixed` true literals among so many: the ways for the rest to make it true."""
        rest = len(self.signs) - fixed
        below = [0, *accumulate(_binomials(rest))]

        def fewer_than(bound: int) -> int:
            return below[min(max(bound, 0), rest + 1)]

        ways = [
            max(fewer_than(self.most + 1 - true) - fewer_than(self.least - true), 0)
            for true in range(fixed + 1)
        ]
        return [(1 << rest) - each for each in ways] if self.negated else ways


def literal_count(formula: Formula) -> LiteralCount | None:
    """The formula as a `LiteralCount`, if it is one."""
    negated = False
    while type(formula) is Not:
        formula, negated = formula.parts[0], not negated
    if not isinstance(formula, Count):
        return None
    signs = dict(filter(None, map(as_literal, formula.parts)))
    if len(signs) < len(formula.parts):
        return None
    return LiteralCount(signs, formula.least, formula.most, negated)


def agreement(count: LiteralCount, other: Formula) -> Fraction:
    """The exact similarity to another `LiteralCount`, or to a formula of few atoms."""
    shared = sum(atom in count.signs for atom in other.atoms)
    second = literal_count(other)
    others = _models_of_count(count, second) if second else _models_of_table(count, other)
    ours = count.completions(shared)
    our_rest, their_rest = (1 << (len(atoms) - shared) for atoms in (count.signs, other.atoms))
    agreeing = sum(
        ours[true] * others[true]
        + (our_rest - ours[true]) * (comb(shared, true) * their_rest - others[true])
        for true in range(shared + 1)
    )
    return Fraction(agreeing, our_rest * their_rest << shared)


def _models_of_table(count: LiteralCount, formula: Formula) -> list[int]:
    """The formula's models, by how many of the count's literals over its atoms are true."""
    atoms, size = formula.atoms, 1 << len(formula.atoms)
    columns = {atom: alternating(1 << bit, size) for bit, atom in enumerate(atoms)}
    models = np.flatnonzero(unpack([evaluate(formula, columns, (1 << size) - 1)], size))
    shared = sum(1 << bit for bit, atom in enumerate(atoms) if atom in count.signs)
    negative = sum(1 << bit for bit, atom in enumerate(atoms) if count.signs.get(atom) is False)
    true = np.bitwise_count((models ^ negative) & shared)
    return np.bincount(true, minlength=shared.bit_count() + 1).tolist()


def _models_of_count(count: LiteralCount, other: LiteralCount) -> list[int]:
    """The same for another count, whose shared literals have the same sign or the opposite."""
    shared = other.signs.keys() & count.signs.keys()
    alike = Counter(other.signs[atom] == count.signs[atom] for atom in shared)
    completions, opposite_ways = other.completions(len(shared)), _binomials(alike[False])
    models = [0] * (len(shared) + 1)
    for same, ways in enumerate(_binomials(alike[True])):
        for opposite, more_ways in enumerate(opposite_ways):
            true_for_other = same + alike[False] - opposite
            models[same + opposite] += ways * more_ways * completions[true_for_other]
    return models


def _binomials(size: int) -> list[int]:
    """A row of Pascal's triangle."""
    return [*accumulate(range(size), lambda last, k: last * (size - k) // (k + 1), initial=1)]
