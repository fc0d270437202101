"""Plots of the strategies on the task."""

from __future__ import annotations

from collections.abc import Iterator
from math import ceil
from typing import Any

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from ...scenarios.experiments.results import Results
from ...scenarios.experiments.task_scores import groups, summarise
from .drawing import Plot, add_legend, as_percent, colours, error_bars, label, panels
from .tables import cell_name

_MOST_MAPS = 12
_MOST_TICKS = 12
_NAMES = {
    "cost": "mean cost",
    "cost_change": "cost against {}",
    "solved": "solved",
    "guess_accuracy": "guesses right",
    "probe_accuracy": "answers right",
    "proved_share": "questions proved",
    "probe_right": "probes answered rightly",
    "probe_right_difference": "right against {}",
    "probe_coverage": "probes answered",
}


def task_plots(results: Results) -> Iterator[Plot]:
    caption = "Means, and paired differences from the baseline, with 95% intervals."
    is_contest = len(results.experiment.strategies) > 1
    yield Plot("strategies", caption, _strategies(results))
    if len(results.by_episode):
        caption = "The learning curve: each episode's mean over the seeds, with 95% intervals."
        yield Plot("episodes", caption, _episodes(results))
    if results.keys:
        averaged = ", averaged over the other keys" * (len(results.keys) > 1)
        yield Plot("sweep", f"The strategies along each swept key{averaged}.", _sweep(results))
    if len(results.keys) > 1 and is_contest:
        yield _winners(results)


def _measures(results: Results) -> list[str]:
    if results.measure == "cost":
        return ["cost", "cost_change", "solved"]
    return ["probe_right", "probe_right_difference", "probe_coverage"]


def _label_axis(axes: Any, axis: Any, measure: str, baseline: str) -> None:
    axes.set_title(_NAMES[measure].format(label(baseline)))
    if measure != "cost":
        as_percent(axis)
    if measure == "solved":
        axes.set(**{f"{axis.axis_name}lim": (-0.03, 1.03)})


def _bars(rows: Any, measure: str) -> Any:
    return error_bars(rows, measure) if f"{measure}_low" in rows else None


def _strategies(results: Results) -> Figure:
    rows = results.standings
    colour = colours(rows["strategy"])
    figure, grid = panels(1, 3, height=0.6 + 0.4 * len(rows), sharey=True)
    places = np.arange(len(rows))
    for axes, measure in zip(grid.flat, _measures(results), strict=True):
        axes.barh(places, rows[measure], 0.6, color=list(colour.values()))
        axes.errorbar(rows[measure], places, xerr=_bars(rows, measure), fmt="none", ecolor="black")
        axes.axvline(0, color="black", linewidth=0.8)
        axes.locator_params(axis="x", nbins=5)
        _label_axis(axes, axes.xaxis, measure, rows["baseline"].iloc[0])
    grid[0, 0].set_yticks(places, [label(name, 40) for name in colour])
    grid[0, 0].invert_yaxis()
    return figure


def _episodes(results: Results) -> Figure:
    colour, (figure, grid) = colours(results.standings["strategy"]), panels(1, 2)
    for axes, measure in zip(grid.flat, ("cost", "guess_accuracy"), strict=True):
        for own, rows in groups(results.by_episode, ["strategy"]):
            shade, ends = colour[own["strategy"]], (rows[f"{measure}_low"], rows[f"{measure}_high"])
            axes.plot(rows["episode"], rows[measure], color=shade, label=label(own["strategy"]))
            axes.fill_between(rows["episode"], *ends, color=shade, alpha=0.15, linewidth=0)
        axes.set_xlabel("episode")
        axes.locator_params(axis="x", integer=True)
        _label_axis(axes, axes.yaxis, measure, "")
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
    measures = _measures(results) + ["proved_share"] * (results.measure == "cost")
    if len(colour) == 1:
        # A strategy does not differ from itself.
        measures[1] = "guess_accuracy" if results.measure == "cost" else "probe_accuracy"
    figure, grid = panels(len(results.keys), len(measures), height=2.8)
    for key, row in zip(results.keys, grid, strict=True):
        summary, values = summarise(results.runs, by=[key]), _values(results, key)
        for axes, measure in zip(row, measures, strict=True):
            for rank, (own, rows) in enumerate(groups(summary, ["strategy"])):
                # A small shift keeps equal lines and their bars from hiding each other.
                places = np.arange(len(values)) + 0.04 * (rank - (len(colour) - 1) / 2)
                style = {"color": colour[own["strategy"]], "label": label(own["strategy"])}
                axes.errorbar(places, rows[measure], _bars(rows, measure), fmt="o-", **style)
            axes.set_xlabel(label(key))
            _set_ticks(axes.xaxis, values)
            _label_axis(axes, axes.yaxis, measure, summary["baseline"].iloc[0])
    return add_legend(figure)


def _winners(results: Results) -> Plot:
    across, up, *others = results.keys
    maps: dict[str, list[Any]] = {}
    for cell, verdict in zip(results.experiment.cells, results.cell_verdicts, strict=True):
        title = cell_name({label(key): label(cell.values[key]) for key in others})
        maps.setdefault(title, []).append(verdict)
    shown = list(maps.items())[:_MOST_MAPS]
    columns = min(len(shown), 3)
    figure, grid = panels(ceil(len(shown) / columns), columns)
    colour = colours(results.experiment.strategies)
    for axes, (title, verdicts) in zip(grid.flat, shown, strict=False):
        _draw_map(axes, verdicts, _values(results, across), _values(results, up), colour)
        axes.set(title=title, xlabel=label(across), ylabel=label(up))
    for axes in grid.flat[len(shown) :]:
        axes.remove()
    for name, shade in colour.items():
        grid[0, 0].plot([], [], "s", color=shade, markersize=10, label=label(name))
    caption = "Who wins in each cell. A pale cell with a question mark leads within the noise."
    if len(maps) > len(shown):
        caption += f" These are the first {len(shown)} of {len(maps)} maps; winners.csv has all."
    return Plot("winners", caption, add_legend(figure))


def _draw_map(
    axes: Any, verdicts: list[Any], across: list[Any], up: list[Any], colour: dict[str, str]
) -> None:
    image = np.zeros((len(up), len(across), 4))
    for place, (_, winner, leader) in enumerate(verdicts):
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
