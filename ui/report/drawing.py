"""What the plots of the reports share."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from ..terminal import plain

STYLE: Any = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlesize": 11,
    "grid.alpha": 0.25,
    "lines.markersize": 4,
    # Users' names are text, whatever dollar signs they hold.
    "text.parse_math": False,
    "svg.hashsalt": "hunch",
}
# Okabe and Ito's colours, which colour-blind readers can tell apart, then four more.
_PALETTE = (
    *("#0072b2", "#009e73", "#d55e00", "#cc79a7", "#e69f00", "#56b4e9", "#333333"),
    *("#882255", "#999933", "#999999", "#332288"),
)


class Plot(NamedTuple):
    name: str
    caption: str
    figure: Figure


def colours(names: Iterable[str]) -> dict[str, str]:
    return dict(zip(dict.fromkeys(names), cycle(_PALETTE), strict=False))


def label(value: object, longest: int = 24) -> str:
    text = plain(f"{value:g}" if isinstance(value, float) else value).replace("\n", " ")
    return text if len(text) <= longest else f"…{text[1 - longest :]}"


def panels(rows: int, columns: int, height: float = 3.4, **sharing: Any) -> tuple[Figure, Any]:
    width = 11 if columns > 1 else 7
    figure = Figure(figsize=(width, 0.5 + rows * height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **sharing)


def as_percent(axis: Any) -> None:
    axis.set_major_formatter(FuncFormatter(lambda share, _: f"{round(100 * share, 6) + 0:g}%"))


def plain_numbers(axis: Any) -> None:
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
    axis.set_minor_formatter(NullFormatter())


def error_bars(rows: Any, name: str) -> Any:
    """The distances from a column to the ends of its interval."""
    value, low, high = (rows[name + end].to_numpy(float) for end in ("", "_low", "_high"))
    return np.abs([value - low, high - value])


def add_legend(figure: Figure, columns: int | None = None) -> Figure:
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    if entries:
        columns = columns or (5 if figure.get_figwidth() > 8 else 4)
        place: Any = "outside upper center"
        figure.legend(entries.values(), entries, loc=place, ncols=columns, frameon=False)
    return figure
