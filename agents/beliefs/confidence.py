"""The chance that what was sensed or heard is still true."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from ...reasoning.guessers.constraints import prior_chance
from ...reasoning.logic.formula import Formula
from ...reasoning.logic.laws import Laws

PriorChances = Callable[[Formula], float]


def prior_chances(laws: Laws) -> PriorChances:
    """Each formula's chance before any belief. Get it with `laws.shared(prior_chances)`."""
    return lru_cache(1 << 16)(partial(prior_chance, laws=laws))


def still_true(trust: float, freshness: Any, prior: float) -> Any:
    """A fact is untouched with the chance `freshness`, and otherwise as likely as any other time.

    A report of what is usual anyway deserves more than its source's trust, by Bayes' rule.
    """
    if prior > 0.5 and 0 < trust < 1:
        trust = trust * prior / (trust * prior + (1 - trust) * (1 - prior))
    return freshness * trust + (1 - freshness) * prior
