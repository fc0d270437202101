"""The interface of a world: what is true, what can be sensed, and what actions do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ..reasoning.guessers.experience import NO_EXPERIENCE, Experience, check_size
from ..reasoning.logic.evaluation import State, holds
from ..reasoning.logic.formula import Formula
from ..reasoning.provers.consistency import ConsistencyChecker
from ..reasoning.randomness import stream
from .actions import Action, Percept, Result
from .checks import check_result, check_setup
from .rules import Rules
from .scene import Opinions, Scene
from .settings import Costs, Settings


class World(ABC):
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
    rules: Rules
    state: State
    goal: Formula | None = None
    episode: int = 1
    """Which task this is, from 1. Each has a new start and goal in the same world."""

    def __init__(self, settings: Any = None, costs: Costs | None = None, seed: int = 0) -> None:
        self.settings = self.settings_type() if settings is None else settings
        self.costs = costs or Costs()
        self.seed = seed
        self._turns = self.stream("turns")
        self.setup()
        check_setup(self)

    @abstractmethod
    def setup(self) -> None:
        """Set `rules`, `state` and, if there is one, `goal`."""

    @abstractmethod
    def sense(self, agent: str) -> Iterable[Percept | Formula | Mapping[str, Any]]:
        """What an agent perceives in this step without acting.

        Args:
            agent: The agent's name.

        Returns:
            Percepts, bare formulas, and dicts of values for `mind.values`.
        """

    @abstractmethod
    def perform(self, agent: str, action: Action) -> Result:
        """Carry out an action, and update `state`.

        Args:
            agent: The name of the agent that acts.
            action: What it does.

        Returns:
            What the agent learns. Its `changes` must list exactly the atoms that flipped.
        """

    def advance(self) -> list[str]:
        """Let the world change by itself between steps, and say in words what happened."""
        return []

    def narrate(self) -> list[tuple[str, Formula]]:
        """Sentences that the agents are told at the start, each with what it means."""
        return []

    def fewest_moves(self) -> int | None:
        """The fewest moves from the start to the goal with full knowledge, if that is known."""
        return None

    def adjust(self, settings: Any, costs: Costs) -> None:
        """Go on with these costs, and with settings that differ only in `adjustable` keys."""
        self.settings = settings
        self.costs = self.rules.costs = costs

    def obstacle(self) -> str | None:
        """Why no agent could reach the goal from the start, if the world knows of a reason."""
        return None

    def stream(self, *purpose: str | int) -> np.random.Generator:
        """A random stream for one purpose, from the run's seed. Each episode has its own."""
        later = () if self.episode == 1 else ("episode", self.episode)
        return self.lasting_stream(*purpose, *later)

    def lasting_stream(self, *purpose: str | int) -> np.random.Generator:
        """Like `stream`, but the same in every episode. Draw a world's habits from it."""
        return stream(self.seed, "world", *purpose)

    def begin_episode(self, episode: int) -> None:
        """Set the world up again, with the start and goal of this episode."""
        self.episode = episode
        self.setup()
        check_setup(self)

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
    def checker(self) -> ConsistencyChecker:
        """The consistency checker that its agents share, so that the laws are loaded once."""
        return ConsistencyChecker(self.rules.laws)

    @cached_property
    def _shown(self) -> dict[int, Experience]:
        return {0: NO_EXPERIENCE}

    def is_true(self, formula: Formula) -> bool:
        """Whether `formula` holds in the present state."""
        return holds(formula, self.state)

    def scene(self) -> Scene:
        """A picture of the true state, which is also how a notebook shows the world."""
        return self.rules.picture(Opinions.of_state(self.state))

    def _repr_svg_(self) -> str:
        return self.scene()._repr_svg_()

    def settle(self, actions: Mapping[str, Action]) -> dict[str, Result]:
        """Perform one step's actions in random order. Of two that clash, the later one fails.

        Args:
            actions: Each agent's action, by its name.

        Returns:
            Each agent's result, with its cost filled in.
        """
        agents = list(actions)
        if len(agents) > 1:
            self._turns.shuffle(agents)
        handled: set[Hashable] = set()
        results: dict[str, Result] = {}
        for agent in agents:
            action = actions[agent]
            if handled.isdisjoint(action.claims()):
                result = self._checked_perform(agent, action)
            else:
                result = Result(False, note="another agent got there first", clashed=True)
            if result.changes:
                handled.update(action.claims())
            results[agent] = self._priced(action, result)
        return results

    def _checked_perform(self, agent: str, action: Action) -> Result:
        before = self.state
        result = self.perform(agent, action)
        check_result(self, action, result, before)
        return result

    def _priced(self, action: Action, result: Result) -> Result:
        if result.cost is not None:
            return result
        move = self.costs.move if result.succeeded else self.costs.failed_move
        return replace(result, cost=self.costs.look if action.kind == "look" else move)
