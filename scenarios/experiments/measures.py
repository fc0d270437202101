"""What an experiment compares its runs on, and how that is read from a finished model."""

from __future__ import annotations

from typing import Any, NamedTuple

from ...reasoning.errors import InputError
from ..log.series import metric_name

TIMES = ("seconds", "answer_seconds")
LABELS = ("strategy", "seed", "status", "error", *TIMES)
COUNTS = ("runs", "failed", "infinite", "no_value")
"""With the `LABELS`, the columns whose names a metric or a swept key cannot take."""


class Measure(NamedTuple):
    """A column of the runs, and the words for it.

    Attributes:
        column: Its name.
        minimise: Whether less is better.
        words: What a sentence calls it.
        style: The format of a mean.
        lead: Says that a strategy is better than `other` by `size`.
        gap: "difference", or "change" for a difference as a share of the other's mean.
        gap_style: The format of that.
    """

    column: str
    minimise: bool
    words: str
    style: str
    lead: str
    gap: str = "difference"
    gap_style: str = ".1%"

    @property
    def gap_column(self) -> str:
        return f"{self.column}_{self.gap}"


COST = Measure("cost", True, "cost", ".2f", "costs {size} less than {other}", gap="change")
PROBES = Measure(
    "probe_right",
    False,
    "share of probes answered rightly",
    ".1%",
    "is right on a further {size} of the probes over {other}",
)


def measure_of(metric: Any, minimise: Any) -> Measure:
    """The measure for a user's metric: a name, an import path or a function."""
    if not (isinstance(metric, str) or callable(metric)):
        raise InputError("metric: say which attribute of the model to compare strategies on")
    if not isinstance(minimise, bool):
        raise InputError(f"minimise: expected true or false; got {minimise!r:.60}")
    name = metric_name(metric)
    column = "metric" if name in (*LABELS, *COUNTS) else name
    lead = f"scores {{size}} {'lower' if minimise else 'higher'} on {{words}} than {{other}}"
    return Measure(column, minimise, column, ",.4g", lead, gap_style=",.4g")


def directed(metric: Any, minimise: Any) -> list[tuple[Any, Any]]:
    """Each of one or several metrics, and whether less of it is better, as "-deaths" says."""
    several = metric if isinstance(metric, list | tuple) else [metric]
    if not several:
        raise InputError("metric: expected one or more; got an empty list")
    return [
        (one[1:], True) if isinstance(one, str) and one.startswith("-") else (one, minimise)
        for one in several
    ]
