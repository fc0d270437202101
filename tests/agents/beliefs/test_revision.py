"""Beliefs stay consistent, lose as little as they can, and follow the agent's own moves."""

import numpy as np
import pytest
from pysat.solvers import Minisat22
from support import legal_supports, truth
from switches import p, q, r

from mesa_hunch.agents import Belief, Beliefs
from mesa_hunch.agents.beliefs.revision import Reviser
from mesa_hunch.reasoning import Laws, parse
from mesa_hunch.reasoning.logic.formula import And, Not, Or, labelled
from mesa_hunch.reasoning.logic.random_formulas import random_formula
from mesa_hunch.reasoning.provers.consistency import LEAST_WORK, ConsistencyChecker
from mesa_hunch.scenarios import Observer, run_scenario
from mesa_hunch.worlds.blocks import TABLE, BlockSettings, BlockWorld, Move, block_laws, covered, on
from mesa_hunch.worlds.blocks.vocabulary import block_names, state_of


def reviser(*held, laws=None, now=10, half_life=None):
    beliefs = Beliefs(half_life=half_life)
    beliefs.now = now
    made = Reviser(beliefs, ConsistencyChecker(laws or Laws()))
    made.take_in(held)
    return made


def test_the_least_trusted_belief_goes_and_the_loss_says_why():
    mind = reviser(Belief(p, "x", 1, 0.9), Belief(p >> q, "y", 9, 0.6), Belief(r, "z", 1, 0.1))
    (loss,) = mind.take_in([Belief(~q, "look", 10)])
    assert (loss.belief.formula, loss.reason) == (p >> q, "conflict")
    assert {one.formula for one in loss.against} == {p, ~q}
    assert mind.beliefs.formulas() == [p, r, ~q]


def test_among_equally_trusted_beliefs_the_oldest_goes():
    mind = reviser(Belief(p, "x", 5), Belief(p >> q, "x", 2))
    mind.take_in([Belief(~q, "x", 10)])
    assert mind.beliefs.formulas() == [p, ~q]


@pytest.mark.parametrize(("half_life", "winner"), [(None, p), (5, ~p)])
def test_a_rumour_beats_what_was_seen_only_once_that_has_faded(half_life, winner):
    mind = reviser(Belief(p, "look", 1), half_life=half_life)
    mind.take_in([Belief(~p, "ben", 10, 0.7)])
    assert mind.beliefs.formulas() == [winner]


def test_news_that_fits_the_last_model_needs_no_solver_and_a_clash_is_still_found():
    mind = reviser(Belief(p), Belief(~q))
    work = mind.spent.upkeep_work
    assert mind.take_in([Belief(p | r), Belief(q >> r)]) == []
    assert mind.spent.upkeep_work == work + 1
    mind.progress({p: False})
    (loss,) = mind.take_in([Belief(p | q, trust=0.5)])
    assert loss.belief.formula is (p | q)


def test_a_law_is_never_given_up():
    mind = reviser(laws=Laws([p]))
    (loss,) = mind.take_in([Belief(~p, "look", 10)])
    assert (loss.against, len(mind.beliefs)) == ((), 0)


def test_memory_keeps_the_heaviest_and_age_drops_the_oldest():
    mind = reviser(Belief(p, "x", 1), Belief(q, "x", 8, 0.5), Belief(r, "x", 9))
    mind.forget(memory=2, max_age=None)
    assert mind.beliefs.formulas() == [p, r]
    mind.forget(memory=None, max_age=5)
    assert mind.beliefs.formulas() == [r]
    assert [loss.reason for loss in mind.changes()[1]] == ["memory", "age"]


