"""An experiment's tables and verdicts, worked out from its saved results."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from statistics import median_low
from typing import Any

import pandas as pd

from ...reasoning.files.tables import write_csv
from ...worlds.settings import NONE
from ..loading.schema import AgentSpec
from .baselines import OWN, against_baselines
from .budget_study import accuracy_by_budget
from .design import Experiment, Job
from .findings import guessing_finding, solver_verdict
from .question_scores import answer_table, by_beliefs, reliability, score_questions, without_repeats
from .quiz import BUDGETS
from .store import Store
from .task_scores import by_episode, groups, has_any, paired_differences, summarise
from .trial import MEASURES, TIMES
from .verdicts import Verdict, deciding_measure, range_verdict, task_verdict

_MOST_CELLS_COMPARED = 40
_COUNTS = (
    *("steps", "moves", "failed_moves", "looks", "messages", "work", "upkeep_work"),
    *("optimal_moves", "questions", "timeouts"),
)
_TYPES = (
    dict.fromkeys((*MEASURES, *TIMES), "float64")
    | dict.fromkeys(_COUNTS, "Int64")
    | dict.fromkeys(("solved", "hit_step_limit"), "boolean")
)


class Results:
    """Tables named `overall` pool the cells of a sweep; the others have rows for each cell."""

    def __init__(self, experiment: Experiment, store: Store) -> None:
        self.experiment, self.keys = experiment, experiment.keys
        self.runs = self._read_runs(store, list(experiment.runs()))
        jobs = list(experiment.baseline_runs())
        jobs = jobs if all(job in store for job in jobs) else []
        self.baseline_strategy = jobs[0].strategy if jobs else None
        """The strategy that was also run with each baseline's guesses, if all those are done."""
        self._baseline_runs = self._read_runs(store, jobs).assign(strategy=[j.kind for j in jobs])
        self.run_errors: list[str] = list(self.runs["error"].dropna())
        self._quiz_errors: list[str] = []
        self.answers = without_repeats(self._read_answers(store), ["cell"])
        self.measure = deciding_measure(self.runs)
        methods = experiment.methods
        self.guessers, self.reasoner = list(methods.guessers), next(iter(methods.reasoners))
        budget = methods.budgets[0] if len(methods.budgets) == 1 else median_low(BUDGETS)
        self.shown_budget = NONE if budget is None else budget
        """The budget to show where there is room for only one."""
        self.panel_keys = experiment.panel_keys
        """The swept keys whose values are not pooled in the study of the guessers."""
        self.compares_cells = (
            len(experiment.strategies) == 1 and 1 < len(experiment.cells) <= _MOST_CELLS_COMPARED
        )
        """With one strategy, the cells of a sweep take the strategies' place."""
        self.by_episode = by_episode(self._read_episodes(store))
        """The learning curve of each strategy, over all cells. Empty without episodes."""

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
        """The `baseline_strategy` over all cells: with its guesser, and with each baseline."""
        if self.baseline_strategy is None:
            return pd.DataFrame()
        own = self.runs.loc[self.runs["strategy"] == self.baseline_strategy].assign(strategy=OWN)
        return against_baselines(pd.concat([own, self._baseline_runs], ignore_index=True))

    def runs_with_baselines(self) -> pd.DataFrame:
        """The runs, and then the baselines', under names such as "hybrid with a coin"."""
        if self.baseline_strategy is None:
            return self.runs
        names = [f"{self.baseline_strategy} with {one}" for one in self._baseline_runs["strategy"]]
        return pd.concat([self.runs, self._baseline_runs.assign(strategy=names)], ignore_index=True)

    @cached_property
    def verdict(self) -> Verdict:
        """Which strategy wins or, if there is only one, which values of the swept keys."""
        of_agents = all(key.split(".")[-1] in AgentSpec.model_fields for key in self.keys)
        if not self.keys or len(self.experiment.strategies) > 1:
            return task_verdict(self.runs)
        if of_agents:
            return task_verdict(self._runs_by_cell())
        return range_verdict(self._runs_by_cell())

    @cached_property
    def findings(self) -> list[tuple[dict[str, Any], str]]:
        """For each panel, how guessing does where reasoning ends, on the first asker."""
        firsts = (
            (values, next(groups(rows, ["asker"]))[1])
            for values, rows in groups(self._in_panels, self.panel_keys)
            if len(rows)
        )
        return [
            (values, guessing_finding(rows, self.reasoner, self.shown_budget, self.guessers))
            for values, rows in firsts
        ]

    @cached_property
    def cell_verdicts(self) -> list[Verdict]:
        """Which strategy wins in each cell."""
        return [task_verdict(rows) for _, rows in groups(self.runs, self.keys)]

    @cached_property
    def solver_verdicts(self) -> list[tuple[dict[str, Any], str]]:
        """For each cell and asker, whether guessing is of use beside a complete solver."""
        cells, name = self.experiment.cells, self.experiment.methods.guesser_name
        guessers = [name(next(iter(cell.scenarios.values())).agent.guesser) for cell in cells]
        return [
            (cells[values["cell"]].values, solver_verdict(rows, guessers[values["cell"]]))
            for values, rows in groups(self.answers, ["cell", "asker"])
        ]

    @cached_property
    def questions(self) -> pd.DataFrame:
        """The scores of each reasoner and guesser, in each cell."""
        scores = score_questions(self.answers, ["cell"], self.guessers)
        if scores.empty:
            return scores
        cells = [self.experiment.cells[number].values for number in scores.pop("cell")]
        # A swept budget must not be taken for the budget that a reasoner was quizzed with.
        swept = pd.DataFrame(cells).rename(columns={"budget": "agent.budget"})
        return pd.concat([swept, scores], axis=1)

    @cached_property
    def overall_questions(self) -> pd.DataFrame:
        """The scores of each reasoner and guesser, over all cells."""
        return score_questions(self._pooled, []) if self.keys else self.questions

    @cached_property
    def panel_questions(self) -> pd.DataFrame:
        """The scores of each reasoner and guesser, in each panel."""
        if not self.keys:
            return self.questions
        return score_questions(self._in_panels, self.panel_keys, self.guessers)

    @cached_property
    def by_budget(self) -> pd.DataFrame:
        """Accuracy against the budget, for each panel and guesser."""
        return accuracy_by_budget(self._in_panels, self.panel_keys, self.reasoner, self.guessers)

    @cached_property
    def by_beliefs(self) -> pd.DataFrame:
        """Coverage and accuracy by the number of beliefs."""
        return by_beliefs(self._pooled)

    @cached_property
    def reliability(self) -> pd.DataFrame:
        """Each guesser's confidence against its accuracy."""
        return reliability(self._pooled, self.guessers)

    @cached_property
    def _pooled(self) -> pd.DataFrame:
        return without_repeats(self._shared, [])

    @cached_property
    def _in_panels(self) -> pd.DataFrame:
        shared, cells = self._shared, pd.DataFrame([one.values for one in self.experiment.cells])
        named = shared.join(cells[self.panel_keys].astype(object), on="cell")
        return without_repeats(named, self.panel_keys)

    @cached_property
    def _shared(self) -> pd.DataFrame:
        """The answers of the methods that every cell has, so all face the same questions."""
        cells = self.answers.groupby(["method", "budget"], sort=False)["cell"].transform("nunique")
        return self.answers.loc[cells == self.answers["cell"].nunique()]

    def failures(self) -> list[str]:
        """A line for the runs that raised, and one for the quizzes that did."""
        failed = {"run(s)": self.run_errors, "quiz(zes)": self._quiz_errors}
        return [
            f"{len(errors)} {what} failed, the first with {errors[0]}"
            for what, errors in failed.items()
            if errors
        ]

    def write_tables(self, folder: Path) -> None:
        """Write the CSV files. Times are kept apart, so that the other files repeat exactly."""
        for name, table in self._tables().items():
            cells = table.astype(object).where(table.notna(), None)
            write_csv(folder / f"{name}.csv", table.columns, cells.itertuples(index=False))

    def _tables(self) -> dict[str, Any]:
        runs, keys = self.runs, self.keys
        tables = {
            "runs": runs.drop(columns=list(TIMES)),
            "run_times": runs[[*keys, "strategy", "seed", *TIMES]],
            "summary": self.summary,
            "differences": paired_differences(runs, keys),
        }
        if keys:
            tables["overall"] = self.overall
            tables["overall_differences"] = paired_differences(runs, [])
            cells = zip(self.experiment.cells, self.cell_verdicts, strict=True)
            tables["winners"] = pd.DataFrame([one.values | said._asdict() for one, said in cells])
        if len(self.baselines):
            tables["baselines"] = self.baselines
        if len(self.by_episode):
            tables["by_episode"] = self.by_episode
        if len(self.answers):
            scores = self.questions
            naming = list(scores.columns[: list(scores.columns).index("questions")])
            tables["questions"] = scores.drop(columns="microseconds")
            tables["question_times"] = scores[[*naming, "microseconds"]]
            tables |= {"by_beliefs": self.by_beliefs, "reliability": self.reliability}
            tables["by_budget"] = self.by_budget
            if keys:
                tables["pooled_questions"] = self.panel_questions.drop(columns="microseconds")
        return tables

    def _runs_by_cell(self) -> pd.DataFrame:
        values = self.runs[self.keys].to_numpy(object)
        names = [", ".join(map("{}={}".format, self.keys, row)) for row in values]
        return self.runs.drop(columns=self.keys).assign(strategy=names)

    def _read_runs(self, store: Store, jobs: list[Job]) -> pd.DataFrame:
        rows, read = [], (*MEASURES, "error", *TIMES)
        for job in jobs:
            result, cell = store.result(job), self.experiment.cells[job.cell]
            status = "failed" if "error" in result else "ok"
            rows.append(
                (*cell.values.values(), job.strategy, job.seed, status, *map(result.get, read))
            )
        runs = pd.DataFrame(rows, columns=[*self.keys, "strategy", "seed", "status", *read])
        runs = runs.astype(_TYPES)
        for _, own in groups(runs, self.keys):
            if has_any(own, "solved"):
                # Where there is a goal, a run that raised did not reach it.
                runs.loc[own.loc[own["status"] == "failed"].index, "solved"] = False
        return runs

    def _read_episodes(self, store: Store) -> pd.DataFrame:
        """A row for each episode of each run that has several."""
        cells, names = self.experiment.cells, self.contestants["strategy"]
        return pd.DataFrame(
            {"strategy": name, "seed": job.seed, **episode}
            for job, name in zip(self.experiment.runs(), names, strict=True)
            if cells[job.cell].scenarios[job.strategy].agent.episodes > 1
            for episode in store.result(job).get("episodes", ())
        )

    def _read_answers(self, store: Store) -> pd.DataFrame:
        tables = [answer_table(0, {}).assign(cell=0)]
        for job in self.experiment.quizzes():
            result = store.result(job)
            if "error" in result:
                self._quiz_errors.append(result["error"])
            tables.append(answer_table(job.seed, result).assign(cell=job.cell))
        return pd.concat(tables, ignore_index=True)
