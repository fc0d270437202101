"""The similarity kernel and the guessers, as scikit-learn estimators."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ..errors import InputError
from ..files.experience_tables import as_experience
from ..kernel.measures import as_formulas, checked_samples, similarity_matrix
from ..logic.formula import Formula, labelled
from ..logic.laws import NO_LAWS, Laws
from .factory import make_guesser
from .guesses import Account, Guess
from .paper_guesser import PaperGuesser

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

    Follow it with any classifier, or with one that takes `kernel="precomputed"`.

    Args:
        samples: Estimate each similarity from this many states. By default it is exact.
        laws: Measure it over a sample of the states that obey these.
        random_state: Seeds the sample.

    Example:
        >>> SimilarityKernel().fit(["p", "q"]).transform(["p & q"])
        array([[0.75, 0.75]])
    """

    def __init__(
        self, samples: int | None = None, laws: Laws | None = None, random_state: int = 0
    ) -> None:
        self.samples, self.laws, self.random_state = samples, laws, random_state

    def fit(self, X: Formulas, y: object = None) -> Self:
        """Keep the formulas that others will be compared with."""
        checked_samples(self.samples)
        self.formulas_, self.seed_ = as_formulas(X, self.laws), _seed(self.random_state)
        return self

    def transform(self, X: Formulas) -> NDArray[np.float64]:
        """A row for each formula, with its similarity to each that `fit` saw."""
        check_is_fitted(self)
        return similarity_matrix(
            X, self.formulas_, samples=self.samples, seed=self.seed_, laws=self.laws
        )

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The texts of the formulas that `fit` saw. A repeat is numbered, as in `p #2`."""
        check_is_fitted(self)
        seen: Counter[Formula] = Counter()
        names = []
        for formula in self.formulas_:
            seen[formula] += 1
            names.append(str(formula) if seen[formula] == 1 else f"{formula} #{seen[formula]}")
        return np.array(names, dtype=object)


class SimilarityClassifier(ClassifierMixin, _TakesFormulas):
    """Guesses the truth of formulas from other formulas whose truth is known.

    Args:
        guesser: A name (`world`, `uniform`, `paper`, `prior`, `closed-world`, `even`, `coin`), or
            a scikit-learn classifier to train on the kernel. Without `laws`, `world` is `uniform`.
        laws: What holds in every state.
        samples: The size of the population of states.
        random_state: Seeds the sampling.
        experience: Earlier states, as a DataFrame, a dict of columns, a list of dicts or the path
            of a CSV file. It has a column for each atom, and a missing value is unknown.
        effort: The most work on the guesser's states. By default there is no limit. At 0 the
            kernel answers at once, from the states at hand.

    Example:
        >>> SimilarityClassifier().fit(["p & q", "r"], [True, False]).predict(["q | r", "r & p"])
        array([ True, False])
        >>> days = {"rain": [1, 1, 1, 0, 0, 0], "wet": [1, 1, 1, 0, 0, None]}
        >>> SimilarityClassifier(experience=days).fit(["wet"], [True]).predict(["rain"])
        array([ True])
    """

    def __init__(
        self,
        guesser: Any = "world",
        laws: Laws | None = None,
        samples: int | None = None,
        random_state: int = 0,
        experience: Any = None,
        effort: int | None = None,
    ) -> None:
        self.guesser, self.laws, self.experience = guesser, laws, experience
        self.samples, self.random_state, self.effort = samples, random_state, effort

    def fit(self, X: Formulas, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from labelled formulas.

        Args:
            X: The formulas, or their texts.
            y: Whether each is true.
            sample_weight: The trust in each label: 0 leaves it out, and 1 or more is full trust.

        Returns:
            The fitted estimator.
        """
        laws = self.laws or NO_LAWS
        formulas, given = as_formulas(X, laws), np.asarray(y).ravel()
        trust = np.ones(len(given)) if sample_weight is None else _weights(sample_weight)
        if not len(formulas) == len(given) == trust.size:
            raise InputError(f"each of the {len(formulas)} formulas needs one label and one weight")
        classes = _classes(given)
        kept = np.flatnonzero(trust)
        formulas, labels = [formulas[i] for i in kept], (given[kept] == classes[1]).tolist()
        table = None if self.experience is None else as_experience(self.experience, laws.formula)
        laws = table.laws_with(laws, formulas) if table else laws
        guesser = make_guesser(
            self.guesser, laws, _seed(self.random_state), self.samples, self.effort
        )
        if table:
            guesser.remember(table.experience)
        if isinstance(guesser, PaperGuesser):
            guesser.fit_labelled(formulas, labels, trust[kept].tolist())
        else:
            guesser.fit(list(map(labelled, formulas, labels)), trust[kept].clip(max=1).tolist())
        self.classes_, self.guesser_ = classes, guesser
        return self

    def predict(self, X: Formulas) -> NDArray[Any]:
        """The likelier label of each formula."""
        answers = [int(guess.answer) for guess in self.guesses(X)]
        return self.classes_[answers]

    def predict_proba(self, X: Formulas) -> NDArray[np.float64]:
        """A row for each formula: the chance that it is false, and that it is true."""
        true = np.array([Guess(*guess).chance for guess in self.guesses(X)])
        return np.column_stack([1 - true, true])

    def account(self, formula: Formula | str, count: int = 5) -> Account:
        """Why a guess came out as it did, with the `count` training formulas that weighed most."""
        check_is_fitted(self)
        return self.guesser_.account(as_formulas([formula], self.laws)[0], count=count)

    def guesses(self, X: Formulas) -> list[Guess]:
        """Each answer as True or False, with its confidence."""
        check_is_fitted(self)
        return self.guesser_.guess_all(as_formulas(X, self.laws))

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


def _weights(given: ArrayLike) -> NDArray[np.float64]:
    weights = np.asarray(given, float).ravel()
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError("each sample weight must be a finite number, 0 or more")
    if weights.size and not weights.any():
        raise InputError("every sample weight is zero, so there is nothing to learn from")
    return weights


def _seed(random_state: Any) -> int:
    if isinstance(random_state, np.random.RandomState):
        return random_state.randint(2**31)
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**31))
    return int(random_state or 0)
