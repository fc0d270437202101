"""Scores strategies on the task: their means, and their differences seed by seed."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .bootstrap import Estimate, ratio_of_sums
from .measures import COUNTS
from .rows import groups, numbers

_COMPARED = ("cost", "solved", "looks", "failed_moves", "work", "probe_right")
_AVERAGED = (
    *("hit_step_limit", "goal_held", "steps", "moves", "looks", "failed_moves"),
    *("work", "guess_work", "upkeep_work", "thinking_steps"),
    *("coverage", "accuracy", "proved_share", "guessed_share", "guess_accuracy"),
    *("probe_coverage", "probe_accuracy"),
)
_WITH_INTERVALS = ("solved", "cost", "probe_right")


def swept_keys(runs: pd.DataFrame) -> list[str]:
    """The columns before `strategy`."""
    columns = list(runs.columns)
    return columns[: columns.index("strategy")]


class PairedRuns:
    """Runs paired by cell and seed, so that strategies are compared on the same worlds.

    Attributes:
        measured: The column that the experiment is about, which comes just after `status`.
        metrics: That, and any further metrics, which follow it.
    """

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
        columns = list(runs.columns)
        self.measured: str = columns[columns.index("status") + 1]
        after = columns[columns.index("status") + 2 :]
        further = after[: after.index("hit_step_limit")] if "hit_step_limit" in after else []
        self.metrics: list[str] = [self.measured, *(one for one in further if one != "solved")]

    def counts(self, strategy: str) -> dict[str, int]:
        """The strategy's runs: all, those that failed, and those measured as infinite or None."""
        own = self._own[strategy]
        failed = self._runs["status"].to_numpy()[own] == "failed"
        values = numbers(self._runs, self.measured)[own]
        counted = own, failed, np.isinf(values), np.isnan(values) & ~failed
        return {name: int(which.sum()) for name, which in zip(COUNTS, counted, strict=True)}

    def left_out(self, measure: str, strategy: str, other: str) -> int:
        """How many pairs have no difference: one run lacks a value, or both are infinite alike."""
        return int(np.isnan(self._gaps(measure, strategy, other)).sum())

    def mean(self, measure: str, strategy: str) -> Estimate:
        """The strategy's mean of a measure."""
        return ratio_of_sums(self._seeds, self._values(measure, strategy))

    def difference(self, measure: str, strategy: str, other: str) -> Estimate:
        """The mean paired difference: the strategy's value less the other's."""
        return ratio_of_sums(self._seeds, self._gaps(measure, strategy, other))

    def change(self, measure: str, strategy: str, other: str) -> Estimate:
        """The difference as a share of the other's mean."""
        gaps = self._gaps(measure, strategy, other)
        return ratio_of_sums(self._seeds, gaps, self._values(measure, other))

    def gap(self, measure: str, strategy: str, other: str, form: str) -> Estimate:
        """The "difference" or the "change", as a `Measure` names it."""
        return (self.change if form == "change" else self.difference)(measure, strategy, other)

    def _gaps(self, measure: str, strategy: str, other: str) -> NDArray[np.float64]:
        with np.errstate(invalid="ignore"):
            return self._values(measure, strategy) - self._values(measure, other)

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
    rows = []
    for values, cell in groups(runs, swept_keys(runs) if by is None else by):
        paired = PairedRuns(cell)
        rows += [values | _summary(paired, name, list(runs)) for name in paired.strategies]
    return pd.DataFrame(rows)


def _summary(paired: PairedRuns, name: str, columns: list[Any]) -> dict[str, Any]:
    compared = [one for one in dict.fromkeys((*paired.metrics, *_WITH_INTERVALS)) if one in columns]
    row: dict[str, Any] = {"strategy": name, **paired.counts(name)}
    for measure in compared:
        row |= paired.mean(measure, name).columns(measure)
    row |= {one: paired.mean(one, name).value for one in _AVERAGED if one in columns}
    row["baseline"] = baseline = paired.baseline
    for measure in compared:
        row |= paired.difference(measure, name, baseline).columns(f"{measure}_difference")
    for measure in dict.fromkeys(("cost", *paired.metrics)):
        row |= paired.change(measure, name, baseline).columns(f"{measure}_change")
    return row


def paired_differences(runs: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """Every strategy against every other, on the experiment's measure and a few more."""
    rows = []
    for values, cell in groups(runs, by):
        paired = PairedRuns(cell)
        for name, other in permutations(paired.strategies, 2):
            rows += [
                (
                    *(*values.values(), name, other, measure),
                    *paired.difference(measure, name, other),
                    *paired.change(measure, name, other),
                    paired.left_out(measure, name, other),
                )
                for measure in dict.fromkeys((*paired.metrics, *_COMPARED))
            ]
    figures = [*Estimate().columns("difference"), *Estimate().columns("change"), "left_out"]
    return pd.DataFrame(rows, columns=[*by, "strategy", "against", "measure", *figures])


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
