"""An agent's only contact with its world."""

from __future__ import annotations

from typing import Any

from ..reasoning.errors import InputError, about
from ..worlds.actions import Action, Percept, Result
from ..worlds.arguments import Place
from ..worlds.base import BaseWorld
from ..worlds.checks import split_sensed
from ..worlds.environment.world import Environment


class Body:
    """The sensors and actuators of the named agent in its world."""

    def __init__(self, world: BaseWorld, name: str, senser: type) -> None:
        self._world, self._name = world, name
        self._blamed = f"{senser.__name__}.sense"

    def perceive(self) -> tuple[list[Percept], dict[str, Any]]:
        """What the world says that this agent senses, checked."""
        try:
            return split_sensed(self._world.sense(self._name))
        except InputError:
            with about(self._blamed):  # Not round the call, which every agent makes in every step.
                raise

    def place(self) -> Place:
        """Where the agent stands in a model's space, as the arguments of an atom."""
        return self._world.place_of(self._name) if isinstance(self._world, Environment) else ()

    def act(self, action: Action) -> Result:
        """Perform the action as the only one of its turn."""
        return self._world.act(self._name, action)
