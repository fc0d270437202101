"""Writes the formula study to a folder: a CSV file for each table, plots, and one page of all."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ...reasoning.files.tables import write_csv
from ...reasoning.files.writing import naming, write_whole
from ...reasoning.guessers.factory import GUESSERS
from ...scenarios.experiments.rows import groups
from ...scenarios.formula_study.results import Table
from .drawing import add_legend, colours

_COLOURS = colours(GUESSERS) | {"ceiling": "black"}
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
            with naming(png := folder / f"{name}.png"):
                _PLOTS[name](pd.DataFrame(table.rows)).savefig(png, dpi=130)
            lines.append(f"![{table.title}]({name}.png)")
        else:
            lines += _markdown(*shown(table))
    write_whole(folder / "report.md", "\n".join(lines) + "\n")


def _markdown(header: list[str], rows: list[list[str]]) -> Iterator[str]:
    for cells in (header, ["---"] * len(header), *rows):
        escaped = (cell.replace("|", r"\|").replace("~", r"\~") for cell in cells)
        yield f"| {' | '.join(escaped)} |"


def _confusion_plot(rows: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(16, 7), layout="constrained")
    halves = figure.subfigures(1, 2, squeeze=False, wspace=0.06)[0]
    for half, (protocol, cases) in zip(halves, groups(rows, ["columns"]), strict=True):
        half.suptitle(
            f"The paper's SVC on {protocol['columns']} columns: shares of each true value"
        )
        half.supxlabel("guessed")
        half.supylabel("truth")
        for axes, case in zip(half.subplots(3, 4).flat, cases.to_dict("records"), strict=True):
            cells = ("true_negatives", "false_positives", "false_negatives", "true_positives")
            counts = np.reshape([case[name] for name in cells], (2, 2))
            shares = counts / counts.sum(axis=1, keepdims=True)
            axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
            for (row, column), share in np.ndenumerate(shares):
                colour = "white" if share > 0.55 else "black"
                axes.text(column, row, f"{share:.2f}", ha="center", va="center", color=colour)
            sampling = "exact" if case["samples"] == "exact" else f"n = {case['samples']}"
            axes.set_title(f"{case['universe']}, {sampling}", fontsize=10)
            axes.set(xticks=[0, 1], yticks=[0, 1], xticklabels="FT", yticklabels="FT")
    return figure


def _draw_methods(axes: Any, rows: Any, across: str) -> None:
    for own, points in groups(rows, ["method", "knows_laws"]):
        method = own["method"]
        line = "o--" if method == "ceiling" else "o-"
        name = f"{method} (knows the laws)" if own["knows_laws"] else method
        axes.plot(points[across], points["accuracy"], line, c=_COLOURS[method], ms=4, label=name)
    axes.grid(alpha=0.3)


def _size_plot(rows: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(11, 4.2), layout="constrained")
    grid = figure.subplots(1, 3, squeeze=False, sharey=True)
    for axes, (case, found) in zip(grid.flat, groups(rows, ["universe"]), strict=True):
        _draw_methods(axes, found, "atoms")
        sizes = sorted(set(found["atoms"]))
        axes.set(title=case["universe"], xticks=sizes, xticklabels=[*sizes[:-1], f"{sizes[-1]}+"])
    figure.supxlabel("distinct atoms in the formula")
    figure.supylabel("accuracy")
    return add_legend(figure, columns=5)


def _reliability_plot(rows: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(11, 7.3), layout="constrained")
    grid = figure.subplots(2, 3, squeeze=False, sharex=True, sharey=True)
    for axes, (case, found) in zip(grid.flat, groups(rows, ["blocks", "beliefs"]), strict=False):
        axes.plot([0.5, 1], [0.5, 1], ":", color="grey")
        _draw_methods(axes, found.loc[found["size"] >= _SMALLEST_BIN], "confidence")
        axes.set_title(f"{case['blocks']} blocks, {case['beliefs']}")
    figure.supxlabel(f"confidence on undetermined questions (bins of {_SMALLEST_BIN} or more)")
    figure.supylabel("accuracy")
    return add_legend(figure, columns=5)


_PLOTS: dict[str, Callable[[pd.DataFrame], Figure]] = {
    "confusion": _confusion_plot,
    "by_size": _size_plot,
    "reliability": _reliability_plot,
}
