"""What experience says of each atom, as a pull on the states that are being moved."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..logic.formula import Atom
from .first_guess import FirstGuess
from .ridge import Floats


class Leanings(NamedTuple):
    """The log odds that experience adds to each of these atoms."""

    atoms: Sequence[Atom]
    log_odds: Floats


NO_LEANINGS = Leanings((), np.zeros(0))


def leanings_of(first: FirstGuess) -> Leanings:
    """Lean towards the remembered states, each by the say that the regression gave it.

    With no prior, the regression's own chance for each atom is the better guide.
    """
    states, says = first.at_hand, first.says()
    if not says.any():
        return NO_LEANINGS
    prior, recalled = states.frequencies(says)
    if not states.laws.prior:
        recalled = np.array([first.chance(atom) for atom in states.remembered_atoms])
    chances = (1 - first.doubt) * recalled + first.doubt * prior
    return Leanings(states.remembered_atoms, _logit(chances) - _logit(prior))


def _logit(chances: Floats) -> Floats:
    return np.log(chances / (1 - chances), dtype=float)
