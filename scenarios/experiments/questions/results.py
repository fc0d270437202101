"""The tables and findings of the comparison on the questions, from the saved quizzes."""

from __future__ import annotations

from functools import cached_property
from statistics import median_low
from typing import Any

import pandas as pd

from ....worlds.settings import NONE
from ..design import Experiment
from ..rows import groups
from ..store import Store
from .budget_study import accuracy_by_budget
from .findings import guessing_finding, solver_finding, speed_finding
from .quiz import BUDGETS
from .scores import answer_table, by_beliefs, reliability, score_questions, without_repeats

Findings = list[tuple[dict[str, Any], str]]


class QuestionResults:
    """The cells are pooled within a panel, which is one value of each of the `panel_keys`.

    Attributes:
        answers: A row for each cell, question and method. It is empty if nothing was asked.
        errors: Those of the quizzes that failed.
        shown_budget: The budget to show where there is room for only one.
    """

    def __init__(self, experiment: Experiment, store: Store) -> None:
        self._experiment, self.panel_keys = experiment, experiment.panel_keys
        self.errors: list[str] = []
        tables = [answer_table(0, {}).assign(cell=0)]
        for job in experiment.quizzes():
            if "error" in (result := store.result(job)):
                self.errors.append(result["error"])
            tables.append(answer_table(job.seed, result).assign(cell=job.cell))
        self.answers = without_repeats(pd.concat(tables, ignore_index=True), ["cell"])
        methods = experiment.methods
        self.guessers, self.reasoner = list(methods.guessers), next(iter(methods.reasoners))
        budget = methods.budgets[0] if len(methods.budgets) == 1 else median_low(BUDGETS)
        self.shown_budget = NONE if budget is None else budget

    @cached_property
    def findings(self) -> Findings:
        """For each panel, how guessing does where reasoning ends, on the first asker."""
        return [
            (values, guessing_finding(rows, self.reasoner, self.shown_budget, self.guessers))
            for values, rows in self._first_askers
        ]

    @cached_property
    def speed_findings(self) -> Findings:
        """Likewise, whether a guess was faster or slower than a proof."""
        found = (
            (values, speed_finding(rows, self.reasoner, self.shown_budget, self.guessers[0]))
            for values, rows in self._first_askers
        )
        return [one for one in found if one[1]]

    @cached_property
    def solver_findings(self) -> Findings:
        """For each cell and asker, whether guessing is of use beside a complete solver."""
        found = []
        for values, rows in groups(self.answers, ["cell", "asker"]):
            cell = self._experiment.cells[values["cell"]]
            guesser = self._experiment.methods.guesser_name(cell.preview.agent.guesser)
            found.append((cell.values, solver_finding(rows, guesser)))
        return found

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The scores of each reasoner and guesser, in each cell."""
        scores = score_questions(self.answers, ["cell"], self.guessers)
        if scores.empty:
            return scores
        cells = [self._experiment.cells[number].values for number in scores.pop("cell")]
        # A swept budget must not be taken for the budget that a reasoner was quizzed with.
        swept = pd.DataFrame(cells).rename(columns={"budget": "agent.budget"})
        return pd.concat([swept, scores], axis=1)

    @cached_property
    def overall_scores(self) -> pd.DataFrame:
        """The same over all cells."""
        return score_questions(self._pooled, []) if self.panel_keys else self.panel_scores

    @cached_property
    def panel_scores(self) -> pd.DataFrame:
        """The same in each panel."""
        if not self._experiment.keys:
            return self.scores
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

    def tables(self) -> dict[str, Any]:
        """The CSV files, by name."""
        if self.answers.empty:
            return {}
        columns = list(self.scores.columns)
        tables = {
            "questions": self.scores.drop(columns="microseconds"),
            "question_times": self.scores[[*columns[: columns.index("questions")], "microseconds"]],
            "by_beliefs": self.by_beliefs,
            "reliability": self.reliability,
            "by_budget": self.by_budget,
        }
        if self._experiment.keys:
            tables["pooled_questions"] = self.panel_scores.drop(columns="microseconds")
        return tables

    @cached_property
    def _first_askers(self) -> list[tuple[dict[str, Any], pd.DataFrame]]:
        panels = groups(self._in_panels, self.panel_keys)
        return [(values, next(groups(rows, ["asker"]))[1]) for values, rows in panels if len(rows)]

    @cached_property
    def _pooled(self) -> pd.DataFrame:
        return without_repeats(self._shared, [])

    @cached_property
    def _in_panels(self) -> pd.DataFrame:
        cells = pd.DataFrame([cell.values for cell in self._experiment.cells])
        named = self._shared.join(cells[self.panel_keys].astype(object), on="cell")
        return without_repeats(named, self.panel_keys)

    @cached_property
    def _shared(self) -> pd.DataFrame:
        """The answers of the methods that every cell has, so all face the same questions."""
        cells = self.answers.groupby(["method", "budget"], sort=False)["cell"].transform("nunique")
        return self.answers.loc[cells == self.answers["cell"].nunique()]
