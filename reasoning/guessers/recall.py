"""What experience says of the present state, found by similarity over the remembered ones.

The present state is taken to resemble one remembered state, its anchor. An anchor's pattern gives
each atom a chance: the mean over the remembered states, weighted by their similarity to the anchor.
The beliefs decide how likely each anchor is. This is a kernel density estimate.

The constants were chosen on seeds 10,000 to 10,023, which no published figure uses.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..kernel.lawful import positions
from ..logic.counts import Count
from ..logic.evaluation import substitute
from ..logic.formula import FALSE, TRUE, And, Atom, Formula, Implies, Not, Or, Xor, labelled
from ..logic.laws import Laws
from .constraints import Constraints, prior_chance, prior_vote
from .experience import Experience
from .guesses import Reminder
from .ridge import Floats

MOST_ANCHORS = 512
# Cross-validation picks how sharply similarity falls with distance, and the doubt: the weight that
# the prior keeps when it is mixed with a pattern.
_SHARPNESSES = (0.001, 2, 4, 8, 16, 32, 64, 128)
_DOUBTS = (0.002, 0.01, 0.03, 0.06, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9, 1.0)
# The doubt is then scaled by this, since beliefs that belie experience also favour the prior.
_DOUBT_KEPT = 0.5
# Beliefs overlap, so each counts for only this much of an independent one.
_BELIEF_DISCOUNT = 0.5
# Atoms that the laws link lean on each other as well, so their own log odds are scaled by this.
_LAWFUL_DISCOUNT = 0.65
# The log odds, before any belief, that experience applies to the present state.
_FAITH = 2.0
_LEAST_SHARE_SHOWN = 0.05


class Leanings(NamedTuple):
    """What experience adds to the prior."""

    atoms: Sequence[Atom]
    log_odds: Floats
    """A row for each anchor, with the log odds that it adds to each atom."""
    shares: Floats
    """The share of the population that each anchor should have."""
    support: Mapping[Formula, Floats]
    """For each belief, what it has added to the logarithm of each anchor's share."""
    reminders: Sequence[Reminder]
    """The anchors that have a say worth showing, with the most first."""


NO_LEANINGS = Leanings((), np.zeros((1, 0)), np.ones(1), {}, ())


