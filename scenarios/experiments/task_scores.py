"""Scores strategies on the task: their means, and their differences seed by seed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .bootstrap import Estimate, ratio_of_sums

COMPARED = ("cost", "solved", "looks", "failed_moves", "work", "probe_right")
_AVERAGED = (
    *("hit_step_limit", "goal_held", "steps", "moves", "looks", "failed_moves", "work"),
    *("coverage", "accuracy", "proved_share", "guessed_share", "guess_accuracy"),
    *("probe_coverage", "probe_accuracy"),
)
_WITH_INTERVALS = ("solved", "cost", "probe_right")


def swept_keys(runs: pd.DataFrame) -> list[str]:
    """The columns before `strategy`."""
    columns = list(runs.columns)
    return columns[: columns.index("strategy")]


def groups(table: Any, keys: Sequence[str]) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    """The rows that share each value of the keys, in order of appearance."""
    if not keys:
        yield {}, table
        return
    for values, rows in table.groupby(list(keys), sort=False, dropna=False, observed=True):
        yield dict(zip(keys, values, strict=True)), rows


def numbers(rows: pd.DataFrame, column: str) -> NDArray[np.float64]:
    """A column as floats, with NaN for what is missing."""
    return rows[column].to_numpy(dtype=float, na_value=np.nan)


def has_any(rows: pd.DataFrame, column: str) -> bool:
    """Whether the column has any value."""
    return not np.isnan(numbers(rows, column)).all()


class PairedRuns:
    """Runs paired by cell and seed, so that strategies are compared on the same worlds."""

    def __init__(self, runs: pd.DataFrame) -> None:
        places = runs.groupby([*swept_keys(runs), "seed"], sort=False, dropna=False).ngroup()
        self._runs, self._places = runs, places.to_numpy()
        self._seeds = np.zeros(self._places.max() + 1, np.int64)
        self._seeds[self._places] = runs["seed"]
        self._own = {
            str(name): (runs["strategy"] == name).to_numpy() for name in runs["strategy"].unique()
        }
        self.strategies = list(self._own)
        self.baseline = "reason" if "reason" in self._own else self.strategies[0]
        self.seeds = len(np.unique(self._seeds))

    def runs(self, strategy: str) -> int:
        """How many runs the strategy has."""
        return int(self._own[strategy].sum())

    def failed(self, strategy: str) -> int:
        """How many of the strategy's runs raised an exception."""
        return int((self._runs["status"].to_numpy()[self._own[strategy]] == "failed").sum())

    def mean(self, measure: str, strategy: str) -> Estimate:
        """The strategy's mean of a measure."""
        return ratio_of_sums(self._seeds, self._values(measure, strategy))

    def difference(self, measure: str, strategy: str, other: str) -> Estimate:
        """The mean paired difference: the strategy's value less the other's."""
        gaps = self._values(measure, strategy) - self._values(measure, other)
        return ratio_of_sums(self._seeds, gaps)

    def change(self, measure: str, strategy: str, other: str) -> Estimate:
        """The difference as a share of the other's mean."""
        theirs = self._values(measure, other)
        return ratio_of_sums(self._seeds, self._values(measure, strategy) - theirs, theirs)

    def _values(self, measure: str, strategy: str) -> NDArray[np.float64]:
        own, values = self._own[strategy], np.full(len(self._seeds), np.nan)
        values[self._places[own]] = numbers(self._runs, measure)[own]
        return values


def summarise(runs: pd.DataFrame, by: Sequence[str] | None = None) -> pd.DataFrame:
    """Each strategy's means, and its paired differences from the baseline, with 95% intervals.

    Args:
        runs: What `compare` returns.
        by: The swept keys to group by. By default, all of them; `[]` pools the whole sweep.

    Returns:
        A row for each group and strategy, with the columns of `summary.csv`.
    """
    rows, columns = [], list(runs.columns)
    # The runs of a user's own model have its metric first, and none of a task's measures.
    metric = None if "failed_moves" in columns else columns[columns.index("status") + 1]
    compared = _WITH_INTERVALS if metric is None else (metric,)
    averaged = _AVERAGED if metric is None else ("cost", *_AVERAGED)
    averaged = [name for name in averaged if name in columns and name not in compared]
    for values, cell in groups(runs, swept_keys(runs) if by is None else by):
        paired = PairedRuns(cell)
        rows += [values | _summary(paired, name, compared, averaged) for name in paired.strategies]
    return pd.DataFrame(rows)


def _summary(
    paired: PairedRuns, name: str, compared: Sequence[str], averaged: Sequence[str]
) -> dict[str, Any]:
    row: dict[str, Any] = {"strategy": name, "runs": paired.runs(name)}
    row["failed"] = paired.failed(name)
    for measure in compared:
        row |= paired.mean(measure, name).columns(measure)
    row |= {measure: paired.mean(measure, name).value for measure in averaged}
    row["baseline"] = baseline = paired.baseline
    for measure in compared:
        row |= paired.difference(measure, name, baseline).columns(f"{measure}_difference")
    return row | paired.change("cost", name, baseline).columns("cost_change")


def paired_differences(runs: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """Every strategy against every other, on each of the `COMPARED` measures."""
    rows = []
    for values, cell in groups(runs, by):
        paired = PairedRuns(cell)
        for name, other in permutations(paired.strategies, 2):
            rows += [
                (
                    *(*values.values(), name, other, measure),
                    *paired.difference(measure, name, other),
                    *paired.change(measure, name, other),
                )
                for measure in COMPARED
            ]
    estimates = [*Estimate().columns("difference"), *Estimate().columns("change")]
    return pd.DataFrame(rows, columns=[*by, "strategy", "against", "measure", *estimates])


def by_episode(episodes: pd.DataFrame) -> pd.DataFrame:
    """Each strategy's mean cost in each episode, and the share of its guesses that were right."""
    rows = []
    for values, own in groups(episodes, ["strategy", "episode"]) if len(episodes) else ():
        guesses = numbers(own, "guesses")
        right = guesses * numbers(own, "guess_accuracy")
        cost = ratio_of_sums(own["seed"], numbers(own, "cost")).columns("cost")
        accuracy = ratio_of_sums(own["seed"], right, guesses).columns("guess_accuracy")
        rows.append(values | {"runs": len(own)} | cost | accuracy)
    return pd.DataFrame(rows)
