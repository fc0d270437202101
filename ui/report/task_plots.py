"""Plots of the strategies on the task. To add one to every report, yield it in `task_plots`."""

from __future__ import annotations

from collections.abc import Iterator
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ...scenarios.experiments.conclusions import Conclusion
from ...scenarios.experiments.measures import COST, PROBES
from ...scenarios.experiments.results import Results
from ...scenarios.experiments.rows import groups, has_any
from ...scenarios.experiments.task_scores import summarise
from .drawing import (
    Plot,
    add_legend,
    as_percent,
    colours,
    column,
    error_bars,
    label,
    looks,
    numbered,
    title,
    with_intervals,
)
from .tables import cell_name, lacks

_MOST_MAPS = 12
_MOST_TICKS = 12
# The letters of tick labels that fit side by side under a panel.
_TICK_LETTERS = 40
_SHARES = {
    "solved": "solved",
    "guess_accuracy": "guesses right",
    "proved_share": "questions proved",
    "probe_coverage": "probes answered",
    "probe_accuracy": "answers right",
}


class _Panel(NamedTuple):
    """A column of a summary, as one panel of a figure."""

    column: str
    title: str
    is_share: bool = True

    def values(self, rows: Any) -> tuple[Any, Any]:
        """The means and their error bars. What is infinite cannot be drawn."""
        rows = rows.replace([np.inf, -np.inf], np.nan)
        has_interval = f"{self.column}_low" in rows
        return rows[self.column], error_bars(rows, self.column) if has_interval else None

    def name(self, axes: Any, axis: Any) -> None:
        axes.set_title(title(self.title, 34 if axis.axis_name == "y" else 24))
        if self.is_share:
            as_percent(axis)
        if self.column == "solved":
            axes.set(**{f"{axis.axis_name}lim": (-0.03, 1.03)})


def task_plots(results: Results) -> Iterator[Plot]:
    measure = results.measure.column
    bars = with_intervals(results.standings, measure)
    bars += " What is infinite is not drawn." * any(results.summary["infinite"])
    caption = f"Means, and paired differences from {results.standings['baseline'].iloc[0]}. {bars}"
    yield Plot("strategies", caption, _strategies(results))
    if len(results.by_episode):
        bands = with_intervals(results.by_episode, "cost").replace("Bars", "Bands")
        caption = f"The learning curve: each episode's mean over the seeds. {bands}"
        yield Plot("episodes", caption, _episodes(results))
    for place, key in enumerate(results.keys):
        along = f"along {key}" + ", averaged over the other keys" * (len(results.keys) > 1)
        mean, gap, *shares = _panels(results, results.summary["baseline"].iloc[0])
        # A strategy does not differ from itself.
        means = [mean, gap] if len(results.experiment.strategies) > 1 else [mean]
        figure = _sweep(results, key, means)
        yield Plot(numbered("sweep", place), f"The strategies {along}. {bars}", figure)
        if shares:
            figure = _sweep(results, key, shares)
            yield Plot(numbered("sweep_shares", place), f"How they fared {along}.", figure)
    if len(results.keys) > 1 and len(results.experiment.strategies) > 1:
        yield from _winners(results)


def _panels(results: Results, baseline: str) -> list[_Panel]:
    """The measure, its gap from the baseline, and then the shares that these runs have."""
    measure, name = results.measure, label(results.measure.words, 40)
    gap = f"{'right' if measure is PROBES else name} against {label(baseline)}"
    shares = [one for one in _SHARES if one.startswith("probe") == (measure is PROBES)]
    return [
        _Panel(measure.column, name if measure is PROBES else f"mean {name}", measure is PROBES),
        _Panel(measure.gap_column, gap, measure in (COST, PROBES)),
        *(
            _Panel(one, _SHARES[one])
            for one in shares
            if one != measure.column and has_any(results.runs, one)
        ),
    ]


def _strategies(results: Results) -> Figure:
    rows = results.standings
    colour, shown = colours(rows["strategy"]), _panels(results, rows["baseline"].iloc[0])[:3]
    records = rows.to_dict("records")
    names = ["\n".join([title(one["strategy"], 20), *lacks(one)]) for one in records]
    lines = max(name.count("\n") for name in names) + 1
    figure, panels = column(len(shown), height=0.45 + (0.06 + 0.12 * lines) * len(rows))
    places = np.arange(len(rows))
    for axes, panel in zip(panels, shown, strict=True):
        means, bars = panel.values(rows)
        axes.barh(places, means, 0.6, color=[to_rgba(one, 0.6) for one in colour.values()])
        axes.errorbar(means, places, xerr=bars, fmt="none", ecolor="black")
        axes.axvline(0, color="black", linewidth=0.8)
        axes.locator_params(axis="x", nbins=3)
        axes.set_yticks(places, names)
        axes.set_ylim(len(rows) - 0.5, -0.5)
        panel.name(axes, axes.xaxis)
    return figure


