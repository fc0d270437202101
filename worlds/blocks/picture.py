"""Describes blocks on a table as a scene, from opinions that may clash or be missing."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ...reasoning.logic.formula import Atom
from ..scene import Opinion, Opinions, Scene, Shape
from .vocabulary import TABLE, covered, on

_PITCH, _WIDTH, _HEIGHT = 1.3, 1.16, 0.94
_TABLE_TOP = 0.3
_HOVER, _LID = 0.7, 0.62
_HOVERING_PER_COLUMN = 3

Places = dict[str, tuple[str, Opinion]]
"""What each block is shown on, and the opinion that puts it there."""


def block_scene(blocks: Sequence[str], opinions: Opinions) -> Scene:
    """Each stack stands in its lowest block's own column, so pictures can be compared by eye.

    A stack whose place is unknown hovers over a question mark.
    """
    places = _places(_claims(tuple(blocks), opinions))
    stacks = _stacks(blocks, places)
    standing = [stack for stack in stacks if stack[0] in places]
    hovering = [stack for stack in stacks if stack[0] not in places]
    needed = len(standing) + math.ceil(len(hovering) / _HOVERING_PER_COLUMN)
    columns = max(min(len(blocks), max(8, math.ceil(2.2 * math.sqrt(len(blocks))))), needed)
    levels = dict.fromkeys(range(columns), _TABLE_TOP)
    shapes = [Shape("rect", 0, 0, columns * _PITCH, _TABLE_TOP - 0.04, colour="#8a7b60")]
    for stack in standing + hovering:
        home = blocks.index(stack[0]) * columns // len(blocks)
        column = min((level, abs(column - home), column) for column, level in levels.items())[2]
        drawn = list(_stack_shapes(stack, column, levels[column], places, opinions))
        shapes += drawn
        levels[column] = math.inf if stack[0] in places else drawn[-1].y + 1
    top = max(shape.y + shape.height for shape in shapes)
    return Scene(columns * _PITCH, max(top, _TABLE_TOP + min(len(blocks), 3)), shapes)


@lru_cache(maxsize=4)
def _rivals(blocks: tuple[str, ...]) -> list[list[Atom]]:
    return [[on(block, other) for other in (TABLE, *blocks) if other != block] for block in blocks]


def _claims(blocks: tuple[str, ...], opinions: Opinions) -> list[tuple[Atom, Opinion]]:
    """Where blocks are held to rest, surest first. Only unstated places need inference."""
    stated = [next(filter(opinions.stated, rivals), None) for rivals in _rivals(blocks)]
    taken = {atom.args[1] for atom in stated if atom is not None} - {TABLE}
    worth_asking = (
        atom
        for found, rivals in zip(stated, _rivals(blocks), strict=True)
        for atom in (rivals if found is None else [found])
        if atom is found or atom.args[1] not in taken
    )
    claims = [(atom, seen) for atom in worth_asking if (seen := opinions(atom)) and seen.value]
    return sorted(claims, key=lambda claim: -(claim[1].confidence or 2))


def _places(claims: list[tuple[Atom, Opinion]]) -> Places:
    """A claim that would share a block with a surer one, or close a cycle, is left out."""
    places: Places = {}
    loaded: set[str] = set()
    for atom, opinion in claims:
        block, support = atom.args
        lowest = support
        while lowest in places:
            lowest = places[lowest][0]
        if block not in places and lowest != block and (support == TABLE or support not in loaded):
            places[block] = support, opinion
            loaded.add(support)
    return places


def _stacks(blocks: Sequence[str], places: Places) -> list[list[str]]:
    above = {support: block for block, (support, _) in places.items()}
    stacks = [[block] for block in blocks if block not in places or places[block][0] == TABLE]
    for stack in stacks:
        while stack[-1] in above:
            stack.append(above[stack[-1]])
    return stacks


def _stack_shapes(
    stack: list[str], column: int, y: float, places: Places, opinions: Opinions
) -> Iterator[Shape]:
    x = column * _PITCH + (_PITCH - _WIDTH) / 2
    if stack[0] not in places:
        yield Shape("text", x, y + 0.06, _WIDTH, _HOVER - 0.16, "?")
        y += _HOVER
    for level, block in enumerate(stack):
        opinion = places[block][1] if block in places else Opinion(True, "unknown")
        yield Shape("rect", x, y + level, _WIDTH, _HEIGHT, block, opinion.status, opinion.note)
    # A lid stands for some block held to be on top, or marks a top that is wrongly held clear.
    lid = opinions(covered(stack[-1]))
    if lid and (lid.value or lid.status == "wrong"):
        label = (lid.note or "?") if lid.value else "top"
        yield Shape("rect", x, y + len(stack), _WIDTH, _LID, label, lid.status)
