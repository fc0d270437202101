"""The HTML panels that the replay page and the live dashboard share."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from ...worlds.scene import Scene, Shape
from ..drawing.style import CURVE_STYLES, STYLES, common_size
from ..drawing.svg import scene_svg
from ..text import wording

_FOLDER = Path(__file__).parent
_MOST_POINTS = 400


def picture(scene: Scene | None, size: tuple[float, float] | None = None) -> Markup:
    return Markup("" if scene is None else scene_svg(scene, size))


def _codes(formulas: Iterable[str]) -> Markup:
    """A loop in the template would do, but a large run has millions of these."""
    return Markup("".join(map(_code, formulas)))


@lru_cache(maxsize=1 << 15)
def _code(formula: str) -> str:
    return f"<code>{escape(formula)}</code> "


def _swatches() -> dict[str, Markup]:
    shapes = (Shape("rect", 0.05, 0.05, 1.3, 1, "", status) for status in STYLES)
    return {one.status: picture(Scene(1.5, 1.15, [one])) for one in shapes if one.status != "plain"}


def _points(points: list[tuple[int, float]], span: int) -> list[str]:
    """As `x,y` in a box 100 wide and high. Step 1 is at the left edge and `span` at the right."""
    kept = points[:-1][:: len(points) // _MOST_POINTS + 1] + points[-1:]
    return [f"{100 * (x - 1) / max(span - 1, 1):.2f},{100 - 100 * y:.1f}" for x, y in kept]


def environment(folder: Path) -> Environment:
    """The templates in a folder. Every value is escaped, so users' text stays text."""
    return Environment(
        loader=FileSystemLoader(folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


@cache
def templates() -> Environment:
    pages = environment(_FOLDER)
    pages.globals.update(wording=wording, picture=picture, common_size=common_size)
    pages.globals.update(swatches=_swatches(), points=_points, curve_styles=CURVE_STYLES)
    pages.filters.update(percent="{:.0%}".format, clip=wording.clip, codes=_codes)
    return pages


@cache
def panels() -> Any:
    """The macros of panels.html, as functions that return HTML."""
    return templates().get_template("panels.html").module


def web_text(name: str) -> Markup:
    """One of our own scripts or style sheets."""
    return Markup((_FOLDER / name).read_text(encoding="utf-8"))
