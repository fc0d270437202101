"""A block problem: where the blocks start, and what is wanted of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from ...reasoning.errors import InputError
from ...reasoning.logic.formula import Formula, all_of
from .vocabulary import TABLE, Supports, check_names, covered, on

_MOST_LINKS_SHOWN = 6


@dataclass(frozen=True)
class BlockGoal:
    """What some blocks must rest on, and which must be clear. Other blocks may end anywhere.

    `also` holds further (block, support) pairs for blocks already in `supports`. A goal with any
    is impossible, but files state such goals, and `obstacle` must be able to say so.
    """

    supports: Supports = field(default_factory=dict)
    clear: tuple[str, ...] = ()
    also: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, resting: Sequence[tuple[str, str]], clear: Sequence[str] = ()) -> BlockGoal:
        """The goal that each block rests on its support, however often a block is named."""
        supports: dict[str, str] = {}
        also = [pair for pair in resting if supports.setdefault(*pair) != pair[1]]
        return cls(supports, tuple(dict.fromkeys(clear)), tuple(also))

    @property
    def formula(self) -> Formula:
        resting = [on(*pair) for pair in (*self.supports.items(), *self.also)]
        return all_of([*resting, *(~covered(block) for block in self.clear)])

    @property
    def blocks(self) -> tuple[str, ...]:
        """The blocks that the goal names."""
        named = [name for pair in (*self.supports.items(), *self.also) for name in pair]
        return tuple(name for name in dict.fromkeys([*named, *self.clear]) if name != TABLE)

    def obstacle(self) -> str | None:
        """Why no state satisfies the goal, or None if some state does."""
        for block, support in self.also:
            return f"{block} cannot rest on both {self.supports[block]} and {support}"
        if TABLE in self.clear:
            return "the table cannot be clear"
        clear = set(self.clear)
        for block, support in self.supports.items():
            if support in clear:
                return f"{support} cannot be clear with {block} on it"
        return _flaw(self.supports)


@dataclass(frozen=True)
class BlockProblem:
    """A legal start and a goal, which may be impossible: ask `goal.obstacle()`.

    `held` names a block that a file put in a robot's hand. `start` has it set down on the table.
    """

    blocks: tuple[str, ...]
    start: Supports
    goal: BlockGoal
    held: str | None = None

    def __post_init__(self) -> None:
        check_names(self.blocks)
        check_start(self.blocks, self.start)
        check_goal(self.blocks, self.goal)


def check_start(blocks: Sequence[str], start: Supports) -> None:
    """Refuse a start that is not a legal state of exactly these blocks."""
    known = {*blocks, TABLE}
    for name in (*start, *start.values()):
        if name not in known:
            raise InputError(f"the start names {name!r}, which is not one of the blocks")
    for block in blocks:
        if block not in start:
            raise InputError(f"the start does not say what {block} rests on")
    if flaw := _flaw(start):
        raise InputError(f"the start is impossible: {flaw}")


def check_goal(blocks: Sequence[str], goal: BlockGoal) -> None:
    """Refuse a goal about other blocks than these."""
    known = set(blocks)
    for name in goal.blocks:
        if name not in known:
            raise InputError(f"the goal names {name!r}, which is not one of the blocks")


def _flaw(supports: Supports) -> str | None:
    """Why blocks cannot rest like this, if they cannot."""
    if TABLE in supports:
        return "the table cannot rest on anything"
    load: dict[str, str] = {}
    for block, support in supports.items():
        if support == block:
            return f"{block} cannot rest on itself"
        if support != TABLE and load.setdefault(support, block) != block:
            return f"{load[support]} and {block} cannot both rest on {support}"
    # With one load for each block, a walk down either ends or returns to where it began.
    unvisited = dict(supports)
    for first in supports:
        walk = [first]
        while walk[-1] in unvisited:
            walk.append(unvisited.pop(walk[-1]))
        if len(walk) > 1 and walk[-1] == first:
            if len(walk) > _MOST_LINKS_SHOWN:
                walk[_MOST_LINKS_SHOWN - 2 : -1] = ["..."]
            return f"the blocks form a cycle: {' on '.join(walk)}"
    return None
