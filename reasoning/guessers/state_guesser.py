"""The `world` and `uniform` guessers, and the two baselines."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial
from statistics import fmean

from ..errors import InputError
from ..kernel.lawful import OpenSample
from ..kernel.measures import similarity
from ..logic.evaluation import evaluate, holds
from ..logic.formula import Atom, Formula, as_literal, conjuncts
from ..logic.laws import NO_LAWS, Laws
from .evidence import Witnesses
from .guesses import Evidence, Guess
from .posterior import Posterior

DEFAULT_SAMPLES = 1024
MAX_STATES = 100_000
# Weights are pooled into the bands that start here, as each band costs a fit of its own.
# A belief that is fainter than them all is left out.
BANDS = (0.95, 0.6, 0.1)


def checked_weights(beliefs: Sequence[object], weights: Sequence[float] | None) -> Sequence[float]:
    if weights is None:
        return [1.0] * len(beliefs)
    if len(weights) != len(beliefs) or not all(0 < weight <= 1 for weight in weights):
        raise InputError("each belief needs one weight, above 0 and at most 1")
    return weights


class StateGuesser:
    """Guesses by a weighted vote of states that obey the laws.

    A belief of weight w is taken to be sound with chance w. So the vote mixes a few layers: one
    that holds only the firmest beliefs, one that adds the next firmest, and so on.
    """

    def __init__(self, laws: Laws = NO_LAWS, seed: int = 0, samples: int | None = None) -> None:
        if samples and samples > MAX_STATES:
            raise InputError(f"a guesser draws at most {MAX_STATES:,} states, not {samples:,}")
        self._settings = (laws, seed, samples or DEFAULT_SAMPLES)
        self._posteriors: dict[float, Posterior] = {}
        self._layers: list[tuple[float, Posterior]] = []
        self._beliefs: dict[Formula, float] = {}
        self._witnesses: Witnesses | None = None

    @cached_property
    def _prior(self) -> Posterior:
        laws, seed, samples = self._settings
        prior = Posterior(laws, seed, 4 * samples)
        prior.fit([])
        return prior

    @cached_property
    def _backdrop(self) -> OpenSample:
        laws, seed, samples = self._settings
        return OpenSample(laws, 4 * samples, seed)

    def fit(self, beliefs: Sequence[Formula], weights: Sequence[float] | None = None) -> None:
        weights = checked_weights(beliefs, weights)
        self._beliefs = dict(zip(beliefs, weights, strict=True))
        self._layers, self._witnesses = [], None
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

    @property
    def rough(self) -> bool:
        """No sampled state fits all the beliefs, so confidence rests on the kernel alone."""
        return any(layer.rough for _, layer in self._layers)

    def evidence(self, question: Formula, count: int = 5) -> list[Evidence]:
        if self._witnesses is None:
            self._witnesses = Witnesses(self._beliefs, self._backdrop)
        return self._witnesses.about(question, count)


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
        """The believed atoms that the answer turns on."""
        true = [atom for atom in question.atoms if atom in self._true]
        answer, everywhere = holds(question, self._true), (1 << len(true)) - 1
        # In state i, the i-th believed atom is forgotten.
        columns = dict.fromkeys(question.atoms, 0)
        columns.update({atom: everywhere ^ 1 << index for index, atom in enumerate(true)})
        changed = evaluate(question, columns, everywhere) ^ everywhere * answer
        decisive = {self._true[atom]: None for i, atom in enumerate(true) if changed >> i & 1}
        sampled = partial(similarity, question, samples=DEFAULT_SAMPLES)
        return [Evidence(each, sampled(each), 2.0 * answer - 1) for each in list(decisive)[:count]]
