"""Accuracy against the budget: a reasoner alone, and with each guesser, on the same questions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ....worlds.settings import NONE
from ..bootstrap import Estimate, balanced_mean, ratio_of_sums
from ..rows import groups, numbers


class SameQuestions:
    """Each method's answers to one list of questions, so that methods can be combined and paired.

    Args:
        answers: Rows of `answer_table`, in which every method has answered every question.
    """

    def __init__(self, answers: pd.DataFrame) -> None:
        sheets = {tuple(key.values()): rows for key, rows in groups(answers, ["method", "budget"])}
        self._answers = {method: numbers(rows, "answer") for method, rows in sheets.items()}
        first = next(iter(sheets.values()))
        self.seeds, self.truths = first["seed"].to_numpy(), numbers(first, "truth")

    def budgets(self, method: str) -> list[Any]:
        """The budgets with which the method answered. A guesser has only "none"."""
        return [budget for name, budget in self._answers if name == method]

    def left_open(self, reasoner: str, budget: Any) -> NDArray[np.bool_]:
        """The questions that the reasoner does not answer. With no budget at all, that is all."""
        return np.isnan(self._proved(reasoner, budget))

    def right(self, method: str, budget: Any = NONE, guesser: str | None = None) -> NDArray[Any]:
        """1 for each question that the method, or else the guesser, gets right; otherwise 0."""
        answers = self._proved(method, budget)
        if guesser is not None:
            answers = np.where(np.isnan(answers), self._answers[guesser, NONE], answers)
        return 1.0 * (answers == self.truths)

    def mean(self, values: NDArray[Any], among: Any = slice(None)) -> Estimate:
        """The mean over the questions."""
        return ratio_of_sums(self.seeds[among], values[among])

    def balanced(self, values: NDArray[Any], among: Any = slice(None)) -> Estimate:
        """The same, with the true questions and the false ones given equal weight."""
        return balanced_mean(self.seeds[among], values[among], self.truths[among])

    def _proved(self, method: str, budget: Any) -> NDArray[np.float64]:
        return self._answers.get((method, budget), np.full(len(self.truths), np.nan))


def accuracy_by_budget(
    answers: pd.DataFrame, by: Sequence[str], reasoner: str, guessers: Sequence[str]
) -> pd.DataFrame:
    """A row for each group, asker, guesser and budget. The guesser "none" is the reasoner alone."""
    rows = [
        values | row
        for values, own in groups(answers, [*by, "asker"])
        for row in _curves(SameQuestions(own), reasoner, guessers)
    ]
    return pd.DataFrame(rows)


def _curves(same: SameQuestions, reasoner: str, guessers: Sequence[str]) -> Iterator[dict]:
    limits = sorted({0, *same.budgets(reasoner)} - {NONE})
    budgets = [*limits, *{NONE}.intersection(same.budgets(reasoner))]
    for guesser in (None, *filter(same.budgets, guessers)):
        for budget in budgets:
            right = same.right(reasoner, budget, guesser)
            yield {
                "reasoner": reasoner,
                "guesser": guesser or NONE,
                "budget": budget,
                "questions": len(right),
                "proved": round(1 - same.left_open(reasoner, budget).mean(), 6),
                **same.mean(right).columns("right"),
                **same.balanced(right).columns("balanced"),
            }
