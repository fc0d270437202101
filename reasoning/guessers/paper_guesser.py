"""The guesser `paper`: the authors' SVC, on similarity over all interpretations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import work
from ..kernel.measures import similarity_matrix
from ..logic.formula import Formula, labelled, negate
from .classifiers import Features, chances, trained
from .guesser import Guesser
from .guesses import Evidence, Guess, heaviest, weighted
from .kernel_guesser import KernelGuesser

# An agent cannot wait for the exact similarity of a formula with more atoms than this.
QUICK_ATOMS = 14
FALLBACK_SAMPLES = 4096
# The SVC's solver stops at a margin of 0.001, so a chance this close to even is only its noise.
TIE = 0.00025


def paper_classifier() -> Any:
    """The classifier that the authors' grid search chose."""
    from sklearn.svm import SVC

    return SVC(C=0.1, kernel="poly", degree=3)


class PaperGuesser(Guesser):
    """Describes a formula by its similarity to each example, and lets the SVC decide.

    Where there is no belief to train on, or the SVC is tied, the answer is that of `uniform` with
    no beliefs.
    """

    def __init__(self, seed: int = 0, samples: int | None = None) -> None:
        self._seed, self._samples = seed, samples
        self._stand_in = KernelGuesser(seed=seed)
        self._model: Any = None
        self._examples: list[Formula] = []
        self._beliefs: list[Formula] = []
        self._tie = 0.0

    def fit(self, beliefs: Sequence[Formula], weights: Sequence[float] | None = None) -> None:
        """Learn each belief as true and its negation as false."""
        held = weighted(beliefs, weights)
        self.fit_labelled(list(held), [True] * len(held), list(held.values()))

    def fit_labelled(
        self, examples: Sequence[Formula], labels: Sequence[bool], weights: Sequence[float]
    ) -> None:
        """Train on formulas with their truth values, as the paper does."""
        self._beliefs = list(map(labelled, examples, labels))
        mirrored = len(set(labels)) == 1
        self._tie = TIE if mirrored else 0.0
        if mirrored:
            # By Theorem 1, a true formula is also a false negation. A question that is unlike
            # every example then lies exactly between the two classes.
            examples = [*examples, *map(negate, examples)]
            labels, weights = [*labels, *(not label for label in labels)], [*weights, *weights]
        self._examples, self._model = list(examples), None
        if examples:
            features = self._features(examples)
            self._model = trained(paper_classifier(), features, labels, weights, self._seed)
            self.work += work.TRAINING + features.size * work.TRAINED_VALUE
            self.work += 2 * len(examples) * work.EXACT_SIMILARITY

    def guess(self, question: Formula) -> Guess:
        return self.guess_all([question])[0]

    def guess_all(self, questions: Sequence[Formula]) -> list[Guess]:
        """Many guesses in one call to the classifier."""
        self.method = "count" if self._model is None else "kernel"
        if self._model is None or not questions:
            return [self._stand_in.guess(question) for question in questions]
        found = chances(self._model, self._features(questions)).tolist()
        self.work += (
            work.PREDICTION + (len(questions) + len(self._examples)) * work.EXACT_SIMILARITY
        )
        return [
            Guess(self._stand_in.guess(question).answer, 0.5)
            if abs(chance - 0.5) < self._tie
            else Guess.of(chance)
            for question, chance in zip(questions, found, strict=True)
        ]

    def base(self, question: Formula) -> float:
        return self._stand_in.base(question)

    def evidence(self, question: Formula, count: int = 5) -> list[Evidence]:
        """A belief's weight is what the guess loses when its similarity is set to a neutral 1/2."""
        if self._model is None:
            return []
        features, beliefs = self._features([question])[0], self._beliefs
        blanked = np.tile(features, (len(beliefs) + 1, 1))
        columns = np.arange(len(features))
        blanked[columns % len(beliefs), columns] = 0.5
        *without, chance = chances(self._model, blanked).tolist()
        found = zip(beliefs, self._examples, features.tolist(), without, strict=False)
        return heaviest(
            (
                Evidence(belief, agreement if belief is example else 1 - agreement, chance - rest)
                for belief, example, agreement, rest in found
            ),
            count,
        )

    def _features(self, formulas: Sequence[Formula]) -> Features:
        examples = self._examples
        if self._samples:
            return similarity_matrix(formulas, examples, samples=self._samples, seed=self._seed)
        rows, columns = (
            [place for place, formula in enumerate(side) if len(formula.atoms) <= QUICK_ATOMS]
            for side in (formulas, examples)
        )
        exact = similarity_matrix([formulas[i] for i in rows], [examples[i] for i in columns])
        if exact.shape == (len(formulas), len(examples)):
            return exact
        features = similarity_matrix(formulas, examples, samples=FALLBACK_SAMPLES, seed=self._seed)
        features[np.ix_(rows, columns)] = exact
        return features
