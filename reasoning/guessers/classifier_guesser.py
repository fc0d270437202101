"""The paper's guesser: any scikit-learn classifier, trained on similarities to the beliefs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..kernel.measures import similarity_matrix
from ..logic.formula import Formula, Not, negate
from .evidence import heaviest
from .guesses import Evidence, Guess
from .state_guesser import StateGuesser, checked_weights

# An agent cannot wait for the exact similarity of a formula with more atoms than this.
QUICK_ATOMS = 14
FALLBACK_SAMPLES = 4096
# With fewer examples than this, a classifier that refuses them is not at fault.
FEW_EXAMPLES = 20


def paper_classifier() -> Any:
    """The classifier that the authors' grid search chose."""
    from sklearn.svm import SVC

    return SVC(C=0.1, kernel="poly", degree=3)


class ClassifierGuesser:
    """Describes a formula by its similarity to each example, and lets a classifier decide.

    Without a `classifier` it is the paper's. Until there are enough beliefs to train it, `uniform`
    answers instead.
    """

    def __init__(self, classifier: Any = None, seed: int = 0, samples: int | None = None) -> None:
        self._classifier, self._seed, self._samples = classifier, seed, samples
        self._stand_in = StateGuesser(seed=seed)
        self._model: Any = None
        self._examples: list[Formula] = []
        self._beliefs: list[Formula] = []

    def fit(self, beliefs: Sequence[Formula], weights: Sequence[float] | None = None) -> None:
        labels = [type(belief) is not Not for belief in beliefs]
        examples = [negate(belief) if type(belief) is Not else belief for belief in beliefs]
        self.fit_labelled(examples, labels, weights)

    def fit_labelled(
        self, examples: Sequence[Formula], labels: Sequence[bool], weights: Sequence[float] | None
    ) -> None:
        """Train on formulas with their truth values, as the paper does."""
        weights = checked_weights(examples, weights)
        beliefs = [f if label else Not(f) for f, label in zip(examples, labels, strict=True)]
        copies = 1
        if len(set(labels)) == 1:
            # By Theorem 1, a true formula is also a false negation.
            examples = [*examples, *map(negate, examples)]
            labels, copies = [*labels, *(not label for label in labels)], 2
        self._examples, self._beliefs = list(examples), beliefs
        self._model = self._trained(labels, [*weights] * copies) if examples else None
        if self._model is None:
            self._stand_in.fit(beliefs, weights)

    def _trained(self, labels: Sequence[bool], weights: Sequence[float]) -> Any:
        from sklearn.base import clone
        from sklearn.utils.validation import has_fit_parameter

        model: Any = paper_classifier() if self._classifier is None else clone(self._classifier)
        for name, value in model.get_params().items():
            if name.endswith("random_state") and value is None:
                model.set_params(**{name: self._seed % 2**32})
        weighted = min(weights) < 1 and has_fit_parameter(model, "sample_weight")
        features = self._features(self._examples)
        try:
            model.fit(features, labels, **({"sample_weight": weights} if weighted else {}))
            _chances(model, features[:1])
        except ValueError as error:
            scarce = min(sum(labels), len(labels) - sum(labels)) < FEW_EXAMPLES / 2
            if scarce and not isinstance(error, TypeError):  # A bad parameter is both.
                return None
            raise InputError(f"{type(model).__name__} cannot learn the beliefs: {error}") from error
        return model

    def _features(self, formulas: Sequence[Formula]) -> NDArray[np.float64]:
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

    def guess(self, question: Formula) -> Guess:
        return self.guess_all([question])[0]

    def guess_all(self, questions: Sequence[Formula]) -> list[Guess]:
        """Many guesses in one call to the classifier."""
        if self._model is None or not questions:
            return [self._stand_in.guess(question) for question in questions]
        chances = _chances(self._model, self._features(questions)).tolist()
        return [Guess(chance > 0.5, max(chance, 1 - chance)) for chance in chances]

    def evidence(self, question: Formula, count: int = 5) -> list[Evidence]:
        """A belief's weight is what the guess loses when its similarity is set to a neutral 1/2."""
        if self._model is None:
            return self._stand_in.evidence(question, count)
        features, beliefs = self._features([question])[0], self._beliefs
        blanked = np.tile(features, (len(beliefs) + 1, 1))
        columns = np.arange(len(features))
        blanked[columns % len(beliefs), columns] = 0.5
        *without, chance = _chances(self._model, blanked).tolist()
        found = zip(beliefs, self._examples, features.tolist(), without, strict=False)
        return heaviest(
            (
                Evidence(belief, agreement if belief is example else 1 - agreement, chance - rest)
                for belief, example, agreement, rest in found
            ),
            count,
        )


def _chances(model: Any, features: NDArray[np.float64]) -> NDArray[np.float64]:
    """The chance of "true" for each row, or the nearest thing that the classifier offers."""
    if hasattr(model, "predict_proba"):
        return np.nan_to_num(model.predict_proba(features)[:, 1], nan=0.5)
    if hasattr(model, "decision_function"):
        return (1 + np.tanh(model.decision_function(features) / 2)) / 2
    return model.predict(features).astype(float)
