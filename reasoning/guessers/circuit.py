"""Formulas as a circuit of gates, laid out in arrays for the compiled sampler."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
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
    fed: dict[int, list[int]] = {}
    gates: dict[Formula, int] = {}

    def wire_from(formula: Formula) -> int:
        if type(formula) is Atom:
            return 2 * columns[formula]
        if type(formula) is Not:
            return wire_from(formula.parts[0]) ^ 1
        if formula not in gates:
            inputs = list(map(wire_from, formula.parts))
            if type(formula) is Implies:
                inputs[0] ^= 1
            gates[formula] = gate = 2 * (len(columns) + len(bounds))
            bounds.append(_bounds(formula))
            for wire in inputs:
                fed.setdefault(wire >> 1, []).append(gate | wire & 1)
        return gates[formula]

    outputs = list(map(wire_from, formulas))
    least, most = np.zeros((2, len(columns) + len(bounds)), np.int64)
    least[len(columns) :], most[len(columns) :] = np.reshape(bounds, (-1, 2)).T
    sizes = np.zeros(len(least) + 1, np.int64)
    sizes[1:][list(fed)] = list(map(len, fed.values()))
    wires = _integers(chain.from_iterable(fed[node] for node in sorted(fed)))
    return Circuit(least, most, sizes.cumsum(dtype=np.int64), wires, _integers(outputs))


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


def _integers(values: Iterable[int]) -> Integers:
    return np.fromiter(values, np.int64)