@pytest.mark.parametrize("count", [3, 4])
def test_models_after_a_move_are_exactly_the_successors_that_fit_the_percept(count):
    blocks = "ABCD"[:count]
    legal = [(supports, state_of(supports)) for supports in legal_supports(blocks)]
    succeeded = 0
    for seed in range(40):
        rng = np.random.default_rng(seed)
        world = BlockWorld(BlockSettings(blocks=count), seed=seed)
        clues = [random_formula(world.rules.laws.atoms, rng) for _ in range(rng.integers(5))]
        true_clues = [Belief(labelled(clue, world.is_true(clue))) for clue in clues]
        mind = reviser(*true_clues, laws=world.rules.laws)

        def models(mind=mind):
            held = mind.beliefs.formulas()
            return [pair for pair in legal if all(truth(formula, pair[1]) for formula in held)]

        for _ in range(4):
            block, destination = map(str, rng.choice([*blocks, TABLE], 2, replace=False))
            block, destination = (destination, block) if block == TABLE else (block, destination)
            before, origin = models(), world.supports[block]
            result = world.perform("a", Move(block, destination))
            mind.take_in(Belief(percept.formula) for percept in result.percepts)
            mind.progress(result.changes)
            expected = set()
            for supports, state in before:
                possible = not ({block, destination} - {TABLE}) & set(supports.values())
                if result.succeeded and possible and supports[block] == origin:
                    expected.add(state_of(supports | {block: destination}))
                elif not result.succeeded and not possible:
                    expected.add(state)
            assert {state for _, state in models()} == expected
            succeeded += result.succeeded
    assert 30 < succeeded < 130


class EveryStep(Observer):
    def __init__(self, check):
        self.decided = self.acted = lambda model: [check(model, agent) for agent in model.team]


@pytest.mark.parametrize("strategy", ["reason", "guess", "hybrid", "adaptive"])
@pytest.mark.parametrize("scenario", ["fog", "riddle", "wumpus"])
def test_with_honest_sensors_every_belief_is_true(scenario, strategy):
    checked = []

    def check(model, agent):
        checked.extend(truth(belief.formula, model.world.state) for belief in agent.beliefs)

    for seed in range(6):
        run_scenario(scenario, seed=seed, strategy=strategy, probes=0, observers=[EveryStep(check)])
    assert checked
    assert all(checked)


def satisfiable(formulas):
    """python-sat on an encoding of the test's own."""
    numbers = {}
    with Minisat22() as solver:

        def literal(formula):
            if isinstance(formula, Not):
                return -literal(formula.parts[0])
            if formula not in numbers:
                number = numbers[formula] = len(numbers) + 1
                sign = {And: -1, Or: 1}[type(formula)] if formula.parts else 0
                parts = [sign * literal(part) for part in formula.parts]
                if parts:
                    solver.append_formula([[sign * number, -part] for part in parts])
                    solver.add_clause([-sign * number, *parts])
            return numbers[formula]

        return solver.solve([literal(formula) for formula in formulas])


@pytest.mark.parametrize("seed", range(4))
def test_beliefs_are_consistent_under_noise_drift_and_lies(seed):
    losses = []

    def check(model, agent):
        laws = [law.formula for law in agent.mental_state.rules.laws]
        assert satisfiable(laws + agent.beliefs.formulas())
        assert len(agent.beliefs) <= 30 or agent.journal.result
        losses.extend(loss.reason for loss in agent.journal.lost)

    settings = {"blocks": 5, "size": 3, "noise": 0.15, "drift": 0.3, "lies": 0.3, "delay": 1}
    settings |= {"clue_rate": 1, "memory": 30, "steps": 25, "probes": 0, "seed": seed}
    run_scenario("drift", observers=[EveryStep(check)], **settings)
    assert losses.count("conflict") > 20
    assert not satisfiable([p | q, ~p, ~q])


def test_a_check_that_runs_out_is_short_and_drops_nothing():
    blocks = block_names(30)
    too_many = [covered(block) for block in blocks[:25]] + [on(one, TABLE) for one in blocks[:6]]
    mind = reviser(laws=block_laws(blocks))
    assert mind.take_in(Belief(fact, "ben", 10, 0.5) for fact in too_many) == []
    assert LEAST_WORK < mind.spent.upkeep_work < 4 * LEAST_WORK


@pytest.mark.parametrize(
    "sensed",
    [["on(A,B)", "on(A,C)"], ["on(A,B) | on(A,C)", "~on(A,B)", "~on(A,C)"], ["on(A,B)", "on(B,A)"]],
)
def test_sure_percepts_that_contradict_each_other_are_still_revised(sensed):
    mind = reviser(laws=block_laws("ABC"))
    for step, text in enumerate(sensed):
        losses = mind.take_in([Belief(parse(text), "sight", step)])
    assert [str(loss.belief.formula) for loss in losses] == sensed[:1]
