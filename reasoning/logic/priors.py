"""How likely each state of a world is before anything is seen."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Protocol, runtime_checkable

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ..kernel.states import States
    from .formula import Atom


class Prior(Protocol):
    """Draws states that obey the laws. A world hands one to `Laws(..., prior=)`.

    `draw` is all that it needs. It is called once, and the agents of the world share its states.
    Where few of those would fit an agent's beliefs, add `draw_given` from `ConditionalPrior`.
    """

    def draw(self, count: int, rng: np.random.Generator) -> NDArray[np.bool_]:
        """A row for each of `count` independent states, and a column for each of `laws.atoms`."""
        ...


@runtime_checkable
class ConditionalPrior(Prior, Protocol):
    """A prior that can draw from just the states that fit some known literals."""

    def draw_given(
        self, known: Mapping[Atom, bool], count: int, rng: np.random.Generator
    ) -> NDArray[np.bool_] | States:
        """Like `draw`, but conditioned on as much of `known` as is convenient.

        The guesser checks every belief against the states afterwards, so it is safe to ignore a
        literal that is hard to condition on, or one that contradicts the others.
        """
        ...
