"""A scene as SVG, for the replay page, the live dashboard and notebooks."""

from __future__ import annotations

from functools import lru_cache
from html import escape

from ...worlds.scene import Scene, Shape
from .style import Outline, Stroke, Text, primitives, view_box

# Browsers draw text badly at font sizes below one unit.
_SCALE = 100
_DEFAULT_HEIGHT = 260


def scene_svg(scene: Scene, size: tuple[float, float] | None = None, tight: bool = False) -> str:
    """An `<svg>` that needs no style sheet. Scenes of one `size` share a scale.

    A `tight` one has no margin, and gives its width as `--across` for a style sheet to scale.
    """
    is_tight = tight and scene.width > 0 and scene.height > 0
    left, bottom, width, height = (
        (0, 0, scene.width, scene.height) if is_tight else view_box(scene, size)
    )
    box = " ".join(map(_units, (left, -bottom - height, width, height)))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="scene" role="img" viewBox="{box}" '
        f'width="{_DEFAULT_HEIGHT * width / height:.0f}" height="{_DEFAULT_HEIGHT}" '
        f'style="--across: {width:g}" preserveAspectRatio="xMidYMax meet" text-anchor="middle" '
        f'font-family="system-ui, sans-serif">{"".join(map(_shape, scene.shapes))}</svg>'
    )


@lru_cache(maxsize=1 << 14)
def _shape(shape: Shape) -> str:
    status = "" if shape.status == "plain" else shape.status
    title = escape(", ".join(filter(None, (shape.agent or shape.label, status, shape.note))))
    parts = map(_mark, primitives(shape))
    name = "" if shape.kind == "text" else escape(shape.label)
    agent = shape.agent and f' data-agent="{escape(shape.agent)}"'
    return (
        f'<g data-status="{escape(shape.status)}" data-name="{name}"{agent}>'
        f"{title and f'<title>{title}</title>'}{''.join(parts)}</g>"
    )


def _mark(mark: Outline | Stroke | Text) -> str:
    if not isinstance(mark, Stroke):
        return _outline(mark) if isinstance(mark, Outline) else _text(mark)
    ends = " ".join(f"{_units(x)} {_units(-y)}" for x, y in (mark.start, mark.stop))
    return f'<path d="M{ends}" stroke="{mark.colour}" vector-effect="non-scaling-stroke"/>'


def _outline(outline: Outline) -> str:
    x, y, width, height, radius, style, line_width = outline
    corners = (width / 2, height / 2) if radius is None else (radius, radius)
    dashes = " ".join(_units(length * line_width) for length in style.dashes)
    return (
        f'<rect x="{_units(x)}" y="{_units(-y - height)}" width="{_units(width)}" '
        f'height="{_units(height)}" rx="{_units(corners[0])}" ry="{_units(corners[1])}" '
        f'fill="{style.fill}" stroke="{style.line}" stroke-width="{_units(line_width)}"'
        + (f' stroke-dasharray="{dashes}"/>' if dashes else "/>")
    )


def _text(label: Text) -> str:
    x, y, size, text, colour, bold = label
    return (
        f'<text x="{_units(x)}" y="{_units(-y)}" font-size="{_units(size)}" fill="{colour}" '
        f'font-weight="{700 if bold else 500}">{escape(text)}</text>'
    )


def _units(length: float) -> str:
    return f"{round(length * _SCALE, 1):g}"
