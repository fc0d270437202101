"""The literals that some beliefs force, found without search."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..logic.formula import TRUE, And, Atom, Formula, Implies, Not, Or

Literals = Sequence[tuple[Atom, bool]]


def forced(formula: Formula, truth: bool, value: Callable[[Atom], bool | None]) -> Literals | None:
    """New literals that must hold for the formula to have this truth value, or None if it cannot.

    `value` tells what is already settled. Parities are not looked into.
    """
    if type(formula) is Atom:
        settled = value(formula)
        return ((formula, truth),) if settled is None else () if settled is truth else None
    kind, parts = type(formula), formula.parts
    if kind is Not:
        return forced(parts[0], not truth, value)
    if kind is not And and kind is not Or and kind is not Implies:
        return () if parts or (formula is TRUE) is truth else None
    wanted = truth is not (kind is Implies)
    if (kind is And) is truth:
        needed: list[tuple[Atom, bool]] = []
        for part in parts:
            literals = forced(part, wanted, value)
            if literals is None:
                return None
            needed += literals
            wanted = truth
        return needed
    only_way = None
    for part in parts:
        literals = forced(part, wanted, value)
        if literals is not None:
            if only_way is not None or not literals:
                return ()
            only_way = literals
        wanted = truth
    return only_way
