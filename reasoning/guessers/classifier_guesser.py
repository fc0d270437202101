"""Any scikit-learn classifier, trained on similarity over the guesser's states."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import work
from ..logic.formula import TRUE, Formula
from ..logic.laws import Laws
from .classifiers import Features, chances, trained
from .distributions import Distribution
from .guesses import Guess
from .kernel_guesser import KernelGuesser

MOST_EXAMPLES = 500


class ClassifierGuesser(KernelGuesser):
    """The examples are the beliefs, labelled true, and their negations, labelled false.

    A formula's features are its similarities to them. While the classifier has too few examples,
    the default one answers. Accounts are always the default one's, which sees the same states.
    Any classifier's work is counted as that of a small SVC.
    """

    def __init__(self, classifier: Any, laws: Laws, seed: int, samples: int | None) -> None:
        super().__init__(laws, seed, samples)
        self._classifier = classifier
        self._model: Any = None
        self._trained_for: Distribution | None = None

    def fit(self, beliefs: Sequence[Formula], weights: Sequence[float] | None = None) -> None:
        super().fit(beliefs, weights)
        self._train()

    def guess(self, question: Formula) -> Guess:
        return self.guess_all([question])[0]

    def guess_all(self, questions: Sequence[Formula]) -> list[Guess]:
        """Many guesses in one call to the classifier."""
        self._train()
        if self._model is None or not questions:
            return [KernelGuesser.guess(self, question) for question in questions]
        found = chances(self._model, self._features(self._states.signs(questions))).tolist()
        self.method, self.is_exact = "kernel", False
        self.work += work.PREDICTION
        pairs = zip(questions, found, strict=True)
        return [self._firm_answer(question) or Guess.of(chance) for question, chance in pairs]

    def _train(self) -> None:
        """Train on the best states within the limits, unless that has been done."""
        if (distribution := self.distribution()) is self._trained_for:
            return
        # With "true" among them, there is something to learn even from no beliefs.
        held = {TRUE: 1.0} | self._fit.beliefs
        examples = sorted(held, key=lambda one: -held[one])[:MOST_EXAMPLES]
        self._trained_for, self._states = distribution, self.unclassified()
        self._signs = self._states.signs(examples)
        features = self._features(np.vstack([self._signs, -self._signs]))
        labels = [True] * len(examples) + [False] * len(examples)
        trust = [held[example] for example in examples] * 2
        self._model = trained(self._classifier, features, labels, trust, self.seed)
        self.work += work.TRAINING + features.size * work.TRAINED_VALUE

    def _features(self, signs: Features) -> Features:
        # Rounding can take a sum of shares just past 1.
        agreement = (signs @ self._signs.T).clip(-1, 1)
        self.work += len(signs) * (work.FEATURES + self._signs.size * work.MULTIPLICATION)
        return (1 + np.hstack([agreement, -agreement]).astype(float)) / 2