def _episodes(results: Results) -> Figure:
    look, (figure, panels) = looks(results.standings["strategy"]), column(2, sharex=True)
    shown = _Panel("cost", "mean cost", False), _Panel("guess_accuracy", "guesses right")
    for axes, panel in zip(panels, shown, strict=True):
        for own, rows in groups(results.by_episode, ["strategy"]):
            mean, *ends = (rows[panel.column + end] for end in ("", "_low", "_high"))
            style = look[own["strategy"]]
            axes.plot(rows["episode"], mean, markevery=ceil(len(rows) / _MOST_TICKS), **style)
            axes.fill_between(rows["episode"], *ends, color=style["color"], alpha=0.15, linewidth=0)
        axes.locator_params(axis="x", integer=True, nbins=6)
        panel.name(axes, axes.yaxis)
    panels[-1].set_xlabel("episode")
    return add_legend(figure)


def _values(results: Results, key: str) -> list[Any]:
    return list(dict.fromkeys(cell.values[key] for cell in results.experiment.cells))


def _set_ticks(axis: Any, values: list[Any]) -> None:
    every = ceil(len(values) / _MOST_TICKS)
    texts = [label(value, 16) for value in values[::every]]
    crowded = axis.axis_name == "x" and (max(map(len, texts)) + 2) * len(texts) > _TICK_LETTERS
    axis.set_ticks(range(0, len(values), every), texts, rotation=90 * crowded)
    if crowded:
        figure = axis.get_figure()
        figure.set_figheight(figure.get_figheight() + 0.06 * max(map(len, texts)))


def _sweep(results: Results, key: str, shown: list[_Panel]) -> Figure:
    look, values = looks(results.experiment.strategies), _values(results, key)
    summary = summarise(results.runs, by=[key])
    figure, panels = column(len(shown), height=1.6 if len(shown) < 3 else 1.1, sharex=True)
    for axes, panel in zip(panels, shown, strict=True):
        for rank, (own, rows) in enumerate(groups(summary, ["strategy"])):
            # A small shift keeps equal lines and their bars from hiding each other.
            places = np.arange(len(values)) + 0.04 * (rank - (len(look) - 1) / 2)
            axes.errorbar(places, *panel.values(rows), elinewidth=0.7, **look[own["strategy"]])
        panel.name(axes, axes.yaxis)
    panels[-1].set_xlabel(label(key, 40))
    _set_ticks(panels[-1].xaxis, values)
    return add_legend(figure)


def _winners(results: Results) -> Iterator[Plot]:
    across, up, *others = results.keys
    lost = [values for values, worth in results.answer.cells if worth.verdict == "loses"]
    maps: dict[str, list[tuple[Conclusion, bool]]] = {}
    for cell, conclusion in zip(results.experiment.cells, results.cell_conclusions, strict=True):
        name = cell_name({label(key): label(cell.values[key]) for key in others})
        maps.setdefault(name, []).append((conclusion, cell.values in lost))
    caption = (
        "The best strategy in each cell. A hollow mark leads, but not clearly. In a hatched cell, "
        "guessing loses to a rival that needs no guesser."
    )
    if len(maps) > _MOST_MAPS:
        caption += f" Only {_MOST_MAPS} of {len(maps)} maps are drawn; winners.csv has all."
    look = looks(results.experiment.strategies)
    for place, (name, cells) in enumerate(list(maps.items())[:_MOST_MAPS]):
        figure, (axes,) = column(height=2.1)
        _draw_map(axes, cells, _values(results, across), _values(results, up), look)
        axes.set(title=title(name, 28), xlabel=label(across), ylabel=label(up))
        yield Plot(numbered("winners", place), caption, add_legend(figure))


def _draw_map(
    axes: Any,
    cells: list[tuple[Conclusion, bool]],
    across: list[Any],
    up: list[Any],
    look: dict[str, dict[str, Any]],
) -> None:
    image, size = np.zeros((len(up), len(across), 4)), min(9, 70 / max(len(across), len(up)))
    for place, (conclusion, is_lost) in enumerate(cells):
        x, y = divmod(place, len(up))
        if is_lost:
            hatching = {"hatch": "///", "fill": False, "edgecolor": "#777777", "linewidth": 0}
            axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, zorder=1.5, **hatching))
        if conclusion.leader:
            colour, marker = (look[conclusion.leader][key] for key in ("color", "marker"))
            image[y, x] = to_rgba(colour, 0.3 if conclusion.winner else 0.08)
            face = colour if conclusion.winner else "white"
            axes.plot(x, y, marker, color=colour, markerfacecolor=face, markersize=size)
    for style in look.values():
        axes.plot([], [], **style | {"linestyle": "", "markersize": 6})
    edges = (np.arange(len(values) + 1) - 0.5 for values in (across, up))
    axes.pcolormesh(*edges, image, edgecolors="white")
    axes.grid(False)
    _set_ticks(axes.xaxis, across)
    _set_ticks(axes.yaxis, up)
