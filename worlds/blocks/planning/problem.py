"""A block problem: where the blocks start, and what is wanted of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from ....reasoning.errors import InputError
from ....reasoning.logic.formula import Formula, all_of
from ..vocabulary import TABLE, Supports, check_names, covered, on

_MOST_LINKS_SHOWN = 6


@dataclass(frozen=True)
class BlockGoal:
    """What some blocks must rest on, and which must be clear. Other blocks may end anywhere.

    Attributes:
        supports: For some blocks, the block or `TABLE` that each must rest on.
        clear: The blocks that must have nothing on them.
        also: Further (block, support) pairs for blocks already in `supports`. They make the goal
            impossible, and are kept so that `obstacle` can say why.

    Example:
        >>> BlockGoal({"A": "B"}, clear=("A",)).formula
        parse('on(A,B) & ~covered(A)')
        >>> BlockGoal({"A": "B"}, clear=("B",)).obstacle()
        'B cannot be clear with A on it'
    """

    supports: Supports = field(default_factory=dict)
    clear: tuple[str, ...] = ()
    also: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, resting: Sequence[tuple[str, str]], clear: Sequence[str] = ()) -> BlockGoal:
        """Make a goal from (block, support) pairs, in which a block may appear more than once."""
        supports: dict[str, str] = {}
        also = [pair for pair in resting if supports.setdefault(*pair) != pair[1]]
        return cls(supports, tuple(dict.fromkeys(clear)), tuple(also))

    @property
    def formula(self) -> Formula:
        """The goal as a conjunction of literals."""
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
    """A legal start and a goal. The goal may be impossible: ask `goal.obstacle()`.

    Attributes:
        blocks: The names of the blocks.
        start: What each block rests on: another block, or `TABLE`.
        goal: What is wanted.
        held: The block that a PDDL file put in a robot's hand. In `start` it is on the table.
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
    # No two blocks share a support, so a walk down a tower ends, or returns to where it began.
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
