"""Rebuilds the paper's Table 5, and sets the extended model and its ablations beside it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import networkx as nx
import numpy as np
from sklearn.model_selection import GroupKFold

from ..errors import InputError
from .features.description import Group
from .learning.model import RECIPES, Example, Recipe, SentenceModel
from .logic.forms import Mode

_SETS = ("MSRpar", "MSRvid", "SMTeuroparl")
_WINNER = "Bär et al. (2012)"
_PRINTED = {
    "LFT score, Basic": (0.5240, 0.7295, 0.4695),
    "LFT score, SemRels": (0.4318, 0.6459, 0.4728),
    "LFT score, Full": (0.5074, 0.6665, 0.4978),
    "LFT scores + features": (0.5522, 0.7716, 0.4724),
    "WN scores": (0.5052, 0.8504, 0.5111),
    "All": (0.5852, 0.8602, 0.5180),
    _WINNER: (0.6830, 0.8739, 0.5280),
}
_PAPER, _EXTENDED = RECIPES["paper"], RECIPES["extended"]
_PAPER_ROWS = {
    "LFT scores + features": replace(_PAPER, groups=(Group.SCORES, Group.PROOFS)),
    "WN scores": replace(_PAPER, groups=(Group.WORDNET,)),
    "All": _PAPER,
}
_EXTENDED_ROWS = {
    "Extended": _EXTENDED,
    "Extended, no logic": replace(_EXTENDED, groups=(Group.WORDNET, Group.PLAIN)),
    "Extended, 108 features too": replace(_EXTENDED, groups=tuple(Group)),
}
_ABLATIONS = (
    ("All", "WN scores"),
    ("Extended", "Extended, no logic"),
    ("Extended, 108 features too", "Extended, no logic"),
)
CANDIDATES = _EXTENDED_ROWS | {
    "Extended, sets not told apart": replace(_EXTENDED, by_set=False),
    "Boosted trees": replace(_EXTENDED, learners=("boosting",)),
    "Kernel and boosted trees": replace(_EXTENDED, learners=("kernel", "boosting")),
    "Bagged M5P": replace(_EXTENDED, learners=("m5p",)),
}
_FOLDS = 5
_RESAMPLES = 2_000

Predictions = Mapping[str, np.ndarray]
Row = dict[str, Any]


def systems(
    train: Sequence[Example], test: Sequence[Example], seed: int
) -> dict[str, Callable[[], np.ndarray]]:
    """For each system, the job that gives its prediction for every test pair."""
    untrained = {f"LFT score, {mode}": partial(_proof_scores, test, mode) for mode in Mode}
    paper = {n: partial(_set_by_set, r, train, test, seed) for n, r in _PAPER_ROWS.items()}
    extended = {n: partial(_predict, r, train, test, seed) for n, r in _EXTENDED_ROWS.items()}
    return untrained | paper | extended


def cross_validated(recipe: Recipe, examples: Sequence[Example], seed: int) -> np.ndarray:
    """Each pair's score by a model that never saw either of its sentences."""
    groups = _groups(examples)
    if groups.max() + 1 < _FOLDS:
        raise InputError(f"cross-validation needs {_FOLDS} pairs that share no sentence")
    predicted = np.zeros(len(examples))
    for kept, held in GroupKFold(_FOLDS, shuffle=True, random_state=seed).split(
        groups, None, groups
    ):
        train, test = ([examples[row] for row in rows] for rows in (kept, held))
        predicted[held] = _predict(recipe, train, test, seed)
    return predicted


def correlations(examples: Sequence[Example], predictions: Predictions, seed: int) -> list[Row]:
    """Each system's correlation with people's scores and its 95% interval, set by set."""
    return [
        {"set": name, "system": system, **_estimate("pearson", samples)}
        for name, by_system in _resampled(examples, predictions, seed)
        for system, samples in by_system.items()
    ]


