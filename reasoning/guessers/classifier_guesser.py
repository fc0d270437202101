"""Any scikit-learn classifier, trained on similarity over the population of states."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..logic.formula import TRUE, Formula
from ..logic.laws import Laws
from .classifiers import Features, chances, trained
from .guesses import Guess, weighted
from .kernel_guesser import KernelGuesser

MOST_EXAMPLES = 500


class ClassifierGuesser(KernelGuesser):
    """The examples are the beliefs, labelled true, and their negations, labelled false.

    A formula's features are its similarities to them. While the classifier has too few examples,
    the default one answers. Accounts are always the default one's, which sees the same states.
    """

    def __init__(self, classifier: Any, laws: Laws, seed: int, samples: int | None) -> None:
        super().__init__(laws, seed, samples)
        self._classifier = classifier
        self._model: Any = None

    def fit(self, beliefs: Sequence[Formula], weights: Sequence[float] | None = None) -> None:
        super().fit(beliefs, weights)
        # With "true" among them, there is something to learn even from no beliefs.
        held = {TRUE: 1.0} | weighted(beliefs, weights)
        examples = sorted(held, key=lambda one: -held[one])[:MOST_EXAMPLES]
        self._states = self.plain_vote()
        self._signs = self._states.signs(examples)
        features = self._features(np.vstack([self._signs, -self._signs]))
        labels = [True] * len(examples) + [False] * len(examples)
        trust = [held[example] for example in examples] * 2
        self._model = trained(self._classifier, features, labels, trust, self._seed)

    def guess(self, question: Formula) -> Guess:
        return self.guess_all([question])[0]

    def guess_all(self, questions: Sequence[Formula]) -> list[Guess]:
        """Many guesses in one call to the classifier."""
        self._fit_once()
        if self._model is None or not questions:
            return [KernelGuesser.guess(self, question) for question in questions]
        found = chances(self._model, self._features(self._states.signs(questions))).tolist()
        self.method, pairs = "kernel", zip(questions, found, strict=True)
        return [self._firm_answer(question) or Guess.of(chance) for question, chance in pairs]

    def _features(self, signs: Features) -> Features:
        agreement = signs @ self._signs.T
        return (1 + np.hstack([agreement, -agreement]).astype(float)) / 2
