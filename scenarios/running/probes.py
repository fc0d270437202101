"""Random questions that measure an agent and change nothing in its run."""

from __future__ import annotations

from copy import deepcopy

from ...agents import Answerer, BDIAgent
from ...agents.settings import AgentSettings
from ...reasoning.logic.formula import Formula
from ...reasoning.logic.random_formulas import random_formula
from ...reasoning.randomness import stream
from ...worlds.world import World
from ..log.metrics import Scored


class Prober:
    """Puts the same probes to every agent, through a second reasoner and guesser of its own."""

    def __init__(self, world: World, count: int) -> None:
        self._world, self._count = world, count
        self._chance = stream(world.seed, "probes")
        self._settings: dict[str, AgentSettings] = {}
        self.answerers: dict[str, Answerer] = {}

    def draw(self) -> list[Formula]:
        atoms = self._world.rules.laws.atoms
        return [random_formula(atoms, self._chance) for _ in range(self._count)]

    def put(self, probes: list[Formula], agent: BDIAgent) -> list[Scored]:
        scored: list[Scored] = []
        state = agent.mental_state
        if probes and self._settings.get(agent.name) is not state.settings:
            self._settings[agent.name] = state.settings
            self.answerers[agent.name] = state.new_answerer()
        for probe in probes:
            answerer = self.answerers[agent.name]
            answerer.strategy = deepcopy(agent.mental_state.answerer.strategy)
            answerer.forget_lessons()
            scored.append(Scored(answerer.answer(probe), self._world.is_true(probe)))
        return scored
