"""The block world's own moves, by which the guesser walks from one legal state to another.

Of n blocks, each has a number from 0, and n stands for the table or for no block. A state has the
atoms in the order of `block_atoms`: for each block, `covered` and then its n `on` atoms. The memory
holds n, then what each block was last found to rest on and to carry, which saves most searches.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from ...reasoning.logic.priors import Moves


def block_moves(blocks: int) -> Moves:
    memory = np.full(1 + 2 * blocks, blocks, np.int64)
    return Moves(_propose, memory, blocks * blocks // 8 + 16)


def has_no_loop(states: NDArray[np.uint8], blocks: int) -> NDArray[np.bool_]:
    """For each state, whether every block leads down to the table."""
    by_block = states[:, : blocks * (blocks + 1)].reshape(len(states), blocks, blocks + 1)
    below = by_block[:, :, 1:].argmax(axis=2)
    below += below >= np.arange(blocks)
    below = np.column_stack([below, np.full(len(states), blocks)])
    # Each round doubles the distance gone down. The table rests on itself.
    for _ in range(blocks.bit_length()):
        below = np.take_along_axis(below, below, axis=1)
    return (below == blocks).all(axis=1)


@register_jitable
def _on(blocks: int, block: int, support: int) -> int:
    return block * (blocks + 1) + support + (support < block)


@register_jitable
def _below(state: Any, memory: Any, block: int) -> int:
    blocks, support = memory[0], memory[1 + block]
    if not state[_on(blocks, block, support)]:
        support = 0
        while support == block or not state[_on(blocks, block, support)]:
            support += 1
        memory[1 + block] = support
    return support


@register_jitable
def _above(state: Any, memory: Any, block: int) -> int:
    nothing = blocks = memory[0]
    if not state[block * (blocks + 1)]:
        return nothing
    load = memory[1 + blocks + block]
    if load == nothing or not state[_on(blocks, load, block)]:
        load = 0
        while load == block or not state[_on(blocks, load, block)]:
            load += 1
        memory[1 + blocks + block] = load
    return load


@register_jitable
def _base(state: Any, memory: Any, block: int) -> int:
    support = _below(state, memory, block)
    while support != memory[0]:
        block, support = support, _below(state, memory, support)
    return block


def _propose(state: Any, memory: Any, flips: Any, bits: int) -> int:
    """One of four moves on two random blocks, x and y. Each is as likely as its undoing.

    By `kind`: 0 and 1 swap what they rest on, and 2 and 3 what they carry, if their towers differ.
    4 splits a tower between them or joins their towers. 5 to 7 move a run of blocks.
    """
    table = nothing = blocks = memory[0]
    x, y = (bits & 0xFFFF) * blocks >> 16, (bits >> 16 & 0xFFFF) * blocks >> 16
    kind, under_x, under_y = bits >> 32 & 7, _below(state, memory, x), _below(state, memory, y)
    stay = (nothing, table, table)
    # Each change is a block, what it rests on, and what it will rest on.
    first = second = third = stay
    if kind < 5:
        if kind == 4 and under_x == y:
            first = (x, y, table)
        elif _base(state, memory, x) == _base(state, memory, y):
            return 0
        elif kind < 2:
            first, second = (x, under_x, under_y), (y, under_y, under_x)
        elif kind < 4:
            first, second = (_above(state, memory, x), x, y), (_above(state, memory, y), y, x)
        elif under_x == table and _above(state, memory, y) == nothing:
            first = (x, table, y)
    else:
        # Lift out a run of one to three blocks, from x up, and put it in anywhere.
        top, touches_y = x, x == y
        for _ in range((0, 0, 1, 2)[bits >> 35 & 3]):
            top = _above(state, memory, top)
            if top == nothing:
                return 0
            touches_y |= top == y
        over_run, goes_under = _above(state, memory, top), bits >> 37 & 1
        first = (over_run, top, under_x)
        if x == y and goes_under:
            second = (x, under_x, table)
        elif touches_y or y == (over_run if goes_under else under_x):
            return 0
        elif not goes_under:
            second, third = (x, under_x, y), (_above(state, memory, y), y, top)
        elif under_y == table:
            second, third = (x, under_x, table), (y, table, top)
        else:
            return 0
    count = 0
    for block, old, new in (first, second, third):
        if block != nothing and old != new:
            for support in (old, new):
                flips[count] = _on(blocks, block, support)
                flips[count + 1] = support * (blocks + 1)
                count += 1 if support == table else 2
    return count
