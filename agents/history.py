"""What an agent keeps of the past besides its beliefs. None of it is ever a premise of a proof."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from ..reasoning.guessers.experience import NO_EXPERIENCE, Experience
from ..reasoning.logic.formula import Atom, Formula, as_literal, conjuncts


@dataclass(eq=False)
class History:
    """Earlier states of the world, and what the agent has seen and done in this episode."""

    experience: Experience = NO_EXPERIENCE
    """The earlier states, as far as it perceived them."""
    changes: list[Mapping[Atom, bool]] = field(default_factory=list)
    """For each of its own actions in this episode, the atoms that changed and their new values."""
    start: dict[Atom, bool] = field(default_factory=dict)
    """What it has perceived of this episode's start: the first value that each atom had."""

    def perceived(self, percepts: Iterable[Formula]) -> None:
        """Add the literals among these percepts to `start`, where their atoms are not yet there."""
        literals = (as_literal(part) for percept in percepts for part in conjuncts(percept))
        for atom, value in filter(None, literals):
            self.start.setdefault(atom, value)

    def acted(self, changes: Mapping[Atom, bool]) -> None:
        """Note an action of the agent's own. Each atom that it changed had the other value."""
        self.changes.append(changes)
        for atom, value in changes.items():
            self.start.setdefault(atom, not value)

    def begin_episode(self, atoms: tuple[Atom, ...]) -> None:
        """Add the last episode's start to the experience. `atoms` are those of the world."""
        earlier = self.experience if len(self.experience) else Experience.of(atoms, ())
        self.experience, self.changes, self.start = earlier.with_state(self.start), [], {}
