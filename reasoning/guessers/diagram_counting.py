"""Exact chances where the states are too many to list but not to count."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from math import exp, inf

import numpy as np
from numpy.typing import NDArray

from ..kernel.diagram import Diagram, TooLargeError
from ..kernel.lawful import POOL_SEED
from ..kernel.states import States, pack
from ..logic.clauses import LawClauses
from ..logic.formula import Atom, Formula, as_literal
from ..logic.laws import Laws
from ..provers.limits import Limits
from .constraints import Constraints
from .distributions import Distribution

STATES_DRAWN = 4096


def counted_on_diagram(laws: Laws, constraints: Constraints, limits: Limits) -> Distribution | None:
    """The exact distribution, if the decision diagram can be built within the limits.

    `constraints` include the laws' own. A prior, or a law's helper atoms, would weigh the states in
    a way that the diagram cannot.
    """
    if laws.prior or laws.shared(LawClauses).helpers:
        return None
    penalties = list(constraints.items())
    try:
        diagram = Diagram(penalties, limits)
    except TooLargeError:
        return None
    return _DiagramDistribution(diagram, penalties) if diagram.log_weight > -inf else None


class _DiagramDistribution(Distribution):
    """Drawn states serve only for similarity, and for a question that is too large to count."""

    def __init__(self, diagram: Diagram, penalties: Sequence[tuple[Formula, float]]) -> None:
        super().__init__(_Drawn(diagram), diagram.atoms)
        self._diagram, self._penalties, self.is_exact = diagram, penalties, True

    def margin(self, question: Formula) -> float:
        if literal := as_literal(question):
            margin = 2 * self._diagram.chances.get(literal[0], 0.5) - 1
            return _rounded(margin if literal[1] else -margin)
        with suppress(TooLargeError):
            self.work += self._diagram.work
            if_true = Diagram([*self._penalties, (question, inf)])
            return _rounded(2 * exp(if_true.log_weight - self._diagram.log_weight) - 1)
        return super().margin(question)


def _rounded(margin: float) -> float:
    """Without rounding noise, so that a tie is 0 and a certainty is 1."""
    return round(margin, 11)


class _Drawn(States):
    """States from the diagram, which are drawn when first needed."""

    def __init__(self, diagram: Diagram) -> None:
        super().__init__(STATES_DRAWN)
        self._diagram = diagram

    @cached_property
    def _matrix(self) -> NDArray[np.bool_]:
        return self._diagram.draw(self.count, np.random.default_rng(POOL_SEED))

    def column(self, atom: Atom) -> int:
        return pack(self._matrix[:, self._diagram.atoms[atom]])
