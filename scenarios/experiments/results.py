"""An experiment's tables and conclusions, worked out from its saved results."""

from __future__ import annotations

from functools import cached_property, reduce
from pathlib import Path
from typing import Any

import pandas as pd

from ...reasoning.files.tables import write_csv
from .baselines import BASELINES, EVEN, OWN, REASON, against_baselines, full_name
from .conclusions import Conclusion, Judge
from .design import Experiment, Job
from .measures import COST, PROBES, TIMES
from .questions.results import QuestionResults
from .rows import groups, has_any
from .store import Store
from .task_scores import by_episode, paired_differences, summarise
from .trial import FIGURES, metric_key
from .worth import WorthOfGuessing, sides

_MOST_CELLS_COMPARED = 40


class Results:
    """Tables named `overall` pool the cells of a sweep; the others have rows for each cell.

    Attributes:
        runs: A row for each run of the strategies.
        measure: What they are compared on.
        questions: The comparison on the questions.
        compares_cells: With one strategy, the cells of a sweep take the strategies' place.
    """

    def __init__(self, experiment: Experiment, store: Store, rank: int = 0) -> None:
        self.experiment, self.keys = experiment, list(experiment.keys)
        self.compares_cells = (
            len(experiment.strategies) == 1 and 1 < len(experiment.cells) <= _MOST_CELLS_COMPARED
        )
        baseline_jobs = list(experiment.baseline_runs(store.shows_learning(experiment)))
        unfinished = {job.kind for job in baseline_jobs if job not in store}
        jobs = [*experiment.runs(), *(job for job in baseline_jobs if job.kind not in unfinished)]
        everything = self._read_runs(store, jobs)
        has_goal = has_any(everything, "solved") or not has_any(everything, "probe_right")
        measures = experiment.measures or [COST if has_goal else PROBES]
        self.measure = measures[rank]
        # `summarise` knows the measures by their place.
        for column in [*(one.column for one in reversed(measures)), self.measure.column]:
            everything.insert(len(self.keys) + 3, column, everything.pop(column))
        self.runs_with_baselines = everything
        """The runs, and then the baselines', under names such as "hybrid with a coin"."""
        self.runs = everything.iloc[: sum(job.kind == "run" for job in jobs)]
        self.questions = QuestionResults(experiment, store)
        self.by_episode = by_episode(self._read_episodes(store))
        """The learning curve of each strategy, over all cells. Empty without episodes."""
        further = () if rank else range(1, len(measures))
        self.others = [Results(experiment, store, one) for one in further]
        """The same runs, compared on each further metric."""

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each cell and strategy."""
        return summarise(self.runs)

    @cached_property
    def overall(self) -> pd.DataFrame:
        """A row for each strategy, over all cells."""
        return summarise(self.runs, by=[]) if self.keys else self.summary

    @cached_property
    def contestants(self) -> pd.DataFrame:
        """The runs, with what is compared as their `strategy`: the strategy, or else the cell."""
        return self._runs_by_cell() if self.compares_cells else self.runs

    @cached_property
    def standings(self) -> pd.DataFrame:
        """A row for each of the `contestants`."""
        return summarise(self.contestants) if self.compares_cells else self.overall

    @cached_property
    def baselines(self) -> pd.DataFrame:
        """The baseline strategy over all cells: with its guesser, and with each baseline."""
        runs, strategy = self.runs_with_baselines, self.experiment.baseline_strategy
        if strategy is None or len(runs) == len(self.runs):
            return pd.DataFrame()
        names = {strategy: OWN} | {full_name(strategy, one): one for one in BASELINES}
        parts = (runs.loc[runs["strategy"] == name].assign(strategy=names[name]) for name in names)
        return against_baselines(pd.concat(parts, ignore_index=True), self.measure)

    @cached_property
    def conclusion(self) -> Conclusion:
        """Which strategy wins or, if there is only one, which values of the swept keys."""
        runs, swept = self.runs_with_baselines, self.experiment.keys.values()
        if not self.keys or len(self.experiment.strategies) > 1:
            return self._contest(runs)
        cells = self._runs_by_cell()
        judge, names = Judge(cells, self.measure), list(cells["strategy"].unique())
        same_task = all(key.startswith("agent") for key in swept)
        conclusion = judge.contest(names) if same_task else judge.span()
        # The mean of several guessers is no guesser's.
        return conclusion if "agent.guesser" in swept else self._with_rival(conclusion, runs)

    @cached_property
    def cell_conclusions(self) -> list[Conclusion]:
        """Which strategy wins in each cell."""
        return [self._contest(rows) for _, rows in groups(self.runs_with_baselines, self.keys)]

    @cached_property
    def answer(self) -> WorthOfGuessing:
        """Whether guessing is worth it, and where it is not."""
        return WorthOfGuessing(self.experiment, self.runs_with_baselines, self.measure)

    def failures(self) -> list[str]:
        """A line for each kind of job of which any failed."""
        errors = self.runs_with_baselines["error"]
        failed = {
            "run(s)": list(errors.iloc[: len(self.runs)].dropna()),
            "baseline run(s)": list(errors.iloc[len(self.runs) :].dropna()),
            "quiz(zes)": self.questions.errors,
        }
        return [
            f"{len(errors)} {what} failed, the first with {errors[0]}"
            for what, errors in failed.items()
            if errors
        ]

    def write_tables(self, folder: Path) -> None:
        """Write the CSV files. Times are kept apart, so that the other files repeat exactly."""
        for name, table in (self._tables() | self.questions.tables()).items():
            if len(table.columns):
                cells = table.astype(object).where(table.notna(), None)
                write_csv(folder / f"{name}.csv", table.columns, cells.itertuples(index=False))

    def _tables(self) -> dict[str, Any]:
        runs, keys = self.runs, self.keys
        tables = {
            "runs": runs.drop(columns=list(TIMES)),
            "run_times": runs[[*keys, "strategy", "seed", *TIMES]],
            "summary": self.summary,
            "differences": paired_differences(runs, keys),
            "baselines": reduce(_joined, (one.baselines for one in self.others), self.baselines),
            "by_episode": self.by_episode,
        }
        if keys:
            tables["overall"] = self.overall
            tables["overall_differences"] = paired_differences(runs, [])
            cells = zip(self.experiment.cells, self.cell_conclusions, strict=True)
            rows = [one.values | said._asdict() for one, said in cells]
            verdicts = {repr(values): worth.verdict for values, worth in self.answer.cells}
            guessing = [verdicts.get(repr(cell.values)) for cell in self.experiment.cells]
            tables["winners"] = pd.DataFrame(rows).assign(guessing_verdict=guessing)
        return tables

    def _contest(self, runs: pd.DataFrame) -> Conclusion:
        names = list(self.experiment.strategies)
        return self._with_rival(Judge(runs, self.measure).contest(names), runs)

    def _with_rival(self, conclusion: Conclusion, runs: pd.DataFrame) -> Conclusion:
        """The best rival is named only if `reason` and `even` were both run."""
        guessing, rivals = sides(self.experiment, runs)
        if not {REASON, full_name(str(self.experiment.baseline_strategy), EVEN)} <= set(rivals):
            return conclusion
        return Judge(runs, self.measure).with_rival(conclusion, guessing, rivals)

    def _runs_by_cell(self) -> pd.DataFrame:
        values = self.runs[self.keys].to_numpy(object)
        names = [", ".join(map("{}={}".format, self.keys, row)) for row in values]
        return self.runs.drop(columns=self.keys).assign(strategy=names)

    def _read_runs(self, store: Store, jobs: list[Job]) -> pd.DataFrame:
        rows, metric = [], {one.column: "float64" for one in self.experiment.measures}
        for job in jobs:
            result = store.result(job)
            name = job.strategy if job.kind == "run" else full_name(job.strategy, job.kind)
            status = "failed" if "error" in result else "ok"
            row = self.experiment.cells[job.cell].values | {"strategy": name, "seed": job.seed}
            row |= {"status": status} | {
                one: result.get(one) for one in (*FIGURES, "error", *TIMES)
            }
            rows.append(row | {one: result.get(metric_key(n)) for n, one in enumerate(metric)})
        runs = pd.DataFrame(rows).astype(FIGURES | dict.fromkeys(TIMES, "float64") | metric)
        for _, own in groups(runs, self.keys):
            if "solved" not in metric and has_any(own, "solved"):
                # Where there is a goal, a run that failed did not reach it.
                runs.loc[own.loc[own["status"] == "failed"].index, "solved"] = False
        return runs

    def _read_episodes(self, store: Store) -> pd.DataFrame:
        """A row for each episode of each run that has several."""
        return pd.DataFrame(
            {"strategy": name, "seed": job.seed, **episode}
            for job, name in zip(self.experiment.runs(), self.contestants["strategy"], strict=True)
            for episode in store.result(job).get("episodes", ())
        )


def _joined(table: pd.DataFrame, more: pd.DataFrame) -> pd.DataFrame:
    """With the columns that only the second has. Both have the same rows."""
    return table.join(more.drop(columns=more.columns.intersection(table.columns)))
