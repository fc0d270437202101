"""Random formulas, by Algorithm 1 of Ballout et al."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..errors import InputError
from .formula import And, Atom, Formula, Not, Or

if TYPE_CHECKING:
    from numpy.random import Generator


def random_formula(atoms: Sequence[Atom], rng: Generator, *, as_printed: bool = False) -> Formula:
    """One formula over the atoms, with `~`, `&` and `|`.

    A branch at level n stops with chance (n+1)/(n+4), which is what gave the authors' data. The
    paper prints (n+3)/(n+4), which makes three formulas in four a bare atom: that is `as_printed`.
    """
    if not atoms:
        raise InputError("a random formula needs at least one atom")
    ways_to_go_on = 1 if as_printed else 3

    def grow(level: int) -> Formula:
        if rng.random() * (level + 4) >= ways_to_go_on:
            return atoms[int(rng.random() * len(atoms))]
        connective = (Not, And, Or)[int(rng.random() * 3)]
        if connective is Not:
            return Not(grow(level + 1))
        return (And if connective is And else Or)(grow(level + 1), grow(level + 1))

    return grow(0)


def random_formulas(
    atoms: Sequence[Atom], count: int, rng: Generator, *, stated_rules: bool = False
) -> list[Formula]:
    """A data set of formulas.

    The paper states two rules that its data does not keep: no formula comes twice, and at most
    half as many formulas as there are atoms have a single atom. `stated_rules` keeps both.
    """
    if not stated_rules:
        return [random_formula(atoms, rng) for _ in range(count)]
    if len(set(atoms)) < 2:
        raise InputError("the stated rules need at least two atoms")
    found: dict[Formula, None] = {}
    literals = 0
    while len(found) < count:
        formula = random_formula(atoms, rng)
        is_literal = len(formula.atoms) == 1
        if formula not in found and not (is_literal and literals >= len(atoms) // 2):
            found[formula] = None
            literals += is_literal
    return list(found)
