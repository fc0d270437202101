"""Plots of a comparison in a user's own Mesa model."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...scenarios.experiments.model_results import ModelResults
from ...scenarios.experiments.task_scores import groups, summarise
from .drawing import Plot, add_legend, colours, error_bars, label, panels


def model_plots(results: ModelResults) -> Iterator[Plot]:
    rows, metric = results.overall, results.measure
    colour, baseline = colours(results.experiment.strategies), rows["baseline"].iloc[0]
    titles = {
        metric: f"mean of {label(metric)}",
        f"{metric}_difference": f"{label(metric)} against {label(baseline)}",
    }
    figure, grid = panels(1, 2, height=0.6 + 0.4 * len(rows), sharey=True)
    places = np.arange(len(rows))
    for axes, (column, title) in zip(grid.flat, titles.items(), strict=True):
        axes.barh(places, rows[column], 0.6, color=list(colour.values()))
        bars = error_bars(rows, column)
        axes.errorbar(rows[column], places, xerr=bars, fmt="none", ecolor="black")
        axes.axvline(0, color="black", linewidth=0.8)
        axes.set_title(title)
    grid[0, 0].set_yticks(places, list(map(label, colour)))
    grid[0, 0].invert_yaxis()
    caption = "Means, and paired differences from the baseline, with 95% intervals."
    yield Plot("strategies", caption, figure)
    if not results.keys:
        return
    figure, grid = panels(len(results.keys), 2, height=2.8)
    for key, row in zip(results.keys, grid, strict=True):
        by_strategy = list(groups(summarise(results.runs, by=[key]), ["strategy"]))
        for axes, (column, title) in zip(row, titles.items(), strict=True):
            for rank, (own, rows) in enumerate(by_strategy):
                # A small shift keeps equal lines and their bars from hiding each other.
                places = np.arange(len(rows)) + 0.04 * (rank - (len(colour) - 1) / 2)
                style = {"color": colour[own["strategy"]], "label": label(own["strategy"])}
                axes.errorbar(places, rows[column], error_bars(rows, column), fmt="o-", **style)
                axes.set_xticks(range(len(rows)), [label(value, 12) for value in rows[key]])
            axes.set(title=title, xlabel=label(key))
    averaged = ", averaged over the other keys" * (len(results.keys) > 1)
    yield Plot("sweep", f"The strategies along each swept key{averaged}.", add_legend(figure))
