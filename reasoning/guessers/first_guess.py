"""The guess that takes no effort: the similarity kernel over the states at hand."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from math import log, log1p, tanh

import numpy as np

from .. import work
from ..kernel.states import States, signs
from ..logic.formula import Atom, Formula, as_literal, atoms_of
from .at_hand import StatesAtHand
from .distributions import Distribution
from .ridge import Floats, KernelRidge, RidgeChooser

# The work of a fit grows with the cube of the beliefs, so only so many of the heaviest are learned.
MOST_BELIEFS = 512
# A belief that this many drawn states keep gets half of its correction.
RIDGE_STATES = 8.0
# The more beliefs there are for each drawn state, the more of their similarity is mere chance.
NOISE_PER_BELIEF = 2.0
# Beliefs overlap, so as evidence each counts for only this much of an independent one.
INDEPENDENCE = 0.5
# A remembered state's say falls by this much, as log odds, with each belief that it breaks.
# Once so many break none, the others are less needed, and it falls faster.
BROKEN_BELIEF, ENOUGH_ROWS = 1.2, 10


class FirstGuess(Distribution):
    """Ridge regression from the beliefs to a question, over the states at hand.

    Attributes:
        beliefs: Those that it learned from, with their weights.
        doubt: The say that the drawn states keep against the remembered ones.
        ridge: The regression.
    """

    weights: Floats  # pyright: ignore[reportIncompatibleVariableOverride]

    def __init__(self, at_hand: StatesAtHand, beliefs: Mapping[Formula, float]) -> None:
        self.at_hand, self._all_beliefs = at_hand, beliefs
        literals = (as_literal(belief) for belief, weight in beliefs.items() if weight == 1)
        known = at_hand.settled_by(dict(filter(None, literals)))
        if len(beliefs) > MOST_BELIEFS:
            heaviest = sorted(beliefs, key=beliefs.__getitem__)[-MOST_BELIEFS:]
            beliefs = {belief: beliefs[belief] for belief in heaviest}
        self.beliefs = beliefs
        self._kept = at_hand.table(list(map(at_hand.where, beliefs)))
        self.doubt = self._doubt() if at_hand.remembered else 1.0
        self._chooser: RidgeChooser | None = None
        if self.doubt < 1 and not at_hand.laws.prior:
            self.ridge = self._over_a_table()
            final = self.ridge.around(self._kept, self._favouring_the_nearest())
            self._chooser = RidgeChooser(final, at_hand.remembered)
        else:
            self.ridge = final = self._over_lawful_states()
        super().__init__(_WithKnown(at_hand, known), self, weights=final.state_weights())
        evaluating = work.evaluating(sum(belief.size + 2 for belief in beliefs), at_hand.count)
        self.work = evaluating + work.regressing(len(beliefs), at_hand.count)

    def __contains__(self, atom: object) -> bool:
        """Whether the states say more of the atom than a fair coin would."""
        return type(atom) is Atom and (self.at_hand.knows(atom) or atom in self._believed_atoms)

    def strength(self, question: Formula) -> float:
        """The multiple of the usual ridge that the question gets."""
        return self._chooser.best(2 * self.truth(question) - 1)[0] if self._chooser else 1.0

    def says(self) -> Floats:
        """Each remembered state's share of the say that experience has, or all 0 if it has none."""
        weights = self.at_hand.by_remembered_state(self.weights).clip(min=0) * (self.doubt < 0.99)
        return weights / (weights.sum() or 1)

    def plain(self) -> Distribution:
        """Over those states that keep most beliefs, with no classifier."""
        totals = self._kept.sum(axis=0) * (self.ridge.weights > 0)
        weights = self.ridge.weights * (totals == totals.max())
        return Distribution(self.states, self, weights=weights / weights.sum())

    def _over_a_table(self) -> KernelRidge:
        """The ridge is that of Laplace's rule, so that a few rows give no certainty."""
        states = self.at_hand
        weights, spread = states.weights(self.doubt), states.weights(0)
        return KernelRidge(self._kept, weights, self._noise(), 0.5 / states.remembered, spread)

    def _favouring_the_nearest(self) -> Floats:
        """Rows that keep nearly every belief show what no linear rule does, so they count more.

        All the other states together count for one row that keeps every belief.
        """
        trust = np.fromiter(self.beliefs.values(), np.float32)
        broken, rows = trust.sum() - trust @ self._kept, self.ridge.spread * self.at_hand.remembered
        fall = BROKEN_BELIEF + log1p(float(rows @ (broken < 0.01)) / ENOUGH_ROWS)
        weights = self.ridge.weights + rows * np.exp(-fall * broken) * bool(len(trust))
        return weights / weights.sum()

    def _noise(self) -> Floats:
        """A doubted belief is a noisy label."""
        return 1 / np.fromiter(self.beliefs.values(), float) - 1

    def _over_lawful_states(self) -> KernelRidge:
        states, laws = self.at_hand, self.at_hand.laws
        # How atoms go together takes about a state for each to learn. Until so many are
        # remembered, the drawn states make up the number.
        remembered = states.remembered * (1 - self.doubt) / (1 - states.share_of_the_laws or 1)
        spread = states.weights(1 - remembered / (len(laws.atoms) + remembered or 1))
        weights = states.weights(self.doubt)
        noise = self._noise() + NOISE_PER_BELIEF * len(self.beliefs) / states.drawn
        return KernelRidge(self._kept, weights, noise, RIDGE_STATES / states.drawn, spread)

    def _doubt(self) -> float:
        """Experience loses its say where it foresaw the beliefs less well than the laws did."""
        states, usual = self.at_hand, self.at_hand.share_of_the_laws
        if not states.laws.prior:
            return 1.0 if self._belies_experience() else usual
        weights, rare = np.fromiter(self.beliefs.values(), float), 1 / states.drawn
        mixed, drawn = (self._kept @ states.weights(share) + rare for share in (usual, 1))
        evidence = np.log(weights * mixed / drawn + 1 - weights).sum()
        odds = INDEPENDENCE * evidence + log((1 - usual) / usual)
        return max(usual, (1 - tanh(odds / 2)) / 2)

    def _belies_experience(self) -> bool:
        """Whether every remembered state keeps clearly fewer beliefs than drawn states do."""
        totals, drawn = self._kept.sum(axis=0), self.at_hand.drawn
        best, usual = totals[drawn:].max(), totals[:drawn].sum() / drawn
        return bool(best < usual and best < usual - 2 * totals[:drawn].std())

    @cached_property
    def _believed_atoms(self) -> frozenset[Atom]:
        return frozenset(atoms_of(self._all_beliefs))

    def _margin(self, bits: int) -> float:
        if self._chooser is None or bits in (0, self.mask):
            return super()._margin(bits)
        self.work += work.CHOSEN_RIDGE + self._kept.size * work.REGRESSED_VALUE / 8
        return self._chooser.best(signs(bits, self.states.count))[1]


class _WithKnown(States):
    """The same states, but each atom that is known has its value in all of them."""

    def __init__(self, states: States, known: Mapping[Atom, bool]) -> None:
        super().__init__(states.count)
        self._states, self._known = states, known

    def column(self, atom: Atom) -> int:
        value = self._known.get(atom)
        return self._states[atom] if value is None else self.everywhere * value
