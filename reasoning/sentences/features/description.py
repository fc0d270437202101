"""Turns sentence pairs into the numbers that a model learns from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from ..logic.comparison import Comparison, compare
from ..logic.forms import Kind
from ..logic.prover import PartialProof
from ..words.parsing import Sentence
from .alignment import align, join_compounds
from .plain import plain_features, word_features
from .word_measures import sentence_measures


class Group(StrEnum):
    """The families of feature, which a model can use in any combination."""

    SCORES = "scores"
    PROOFS = "proofs"
    WORDNET = "wordnet"
    PLAIN = "plain"


class Description(NamedTuple):
    """All that is known of a pair. `words` and `lemmas` are sparse: they differ between pairs."""

    features: dict[Group, dict[str, float]]
    words: dict[str, float]
    lemmas: dict[str, float]


def describe(first: Sentence, second: Sentence) -> Description:
    """The shorter sentence is put first, so the order in which they are given does not matter."""
    first, second = sorted((first, second), key=lambda words: (len(words), words))
    comparison = compare(first, second)
    features = {
        Group.SCORES: _scores(comparison),
        Group.PROOFS: _proofs(comparison),
        Group.WORDNET: sentence_measures(first, second)._asdict(),
    }
    first, second = join_compounds(first, second), join_compounds(second, first)
    sides = align(first, second)
    features[Group.PLAIN] = plain_features(first, second, sides)
    lemmas = {word.lemma: 1.0 for word in (*first, *second)}
    return Description(features, word_features(sides), lemmas)


def feature_matrix(pairs: Sequence[Description], groups: Sequence[Group]) -> np.ndarray:
    """A row for each pair, and a column for each feature of the groups."""
    return np.array([[v for group in groups for v in p.features[group].values()] for p in pairs])


def proof_features(proof: PartialProof) -> dict[str, float]:
    """Table 3: for each kind of predicate, the total, how many were dropped, and their ratio."""
    totals = Counter([predicate.kind for predicate in proof.goal])
    dropped = Counter([predicate.kind for predicate in proof.dropped])
    features = {}
    for kind in Kind:
        name, total, lost = kind.lower(), totals.get(kind, 0), dropped.get(kind, 0)
        features |= {f"{name}_t": total, f"{name}_d": lost, f"{name}_r": lost / (total or 1)}
    return features


def _scores(comparison: Comparison) -> dict[str, float]:
    """The paper's 9 scores: in each mode, the two directions and their mean."""
    scores = {}
    for mode, (one, other) in comparison.proofs.items():
        scores |= {mode: comparison.score(mode), f"{mode}_1": one.score, f"{mode}_2": other.score}
    return scores


def _proofs(comparison: Comparison) -> dict[str, float]:
    """The paper's 108 features."""
    return {
        f"{mode}_{side}_{name}": value
        for mode, proofs in comparison.proofs.items()
        for side, proof in enumerate(proofs, 1)
        for name, value in proof_features(proof).items()
    }
