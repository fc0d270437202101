"""The moves that serve any world: flip an atom, or a few that share a formula."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import accumulate, chain
from typing import Any

import numpy as np

from ..logic.formula import Atom, Formula
from ..logic.priors import Moves

STEPS_PER_ATOM = 4


def flips_of(
    free: Sequence[Atom], formulas: Sequence[Formula], columns: Mapping[Atom, int]
) -> Moves:
    """Moves that flip only the `free` atoms.

    Their memory is a graph: each atom lists the formulas that have it, and each formula its atoms.
    """
    vertices = {atom: vertex for vertex, atom in enumerate(free)}
    edges: list[list[int]] = [[] for _ in free]
    for formula in formulas:
        members = [vertices[atom] for atom in formula.atoms if atom in vertices]
        if len(members) > 1:
            for member in members:
                edges[member].append(len(edges))
            edges.append(members)
    first_edge = 1 + len(free) + len(edges) + 1
    starts = accumulate(map(len, edges), initial=first_edge)
    memory = chain([len(free)], map(columns.__getitem__, free), starts, *edges)
    return Moves(_propose, np.fromiter(memory, np.int64), STEPS_PER_ATOM * len(free))


def _propose(state: Any, memory: Any, flips: Any, bits: int) -> int:
    """Flip the atoms on a short random walk. It never reads the state, so it is symmetric."""
    atoms = memory[0]
    vertex = (bits & 0xFFFFFF) * atoms >> 24
    flips[0] = memory[1 + vertex]
    wanted = (1, 1, 1, 2, 2, 2, 3, 4)[bits >> 60]
    for count in range(1, wanted):
        for _ in range(2):
            start, end = memory[1 + atoms + vertex], memory[2 + atoms + vertex]
            if start == end:
                return count
            bits = bits * 6364136223846793005 + 1442695040888963407  # Knuth's generator.
            vertex = memory[start + ((bits >> 40 & 0xFFFFFF) * (end - start) >> 24)]
        flips[count] = memory[1 + vertex]
    return wanted
