"""Oracles and generators that several test files share."""

import os
from itertools import product
from operator import eq, ge, le

import pytest
from hypothesis import strategies as st

from mesa_hunch.reasoning.logic.counts import Count
from mesa_hunch.reasoning.logic.formula import FALSE, TRUE, And, Atom, Iff, Implies, Not, Or, Xor


def lacking(reason):
    """Skip for want of an optional tool. CI installs them all, so there it fails."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def formulas(names="pqrst", max_leaves=10):
    leaves = st.sampled_from([*map(Atom, names), *map(Atom, names), TRUE, FALSE])
    binary = st.sampled_from([And, Or, Xor, Implies, Iff])
    return st.recursive(
        leaves,
        lambda inner: (
            inner.map(Not) | st.builds(lambda make, a, b: make(a, b), binary, inner, inner)
        ),
        max_leaves=max_leaves,
    )


def counting_formulas(names="pqrst", max_leaves=12):
    """Formulas with counts in and around them, some with repeats or bounds out of reach."""
    relations = st.sampled_from(["exactly", "at most", "at least"])

    def counts(inner):
        return st.builds(
            Count, relations, st.integers(0, 4), st.lists(inner, min_size=1, max_size=7)
        )

    return st.recursive(
        counts(formulas(names, 2)) | formulas(names, 2),
        lambda inner: counts(inner) | inner.map(Not) | st.builds(Implies, inner, inner),
        max_leaves=max_leaves // 4,
    )


def truth(formula, state):
    """A plain evaluator that shares nothing with the product's."""
    if isinstance(formula, Atom):
        return formula in state
    values = [truth(part, state) for part in formula.parts]
    match formula:
        case Not():
            return not values[0]
        case And():
            return all(values)
        case Or():
            return any(values)
        case Xor():
            return sum(values) % 2 == 1
        case Implies():
            return values[1] or not values[0]
        case Iff():
            return values[0] == values[1]
        case Count(relation=relation, bound=bound):
            return {"exactly": eq, "at most": le, "at least": ge}[relation](sum(values), bound)
    return formula is TRUE


def interpretations(atoms):
    for values in product([False, True], repeat=len(atoms)):
        yield frozenset(atom for atom, value in zip(atoms, values, strict=True) if value)


def legal_supports(blocks):
    """Every legal state of these blocks, by trying every support for every block."""
    for choice in product([*blocks, "Table"], repeat=len(blocks)):
        supports = dict(zip(blocks, choice, strict=True))
        loaded = [support for support in choice if support != "Table"]
        reached = list(blocks)
        for _ in blocks:
            reached = [supports[block] for block in reached if supports[block] != "Table"]
        if len(set(loaded)) == len(loaded) and not reached:
            yield supports
