"""The compiled inner loop: the Metropolis algorithm over the states of a circuit.

numba takes a while to import, so import this module only when states are about to move.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from math import exp
from typing import Any

import numpy as np
from numba import cfunc, njit, typeof, types
from numba.extending import register_jitable
from numpy.typing import NDArray

from ..clock import setting_up
from ..logic.priors import Moves
from .circuit import ODD, Circuit
from .compiling import compiled

_INTEGERS = types.CPointer(types.int64)
_PROPOSAL = types.int64(types.CPointer(types.uint8), _INTEGERS, _INTEGERS, types.int64)
_STRIDE = np.uint64(0x9E3779B97F4A7C15)
MOST_FLIPS = 1024


def sweep(
    states: NDArray[np.uint8],
    circuit: Circuit,
    graded: NDArray[np.bool_],
    penalties: NDArray[np.floating],
    leanings: NDArray[np.float64],
    moves: Moves,
    seed: int,
) -> NDArray[np.float32]:
    """Move each state in place, and return a row for each with a 1 for every formula it breaks.

    A state's energy is the penalties of the formulas that it breaks, less the `leanings` of its
    true atoms. Its chance tends to exp(-energy).

    A `graded` count pays its penalty once for each unit by which its total misses the bounds. With
    a flat penalty, nothing would lead a state from 128 true atoms towards 40.
    """
    broken = np.empty((len(states), len(circuit.outputs)), np.float32)
    walk = (_proposal(moves.propose), moves.memory, moves.steps, np.uint64(seed))
    _sweeper()(states, *circuit, graded, penalties, leanings, *walk, broken)
    return broken


@cache
def _proposal(propose: Callable[..., int]) -> Any:
    with setting_up():
        return compiled(cfunc, propose, _PROPOSAL).ctypes


@cache
def _sweeper() -> Any:
    integers, floats = types.int64[::1], types.float64[::1]
    circuit = (integers,) * len(Circuit._fields)
    walk = (typeof(_proposal(_stay)), integers, types.int64, types.uint64)
    signature = (types.uint8[:, ::1], *circuit, types.bool_[::1], floats, floats, *walk)
    with setting_up():
        return compiled(njit, _sweep, (*signature, types.float32[:, ::1]))


def _stay(state: Any, memory: Any, flips: Any, bits: int) -> int:
    """A proposal that only shows numba the type of one."""
    return 0


def _sweep(
    states: Any,
    least: Any,
    most: Any,
    starts: Any,
    wires: Any,
    outputs: Any,
    graded: Any,
    penalties: Any,
    leanings: Any,
    propose: Any,
    memory: Any,
    steps: int,
    seed: Any,
    broken: Any,
) -> None:
    nodes = len(least)
    values: Any = np.empty(nodes, np.uint8)
    counts: Any = np.empty(nodes, np.int64)
    pending, flips = np.empty(1 + 2 * len(wires), np.int64), np.empty(MOST_FLIPS, np.int64)
    rewards, slopes = np.zeros(nodes), np.zeros(nodes)
    for atom in range(len(leanings)):
        rewards[atom] = leanings[atom]
    for index in range(len(outputs)):
        rewards[outputs[index] >> 1] += penalties[index] * (1 - 2 * (outputs[index] & 1))
        slopes[outputs[index] >> 1] += penalties[index] * graded[index]
    atoms = states.shape[1]
    for row in range(len(states)):
        for atom in range(atoms):
            values[atom] = states[row, atom]
        for gate in range(atoms, len(values)):
            counts[gate] = 0
        for node in range(len(values)):
            if node >= atoms:
                values[node] = _gate_value(counts[node], least[node], most[node])
            for wire in range(starts[node], starts[node + 1]):
                counts[wires[wire] >> 1] += values[node] ^ wires[wire] & 1
        for _ in range(steps):
            seed += _STRIDE + _STRIDE
            count = propose(values.ctypes, memory.ctypes, flips.ctypes, _scramble(seed))
            # The first turn makes the move. If it is refused, the second turn flips it back.
            for turn in range(2):
                gain = 0.0
                for index in range(count):
                    pending[0], waiting = flips[index], 1
                    while waiting:
                        waiting -= 1
                        node = pending[waiting]
                        if node >= atoms and values[node] == _gate_value(
                            counts[node], least[node], most[node]
                        ):
                            continue
                        values[node] ^= 1
                        gain += rewards[node] * (2.0 * values[node] - 1)
                        for wire in range(starts[node], starts[node + 1]):
                            pending[waiting] = gate = wires[wire] >> 1
                            count_was = counts[gate]
                            counts[gate] += 1 if values[node] ^ wires[wire] & 1 else -1
                            if slopes[gate]:
                                gain += slopes[gate] * (
                                    _excess(count_was, least[gate], most[gate])
                                    - _excess(counts[gate], least[gate], most[gate])
                                )
                            waiting += 1
                if turn or gain >= 0 or _scramble(seed + _STRIDE) < exp(gain) * 2.0**63:
                    break
        for atom in range(atoms):
            states[row, atom] = values[atom]
        for index in range(len(outputs)):
            node = outputs[index] >> 1
            broken[row, index] = values[node] == outputs[index] & 1
            if graded[index]:
                broken[row, index] += _excess(counts[node], least[node], most[node])


@register_jitable
def _gate_value(count: int, least: int, most: int) -> bool:
    return count & 1 == most if least == ODD else least <= count <= most


@register_jitable
def _excess(count: int, least: int, most: int) -> int:
    """How much further than 1 the count is outside its bounds."""
    return max(least - count, count - most, 1) - 1


@register_jitable
def _scramble(bits: Any) -> Any:
    """SplitMix64, which turns a counter into random bits."""
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(1))