def table5(test: Sequence[Example], predictions: Predictions, seed: int) -> list[Row]:
    """`correlations`, with the values that the paper prints, and a row for the 2012 winner."""
    rows = correlations(test, predictions, seed)
    names = dict.fromkeys(row["set"] for row in rows)
    unmeasured = dict.fromkeys(rows[0])
    rows += [unmeasured | {"set": name, "system": _WINNER} for name in names if name in _SETS]
    printed = {
        (name, system): value
        for system, values in _PRINTED.items()
        for name, value in zip(_SETS, values, strict=True)
    }
    return [
        row | {"printed": printed.get((name, row["system"]))}
        for name in names
        for row in rows
        if row["set"] == name
    ]


def ablation(test: Sequence[Example], predictions: Predictions, seed: int) -> list[Row]:
    """What the logic features add to the paper's system and to ours, with paired 95% intervals."""
    return [
        {"set": name, "system": system, "over": over}
        | _estimate("gain", by_system[system] - by_system[over])
        for name, by_system in _resampled(test, predictions, seed)
        for system, over in _ABLATIONS
    ]


def _proof_scores(test: Sequence[Example], mode: Mode) -> np.ndarray:
    return np.array([example.description.features[Group.SCORES][mode] for example in test])


def _predict(
    recipe: Recipe, train: Sequence[Example], test: Sequence[Example], seed: int
) -> np.ndarray:
    model = SentenceModel._fit(train, recipe, seed)
    return np.array(model._predict([example.description for example in test]))


def _set_by_set(
    recipe: Recipe, train: Sequence[Example], test: Sequence[Example], seed: int
) -> np.ndarray:
    """One model for each set. A set with no training pairs of its own gets them all."""
    predicted = np.zeros(len(test))
    for name, rows in _rows_by_set(test).items():
        own = [example for example in train if example.source == name]
        predicted[rows] = _predict(recipe, own or train, [test[row] for row in rows], seed)
    return predicted


def _rows_by_set(examples: Sequence[Example]) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    for row, example in enumerate(examples):
        rows.setdefault(example.source, []).append(row)
    return rows


def _groups(examples: Sequence[Example]) -> np.ndarray:
    """A number for each pair, which is the same for pairs that are linked by a sentence."""
    pairs = [(example.pair[0].lower(), example.pair[1].lower()) for example in examples]
    linked = nx.connected_components(nx.Graph(pairs))
    group = {text: number for number, texts in enumerate(linked) for text in texts}
    return np.array([group[first] for first, _ in pairs])


def _resampled(
    examples: Sequence[Example], predictions: Predictions, seed: int
) -> Iterator[tuple[str, dict[str, np.ndarray]]]:
    """By set and system: the correlation, and then its value in each bootstrap sample.

    Pairs that share a sentence are not independent, so they are drawn together.
    """
    for name, rows in _rows_by_set(examples).items():
        groups = _groups([examples[row] for row in rows])
        count = groups.max() + 1
        draws = np.random.default_rng(seed).multinomial(count, [1 / count] * count, _RESAMPLES)
        weights = np.vstack([np.ones(count), draws])[:, groups]
        weights /= weights.sum(axis=1, keepdims=True)
        gold = np.array([examples[row].score for row in rows])
        yield name, {system: _pearson(p[rows], gold, weights) for system, p in predictions.items()}


def _pearson(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The correlation under each row of weights, or NaN where either side is constant."""

    def covariance(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return weights @ (a * b) - (weights @ a) * (weights @ b)

    spreads = np.array([covariance(x, x), covariance(y, y)])
    return covariance(x, y) / np.sqrt(np.where(spreads > 1e-12, spreads, np.nan).prod(axis=0))


def _estimate(name: str, samples: np.ndarray) -> Row:
    if np.isnan(samples[0]):
        return {name: None, "low": None, "high": None}
    low, high = np.nanquantile(samples[1:], [0.025, 0.975]).tolist()
    return {name: float(samples[0]), "low": low, "high": high}
