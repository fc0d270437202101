"""A world that sets itself up, and whose state is a set of atoms."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping
from copy import copy
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ..reasoning.guessers.experience import NO_EXPERIENCE, Experience, check_size
from ..reasoning.logic.evaluation import State
from ..reasoning.logic.formula import Formula
from ..reasoning.randomness import stream
from .actions import Action, Result
from .base import BaseWorld
from .checks import check_result, check_setup
from .scene import Opinions, Scene
from .settings import Costs, Settings


class World(BaseWorld):
    """What is true. Subclass it, and write `setup`, `sense` and `perform`.

    Agents get its `rules`, percepts and results. Only the log reads its `state`.

    Args:
        settings: An instance of `settings_type`. By default, one with its default values.
        costs: The prices of acting and thinking.
        seed: The seed of all its random streams.

    Attributes:
        rules: What agents know in advance.
        state: The atoms that are true now, as a frozenset.
        goal: What the agents are to bring about, if anything.
    """

    settings_type: ClassVar[type[Settings]] = Settings
    """The keys of a scenario's `[world]` table."""
    max_agents: ClassVar[int | None] = None
    """The most agents that a scenario may have, if there is a limit."""
    checks_start: ClassVar[bool] = True
    """Whether the start is checked against the laws, which means building them at once."""
    adjustable: ClassVar[tuple[str, ...]] = ()
    """The settings that may change in the middle of a run, through `adjust`."""

    settings: Any
    _before: State | None = None

    def __init__(self, settings: Any = None, costs: Costs | None = None, seed: int = 0) -> None:
        super().__init__(costs, seed)
        self.settings = self.settings_type() if settings is None else settings
        self.setup()
        check_setup(self, self.checks_start)

    @abstractmethod
    def setup(self) -> None:
        """Set `rules`, `state` and, if there is one, `goal`."""

    def advance(self) -> list[str]:
        """Let the world change by itself between steps, and say in words what happened."""
        return []

    def narrate(self) -> list[tuple[str, Formula]]:
        """Sentences that the agents are told at the start, each with what it means."""
        return []

    def adjust(self, settings: Any, costs: Costs) -> None:
        """Go on with these costs, and with settings that differ only in `adjustable` keys."""
        self.settings = settings
        self.costs = self.rules.costs = costs

    def stream(self, *purpose: str | int) -> np.random.Generator:
        """A random stream for one purpose, from the run's seed. Each episode has its own."""
        later = () if self.episode == 1 else ("episode", self.episode)
        return self.lasting_stream(*purpose, *later)

    def lasting_stream(self, *purpose: str | int) -> np.random.Generator:
        """Like `stream`, but the same in every episode. Draw a world's habits from it."""
        return stream(self.seed, "world", *purpose)

    def begin_episode(self, episode: int) -> None:
        """Set the world up again, with the start and goal of this episode."""
        self.episode, self._before = episode, None
        self.setup()
        check_setup(self, self.checks_start)

    def experience(self, count: int) -> Experience:
        """The starts of `count` episodes before the first, which agents may be shown."""
        if count not in self._shown:
            atoms, past, states = self.rules.laws.atoms, copy(self), []
            check_size(count, len(atoms))
            for episode in range(0, -count, -1):
                past.begin_episode(episode)
                states.append([atom in past.state for atom in atoms])
            self._shown[count] = Experience(atoms, np.array(states, np.float32))
        return self._shown[count]

    @cached_property
    def _shown(self) -> dict[int, Experience]:
        return {0: NO_EXPERIENCE}

    def scene(self) -> Scene:
        """A picture of the true state, which is also how a notebook shows the world."""
        opinions = Opinions.of_state(self.state)
        opinions.changed = () if self._before is None else self._before ^ self.state
        return self.rules.picture(opinions)

    def settle(self, actions: Mapping[str, Action]) -> dict[str, Result]:
        """Perform one step's actions in random order, and give each agent's result."""
        self._before = self.state
        return super().settle(actions)

    def _checked_perform(self, agent: str, action: Action) -> Result:
        before = self.state
        result = self.perform(agent, action)
        check_result(self, action, result, before)
        return result
