"""The regressors behind a trained scorer. Each holds only plain numbers that save as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import (
    BaseModel,
    ConfigDict,
    PlainSerializer,
    PlainValidator,
    field_validator,
)
from scipy.linalg import cho_factor, cho_solve
from scipy.special import softmax
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.feature_extraction import DictVectorizer
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import StandardScaler

from .model_trees import Tree, bagged_m5p

# The weights of the kernel's parts, with a ridge of 1. Cross-validation on STS 2012 chose them.
_CONSTANT, _LINEAR, _RADIAL, _WORDS = 5.0, 1.0, 1.0, 0.15
_RADIAL_SHARPNESS = 0.3
# A feature is clipped at this many standard deviations from its mean.
_CLIP = 6.0
# Naive Bayes counts related words as separate evidence, so its probabilities need softening.
_TEMPERATURE = 5.0
_BLOCK_ROWS = 1_000


def _numbers(value: Any) -> np.ndarray:
    array = np.asarray(value)
    if array.dtype.kind not in "if" or not np.isfinite(array).all():
        raise ValueError("expected finite numbers")
    return array


Array = Annotated[np.ndarray, PlainValidator(_numbers), PlainSerializer(lambda a: a.tolist())]
Sparse = Sequence[dict[str, float]]


class Fitted(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Inputs(NamedTuple):
    """A row for each pair: its features, its chance of being from each set, and its words."""

    features: np.ndarray
    sets: np.ndarray
    words: Sparse

    @property
    def dense(self) -> np.ndarray:
        return np.hstack([self.features, self.sets])


class SetGuesser(Fitted):
    """Naive Bayes on a pair's lemmas, to tell which training set it resembles."""

    prior: Array
    evidence: dict[str, Array]

    @classmethod
    def fit(cls, lemmas: Sparse, sets: np.ndarray) -> Self:
        vectorizer = DictVectorizer()
        bayes = MultinomialNB(alpha=0.3).fit(vectorizer.fit_transform(lemmas), sets)
        evidence = dict(zip(vectorizer.feature_names_, bayes.feature_log_prob_.T, strict=True))
        return cls(prior=bayes.class_log_prior_, evidence=evidence)

    def predict(self, lemmas: Sparse) -> np.ndarray:
        known = self.evidence
        logs = [sum((known[word] for word in row if word in known), self.prior) for row in lemmas]
        return softmax(np.array(logs) / _TEMPERATURE, axis=1)


class KernelRegression(Fitted):
    """Kernel ridge regression: one function shared by all sets, plus one for each set.

    The kernel is linear and radial in the features, and linear in the words.
    """

    mean: Array
    scale: Array
    rows: Array
    sets: Array
    weights: Array
    word_weights: dict[str, float]
    offset: float

    @classmethod
    def fit(cls, inputs: Inputs, scores: np.ndarray) -> Self:
        scaler: Any = StandardScaler().fit(inputs.features)
        rows = _standardised(inputs.features, scaler.mean_, scaler.scale_)
        vectorizer = DictVectorizer()
        words: Any = vectorizer.fit_transform([{"": 0.0, **row} for row in inputs.words])
        gram = np.eye(len(rows))
        for start in range(0, len(rows), _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            gram[block] += _kernel(rows[block], inputs.sets[block], rows, inputs.sets)
            gram[block] += _WORDS * (words[block] @ words.T).toarray()
        weights = cho_solve(cho_factor(gram.T, overwrite_a=True), scores - scores.mean())
        by_word = _WORDS * (words.T @ weights)
        return cls(
            mean=scaler.mean_,
            scale=scaler.scale_,
            rows=rows,
            sets=inputs.sets,
            weights=weights,
            word_weights=dict(zip(vectorizer.feature_names_, by_word.tolist(), strict=True)),
            offset=float(scores.mean()),
        )

    def predict(self, inputs: Inputs) -> np.ndarray:
        rows = _standardised(inputs.features, self.mean, self.scale)
        by_word = [
            sum(value * self.word_weights.get(name, 0.0) for name, value in words.items())
            for words in inputs.words
        ]
        by_feature = _kernel(rows, inputs.sets, self.rows, self.sets) @ self.weights
        return self.offset + by_feature + np.array(by_word)


def _standardised(features: np.ndarray, mean: np.ndarray, scale: np.ndarray) -> np.ndarray:
    return np.clip((features - mean) / scale, -_CLIP, _CLIP)


def _kernel(a: np.ndarray, a_sets: np.ndarray, b: np.ndarray, b_sets: np.ndarray) -> np.ndarray:
    radial = rbf_kernel(a, b, gamma=_RADIAL_SHARPNESS / a.shape[1])
    alike = _CONSTANT + _LINEAR * (a @ b.T) / a.shape[1] + _RADIAL * radial
    return (1 + a_sets @ b_sets.T) * alike


class TreeSum(Fitted):
    """A constant plus a multiple of the sum of some trees: the form of boosting and of bagging."""

    offset: float
    rate: float
    trees: list[tuple[Array, Array, Array, Array]]

    @classmethod
    def boosted(cls, inputs: Inputs, scores: np.ndarray, seed: int) -> Self:
        boosting = GradientBoostingRegressor(
            n_estimators=250,
            learning_rate=0.03,
            max_depth=4,
            min_samples_leaf=8,
            subsample=0.6,
            max_features=0.15,
            random_state=seed,
        ).fit(inputs.dense, scores)
        stages = [stage.tree_ for stage in boosting.estimators_.ravel()]
        trees: Any = [
            (
                t.feature.clip(0),
                t.threshold,
                np.c_[t.children_left, t.children_right],
                t.value[:, 0],
            )
            for t in stages
        ]
        return cls(offset=float(scores.mean()), rate=boosting.learning_rate, trees=trees)

    @classmethod
    def bagged(cls, inputs: Inputs, scores: np.ndarray, seed: int) -> Self:
        members = bagged_m5p(seed=seed).fit(inputs.dense, scores).estimators_
        return cls(offset=0.0, rate=1 / len(members), trees=[m.tree_ for m in members])

    def predict(self, inputs: Inputs) -> np.ndarray:
        dense = inputs.dense
        return self.offset + self.rate * np.sum([Tree(*t).predict(dense) for t in self.trees], 0)

    @field_validator("trees")
    @classmethod
    def _have_no_loops(cls, trees: list[Any]) -> list[Any]:
        for _, _, children, _ in trees:
            if children.ndim != 2 or any(
                min(pair) <= node and max(pair) >= 0 for node, pair in enumerate(children.tolist())
            ):
                raise ValueError("a node's children must come after it")
        return trees
