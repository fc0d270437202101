"""What the plots of a report share: each is one column of a paper wide, and needs no colour."""

from __future__ import annotations

import warnings
from base64 import b64encode
from collections.abc import Iterable
from itertools import cycle
from pathlib import Path
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from ...reasoning.files.writing import naming
from ..terminal import plain

COLUMN_INCHES = 3.3
STYLE: Any = {
    "font.size": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlesize": 8,
    "axes.titleweight": "bold",
    "grid.alpha": 0.25,
    "legend.fontsize": 7,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "lines.linewidth": 1.1,
    "lines.markersize": 4,
    # Users' names are text, whatever dollar signs they hold.
    "text.parse_math": False,
    "svg.hashsalt": "hunch",
    # Publishers refuse the default, Type 3.
    "pdf.fonttype": 42,
}
# Okabe and Ito's colours, which colour-blind readers can tell apart, then four more.
_PALETTE = (
    *("#0072b2", "#009e73", "#d55e00", "#cc79a7", "#e69f00", "#56b4e9", "#333333"),
    *("#882255", "#999933", "#999999", "#332288"),
)
# The lengths of these two share no factor, so that no pair comes round again for long.
_MARKERS = "os^DvPX<>ph"
_DASHES = ("-", "--", "-.", ":")
_LEGEND_ROW_INCHES = 0.15
# The letters of a legend's entry that leave room for a second column, and that fill one line.
_HALF_LINE, _LINE = 19, 44


class Plot(NamedTuple):
    name: str
    caption: str
    figure: Figure


def save_plots(plots: Iterable[Plot], folder: Path) -> list[tuple[str, str, str]]:
    """Save each plot as PDF, SVG and PNG, and return its name, caption and SVG in base 64.

    Give a generator, since the style holds only for figures that are made in here.
    """
    saved = []
    with rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        for name, caption, figure in plots:
            with naming(png := folder / f"{name}.png"):
                figure.savefig(png, dpi=200)
            figure.set_layout_engine("none")
            with naming(svg := folder / f"{name}.svg"):
                figure.savefig(svg, metadata={"Date": None, "Creator": None})
            with naming(pdf := folder / f"{name}.pdf"):
                figure.savefig(pdf, metadata={"CreationDate": None})
            saved.append((name, caption, b64encode(svg.read_bytes()).decode()))
    return saved


def numbered(name: str, place: int) -> str:
    """The file's name for one of several plots of a kind."""
    return f"{name}_{place + 1}" if place else name


def colours(names: Iterable[str]) -> dict[str, str]:
    return dict(zip(dict.fromkeys(names), cycle(_PALETTE), strict=False))


def looks(names: Iterable[str]) -> dict[str, dict[str, Any]]:
    """For each name, the keywords of a line whose marker and dashes tell it apart in grey too."""
    styles = zip(colours(names).items(), cycle(_MARKERS), cycle(_DASHES), strict=False)
    return {
        name: {"color": colour, "marker": marker, "linestyle": dashes, "label": label(name, _LINE)}
        for (name, colour), marker, dashes in styles
    }


def label(value: object, longest: int = 24) -> str:
    text = plain(f"{value:g}" if isinstance(value, float) else value).replace("\n", " ")
    return text if len(text) <= longest else f"…{text[1 - longest :]}"


def title(text: str, letters: int = 34) -> str:
    """The text on lines that fit the column."""
    return fill(label(text, 4 * letters).replace(" = ", "="), letters)


def column(panels: int = 1, height: float = 1.6, **sharing: Any) -> tuple[Figure, list[Any]]:
    """A figure with its panels one above another."""
    figure = Figure(figsize=(COLUMN_INCHES, 0.45 + panels * height), layout="constrained")
    return figure, list(figure.subplots(panels, squeeze=False, **sharing).flat)


def as_percent(axis: Any) -> None:
    axis.set_major_formatter(FuncFormatter(lambda share, _: f"{round(100 * share, 6) + 0:g}%"))


def plain_numbers(axis: Any) -> None:
    """Label a logarithmic axis shortly, and at so few places that the labels stay apart."""

    def short(value: float, _: object) -> str:
        size, unit = (1e6, "M") if value >= 1e6 else (1e3, "k") if value >= 1e3 else (1, "")
        return f"{value / size:g}{unit}"

    if axis.get_scale() == "log":
        low, high = axis.get_view_interval()
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 100 * low else (1,), numticks=7))
    axis.set_major_formatter(FuncFormatter(short))
    axis.set_minor_formatter(NullFormatter())


def error_bars(rows: Any, name: str) -> Any:
    """The distances from a column to the ends of its interval."""
    value, low, high = (rows[name + end].to_numpy(float) for end in ("", "_low", "_high"))
    return np.abs([value - low, high - value])


def with_intervals(rows: Any, name: str) -> str:
    """What a caption says of a column's bars."""
    has_any = rows[f"{name}_low"].notna().any()
    return "Bars are 95% intervals." if has_any else "There are too few seeds for intervals."


def add_legend(figure: Figure) -> Figure:
    """Put one legend above the panels, and make the figure taller by as much."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    if entries:
        longest = max(len(line) for entry in entries for line in entry.split("\n"))
        columns = 2 if longest <= _HALF_LINE else 1
        place: Any = "outside upper center"
        spacing = {"handlelength": 3, "columnspacing": 1, "labelspacing": 0.3}
        figure.legend(entries.values(), entries, loc=place, ncols=columns, frameon=False, **spacing)
        rows = -(-len(entries) // columns)
        figure.set_figheight(figure.get_figheight() + _LEGEND_ROW_INCHES * rows)
    return figure
