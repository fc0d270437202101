"""Describes the cave as a scene: each cell with its status and what is thought to be in it."""

from __future__ import annotations

from collections.abc import Iterator

from .. import Opinion, Opinions, Scene, Shape
from .cave import HAS_GOLD, Cave, Cell, at, breeze, gold, pit, stench, wumpus

_SIDE = 2.4
_TOKEN = 1.0
_ROW = 0.39
_FOOT = 0.7
_WORST_FIRST = ("wrong", "unknown", "guessed", "known", "plain")
_TOKENS = (
    (at, "me", "#2563b0"),
    (pit, "pit", "#23272f"),
    (wumpus, "W", "#7a3b9c"),
    (gold, "gold", "#f2c230"),
)


def cave_scene(cave: Cave, opinions: Opinions) -> Scene:
    side, carried = cave.size * _SIDE, opinions(HAS_GOLD)
    has_gold = bool(carried and carried.value)
    shapes = [shape for cell in cave.cells for shape in _cell(cell, opinions, has_gold)]
    if carried and has_gold:
        shapes.append(Shape("rect", side / 2 - 2, 0, 4, 0.6, "has the gold", carried.status))
    return Scene(side, side + _FOOT, shapes)


def _cell(cell: Cell, opinions: Opinions, has_gold: bool) -> Iterator[Shape]:
    x, y = (cell[0] - 1) * _SIDE, (cell[1] - 1) * _SIDE + _FOOT
    dangers = opinions(pit(cell)), opinions(wumpus(cell))
    status = min((seen.status if seen else "unknown" for seen in dangers), key=_WORST_FIRST.index)
    floor = Shape("rect", x + 0.06, y + 0.06, _SIDE - 0.12, _SIDE - 0.12, colour="#f5efe2")
    # A paler blue than a known token's, so that what stands in the cell can be seen.
    yield floor._replace(colour="#d5e5f8") if status == "known" else floor._replace(status=status)
    yield Shape("text", x + 0.1, y + _SIDE - 0.5, 0.85, _ROW, f"{cell[0]},{cell[1]}")
    felt = [sign(cell).name for sign in (breeze, stench) if _is_sure(opinions(sign(cell)))]
    for row, text in enumerate(reversed(_risks(*dangers) or felt)):
        yield Shape("text", x + 0.1, y + 0.1 + row * _ROW, _SIDE - 0.2, _ROW, text)
    here = [
        (label, seen, colour)
        for kind, label, colour in _TOKENS
        if (seen := opinions(kind(cell))) and seen.value and not (kind is gold and has_gold)
    ]
    size = min(_TOKEN, (_SIDE - 0.3) / max(len(here), 1))
    for place, (label, seen, colour) in enumerate(here):
        left, low = x + _SIDE / 2 + (place - len(here) / 2) * size, y + 0.08 + 2 * _ROW
        yield Shape("circle", left, low, size, size, label, seen.status, seen.note, colour)


def _is_sure(seen: Opinion | None) -> bool:
    return bool(seen and seen.value and seen.confidence is None)


def _risks(*dangers: Opinion | None) -> list[str]:
    """The guessed chance of each danger that is thought to be absent, unless it rounds to 0."""
    return [
        f"{name} {1 - seen.confidence:.0%}"
        for name, seen in zip(("pit", "W"), dangers, strict=True)
        if seen and not seen.value and seen.confidence and seen.confidence < 0.995
    ]
