"""The `world` and `uniform` guessers, and the two baselines."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from statistics import fmean

from ..errors import InputError
from ..evaluation import holds
from ..formula import Atom, Formula, as_literal, conjuncts
from ..guesses import Evidence, Guess
from ..laws import NO_LAWS, Laws
from .posterior import Posterior

DEFAULT_SAMPLES = 1024
# Weights are pooled into the bands that start here, as each band costs a fit of its own.
BANDS = (0.99, 0.7, 0.0)


def checked_weights(beliefs: Sequence[object], weights: Sequence[float] | None) -> Sequence[float]:
    if weights is None:
        return [1.0] * len(beliefs)
    if len(weights) != len(beliefs) or not all(0 < weight <= 1 for weight in weights):
        raise InputError("each belief needs one weight, above 0 and at most 1")
    return weights


def heaviest(evidence: Sequence[Evidence], count: int) -> list[Evidence]:
    """The items that weigh most, without those that weigh nothing."""
    ranked = sorted(evidence, key=lambda item: -abs(item.weight))
    return [item for item in ranked[:count] if item.weight]


class StateGuesser:
    """Guesses by a weighted vote of states that obey the laws.

    A belief of weight w is taken to be sound with chance w. So the vote mixes a few layers: one
    that holds only the firmest beliefs, one that adds the next firmest, and so on.
    """

    def __init__(self, laws: Laws = NO_LAWS, seed: int = 0, samples: int | None = None) -> None:
        self._settings = (laws, seed, samples or DEFAULT_SAMPLES)
        self._posteriors: dict[float, Posterior] = {}
        self._layers: list[tuple[float, Posterior]] = []
        self._beliefs: dict[Formula, float] = {}
        self._prior_bits: dict[Formula, int] = {}

    @cached_property
    def _prior(self) -> Posterior:
        laws, seed, samples = self._settings
        prior = Posterior(laws, seed, 4 * samples)
        prior.fit([])
        return prior

    def fit(self, beliefs: Sequence[Formula], weights: Sequence[float] | None = None) -> None:
        weights = checked_weights(beliefs, weights)
        self._beliefs = dict(zip(beliefs, weights, strict=True))
        self._layers = []
        held: list[Formula] = []
        layer, level, ceiling = None, 1.0, 2.0
        for floor in BANDS:
            band = [i for i, weight in enumerate(weights) if floor <= weight < ceiling]
            ceiling = floor
            if band:
                mean = fmean([weights[i] for i in band])
                if mean < level:
                    self._layers.append((level - mean, layer or self._prior))
                held += [beliefs[i] for i in band]
                if floor not in self._posteriors:
                    self._posteriors[floor] = Posterior(*self._settings)
                layer, level = self._posteriors[floor], mean
                layer.fit(held)
        self._layers.append((level, layer or self._prior))

    def guess(self, question: Formula) -> Guess:
        if not self._layers:
            self.fit([])
        margin = 0.0
        for share, layer in self._layers:
            margin += share * layer.margin(question)
        answer = margin > 0 if margin else self._layers[-1][1].tie_break(question)
        return Guess(answer, min(1.0, (1 + abs(margin)) / 2))

    def evidence(self, question: Formula, count: int = 5) -> list[Evidence]:
        return []


class PriorGuesser(StateGuesser):
    """The baseline that knows the laws and ignores the beliefs."""

    def fit(self, beliefs: Sequence[Formula], weights: Sequence[float] | None = None) -> None:
        super().fit([])


class ClosedWorldGuesser:
    """The baseline that takes every atom to be false unless it is believed, and never doubts."""

    def __init__(self) -> None:
        self._true: dict[Atom, Formula] = {}

    def fit(self, beliefs: Sequence[Formula], weights: Sequence[float] | None = None) -> None:
        self._true = {
            literal[0]: belief
            for belief in beliefs
            for literal in map(as_literal, conjuncts(belief))
            if literal and literal[1]
        }

    def guess(self, question: Formula) -> Guess:
        return Guess(holds(question, self._true), 1.0)

    def evidence(self, question: Formula, count: int = 5) -> list[Evidence]:
        return []
