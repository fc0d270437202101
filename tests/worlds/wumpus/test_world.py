from itertools import compress

import numpy as np
import pytest
from support import truth

from mesa_hunch.reasoning import Outcome, ResolutionReasoner
from mesa_hunch.reasoning.guessers.factory import make_guesser
from mesa_hunch.scenarios import HunchModel, run_scenario
from mesa_hunch.worlds.wumpus import breeze, gold, pit, safe, stench, wumpus
from mesa_hunch.worlds.wumpus.cave import Cave

CAVE = Cave(4, 0.2)


def test_the_prior_obeys_the_laws_and_has_the_stated_chances():
    states = CAVE.draw(4000, np.random.default_rng(0))
    for row in states[:50]:
        state = set(compress(CAVE.laws.atoms, row))
        assert all(truth(law.formula, state) for law in CAVE.laws)
    column = CAVE.laws.atoms.index
    assert states[:, column(pit((3, 2)))].mean() == pytest.approx(0.2, abs=0.02)
    assert states[:, column(wumpus((3, 2)))].mean() == pytest.approx(1 / 15, abs=0.015)


def test_the_textbook_inference():
    # Russell and Norvig, Artificial Intelligence: A Modern Approach, Section 7.2.
    reasoner = ResolutionReasoner(CAVE.laws)
    calm = [~breeze((1, 1)), ~stench((1, 1))]
    reasoner.load([*calm, breeze((2, 1)), ~stench((2, 1)), ~breeze((1, 2)), stench((1, 2))])
    for fact in (wumpus((1, 3)), pit((3, 1)), safe((2, 2))):
        assert reasoner.ask(fact).outcome is Outcome.PROVED


def test_the_guesser_gives_the_textbook_chances_where_logic_runs_out():
    # Russell and Norvig, "The Wumpus World Revisited": 31% at (1,3) and 86% at (2,2).
    guesser = make_guesser("world", CAVE.laws, samples=20_000)
    guesser.fit([~breeze((1, 1)), breeze((1, 2)), breeze((2, 1)), ~pit((1, 2)), ~pit((2, 1))])
    assert guesser.guess(pit((1, 3))) == (False, pytest.approx(0.69, abs=0.04))
    assert guesser.guess(pit((2, 2))) == (True, pytest.approx(0.86, abs=0.04))


def test_reason_never_dies_and_guessing_wins_more_gold_at_a_risk():
    def runs(strategy):
        return [
            run_scenario("wumpus", seed=n, strategy=strategy, probes=0).summary for n in range(40)
        ]

    careful, bold = runs("reason"), runs("hybrid")
    assert sum(run["failed_moves"] for run in careful) == 0
    assert sum(run["failed_moves"] for run in bold) > 0
    assert sum(run["solved"] for run in bold) > sum(run["solved"] for run in careful) > 0
    assert not any(run["hit_step_limit"] for run in careful + bold)


def test_a_cave_says_when_its_gold_is_out_of_reach():
    found = set()
    for seed in range(60):
        world = HunchModel("wumpus", seed=seed, probes=0).world
        reached = {(1, 1)}
        for _ in CAVE.cells:
            around = {near for cell in reached for near in CAVE.neighbours(cell)}
            reached |= {cell for cell in around if world.is_true(safe(cell))}
        assert (world.obstacle() is None) == any(gold(cell) in world.state for cell in reached)
        found.add(world.obstacle())
    assert len(found) == 4
    assert HunchModel("wumpus").world.obstacle() is None
