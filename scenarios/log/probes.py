"""Random questions that measure an agent and change nothing in its run."""

from __future__ import annotations

from copy import deepcopy

from ...agents import Answerer, MentalState
from ...agents.settings import AgentSettings
from ...reasoning.logic.formula import Formula
from ...reasoning.logic.random_formulas import random_formula
from ...reasoning.randomness import stream
from ...worlds.base import BaseWorld
from .metrics import Scored


class Prober:
    """Puts the same probes to every agent, through a second reasoner and guesser of its own."""

    def __init__(self, world: BaseWorld, count: int) -> None:
        self._world, self._count = world, count
        self._chance = stream(world.seed, "probes")
        self._probes: list[Formula] = []
        self._settings: dict[str, AgentSettings] = {}
        self.answerers: dict[str, Answerer] = {}

    def draw(self) -> None:
        """Draw the probes of a new step."""
        laws = self._world.rules.laws
        self._probes = [random_formula(laws.atoms, self._chance) for _ in range(self._count)]

    def put(self, state: MentalState) -> list[Scored]:
        """An agent's answers to them."""
        scored: list[Scored] = []
        if self._probes and self._settings.get(state.name) is not state.settings:
            self._settings[state.name] = state.settings
            self.answerers[state.name] = state.new_answerer()
        for probe in self._probes:
            answerer = self.answerers[state.name]
            answerer.strategy = deepcopy(state.answerer.strategy)
            answerer.forget_lessons()
            scored.append(Scored(answerer.answer(probe), self._world.is_true(probe)))
        return scored
