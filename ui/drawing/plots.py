"""Draws a world, an agent's beliefs and the accuracy curves with matplotlib."""

from __future__ import annotations

from functools import lru_cache
from os import PathLike
from typing import TYPE_CHECKING, Any, cast

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Ellipse, FancyBboxPatch, Patch, PathPatch
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.ticker import MaxNLocator, PercentFormatter
from matplotlib.transforms import Affine2D

from ...reasoning.errors import InputError
from ...scenarios.log.curves import Accuracy, Chart
from ...scenarios.log.reader import RunLog, pick_agent
from ...worlds.base import BaseWorld
from ...worlds.scene import Scene
from ..text import wording
from .style import CURVE_STYLES, STYLES, Outline, Stroke, Text, primitives, view_box

if TYPE_CHECKING:
    from ...scenarios.running.model import HunchModel

RunSource = str | PathLike[str]
_MOST_DOTS = 300


def draw_scene(
    scene: Scene, ax: Axes | None = None, size: tuple[float, float] | None = None
) -> Axes:
    """Draw any scene.

    Args:
        scene: What to draw.
        ax: By default, the current axes.
        size: The width and height in view. Scenes drawn at one size share a scale.

    Returns:
        The axes.
    """
    ax = ax or _current_axes()
    left, bottom, width, height = view_box(scene, size)
    ax.set(xlim=(left, left + width), ylim=(bottom, bottom + height), aspect="equal", anchor="S")
    ax.set_axis_off()
    ax.apply_aspect()
    points_per_unit = ax.bbox.width / width * 72 / ax.figure.dpi
    for shape in scene.shapes:
        for mark in primitives(shape):
            # Unlike add_patch, this does not work out the data limits, which are set already.
            ax.add_artist(_patch(mark, points_per_unit))
    return ax


def draw_world(
    source: BaseWorld | HunchModel | RunSource, ax: Axes | None = None, *, step: int | None = None
) -> Axes:
    """Draw the true world.

    Args:
        source: A world or a model, drawn as it is now; or a saved `Run` or its folder.
        ax: By default, the current axes.
        step: A step of a saved run. By default, its end.

    Returns:
        The axes.
    """
    if _is_running(source, step):
        return draw_scene(cast(BaseWorld, getattr(source, "world", source)).scene(), ax)
    return draw_scene(RunLog(cast(RunSource, source)).state(step).world_scene, ax)


def draw_beliefs(
    source: HunchModel | RunSource,
    ax: Axes | None = None,
    *,
    agent: str | None = None,
    step: int | None = None,
    legend: bool = True,
) -> Axes:
    """Draw the world as an agent believes it.

    Args:
        source: A model, drawn as it is now; or a saved `Run` or its folder.
        ax: By default, the current axes.
        agent: Its name. By default, the first agent.
        step: A step of a saved run. By default, its end.
        legend: Whether to explain the colours below the picture.

    Returns:
        The axes.
    """
    if _is_running(source, step):
        scene = cast("HunchModel", source).believed_scene(agent)
    else:
        log = RunLog(cast(RunSource, source))
        scene = log.state(step).believed_scene(pick_agent(agent, log.names))
    if scene is None:
        raise InputError("this run stopped before its first step")
    ax = draw_scene(scene, ax)
    if legend:
        add_legend(ax)
    return ax


def draw_accuracy(run: RunSource, ax: Axes | None = None, *, probes: bool = False) -> Axes:
    """Draw each source's accuracy so far, and the coverage, against the step.

    Args:
        run: A saved `Run`, or its folder.
        ax: By default, the current axes.
        probes: Whether to chart the probes instead of the questions that plans asked.

    Returns:
        The axes.
    """
    accuracy = RunLog(run).state().accuracy
    chart = accuracy.probes if probes else accuracy.questions
    return _draw_chart(chart, accuracy.last_step, ax or _current_axes())


def accuracy_figure(accuracy: Accuracy) -> Figure:
    """What accuracy.png shows."""
    charts = accuracy.charts
    figure = Figure(figsize=(1 + 5 * len(charts), 4.2), dpi=130, layout="constrained")
    for chart, ax in zip(charts, figure.subplots(1, len(charts), squeeze=False)[0], strict=True):
        _draw_chart(chart, accuracy.last_step, ax)
    return figure


