"""The tables and the verdict of a comparison in a user's own model."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import permutations
from math import isnan
from pathlib import Path

import pandas as pd

from ...reasoning.files.tables import write_csv
from .bootstrap import FEWEST_SEEDS, Estimate
from .model_design import MEASURES, ModelExperiment
from .store import Store
from .task_scores import PairedRuns, groups, summarise
from .trial import TIMES
from .verdicts import Verdict

_COUNTS = ("steps", "messages", "work", "questions", "timeouts")


class ModelResults:
    """Like `Results`, where `overall` pools the cells of a sweep."""

    def __init__(self, experiment: ModelExperiment, store: Store) -> None:
        self.experiment, self.keys, self.measure = experiment, experiment.keys, experiment.metric
        ours = [name for name in MEASURES if name != self.measure]
        read, rows = ("metric", *ours, "error", *TIMES), []
        for job in experiment.runs():
            result, values = store.result(job), experiment.cells[job.cell].values.values()
            status = "failed" if "error" in result else "ok"
            rows.append((*values, job.strategy, job.seed, status, *map(result.get, read)))
        columns = [*self.keys, "strategy", "seed", "status", self.measure, *read[1:]]
        types = {name: "Int64" if name in _COUNTS else "float64" for name in (*ours, *TIMES)}
        self.runs = pd.DataFrame(rows, columns=columns).astype(types | {self.measure: "float64"})
        self.run_errors: list[str] = list(self.runs["error"].dropna())
        self.questions = pd.DataFrame()

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each cell and strategy."""
        return summarise(self.runs)

    @cached_property
    def overall(self) -> pd.DataFrame:
        """A row for each strategy, over all cells."""
        return summarise(self.runs, by=[]) if self.keys else self.summary

    @cached_property
    def verdict(self) -> Verdict:
        """Which strategy wins over all cells."""
        return self._verdict(self.runs)

    @cached_property
    def cell_verdicts(self) -> list[Verdict]:
        """Which strategy wins in each cell."""
        return [self._verdict(rows) for _, rows in groups(self.runs, self.keys)]

    def failures(self) -> list[str]:
        """A line for the runs that raised, if any did."""
        errors = self.run_errors
        return [f"{len(errors)} run(s) failed, the first with {error}" for error in errors[:1]]

    def write_tables(self, folder: Path) -> None:
        """Write the CSV files. Times are kept apart, so that the other files repeat exactly."""
        tables = {
            "runs": self.runs.drop(columns=list(TIMES)),
            "run_times": self.runs[[*self.keys, "strategy", "seed", *TIMES]],
            "summary": self.summary,
            "differences": self._differences(self.keys),
        }
        if self.keys:
            tables |= {"overall": self.overall, "overall_differences": self._differences([])}
        for name, table in tables.items():
            cells = table.astype(object).where(table.notna(), None)
            write_csv(folder / f"{name}.csv", table.columns, cells.itertuples(index=False))

    def _differences(self, by: Sequence[str]) -> pd.DataFrame:
        rows, measure = [], self.measure
        for values, cell in groups(self.runs, by):
            paired = PairedRuns(cell)
            rows += [
                (*values.values(), *pair, measure, *paired.difference(measure, *pair))
                for pair in permutations(paired.strategies, 2)
            ]
        estimates = Estimate().columns("difference")
        return pd.DataFrame(rows, columns=[*by, "strategy", "against", "measure", *estimates])

    def _verdict(self, runs: pd.DataFrame) -> Verdict:
        """The leader wins only if its lead over every rival is beyond the noise."""
        paired, metric = PairedRuns(runs), self.measure
        sign, most = (-1, "lowest") if self.experiment.minimise else (1, "highest")
        means = {name: paired.mean(metric, name).value for name in paired.strategies}
        ranked = [name for name in means if not isnan(means[name])]
        if not ranked:
            return Verdict(f"No run gave a value of {metric}, so there is nothing to compare.")
        leader, *rivals = sorted(ranked, key=lambda name: -sign * means[name])
        gaps = {name: paired.difference(metric, leader, name) for name in rivals}
        tied = [name for name, gap in gaps.items() if not min(sign * gap.low, sign * gap.high) > 0]
        winner = None
        if not rivals:
            claim = f"{leader} has nothing to be compared with"
        elif paired.seeds < FEWEST_SEEDS:
            claim = f"{leader} leads, but it takes {FEWEST_SEEDS} seeds to tell that from noise"
        else:
            beaten = [name for name in rivals if name not in tied]
            winner = None if tied else leader
            claims = [f"{leader} wins: it has the {most} mean of {metric}"]
            if tied:
                rival = _rival(tied, paired.baseline)
                between = f"{metric} between {leader} and {rival}"
                claims = [f"the difference in {between} is within the noise: {_said(gaps[rival])}"]
            if beaten:
                rival = _rival(beaten, paired.baseline)
                lead = f"{_said(gaps[rival])} against {rival}"
                claims.append(f"but {leader} has {lead}" if tied else lead)
            claim = ", ".join(claims)
        failed = {name: paired.failed(name) for name in means if paired.failed(name)}
        caveats = [f"{count} of the runs of {name} failed" for name, count in failed.items()]
        seeds = f"{paired.seeds} seed{'s' * (paired.seeds > 1)}"
        return Verdict(f"Over {seeds}, {'; '.join([claim, *caveats])}.", winner, leader)


def _rival(names: list[str], baseline: str) -> str:
    """The one to name in a verdict: the baseline, or else the nearest."""
    return baseline if baseline in names else names[0]


def _said(gap: Estimate) -> str:
    return f"{gap.value:+.4g} (95% interval {gap.low:+.4g} to {gap.high:+.4g})"
