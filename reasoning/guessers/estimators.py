"""The similarity kernel and the guessers, as scikit-learn estimators."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ..errors import InputError
from ..kernel.measures import as_formulas, checked_samples, similarity_matrix
from ..logic.formula import Formula, labelled
from ..logic.laws import NO_LAWS, Laws
from ..logic.parser import as_formula
from .classifier_guesser import ClassifierGuesser
from .factory import make_guesser
from .guesses import Evidence, Guess

Formulas = Iterable[Formula | str]

# How the labels may spell false and true.
_SPELLINGS = [(0, 1), (-1, 1), ("0", "1")] + [
    (style(false), style(true))
    for false, true in [("false", "true"), ("f", "t"), ("no", "yes")]
    for style in (str.lower, str.title, str.upper)
]


class _TakesFormulas(BaseEstimator):
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = False
        return tags


class SimilarityKernel(TransformerMixin, _TakesFormulas):
    """Turns each formula into its similarities to the formulas seen in `fit`.

    It is exact unless `samples` or `laws` is given; see `similarity`. Follow it with any
    classifier, or with one that takes `kernel="precomputed"`.
    """

    def __init__(
        self, samples: int | None = None, laws: Laws | None = None, random_state: int = 0
    ) -> None:
        self.samples, self.laws, self.random_state = samples, laws, random_state

    def fit(self, X: Formulas, y: object = None) -> Self:
        checked_samples(self.samples)
        self.formulas_, self.seed_ = as_formulas(X), _seed(self.random_state)
        return self

    def transform(self, X: Formulas) -> NDArray[np.float64]:
        check_is_fitted(self)
        return similarity_matrix(
            X, self.formulas_, samples=self.samples, seed=self.seed_, laws=self.laws
        )

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array([str(formula) for formula in self.formulas_], dtype=object)


class SimilarityClassifier(ClassifierMixin, _TakesFormulas):
    """Guesses the truth of formulas from other formulas whose truth is known.

    `guesser` is a name (`world`, `uniform`, `paper`, `prior`, `closed-world`) or a scikit-learn
    classifier to train on the kernel. Without `laws`, `world` is `uniform`.

    >>> SimilarityClassifier().fit(["p & q", "r"], [True, False]).predict(["q | r", "r & p"])
    array([ True, False])
    """

    def __init__(
        self,
        guesser: Any = "world",
        laws: Laws | None = None,
        samples: int | None = None,
        random_state: int = 0,
    ) -> None:
        self.guesser, self.laws = guesser, laws
        self.samples, self.random_state = samples, random_state

    def fit(self, X: Formulas, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from labelled formulas. A weight is the trust in a label, from 0 to 1."""
        formulas, given = as_formulas(X), np.asarray(y).ravel()
        trust = np.ones(len(given)) if sample_weight is None else np.asarray(sample_weight, float)
        if not len(formulas) == len(given) == trust.size:
            raise InputError(f"each of the {len(formulas)} formulas needs one label and one weight")
        classes = _classes(given)
        kept = np.flatnonzero(trust)
        formulas, labels = [formulas[i] for i in kept], (given[kept] == classes[1]).tolist()
        weights = (trust[kept] / trust.max(initial=1)).tolist()
        seed = _seed(self.random_state)
        guesser = make_guesser(self.guesser, self.laws or NO_LAWS, seed, self.samples)
        if isinstance(guesser, ClassifierGuesser):
            guesser.fit_labelled(formulas, labels, weights)
        else:
            guesser.fit(list(map(labelled, formulas, labels)), weights)
        self.classes_, self.guesser_ = classes, guesser
        return self

    def predict(self, X: Formulas) -> NDArray[Any]:
        answers = [int(guess.answer) for guess in self.guesses(X)]
        return self.classes_[answers]

    def predict_proba(self, X: Formulas) -> NDArray[np.float64]:
        """A row for each formula: the chance that it is false, and that it is true."""
        true = np.array([sure if answer else 1 - sure for answer, sure in self.guesses(X)])
        return np.column_stack([1 - true, true])

    def evidence(self, formula: Formula | str, count: int = 5) -> list[Evidence]:
        """The training formulas that weighed most in a guess; a false one is shown negated."""
        check_is_fitted(self)
        return self.guesser_.evidence(as_formula(formula), count)

    def guesses(self, X: Formulas) -> list[Guess]:
        """Each answer as True or False, with its confidence."""
        check_is_fitted(self)
        if isinstance(self.guesser_, ClassifierGuesser):
            return self.guesser_.guess_all(as_formulas(X))
        return [self.guesser_.guess(formula) for formula in as_formulas(X)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


def _classes(labels: NDArray[Any]) -> NDArray[Any]:
    """False and true as the labels spell them, even if only one of the two occurs."""
    seen = set(labels.tolist())
    if all(isinstance(label, bool) for label in seen):
        return np.array([False, True])
    for pair in _SPELLINGS:
        if seen <= set(pair):
            return np.array(pair)
    shown = ", ".join(sorted(map(repr, seen))[:5])
    raise InputError(f"labels must be truth values, such as True and False or 1 and 0: got {shown}")


def _seed(random_state: Any) -> int:
    if isinstance(random_state, np.random.RandomState):
        return random_state.randint(2**31)
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**31))
    return int(random_state or 0)
