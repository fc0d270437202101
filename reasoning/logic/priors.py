"""How likely each state of a world is before anything is seen."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple, Protocol, runtime_checkable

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


class Moves(NamedTuple):
    """A way to walk from one state that obeys the laws to another.

    Attributes:
        propose: `propose(state, memory, flips, bits)` writes the positions of up to 1,024 atoms to
            flip into `flips`, and returns how many. `state` has a 0 or 1 for each of `laws.atoms`,
            and `bits` is 63 random bits. A move must be as likely as the one that undoes it. numba
            compiles the function, and the three arrays can only be indexed.
        memory: 64-bit integers for `propose` to read and write.
        steps: About how many moves it takes for every part of a state to have a chance to change.
    """

    propose: Callable[..., int]
    memory: NDArray[np.int64]
    steps: int


@runtime_checkable
class MovingPrior(Prior, Protocol):
    """A prior under which all lawful states are equally likely, with its own moves among them."""

    def moves(self) -> Moves:
        """The moves, with a memory of their own."""
        ...

    def obeyed(self, states: NDArray[np.uint8]) -> NDArray[np.bool_]:
        """Which of these rows still obey the laws, now that an action's changes are written in."""
        ...
