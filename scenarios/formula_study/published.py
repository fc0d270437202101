"""The paper's own results: Tables 1 to 3, Figure 3 and the grid search."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...reasoning.guessers.paper_guesser import paper_classifier
from ...reasoning.randomness import stream
from ...reasoning.scores import Confusion
from .data import TRAINING_SIZES, DataSet, Indices
from .results import estimate, method_columns

Rows = Iterator[tuple[str, dict[str, Any]]]
"""Rows, each with the name of its table."""

# Table 1: accuracy and MCC by the number of atoms and the sample size.
PRINTED = {
    12: {None: (0.77, 0.56), 30: (0.76, 0.54), 100: (0.77, 0.56), 1000: (0.77, 0.55)},
    20: {None: (0.81, 0.63), 30: (0.81, 0.62), 100: (0.82, 0.63), 1000: (0.82, 0.65)},
    30: {None: (0.83, 0.66), 30: (0.79, 0.56), 100: (0.82, 0.62), 1000: (0.83, 0.64)},
}
RUNS_IN_PAPER = 20
GRID = {"C": [0.01, 0.1, 1, 10], "kernel": ["linear", "poly", "rbf", "sigmoid"]}


def sampled_pairwise(
    exact: NDArray[np.float64], samples: int, rng: np.random.Generator
) -> NDArray[np.float64]:
    """Algorithm 2 for every pair. It draws anew for each, so each count is just a binomial."""
    upper = np.triu(rng.binomial(samples, exact), 1) / samples
    return upper + upper.T + np.eye(len(exact))


def paper_answers(
    features: NDArray[np.float64], data: DataSet, train: Indices, classifier: Any = None
) -> NDArray[np.bool_]:
    """The answer for every formula by the paper's method, with its classifier or another."""
    model = paper_classifier() if classifier is None else classifier
    return model.fit(features[train], data.truths[train]).predict(features)


def table_one(data: DataSet, splits: int, seed: int) -> Rows:
    for samples, (accuracy, mcc) in PRINTED[data.atoms].items():
        rng, matrix = stream(seed, "sampling", data.atoms, samples or 0), data.matrix
        counts: dict[str, list[Confusion]] = {"all": [], "training": []}
        for number, (train, test) in enumerate(data.splits(splits, seed)):
            if samples and number % RUNS_IN_PAPER == 0:
                matrix = sampled_pairwise(data.matrix, samples, rng)
            for columns, features in (("all", matrix), ("training", matrix[:, train])):
                answers = paper_answers(features, data, train)
                counts[columns].append(Confusion.of(answers[test], data.truths[test]))
        for columns, found in counts.items():
            case = {"universe": data.name, "samples": samples or "exact", "columns": columns}
            scores = {
                "printed_accuracy": accuracy,
                **estimate("accuracy", [each.accuracy for each in found]),
                "printed_mcc": mcc,
                # As in scikit-learn, answers that are all alike count as 0.
                **estimate("mcc", [each.mcc or 0 for each in found]),
            }
            yield "table1", case | scores
            yield "confusion", case | Confusion(*np.sum(found, axis=0).tolist())._asdict()


def describe(data: DataSet) -> Rows:
    theirs = data.published_matrix
    row = {
        "universe": data.name,
        "formulas": len(data.formulas),
        "distinct": len(set(data.formulas)),
        "one_atom": sum(len(formula.atoms) == 1 for formula in data.formulas),
        "true": int(data.truths.sum()),
        "training": TRAINING_SIZES[data.atoms],
        "matrix_error": None if theirs is None else float(np.abs(data.matrix - theirs).max()),
    }
    yield "data", row


def sample_formulas(data: DataSet, seed: int) -> Rows:
    """The first split's training set, and some of its test set from simple to complex."""
    train, test = next(data.splits(1, seed))
    answers = paper_answers(data.matrix, data, train)

    def row(index: int) -> dict[str, Any]:
        return {"formula": str(data.formulas[index]), "truth": bool(data.truths[index])}

    yield from (("table2", row(index)) for index in train)
    by_size = sorted(test, key=lambda index: data.formulas[index].size)
    for place in np.linspace(0, len(by_size) - 1, 8).astype(int):
        yield "table3", row(by_size[place]) | {"predicted": bool(answers[by_size[place]])}


def grid_search(data: DataSet, splits: int, seed: int) -> Rows:
    from sklearn.model_selection import GridSearchCV

    folds = list(data.splits(min(splits, RUNS_IN_PAPER), seed))
    search = GridSearchCV(paper_classifier(), GRID, cv=folds, refit=False)
    found = search.fit(data.matrix, data.truths).cv_results_
    for index in np.argsort(found["rank_test_score"], kind="stable"):
        scores = {
            "accuracy": float(found["mean_test_score"][index]),
            "rank": int(found["rank_test_score"][index]),
        }
        case = {"universe": data.name, **method_columns("SVC"), **found["params"][index]}
        yield "grid_search", case | scores