class Recall:
    """The anchors and patterns of one experience, which has at least one state."""

    def __init__(self, experience: Experience, laws: Laws, rng: np.random.Generator) -> None:
        self._laws, self._atoms = laws, experience.atoms
        self._columns = {atom: place for place, atom in enumerate(self._atoms)}
        self._prior = np.clip(list(map(laws.shared(prior_vote).chance, self._atoms)), 1e-4, 0.9999)
        lawful = list(map(laws.shared(positions).__contains__, self._atoms))
        self._discounts = np.where(lawful, _LAWFUL_DISCOUNT, 1.0)
        self._anchors = np.sort(rng.permutation(len(experience))[:MOST_ANCHORS])
        self._patterns, self._doubt = _patterns(
            experience.completed(laws), self._anchors, self._prior
        )
        self._ratios: dict[Formula, Floats] = {}

    def leanings(self, beliefs: Constraints, flipped: Mapping[Atom, bool]) -> Leanings:
        """What experience adds, given the beliefs.

        `flipped` has the atoms that the agent's actions have changed, with their new values.
        """
        support = self._support(beliefs, flipped)
        fits = sum(support.values(), np.zeros(len(self._anchors)))
        shares = np.exp(fits - fits.max())
        # Experience loses its say when it foresaw the beliefs less well than the laws alone.
        odds = _FAITH + fits.max() + np.log(shares.mean())
        # The second factor is the logistic function, in a form that cannot overflow.
        say = (1 - self._doubt) * (1 + np.tanh(odds / 2)) / 2
        shares /= shares.sum()
        chances = say * self._patterns + (1 - say) * self._prior
        log_odds = self._discounts * (_logit(chances) - _logit(self._prior))
        log_odds[:, [self._columns[atom] for atom in flipped if atom in self._columns]] = 0
        shown = np.argsort(-shares, kind="stable")[: (say * shares >= _LEAST_SHARE_SHOWN).sum()]
        reminders = [Reminder(int(self._anchors[at]), float(say * shares[at])) for at in shown]
        return Leanings(self._atoms, log_odds, shares, support, reminders)

    def _support(self, beliefs: Constraints, flipped: Mapping[Atom, bool]) -> dict[Formula, Floats]:
        """Each belief's discounted log likelihood ratio under each anchor.

        Remembered states are the starts of episodes. So a belief is first rewritten as what it says
        of this episode's start, before the agent's own actions.
        """
        now = {atom: TRUE if value else FALSE for atom, value in flipped.items()}
        told = [
            (belief, belief if now.keys().isdisjoint(belief.atoms) else substitute(belief, now), w)
            for belief, (w, _) in beliefs.items()
        ]
        told += [(labelled(atom, new), labelled(atom, not new), 1) for atom, new in flipped.items()]
        old, self._ratios, support = self._ratios, {}, {}
        for belief, at_start, weight in told:
            if not self._columns.keys().isdisjoint(at_start.atoms):
                ratio = old[at_start] if at_start in old else self._ratio(at_start)
                self._ratios[at_start] = ratio
                support[belief] = _BELIEF_DISCOUNT * np.log(weight * ratio + 1 - weight)
        return support

    def _ratio(self, formula: Formula) -> Floats:
        """For each anchor, how many times likelier it makes the formula than the laws alone do."""
        ratio = self._chance(formula) / prior_chance(formula, self._laws)
        return (1 - self._doubt) * ratio + self._doubt

    def _chance(self, formula: Formula) -> Floats:
        """The formula's chance in each pattern, taking its parts to be independent."""
        if type(formula) is Atom and formula in self._columns:
            return self._patterns[:, self._columns[formula]]
        if not formula.parts:
            return np.full(len(self._anchors), prior_chance(formula, self._laws))
        kind, parts = type(formula), list(map(self._chance, formula.parts))
        if isinstance(formula, Count):
            return _tallies(parts)[formula.least : formula.most + 1].sum(axis=0)
        if kind is Not:
            return 1 - parts[0]
        if kind is Implies:
            return 1 - parts[0] * (1 - parts[1])
        if kind is And:
            return reduce(lambda a, b: a * b, parts)
        if kind is Or:
            return reduce(lambda a, b: a + b - a * b, parts)
        odd = reduce(lambda a, b: a + b - 2 * a * b, parts)
        return odd if kind is Xor else 1 - odd


def _patterns(values: Floats, anchors: NDArray[np.intp], prior: Floats) -> tuple[Floats, float]:
    """Each anchor's pattern, and the share that the prior should keep against it."""
    seen = ~np.isnan(values)
    # A gap is filled with its column's mean, in which the prior counts as one more state.
    # This assumes that whether an atom was perceived does not depend on its value.
    usual = (np.nansum(values, axis=0) + prior) / (seen.sum(axis=0) + 1)
    rows = np.where(seen, values, usual)
    if len(rows) == 1:
        return rows, 0.5
    own, itself = rows[anchors], (np.arange(len(anchors)), anchors)
    distances = own @ (1 - rows).T + (1 - own) @ rows.T
    scale = max(distances.mean(), 1e-9)
    distances[itself] = np.inf
    distances = (distances - distances.min(axis=1, keepdims=True)) / scale

    def smoothed(sharpness: float, own_weight: float) -> Floats:
        similarities = np.exp(-sharpness * distances)
        similarities[itself] = own_weight
        return similarities @ rows / similarities.sum(axis=1, keepdims=True)

    def chance_of_seen(chances: Floats) -> Floats:
        return (own * chances + (1 - own) * (1 - chances))[seen[anchors]]

    # Each anchor is left out in turn, and foretold from the others.
    by_prior, scores = chance_of_seen(prior), {}
    for sharpness in _SHARPNESSES:
        by_others = chance_of_seen(smoothed(sharpness, 0))
        for doubt in _DOUBTS:
            scores[sharpness, doubt] = np.log((1 - doubt) * by_others + doubt * by_prior).sum()
    sharpness, doubt = max(scores, key=scores.__getitem__)
    return smoothed(sharpness, 1), doubt * _DOUBT_KEPT


def _tallies(parts: Sequence[Floats]) -> Floats:
    """The chance that 0, 1, 2, ... of some independent parts are true."""
    tallies = np.zeros((len(parts) + 1, len(parts[0])))
    tallies[0] = 1
    for part in parts:
        tallies = tallies * (1 - part) + np.roll(tallies, 1, axis=0) * part
    return tallies


def _logit(chances: Floats) -> Floats:
    return np.log(chances / (1 - chances))
