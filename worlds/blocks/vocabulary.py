"""The words of the block world, after Ballout et al. (Section 4.1), and its states."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from string import ascii_uppercase

from ...reasoning.errors import InputError
from ...reasoning.logic.evaluation import State
from ...reasoning.logic.formula import ARGUMENT_PATTERN, Atom

TABLE = "Table"
"""The name of the table, as in `on("A", TABLE)`."""
TABLE_SPELLINGS = ("table", "tbl")

# The laws grow with the cube of this number.
MAX_BLOCKS = 100

Supports = Mapping[str, str]
"""What each block rests on: another block, or `TABLE`."""

REFERENCE_WORLDS: dict[int, list[list[str]]] = {
    12: [["A", "B"], ["C"]],
    20: [["A", "B"], ["C", "D"]],
    30: [["A", "B"], ["C", "D"], ["E"]],
}
"""The paper's three worlds, by their number of atoms. A tower is listed from the bottom up."""


@lru_cache(maxsize=1 << 15)
def on(block: str, support: str) -> Atom:
    """The atom that a block rests directly on something.

    Args:
        block: The name of the upper block.
        support: The name of the lower block, or `TABLE`.

    Returns:
        The atom `on(block,support)`.

    Example:
        >>> print(on("A", TABLE) & ~covered("A"))
        on(A,Table) & ~covered(A)
    """
    return Atom("on", block, support)


@lru_cache(maxsize=1 << 10)
def covered(block: str) -> Atom:
    """The atom that something rests on a block.

    Args:
        block: The name of the block.

    Returns:
        The atom `covered(block)`. Its negation says that the block is clear.
    """
    return Atom("covered", block)


def block_names(count: int) -> tuple[str, ...]:
    """A to Z, then AA, AB and so on."""
    check_count(count)
    prefixes = ["", *ascii_uppercase]
    return tuple(prefixes[index // 26] + ascii_uppercase[index % 26] for index in range(count))


def check_count(count: int) -> None:
    """Refuse a world of too few blocks, or too many."""
    if not 1 <= count <= MAX_BLOCKS:
        raise InputError(f"a world has 1 to {MAX_BLOCKS} blocks, not {count}")


def check_names(blocks: Iterable[str]) -> None:
    """Refuse names that could not be written in a formula or told apart. Case is ignored."""
    seen: set[str] = set()
    for block in blocks:
        if not re.fullmatch(ARGUMENT_PATTERN, block):
            raise InputError(f"{block!r} cannot name a block: use letters, digits, _ and -")
        if block.lower() in TABLE_SPELLINGS:
            raise InputError(f"{block!r} cannot name a block: it means the table")
        if block.lower() in seen:
            raise InputError(f"the block {block!r} is named twice (block names ignore case)")
        seen.add(block.lower())


def block_atoms(blocks: Sequence[str]) -> tuple[Atom, ...]:
    """Every atom about these blocks, in the paper's order."""
    atoms: list[Atom] = []
    for block in blocks:
        atoms.append(covered(block))
        atoms += [on(block, support) for support in (*blocks, TABLE) if support != block]
    return tuple(atoms)


def supports_of(towers: Iterable[Sequence[str]]) -> dict[str, str]:
    """What each block rests on, from towers listed bottom up."""
    return {
        block: support
        for tower in towers
        for support, block in zip((TABLE, *tower), tower, strict=False)
    }


def towers_of(supports: Supports) -> list[list[str]]:
    """The towers of a legal state, each listed bottom up."""
    resting_on = {support: block for block, support in supports.items()}
    towers = [[block] for block, support in supports.items() if support == TABLE]
    for tower in towers:
        while tower[-1] in resting_on:
            tower.append(resting_on[tower[-1]])
    return towers


def state_of(supports: Supports) -> State:
    """The atoms that are true when the blocks rest like this."""
    resting = [on(block, support) for block, support in supports.items()]
    return frozenset(resting + [covered(below) for below in supports.values() if below != TABLE])
