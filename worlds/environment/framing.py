"""Puts axes and a key round the picture of a space."""

from __future__ import annotations

from typing import Any

from ..scene import Scene, Shape
from .layouts import Layout

WINDOW = 9
"""The cells across a picture of part of a grid."""

Key = list[tuple[Any, str, str]]
"""For each entry, the kind of shape, its name and its colour."""


def framed(shapes: list[Shape], layout: Layout, key: Key, *, shrink: bool) -> Scene:
    """The scene. Pictures share one scale, so a large space must `shrink` to a window's size."""
    longest = max(layout.width, layout.height)
    scale = min(WINDOW / longest, 1) if shrink else 1
    letter = max(longest * scale, WINDOW / 2) / 40
    across, up = layout.ticks
    # Even without axes, there is room for a node's name and for what juts out of a cell.
    left = round(max(letter * (1 + max((len(text) for _, text in up), default=0)), 0.6 * scale), 2)
    foot = round(max(2 * letter, 0.5 * scale), 2)
    placed = [Shape._make(_placed(shape[:5], scale, left, foot) + shape[5:]) for shape in shapes]
    for at, text in across:
        wide = (len(text) + 1) * letter
        placed.append(Shape("text", left + at * scale - wide / 2, 0, wide, 1.4 * letter, text))
    for at, text in up:
        placed.append(Shape("text", 0, foot + at * scale - 0.7 * letter, left, 1.4 * letter, text))
    width = max(2 * left + layout.width * scale, WINDOW / 2)
    return _with_key(Scene(width, foot + (layout.height + 0.2) * scale, placed), key, letter)


def _placed(box: tuple[Any, ...], scale: float, left: float, foot: float) -> tuple[Any, ...]:
    kind, x, y, width, height = box
    return kind, left + x * scale, foot + y * scale, width * scale, height * scale


def _with_key(scene: Scene, key: Key, letter: float) -> Scene:
    """The scene, with the key in rows above it."""
    shapes, x, y, size = list(scene.shapes), 0.0, scene.height + letter / 2, 1.5 * letter
    for kind, name, colour in key:
        if x and x + (len(name) + 3) * letter > scene.width:
            x, y = 0.0, y + 2 * letter
        shapes.append(Shape(kind, x, y, size, size, colour=colour))
        shapes.append(Shape("text", x + size, y, (len(name) + 1) * letter, size, name))
        x += (len(name) + 4) * letter
    return Scene(scene.width, y + size, shapes)
