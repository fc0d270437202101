"""Scores reasoners and guessers on the questions of the quizzes."""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ....reasoning.scores import Confusion, calibration_error, reliability_bins
from ....worlds.settings import NONE
from ..bootstrap import balanced_mean, ratio_of_sums
from ..rows import groups, numbers

METHOD = ("asker", "method", "budget")
_BELIEF_BANDS = 8
_CONFIDENCE_BINS = 5
_CAUSES = ("timeout", "undetermined")
_COLUMNS = {
    "seed": "int64",
    **dict.fromkeys(METHOD, "object"),
    "beliefs": "int32",
    "question": "Int64",
    "truth": "bool",
    "entailed": "bool",
    "too_hard": "bool",
    "outcome": "object",
    "guessed_by": "object",
    "answer": "float32",
    "confidence": "float64",
    "microseconds": "float32",
}


def answer_table(seed: int, quiz: dict[str, Any]) -> pd.DataFrame:
    """A row for each question and method, from one seed's quiz. No answer is NaN."""
    rows = [
        (seed, moment["asker"], method, NONE if budget is None else budget, moment["beliefs"], *one)
        for moment in quiz.get("moments", ())
        for method, budget, *sheet in moment["sheets"]
        for one in zip(*_about_questions(moment), *sheet, strict=True)
    ]
    return pd.DataFrame(rows, columns=list(_COLUMNS), dtype=object).astype(_COLUMNS)


def _about_questions(moment: dict[str, Any]) -> list[list[Any]]:
    """The columns from `question` to `guessed_by`. Results of version 0.1 have only two of them."""
    names, unknown = ("ids", "truths", "entailed", "too_hard", "outcomes", "guessed_by"), [None]
    return [moment.get(name, unknown * len(moment["truths"])) for name in names]


def without_repeats(answers: pd.DataFrame, within: Sequence[str]) -> pd.DataFrame:
    """Keep the first time that a group meets each question from the same beliefs in a seed."""
    repeated = answers.duplicated([*within, "seed", "question", *METHOD])
    return answers.loc[~(repeated & answers["question"].notna())]


def score_questions(
    answers: pd.DataFrame, by: Sequence[str], guessers: Container[str] = ()
) -> pd.DataFrame:
    """Each method on all the questions, on the entailed ones, and on the undetermined ones.

    The `guessers` are also scored on those that an agent would have had to guess.
    """
    rows = []
    for values, own in groups(answers, [*by, *METHOD]):
        splits = _splits(own) + (_guessed_splits(own) if values["method"] in guessers else [])
        rows += [values | {"split": split} | _scores(part) for split, part in splits]
    return pd.DataFrame(rows)


def _guessed_splits(rows: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    """What the agents' reasoner left open: all, by cause, and by its guesser's method."""
    left = rows.loc[rows["outcome"].notna() & ~rows["outcome"].isin(["proved", "refuted"])]
    splits = {"open": left}
    splits |= {f"open: {cause}": left.loc[left["outcome"] == cause] for cause in _CAUSES}
    methods = sorted(left["guessed_by"].dropna().unique())
    splits |= {f"open: by {method}": left.loc[left["guessed_by"] == method] for method in methods}
    return [(split, part) for split, part in splits.items() if len(part)]


def _splits(rows: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    entailed, too_hard = rows["entailed"].to_numpy(), rows["too_hard"].to_numpy()
    splits = {"all": rows, "entailed": rows.loc[entailed]}
    splits |= {"undetermined": rows.loc[~entailed & ~too_hard], "too hard": rows.loc[too_hard]}
    return [(split, part) for split, part in splits.items() if len(part)]


def _answered_and_right(rows: pd.DataFrame) -> tuple[Any, Any]:
    """Which questions were answered, and which were answered rightly."""
    answers = numbers(rows, "answer")
    return ~np.isnan(answers), answers == numbers(rows, "truth")


def _scores(rows: pd.DataFrame) -> dict[str, Any]:
    answered, right = _answered_and_right(rows)
    seeds, given = rows["seed"], numbers(rows, "answer")[answered]
    truths, confidences = (numbers(rows, name)[answered] for name in ("truth", "confidence"))
    mcc = Confusion.of(given, truths).mcc
    gap = calibration_error(confidences, right[answered])
    return {
        "questions": len(rows),
        "right": int(right.sum()),
        "wrong": int(answered.sum() - right.sum()),
        "abstained": int((~answered).sum()),
        **ratio_of_sums(seeds, answered).columns("coverage"),
        **ratio_of_sums(seeds, right, answered).columns("accuracy"),
        **balanced_mean(seeds[answered], right[answered], truths).columns("balanced_accuracy"),
        "mcc": np.nan if mcc is None else round(mcc, 6),
        "calibration_error": np.nan if gap is None else round(gap, 6),
        "brier": ratio_of_sums(seeds[answered], (confidences - right[answered]) ** 2).value,
        "microseconds": round(float(numbers(rows, "microseconds").mean()), 1),
    }


def by_beliefs(answers: pd.DataFrame) -> pd.DataFrame:
    """Coverage and accuracy in bands of the number of beliefs, with like numbers of questions."""
    rows = []
    for _, asked in groups(answers, ["asker"]):
        beliefs = numbers(asked, "beliefs")
        edges = np.quantile(beliefs, np.linspace(0, 1, _BELIEF_BANDS + 1)[1:-1])
        banded = asked.assign(band=np.searchsorted(edges, beliefs))
        for values, own in groups(banded.sort_values("band", kind="stable"), [*METHOD, "band"]):
            del values["band"]
            answered, right = _answered_and_right(own)
            row = {"beliefs": round(numbers(own, "beliefs").mean(), 2), "questions": len(own)}
            row["coverage"] = round(answered.mean(), 6)
            row |= ratio_of_sums(own["seed"], right, answered).columns("accuracy")
            rows.append(values | row)
    return pd.DataFrame(rows)


def reliability(answers: pd.DataFrame, guessers: Sequence[str]) -> pd.DataFrame:
    """Each guesser's confidence against its accuracy."""
    guesses = answers.loc[answers["method"].isin(guessers)]
    rows = [
        (*values.values(), split, round(confidence, 6), round(accuracy, 6), size)
        for values, own in groups(guesses, ["asker", "method"])
        for split, part in _splits(own)
        for confidence, accuracy, size in reliability_bins(
            part["confidence"], _answered_and_right(part)[1], _CONFIDENCE_BINS
        )
    ]
    columns = ["asker", "method", "split", "confidence", "accuracy", "questions"]
    return pd.DataFrame(rows, columns=columns)
