"""Formulas as a circuit of gates, laid out in arrays for the compiled sampler."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..logic.counts import Count
from ..logic.formula import TRUE, And, Atom, Formula, Iff, Implies, Not, Or, Xor

ODD = -1
"""In place of a gate's `least`: the gate is true when its count, modulo 2, equals `most`."""

Integers = NDArray[np.int64]


class Circuit(NamedTuple):
    """The first nodes are the atoms and the rest are gates, each after its inputs.

    A gate counts its true inputs, and is true if the count is from `least` to `most`. A wire is
    written as twice the node at its far end, plus one if it negates.
    """

    least: Integers
    most: Integers
    starts: Integers
    """Node n feeds the gates `wires[starts[n] : starts[n + 1]]`."""
    wires: Integers
    outputs: Integers
    """A wire from the node that gives each formula's value."""


def build_circuit(formulas: Sequence[Formula], columns: Mapping[Atom, int]) -> Circuit:
    """The circuit of these formulas, whose atoms are the nodes numbered in `columns`."""
    bounds: list[tuple[int, int]] = []
    sources: list[int] = []
    targets: list[int] = []
    wire_of: dict[Formula, int] = {atom: 2 * column for atom, column in columns.items()}

    def wire_from(formula: Formula) -> int:
        if type(formula) is Not:
            return wire_from(formula.parts[0]) ^ 1
        if formula not in wire_of:
            inputs = [wire_of.get(part) or wire_from(part) for part in formula.parts]
            if type(formula) is Implies:
                inputs[0] ^= 1
            wire_of[formula] = gate = 2 * (len(columns) + len(bounds))
            bounds.append(_bounds(formula))
            sources.extend(inputs)
            targets.extend([gate] * len(inputs))
        return wire_of[formula]

    outputs = np.array(list(map(wire_from, formulas)), np.int64)
    least, most = np.zeros((2, len(columns) + len(bounds)), np.int64)
    least[len(columns) :], most[len(columns) :] = np.reshape(bounds, (-1, 2)).T
    nodes, negates = np.divmod(np.array(sources, np.int64), 2)
    wires = (np.array(targets, np.int64) | negates)[nodes.argsort(kind="stable")]
    starts = np.bincount(nodes + 1, minlength=len(least) + 1).cumsum(dtype=np.int64)
    return Circuit(least, most, starts, wires, outputs)


def _bounds(formula: Formula) -> tuple[int, int]:
    kind, inputs = type(formula), len(formula.parts)
    if isinstance(formula, Count):
        return formula.least, formula.most
    if kind is And:
        return inputs, inputs
    if kind is Or or kind is Implies:
        return 1, inputs
    if kind is Xor or kind is Iff:
        return ODD, int(kind is Xor)
    return (0, 0) if formula is TRUE else (1, 0)
