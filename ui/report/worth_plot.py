"""The report's first figure: how far guessing is from the best rival that needs no guesser."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...scenarios.experiments.measures import COST, PROBES, Measure
from ...scenarios.experiments.results import Results
from ...scenarios.experiments.rows import numbers
from ...scenarios.experiments.task_scores import PairedRuns
from .drawing import Plot, as_percent, column, error_bars, label, title, with_intervals
from .tables import cell_name

_MOST_ROWS = 24


def worth_plots(results: Results) -> Iterator[Plot]:
    """A row for each cell of a sweep or, with none, for each strategy and baseline."""
    answer, measure = results.answer, results.measure
    if answer.cells:
        gaps = {cell_name(values): worth.gap for values, worth in answer.cells[:_MOST_ROWS]}
        rival, caption = "the best rival", "In each cell, the best strategy that guesses"
        if len(answer.cells) > _MOST_ROWS:
            caption = f"In the first {_MOST_ROWS} cells, the best strategy that guesses"
        caption += " against the best rival that needs no guesser."
    elif answer.pooled:
        paired, rival = PairedRuns(results.runs_with_baselines), answer.pooled.rival
        others = [name for name in paired.strategies if name != rival]
        gaps = {name: paired.gap(measure.column, name, rival, measure.gap) for name in others}
        caption = f"Each strategy and baseline against {rival}, which needs no guesser."
    else:
        return
    rows = pd.DataFrame([one.columns("gap") for one in gaps.values()])
    caption += f" {with_intervals(rows, 'gap')}"
    if measure is COST and 0 in numbers(results.runs_with_baselines, "solved"):
        caption += " Not every run solved the task, and giving up is cheap."
    yield Plot("worth", caption, _figure(list(gaps), rows, rival, measure))


def _figure(names: list[str], rows: pd.DataFrame, rival: str, measure: Measure) -> Any:
    names = [title(name, 22) for name in names]
    lines = max(name.count("\n") for name in names) + 1
    figure, (axes,) = column(height=0.35 + (0.08 + 0.12 * lines) * len(names))
    rows = rows.replace([np.inf, -np.inf], np.nan)
    places = np.arange(len(names))
    axes.errorbar(rows["gap"], places, xerr=error_bars(rows, "gap"), fmt="o", color="#0072b2")
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set_yticks(places, names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.locator_params(axis="x", nbins=3)
    axes.set_xlabel("← better" if measure.minimise else "better →")
    if measure in (COST, PROBES):
        as_percent(axes.xaxis)
    words = f"{label(measure.words, 40)} against {label(rival, 40)}"
    figure.suptitle(title(words, 44), fontsize=8, fontweight="bold")
    return figure
