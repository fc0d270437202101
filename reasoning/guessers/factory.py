"""The guessers by name, and the way to build one."""

from __future__ import annotations

from typing import Any

from ..errors import InputError
from ..logic.laws import NO_LAWS, Laws
from ..names import with_defaults
from .guesser import Guesser

GUESSERS = ("world", "uniform", "paper", "prior", "closed-world", "even", "coin")


def make_guesser(
    kind: Any,
    laws: Laws = NO_LAWS,
    seed: int = 0,
    samples: int | None = None,
    effort: int | None = None,
) -> Guesser:
    """A guesser from its name, a scikit-learn classifier, or a class that follows `Guesser`.

    Args:
        kind: `world`, `uniform`, `paper`, `prior`, `closed-world`, `even`, `coin`, a classifier
            or a class.
        laws: What holds in every state.
        seed: Seeds the sampling.
        samples: The size of the population. For `paper` it makes similarity sampled, not exact.
        effort: The most work on its states after each `fit`. By default there is no limit.

    Returns:
        A guesser with no beliefs yet.

    Example:
        >>> from mesa_hunch.reasoning import parse
        >>> guesser = make_guesser("world")
        >>> guesser.fit([parse("p | q")])
        >>> round(guesser.guess(parse("p")).chance, 2)
        0.67
    """
    if effort is not None and effort < 0:
        raise InputError(f"an effort is 0 or more, not {effort}")
    guesser = _built(kind, laws, seed, samples)
    guesser.effort = effort
    return guesser


def _built(kind: Any, laws: Laws, seed: int, samples: int | None) -> Guesser:
    from ..kernel.measures import checked_samples
    from .baselines import ClosedWorldGuesser, CoinGuesser, EvenGuesser, PriorGuesser
    from .classifier_guesser import ClassifierGuesser
    from .kernel_guesser import KernelGuesser
    from .paper_guesser import PaperGuesser

    samples = checked_samples(samples)
    if not isinstance(laws, Laws):
        raise InputError(f"laws must be given as Laws([...]), not as {type(laws).__name__}")
    if seed < 0:
        raise InputError(f"a seed cannot be negative, and {seed} is")
    match kind:
        case "world":
            return KernelGuesser(laws, seed, samples)
        case "uniform":
            return KernelGuesser(NO_LAWS, seed, samples)
        case "paper":
            return PaperGuesser(seed, samples)
        case "prior":
            return PriorGuesser(laws)
        case "closed-world":
            return ClosedWorldGuesser()
        case "even":
            return EvenGuesser()
        case "coin":
            return CoinGuesser(seed=seed)
        case type() if _has(kind, "fit", "guess"):
            return with_defaults(kind, Guesser)(laws, seed)
        case _ if _has(kind, "fit", "get_params"):
            return ClassifierGuesser(_classifier(kind), laws, seed, samples)
    raise InputError(
        f"{kind!r} is not a guesser: choose from {', '.join(GUESSERS)}, or give a scikit-learn "
        "classifier, or a class with fit and guess"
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
