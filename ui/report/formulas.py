"""Writes the formula study to a folder: a CSV file for each table, plots, and one page of all."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ...reasoning.files.tables import write_csv
from ...reasoning.files.writing import write_whole
from ...reasoning.guessers.factory import GUESSERS
from ...scenarios.experiments.rows import groups
from ...scenarios.formula_study.results import Table
from .drawing import (
    COLUMN_INCHES,
    Plot,
    add_legend,
    as_percent,
    column,
    looks,
    numbered,
    save_plots,
)

_LAWS = "A method that is marked (laws) knows them."
_BRIEF = {
    "universe": "data",
    "samples": "n",
    "printed_accuracy": "printed",
    "printed_mcc": "printed",
    "knows_laws": "laws",
    "calibration_error": "ECE",
}
# A bin with fewer guesses than this is mostly noise.
_SMALLEST_BIN = 30


def shown(table: Table, brief: bool = False) -> tuple[list[str], list[list[str]]]:
    """The table's header and rows as text, with each interval beside its mean.

    `brief` shortens the headings to fit a terminal.
    """
    columns = [name for name in table.header if not name.endswith("_ci")]
    rows = [[_cell(row[name], row.get(f"{name}_ci")) for name in columns] for row in table.rows]
    headings = [_BRIEF.get(name, name) for name in columns] if brief else columns
    return [heading.replace("_", " ") for heading in headings], rows


def _cell(value: object, interval: float | None) -> str:
    if isinstance(value, float):
        text = f"{value:.1e}" if 0 < abs(value) < 1e-6 else f"{value:.3f}"
        return text if interval is None else f"{text} ±{interval:.3f}"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value is None else str(value)


def write_report(tables: Mapping[str, Table], settings: Mapping[str, object], folder: Path) -> None:
    lines = [
        "# Guessing formulas by their similarity",
        "",
        "After Ballout, da Costa Pereira and Tettamanzi, *Learning to Classify Logical Formulas "
        "based on their Semantic Similarity*.",
        "",
        "; ".join(f"{name.capitalize()}: {value}" for name, value in settings.items())
        + ". ± is a 95% interval over the splits of one data set, or over worlds.",
    ]
    for name, table in tables.items():
        write_csv(folder / f"{name}.csv", table.header, [list(row.values()) for row in table.rows])
        lines += ["", f"## {table.title}", "", f"{table.note} [CSV]({name}.csv)", ""]
        if name in _PLOTS:
            for file, caption, _ in save_plots(_PLOTS[name](pd.DataFrame(table.rows)), folder):
                lines += [f"![{table.title}]({file}.png)", ""]
                lines += [f"{caption} [PDF]({file}.pdf) [SVG]({file}.svg)", ""]
        else:
            lines += _markdown(*shown(table))
    write_whole(folder / "report.md", "\n".join(lines) + "\n")


def _markdown(header: list[str], rows: list[list[str]]) -> Iterator[str]:
    for cells in (header, ["---"] * len(header), *rows):
        escaped = (cell.replace("|", r"\|").replace("~", r"\~") for cell in cells)
        yield f"| {' | '.join(escaped)} |"


def _confusion_plots(rows: pd.DataFrame) -> Iterator[Plot]:
    for place, (protocol, cases) in enumerate(groups(rows, ["columns"])):
        figure = Figure(figsize=(COLUMN_INCHES, 4.1), layout="constrained")
        grid = figure.subplots(4, 3, squeeze=False, sharex=True, sharey=True)
        for axes, case in zip(grid.T.flat, cases.to_dict("records"), strict=True):
            _draw_confusion(axes, case)
        figure.supxlabel("guessed", fontsize=8)
        figure.supylabel("truth", fontsize=8)
        caption = f"The paper's SVC on {protocol['columns']} columns: shares of each true value."
        yield Plot(numbered("confusion", place), caption, figure)


def _draw_confusion(axes: Any, case: Mapping[Any, Any]) -> None:
    cells = ("true_negatives", "false_positives", "false_negatives", "true_positives")
    counts = np.reshape([case[name] for name in cells], (2, 2))
    shares = counts / counts.sum(axis=1, keepdims=True)
    axes.pcolormesh([0, 1], [0, 1], shares, cmap="Blues", vmin=0, vmax=1)
    for (truth, guess), share in np.ndenumerate(shares):
        colour = "white" if share > 0.55 else "black"
        axes.text(guess, truth, f"{share:.2f}", ha="center", va="center", color=colour)
    sampling = "exact" if case["samples"] == "exact" else f"n={case['samples']}"
    axes.set(title=f"{case['universe']}, {sampling}", ylim=(1.5, -0.5))
    axes.set(xticks=[0, 1], yticks=[0, 1], xticklabels="FT", yticklabels="FT")
    axes.grid(False)


def _accuracy_panels(rows: Any, key: str, title: str, across: str) -> tuple[Figure, list[Any]]:
    """A panel for each value of the key, with a line for each method."""
    look, cases = looks([*GUESSERS, "ceiling"]), list(groups(rows, [key]))
    figure, panels = column(len(cases), height=1.35, sharex=True, sharey=True)
    for axes, (case, found) in zip(panels, cases, strict=True):
        for own, points in groups(found, ["method", "knows_laws"]):
            name = own["method"] + " (laws)" * bool(own["knows_laws"])
            axes.plot(points[across], points["accuracy"], **look[own["method"]] | {"label": name})
        axes.set(title=title.format(case[key]), ylabel="accuracy")
        as_percent(axes.yaxis)
    return add_legend(figure), panels


def _size_plots(rows: pd.DataFrame) -> Iterator[Plot]:
    figure, panels = _accuracy_panels(rows, "universe", "{}", "atoms")
    sizes = sorted(set(rows["atoms"]))
    panels[-1].set_xticks(sizes, [*sizes[:-1], f"{sizes[-1]}+"])
    panels[-1].set_xlabel("distinct atoms in the formula")
    yield Plot("by_size", _LAWS, figure)


def _reliability_plots(rows: pd.DataFrame) -> Iterator[Plot]:
    full_bins = rows.loc[rows["size"] >= _SMALLEST_BIN]
    for place, (case, found) in enumerate(groups(full_bins, ["beliefs"])):
        title = "{} blocks, " + case["beliefs"]
        figure, panels = _accuracy_panels(found, "blocks", title, "confidence")
        for axes in panels:
            axes.plot([0.5, 1], [0.5, 1], color="grey", linewidth=0.5)
        as_percent(panels[-1].xaxis)
        panels[-1].set_xlabel("confidence")
        caption = f"On undetermined questions, in bins of {_SMALLEST_BIN} or more. {_LAWS}"
        yield Plot(numbered("reliability", place), caption, figure)


_PLOTS: dict[str, Callable[[pd.DataFrame], Iterator[Plot]]] = {
    "confusion": _confusion_plots,
    "by_size": _size_plots,
    "reliability": _reliability_plots,
}
