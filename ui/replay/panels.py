"""The HTML panels that the replay page and the live dashboard share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from math import ceil, floor, log10
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from ...worlds.scene import Scene, Shape
from ..drawing.style import COST_COLOURS, CURVE_STYLES, SENDER_STYLES, STYLES
from ..drawing.svg import scene_svg
from ..text import causes, plans, reasons, wording
from .timeline import trend

_FOLDER = Path(__file__).parent
_MOST_POINTS = 400


def picture(scene: Scene | None) -> Markup:
    return Markup("" if scene is None else scene_svg(scene, tight=True))


def _codes(formulas: Iterable[str]) -> Markup:
    """A loop in the template would do, but a large run has millions of these."""
    return Markup("".join(map(_code, formulas)))


@lru_cache(maxsize=1 << 15)
def _code(formula: str) -> str:
    return f"<code>{escape(formula)}</code> "


@lru_cache(maxsize=1 << 15)
def _marked(formula: str, mark: str) -> Markup:
    """A formula, with what is known of its truth."""
    if not mark:
        return Markup(_code(formula))
    shown = "✓" if mark == "true" else mark
    html = Markup('<span class="claim" data-mark="{}"><code>{}</code><small>{}</small></span> ')
    return html.format(mark, formula, shown)


def _swatches() -> dict[str, Markup]:
    shapes = (Shape("rect", 0.05, 0.05, 1.3, 1, "", status) for status in STYLES)
    return {one.status: picture(Scene(1.5, 1.15, [one])) for one in shapes if one.status != "plain"}


def _points(points: list[tuple[int, float]], span: int) -> list[str]:
    """As `x,y` in a box 100 wide and high. Each of `span` steps is in the middle of its slot."""
    kept = points[:-1][:: len(points) // _MOST_POINTS + 1] + points[-1:]
    return [f"{100 * (x - 0.5) / span:.2f},{100 - 100 * y:.1f}" for x, y in kept]


def _stairs(levels: list[tuple[int, float]], span: int) -> list[tuple[int, float]]:
    """A level that holds until the step before it changes, and to the end."""
    ends = [step - 1 for step, _ in levels[1:]] + [span]
    spells = zip(levels, ends, strict=True)
    return [point for (step, level), end in spells for point in ((step, level), (end, level))]


def _round_up(value: float) -> float:
    """A round figure for the top of an axis, whose half is round too."""
    step = 2 * 10 ** floor(log10(value / 4))
    return ceil(value / step) * step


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
    pages.globals.update(wording=wording, reasons=reasons, causes=causes)
    pages.globals.update(marked=_marked, swatches=_swatches())
    pages.globals.update(
        points=_points, stairs=_stairs, trend=trend, round_up=_round_up, cost_colours=COST_COLOURS
    )
    pages.globals.update(plans=plans, curve_styles=CURVE_STYLES, sender_styles=SENDER_STYLES)
    pages.filters.update(
        percent=wording.percent, clip=wording.clip, codes=_codes, total=Counter.total
    )
    return pages


@cache
def panels(name: str = "panels") -> Any:
    """The macros of one template, as functions that return HTML."""
    return templates().get_template(f"{name}.html").module


def panel_styles() -> Markup:
    """The style sheets of those macros."""
    names = ("panels", "questions", "charts", "plan")
    return Markup().join(web_text(f"{name}.css") for name in names)


def web_text(name: str) -> Markup:
    """One of our own scripts or style sheets."""
    return Markup((_FOLDER / name).read_text(encoding="utf-8"))
