"""The guessers by name, and the way to build one."""

from __future__ import annotations

from typing import Any

from .errors import InputError
from .guesses import Guesser
from .laws import NO_LAWS, Laws

GUESSERS = ("world", "uniform", "paper", "prior", "closed-world")


def make_guesser(
    kind: Any, laws: Laws = NO_LAWS, seed: int = 0, samples: int | None = None
) -> Guesser:
    """A guesser from its name, a scikit-learn classifier, or a class that follows `Guesser`."""
    from .kernel.state_guesser import ClosedWorldGuesser, PriorGuesser, StateGuesser

    match kind:
        case "world":
            return StateGuesser(laws, seed, samples)
        case "uniform" | "paper":
            return StateGuesser(NO_LAWS, seed, samples)
        case "prior":
            return PriorGuesser(laws, seed, samples)
        case "closed-world":
            return ClosedWorldGuesser()
    if isinstance(kind, type) and hasattr(kind, "guess"):
        return kind(laws, seed)
    raise InputError(f"{kind!r} is not a guesser: choose from {', '.join(GUESSERS)}")
