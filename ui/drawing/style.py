"""Breaks a scene's shapes into outlines and text, so that SVG and matplotlib draw alike."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import inf
from typing import NamedTuple

from ...worlds.scene import Scene, Shape, Status

_LETTER_WIDTH = 0.68
_MARGIN = 0.025
# The label of a shape no higher than this takes more of its height.
_FLAT = 0.7


class Style(NamedTuple):
    """How a status is drawn. Each has its own kind of line, for readers who cannot see colour."""

    fill: str
    line: str
    text: str
    weight: float = 0.035
    """The line's width, as a share of the shape's shorter side."""
    dashes: tuple[float, ...] = ()
    """Lengths of dash and gap, in line widths."""


STYLES: dict[Status, Style] = {
    "plain": Style("#e9dfcc", "#8a7b60", "#2b2618"),
    "known": Style("#2563b0", "#17437c", "#ffffff"),
    "guessed": Style("#ffe9ad", "#a86a00", "#573700", 0.055, (2.6, 1.6)),
    "unknown": Style("#f7f8fa", "#6b7484", "#5b6575", 0.045, (1, 1.8)),
    "wrong": Style("#ffdcd7", "#c22a1c", "#8f1a0f", 0.085),
}


class LineStyle(NamedTuple):
    """How a curve is drawn. Dashes, in line widths, tell the curves apart without colour."""

    colour: str
    dashes: tuple[float, ...] = ()


CURVE_STYLES = {
    "belief": LineStyle("#17866b", (5, 1.5, 1, 1.5)),
    "proof": LineStyle("#2563b0"),
    "guess": LineStyle("#cf7f00", (3, 1.5)),
    "coverage": LineStyle("#7c8594", (1, 2)),
}


SENDER_STYLES = [
    *CURVE_STYLES.values(),
    LineStyle("#7a3b9c", (6, 2)),
    LineStyle("#c22a1c", (2, 1)),
]
COST_COLOURS = {
    "moves": "#9aa5b5",
    "failed_moves": "#c22a1c",
    "looks": "#17866b",
    "thinking": "#2563b0",
    "guessing": "#e5a52b",
    "upkeep": "#8fb8e8",
    "waiting": "#3b4252",
    "messages": "#7a3b9c",
}


class Outline(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    radius: float | None
    """Of the corners. None makes an ellipse."""
    style: Style
    line_width: float


class Stroke(NamedTuple):
    """A straight line."""

    start: tuple[float, float]
    stop: tuple[float, float]
    colour: str


class Text(NamedTuple):
    """Text centred on x, with its baseline at y."""

    x: float
    y: float
    size: float
    text: str
    colour: str
    bold: bool = True


def primitives(shape: Shape) -> Iterator[Outline | Stroke | Text]:
    """What to draw for a shape, back to front. A wrong one gets a cross at its corner."""
    style, side = _style(shape), min(shape.width, shape.height)
    if shape.kind == "line":
        stop = shape.x + shape.width, shape.y + shape.height
        yield Stroke(
            (shape.x, shape.y), stop, shape.colour if _is_colour(shape.colour) else style.line
        )
        return
    if shape.kind == "text":
        yield from _labels(shape, 0.9, shape.colour if _is_colour(shape.colour) else "#4a5361")
        return
    # A large shape, such as a cell of a grid, keeps the fine line of a small one.
    unit = min(side, 1)
    radius = None if shape.kind == "circle" else unit * 0.13
    yield Outline(shape.x, shape.y, shape.width, shape.height, radius, style, unit * style.weight)
    yield from _labels(shape, 0.55 if shape.height > _FLAT else 0.72, style.text)
    if shape.status == "wrong":
        size = min(max(shape.width, shape.height), 1) * 0.34
        # On a small shape it juts out, so as not to hide the label.
        inset = size * (1.1 if side > 1.5 else 0.56)
        x, y = shape.x + shape.width - inset, shape.y + shape.height - inset
        yield Outline(x, y, size, size, None, Style(style.line, "#ffffff", ""), size * 0.08)
        yield Text(x + size / 2, y + size * 0.1, size * 1.27, "×", "#ffffff")


def smallest_text(scene: Scene) -> float:
    """The size of its smallest text, in its own units. Infinite if it has none."""
    return min(map(_smallest_text, scene.shapes), default=inf)


@lru_cache(maxsize=1 << 14)
def _smallest_text(shape: Shape) -> float:
    sizes = (one.size for one in primitives(shape) if isinstance(one, Text))
    return min(filter(None, sizes), default=inf)


def common_size(scenes: Iterable[Scene | None]) -> tuple[float, float]:
    """The width and height that hold any of the scenes, so that all can be drawn to one scale."""
    sizes = [(scene.width, scene.height) for scene in scenes if scene] or [(1, 1)]
    return max(width for width, _ in sizes), max(height for _, height in sizes)


def view_box(scene: Scene, size: tuple[float, float] | None) -> tuple[float, float, float, float]:
    """Left, bottom, width and height of the view, with the scene at the foot of `size`."""
    width, height = size or common_size([scene])
    margin = _MARGIN * max(width, height) or 1
    return (scene.width - width) / 2 - margin, -margin, width + 2 * margin, height + 2 * margin


def _is_colour(text: str) -> bool:
    return bool(re.fullmatch(r"#[0-9a-fA-F]{6}", text))


def _style(shape: Shape) -> Style:
    style = STYLES[shape.status]
    if shape.status != "plain" or not _is_colour(shape.colour):
        return style
    red, green, blue = bytes.fromhex(shape.colour[1:])
    is_dark = 0.3 * red + 0.59 * green + 0.11 * blue < 140
    return style._replace(fill=shape.colour, text="#ffffff" if is_dark else style.text)


def _labels(shape: Shape, share: float, colour: str) -> Iterator[Text]:
    rows = [(shape.label, 0.5, share, True)]
    if shape.note:
        rows = [(shape.label, 0.71, 0.48, True), (shape.note, 0.27, 0.455, False)]
    for text, level, tallest, bold in rows:
        if text:
            size = min(shape.height * tallest, shape.width * 0.88 / (len(text) * _LETTER_WIDTH))
            baseline = shape.y + shape.height * level - size * 0.36
            yield Text(shape.x + shape.width / 2, baseline, size, text, colour, bold)
