"""Runs declared worlds for the tests."""

from typing import NamedTuple

import mesa

from mesa_hunch.agents import BDIAgent
from mesa_hunch.scenarios import HunchModel
from mesa_hunch.worlds import Costs, DeclaredWorld


class Outcome(NamedTuple):
    start: frozenset
    journals: list
    solved: bool

    @property
    def actions(self):
        return [str(one.action) for one in self.journals if one.action]

    @property
    def failures(self):
        return [str(one.action) for one in self.journals if one.action and not one.result.succeeded]

    def notes(self, event):
        return [note.detail for one in self.journals for note in one.notes if note.event == event]


def run(scenario, **settings):
    model = HunchModel(scenario, collect=False, probes=0, **settings)
    start, journals = model.world.state, []
    while model.running:
        model.step()
        journals.append(model.team[0].journal)
    return Outcome(start, journals, model.solved)


def world_of(problem, seed=0, costs=None, **settings):
    kind = type("Declared", (DeclaredWorld,), {"declare": lambda self: problem})
    return kind(kind.settings_type(**settings), costs or Costs(), seed)


def pursue(world, plans=None, goals=None, steps=60, after_each=None, **settings):
    goals = [world.goal] if goals is None else goals
    agent = BDIAgent(mesa.Model(rng=0), world, plans, goals, **settings)
    start, journals = world.state, []
    while len(journals) < steps and not (journals and agent.done):
        agent.step()
        journals.append(agent.journal)
        if after_each:
            after_each(agent)
    return Outcome(start, journals, world.goal is not None and world.is_true(world.goal))