def add_legend(ax: Axes) -> None:
    """Say under a picture of beliefs what its four styles mean."""
    keys = [
        Patch(
            facecolor=style.fill,
            edgecolor=style.line,
            label=status,
            **_line(style.weight * 24, style.dashes),
        )
        for status, style in STYLES.items()
        if status != "plain"
    ]
    place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "ncols": len(keys)}
    ax.legend(handles=keys, frameon=False, fontsize=8, columnspacing=1, handlelength=1.4, **place)


def _draw_chart(chart: Chart, last_step: int, ax: Axes) -> Axes:
    for curve in chart.curves.values():
        if curve.so_far:
            label = f"{curve.name} {wording.share(curve)} ({curve.part:,}/{curve.whole:,})"
            colour, dashes = CURVE_STYLES[curve.name]
            style = {"marker": "o", "markevery": [-1], "markersize": 4, **_line(2, dashes)}
            ax.plot(*zip(*curve.so_far, strict=True), label=label, color=colour, **style)
    guesses = chart.curves["guess"]
    if 0 < len(guesses.each_step) <= _MOST_DOTS:
        dots = {"s": 14, "color": CURVE_STYLES["guess"].colour, "alpha": 0.4, "linewidths": 0}
        ax.scatter(*zip(*guesses.each_step, strict=True), label="guesses of one step", **dots)
    ax.set(title=chart.title, xlabel="step", ylabel="accuracy so far", ylim=(-0.03, 1.04))
    ax.set_xlim(0.5, max(last_step, 1) * 1.01 + 0.5)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(axis="y", color="#e0e4ea")
    ax.set_axisbelow(True)
    if chart.asked:
        ax.legend(
            loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=2, frameon=False, fontsize=9
        )
    else:
        ax.text(0.5, 0.5, "none were asked", ha="center", transform=ax.transAxes)
    return ax


def _current_axes() -> Axes:
    from matplotlib import pyplot

    return pyplot.gca()


def _is_running(source: object, step: int | None) -> bool:
    """Whether it is a world or a model. Testing for `HunchModel` would import Mesa."""
    running = isinstance(getattr(source, "world", source), BaseWorld)
    if running and step is not None:
        raise InputError("only a saved run has earlier steps: give its folder, or no step")
    return running


def _line(width: float, dashes: tuple[float, ...]) -> dict[str, Any]:
    return {"linewidth": width, "linestyle": (0, dashes) if dashes else "solid"}


def _patch(mark: Outline | Stroke | Text, points_per_unit: float) -> Patch:
    if isinstance(mark, Stroke):
        return PathPatch(Path([mark.start, mark.stop]), edgecolor=mark.colour, linewidth=0.7)
    return _text(mark) if isinstance(mark, Text) else _outline(mark, points_per_unit)


def _outline(outline: Outline, points_per_unit: float) -> Patch:
    x, y, width, height, radius, style, line_width = outline
    options = _line(line_width * points_per_unit, style.dashes)
    options.update(facecolor=style.fill, edgecolor=style.line)
    if radius is None:
        return Ellipse((x + width / 2, y + height / 2), width, height, **options)
    return FancyBboxPatch((x, y), width, height, f"round,pad=0,rounding_size={radius}", **options)


def _text(label: Text) -> Patch:
    """Text as a path, so that it keeps its size against its shape however the figure is scaled."""
    x, y, size, text, colour, bold = label
    path = _centred_path(text, bold).transformed(Affine2D().scale(size).translate(x, y))
    return PathPatch(path, facecolor=colour, linewidth=0)


@lru_cache(maxsize=4096)
def _centred_path(text: str, bold: bool) -> Path:
    if not text.strip():
        return Path([(0, 0)])
    font = FontProperties(family="DejaVu Sans", weight="bold" if bold else "normal")
    # A dollar sign would start mathtext.
    path = TextPath((0, 0), text.replace("$", r"\$"), size=1, prop=font)
    box = path.get_extents()
    return path.transformed(Affine2D().translate(-(box.x0 + box.x1) / 2, 0))
