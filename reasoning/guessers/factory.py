"""The guessers by name, and the way to build one."""

from __future__ import annotations

from typing import Any

from ..errors import InputError
from ..logic.laws import NO_LAWS, Laws
from .guesses import Guesser

GUESSERS = ("world", "uniform", "paper", "prior", "closed-world")


def make_guesser(
    kind: Any, laws: Laws = NO_LAWS, seed: int = 0, samples: int | None = None
) -> Guesser:
    """A guesser from its name, a scikit-learn classifier, or a class that follows `Guesser`.

    `samples` is the number of states that `world`, `uniform` and `prior` draw where they cannot
    list them all. For a classifier it makes the similarity sampled rather than exact.
    """
    from ..kernel.measures import checked_samples
    from .classifier_guesser import ClassifierGuesser
    from .state_guesser import ClosedWorldGuesser, PriorGuesser, StateGuesser

    samples = checked_samples(samples)
    if not isinstance(laws, Laws):
        raise InputError(f"laws must be given as Laws([...]), not as {type(laws).__name__}")
    if seed < 0:
        raise InputError(f"a seed cannot be negative, and {seed} is")
    match kind:
        case "world":
            return StateGuesser(laws, seed, samples)
        case "uniform":
            return StateGuesser(NO_LAWS, seed, samples)
        case "paper":
            return ClassifierGuesser(None, seed, samples)
        case "prior":
            return PriorGuesser(laws, seed, samples)
        case "closed-world":
            return ClosedWorldGuesser()
        case type() if _has(kind, "fit", "guess", "evidence"):
            return kind(laws, seed)
        case _ if _has(kind, "fit", "get_params"):
            return ClassifierGuesser(_classifier(kind), seed, samples)
    raise InputError(
        f"{kind!r} is not a guesser: choose from {', '.join(GUESSERS)}, or give a scikit-learn "
        "classifier, or a class with fit, guess and evidence"
    )


def _has(thing: object, *methods: str) -> bool:
    return all(hasattr(thing, method) for method in methods)


def _classifier(kind: Any) -> Any:
    from sklearn.base import is_classifier

    try:
        estimator = kind() if isinstance(kind, type) else kind
    except TypeError as error:
        raise InputError(f"{kind.__name__} needs arguments, so give an instance: {error}") from None
    if not is_classifier(estimator):
        raise InputError(f"{type(estimator).__name__} is not a classifier, so it cannot guess")
    return estimator
