"""Plots of the strategies on the task. To add one to every report, yield it in `task_plots`."""

from __future__ import annotations

from collections.abc import Iterator
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from ...scenarios.experiments.measures import COST, PROBES
from ...scenarios.experiments.results import Results
from ...scenarios.experiments.task_scores import groups, has_any, summarise
from .drawing import Plot, add_legend, as_percent, colours, error_bars, label, panels
from .tables import cell_name, lacks

_MOST_MAPS = 12
_MOST_TICKS = 12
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
        axes.set_title(self.title)
        if self.is_share:
            as_percent(axis)
        if self.column == "solved":
            axes.set(**{f"{axis.axis_name}lim": (-0.03, 1.03)})


def task_plots(results: Results) -> Iterator[Plot]:
    undrawn = " What is infinite is not drawn." * any(results.summary["infinite"])
    caption = f"Means, and paired differences from the baseline, with 95% intervals.{undrawn}"
    is_contest = len(results.experiment.strategies) > 1
    yield Plot("strategies", caption, _strategies(results))
    if len(results.by_episode):
        caption = "The learning curve: each episode's mean over the seeds, with 95% intervals."
        yield Plot("episodes", caption, _episodes(results))
    if results.keys:
        averaged = ", averaged over the other keys" * (len(results.keys) > 1)
        caption = f"The strategies along each swept key{averaged}.{undrawn}"
        yield Plot("sweep", caption, _sweep(results))
    if len(results.keys) > 1 and is_contest:
        yield _winners(results)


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
    figure, grid = panels(1, len(shown), height=0.6 + 0.4 * len(rows), sharey=True)
    places = np.arange(len(rows))
    for axes, panel in zip(grid.flat, shown, strict=True):
        means, bars = panel.values(rows)
        axes.barh(places, means, 0.6, color=list(colour.values()))
        axes.errorbar(means, places, xerr=bars, fmt="none", ecolor="black")
        axes.axvline(0, color="black", linewidth=0.8)
        axes.locator_params(axis="x", nbins=5)
        panel.name(axes, axes.xaxis)
    names = [
        "\n".join([label(row["strategy"], 40), *lacks(row)]) for row in rows.to_dict("records")
    ]
    grid[0, 0].set_yticks(places, names)
    grid[0, 0].set_ylim(len(rows) - 0.5, -0.5)
    return figure


def _episodes(results: Results) -> Figure:
    colour, (figure, grid) = colours(results.standings["strategy"]), panels(1, 2)
    shown = _Panel("cost", "mean cost", False), _Panel("guess_accuracy", "guesses right")
    for axes, panel in zip(grid.flat, shown, strict=True):
        for own, rows in groups(results.by_episode, ["strategy"]):
            mean, *ends = (rows[panel.column + end] for end in ("", "_low", "_high"))
            shade = colour[own["strategy"]]
            axes.plot(rows["episode"], mean, color=shade, label=label(own["strategy"]))
            axes.fill_between(rows["episode"], *ends, color=shade, alpha=0.15, linewidth=0)
        axes.set_xlabel("episode")
        axes.locator_params(axis="x", integer=True)
        panel.name(axes, axes.yaxis)
    return add_legend(figure)


def _values(results: Results, key: str) -> list[Any]:
    return list(dict.fromkeys(cell.values[key] for cell in results.experiment.cells))


def _set_ticks(axis: Any, values: list[Any]) -> None:
    every = ceil(len(values) / _MOST_TICKS)
    texts = [label(value, 16) for value in values[::every]]
    crowded = axis.axis_name == "x" and sum(map(len, texts)) > 22
    slant = {"rotation": 40, "ha": "right"} if crowded else {}
    axis.set_ticks(range(0, len(values), every), texts, **slant)


def _sweep(results: Results) -> Figure:
    colour = colours(results.experiment.strategies)
    shown = _panels(results, results.summary["baseline"].iloc[0])
    if len(colour) == 1:
        del shown[1]  # A strategy does not differ from itself.
    figure, grid = panels(len(results.keys), len(shown), height=2.8)
    for key, row in zip(results.keys, grid, strict=True):
        summary, values = summarise(results.runs, by=[key]), _values(results, key)
        for axes, panel in zip(row, shown, strict=True):
            for rank, (own, rows) in enumerate(groups(summary, ["strategy"])):
                # A small shift keeps equal lines and their bars from hiding each other.
                places = np.arange(len(values)) + 0.04 * (rank - (len(colour) - 1) / 2)
                style = {"color": colour[own["strategy"]], "label": label(own["strategy"])}
                axes.errorbar(places, *panel.values(rows), fmt="o-", **style)
            axes.set_xlabel(label(key))
            _set_ticks(axes.xaxis, values)
            panel.name(axes, axes.yaxis)
    return add_legend(figure)


def _winners(results: Results) -> Plot:
    across, up, *others = results.keys
    maps: dict[str, list[Any]] = {}
    for cell, conclusion in zip(results.experiment.cells, results.cell_conclusions, strict=True):
        title = cell_name({label(key): label(cell.values[key]) for key in others})
        maps.setdefault(title, []).append(conclusion)
    shown = list(maps.items())[:_MOST_MAPS]
    columns = min(len(shown), 3)
    figure, grid = panels(ceil(len(shown) / columns), columns)
    colour = colours(results.experiment.strategies)
    for axes, (title, conclusions) in zip(grid.flat, shown, strict=False):
        _draw_map(axes, conclusions, _values(results, across), _values(results, up), colour)
        axes.set(title=title, xlabel=label(across), ylabel=label(up))
    for axes in grid.flat[len(shown) :]:
        axes.remove()
    for name, shade in colour.items():
        grid[0, 0].plot([], [], "s", color=shade, markersize=10, label=label(name))
    caption = "Who wins in each cell. A pale cell with a question mark leads but does not win."
    if len(maps) > len(shown):
        caption += f" These are the first {len(shown)} of {len(maps)} maps; winners.csv has all."
    return Plot("winners", caption, add_legend(figure))


def _draw_map(
    axes: Any, conclusions: list[Any], across: list[Any], up: list[Any], colour: dict[str, str]
) -> None:
    image = np.zeros((len(up), len(across), 4))
    for place, (_, winner, leader, _) in enumerate(conclusions):
        x, y = divmod(place, len(up))
        image[y, x] = to_rgba(colour.get(leader, "white"), 1.0 if winner else 0.25)
        if len(across) <= 6 and len(up) <= 12:
            text = label(leader, 10) + "?" * (not winner) if leader else "-"
            style = {"color": "white" if winner else "black", "size": 9 if len(across) < 5 else 7}
            axes.text(x, y, text, ha="center", va="center", **style)
    edges = (np.arange(len(values) + 1) - 0.5 for values in (across, up))
    axes.pcolormesh(*edges, image, edgecolors="white")
    axes.grid(False)
    _set_ticks(axes.xaxis, across)
    _set_ticks(axes.yaxis, up)
