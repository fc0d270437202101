"""Every guesser on the paper's data, and the questions that the paper left open."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...reasoning.guessers.estimators import SimilarityClassifier
from ...reasoning.guessers.factory import GUESSERS
from ...reasoning.kernel.measures import similarity_matrix
from ...reasoning.logic.formula import TRUE, Formula
from ...reasoning.randomness import derive_seed
from ...reasoning.scores import Confusion
from .data import DataSet, Indices, ceiling_scores, exact_chances, truth_table
from .published import Rows, paper_answers
from .results import estimate, mean, method_columns

# The slower questions use only this many of the splits.
FEW_SPLITS = 50
# Formulas are grouped by their number of distinct atoms; the last group is "or more".
LARGEST_GROUP = 6


def _fitted(method: str, data: DataSet, train: Indices, seed: int) -> SimilarityClassifier:
    guesser = SimilarityClassifier(method, data.laws, random_state=seed)
    return guesser.fit([data.formulas[index] for index in train], data.truths[train])


def _answers(method: str, data: DataSet, train: Indices, seed: int) -> NDArray[np.bool_]:
    if method == "paper":
        return paper_answers(data.matrix[:, train], data, train)
    return _fitted(method, data, train, seed).predict(data.formulas)


def accuracies(data: DataSet, splits: int, seed: int) -> Rows:
    """Accuracy overall, on the undetermined questions alone, and by the size of a formula."""
    table = truth_table(data.formulas, data.laws)
    sizes = np.array([min(len(formula.atoms), LARGEST_GROUP) for formula in data.formulas])
    found: defaultdict[tuple[str, object], list[float | None]] = defaultdict(list)
    undetermined_shares: list[float] = []
    for number, (train, test) in enumerate(data.splits(splits, seed)):
        chances = exact_chances(table, data.truths, train)
        undetermined = test[(chances[test] > 0) & (chances[test] < 1)]
        undetermined_shares.append(len(undetermined) / len(test))
        scores: dict[str, NDArray[Any]] = {"ceiling": ceiling_scores(chances, data.truths)}
        for method in GUESSERS:
            answers = _answers(method, data, train, derive_seed(seed, "guesser", number))
            scores[method] = answers == data.truths
            found[method, "mcc"].append(Confusion.of(answers[test], data.truths[test]).mcc or 0)
        groups = {size: test[sizes[test] == size] for size in range(1, LARGEST_GROUP + 1)}
        for group, members in {"all": test, "undetermined": undetermined, **groups}.items():
            for method, score in scores.items():
                found[method, group].append(mean(score[members]))
    for method in ("ceiling", *GUESSERS):
        case = {"universe": data.name, **method_columns(method)}
        overall = estimate("accuracy", found[method, "all"])
        yield "guessers", case | overall | {"mcc": estimate("mcc", found[method, "mcc"])["mcc"]}
        hard = estimate("accuracy", found[method, "undetermined"])
        yield "undetermined", case | {"share": mean(undetermined_shares)} | hard
        for size in range(1, LARGEST_GROUP + 1):
            yield "by_size", case | {"atoms": size} | estimate("accuracy", found[method, size])


def contradictions(data: DataSet, splits: int, seed: int) -> Rows:
    """How often guesses go against each other, or against the beliefs."""
    table = truth_table(data.formulas, data.laws)
    negations = [~formula for formula in data.formulas]
    for method in GUESSERS:
        found: defaultdict[str, list[float | None]] = defaultdict(list)
        for number, (train, test) in enumerate(data.splits(min(splits, FEW_SPLITS), seed)):
            guesser = _fitted(method, data, train, derive_seed(seed, "guesser", number))
            answers, chances = (
                guesser.predict(data.formulas),
                exact_chances(table, data.truths, train),
            )
            wrong = answers != data.truths
            found["same_for_negation"].append(mean((answers == guesser.predict(negations))[test]))
            found["against_a_guess"].append(
                mean(clashing(data.formulas, data.matrix, answers)[test])
            )
            found["against_a_belief"].append(mean(wrong[train]))
            found["against_entailed"].append(mean(wrong[test[np.isin(chances[test], (0, 1))]]))
        rates = {name: estimate(name, values)[name] for name, values in found.items()}
        yield "contradictions", {"universe": data.name, **method_columns(method), **rates}


def clashing(
    formulas: Sequence[Formula], matrix: NDArray[np.float64], answers: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Which guesses cannot be right together with some other guess, in any interpretation."""
    true = similarity_matrix(formulas, [TRUE])[:, 0]
    right = np.where(answers, true, 1 - true)
    agreeing = np.where(answers[:, None] == answers, matrix, 1 - matrix)
    both_right = (agreeing + right[:, None] + right - 1) / 2
    # A guess that can never be right is no fault of the others.
    return (both_right[:, right > 0] == 0).any(axis=1)


def other_classifiers(data: DataSet, splits: int, seed: int) -> Rows:
    """Other classifiers on the same kernel, from the training columns alone, all untuned."""
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LogisticRegression, RidgeClassifier
    from sklearn.naive_bayes import GaussianNB
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.svm import SVC

    classifiers: dict[str, Any] = {
        "paper": None,
        "SVC, similarity as its kernel": SVC(kernel="precomputed"),
        "logistic regression": LogisticRegression(),
        "ridge": RidgeClassifier(),
        "3 nearest neighbours": KNeighborsClassifier(3),
        "naive Bayes": GaussianNB(),
        "random forest of 30": RandomForestClassifier(30, random_state=derive_seed(seed, "forest")),
    }
    for name, classifier in classifiers.items():
        scores: list[float | None] = []
        for train, test in data.splits(min(splits, FEW_SPLITS), seed):
            features = data.matrix[:, train]
            answers = paper_answers(features, data, train, classifier)
            scores.append(mean((answers == data.truths)[test]))
        case = {"universe": data.name, **method_columns(name)}
        yield "classifiers", case | estimate("accuracy", scores)
