"""Problems that others made, replayed by a checker that knows nothing of the planner."""

import os

import pytest
from declared_support import run
from pddl_checker import Checker

from mesa_hunch.reasoning import InputError
from mesa_hunch.scenarios import load_scenario
from mesa_hunch.scenarios.loading.pddl_files import pddl_scenario

SMALL = [
    "blocks7",
    "clog7",
    "colorballs4-1",
    "doors5",
    "localize5",
    "medpks010",
    "unix2",
    "wumpus05",
]
LARGE = ["cloghuge", "colorballs4-2", "doors9", "medpks030", "unix3", "unix4", "wumpus10"]
# Set PDDL_SEEDS=20 for the full check, which takes a minute.
SEEDS = int(os.environ.get("PDDL_SEEDS", 0))


def scenario_of(folder, problem="problem.pddl", **settings):
    return load_scenario(pddl_scenario(folder / "domain.pddl", folder / problem), **settings)


def checker_of(scenario):
    return Checker(scenario.world["domain"], scenario.world["problem"])


@pytest.mark.parametrize(
    ("name", "seeds"), [(one, SEEDS or 3) for one in SMALL] + [(one, SEEDS or 1) for one in LARGE]
)
def test_reason_solves_it_with_no_failure(name, seeds, outside_data):
    scenario = scenario_of(outside_data / "contingent" / name, strategy="reason")
    outcomes = [run(scenario, seed=seed) for seed in range(seeds)]
    assert seeds == 1 or len({outcome.start for outcome in outcomes}) > 1
    for outcome in outcomes:
        checker_of(scenario).replay(outcome.start, outcome.actions)
        assert (outcome.failures, len(outcome.notes("achieved"))) == ([], 1)


@pytest.mark.parametrize("name", ["localize5", "medpks010", "wumpus05"])
@pytest.mark.parametrize("strategy", ["guess", "hybrid", "adaptive"])
def test_where_failure_is_fatal_a_strategy_that_guesses_looks_too(name, strategy, outside_data):
    scenario = scenario_of(outside_data / "contingent" / name, strategy=strategy, failure="fatal")
    outcome = run(scenario, seed=1)
    checker_of(scenario).replay(outcome.start, outcome.actions)


def test_the_checker_refuses_a_wrong_run(outside_data):
    scenario = scenario_of(outside_data / "contingent" / "doors5", strategy="reason")
    outcome, checker = run(scenario), checker_of(scenario)
    other = run(scenario, seed=2).start
    moves = [one for one in outcome.actions if one.startswith("move")]
    shut = frozenset(one for one in outcome.start if not str(one).startswith("opened(p2"))
    for start, actions in [
        (outcome.start, moves[1:]),
        (outcome.start, moves[:-1]),
        (other, moves),
        (shut, []),
    ]:
        with pytest.raises(AssertionError):
            checker.replay(start, actions)


def test_true_starts_come_from_a_hidden_file(outside_data):
    folder = outside_data / "contingent" / "medpks010"
    scenario = scenario_of(folder, hidden=folder / "problem.pddl", strategy="reason")
    assert {run(scenario, seed=seed).actions[-1] for seed in range(3)} == {"medicate7()"}


def test_a_noisy_sensor_is_refused_with_its_line(outside_data):
    with pytest.raises(InputError, match=r"domain.pddl, line 15: probabilistic cannot be used"):
        scenario_of(outside_data / "contingent" / "localize5noisy")


@pytest.mark.parametrize(
    ("folder", "problem"),
    [
        ("ipc2000-typed", "instance-11.pddl"),
        ("3op", "pfile6.pddl"),
        ("pddlgym-blocks", "problem1.pddl"),
    ],
)
def test_classical_blocks_run_through_the_general_planner(folder, problem, outside_data):
    scenario = scenario_of(outside_data / "pddl" / folder, problem)
    outcome = run(scenario)
    checker_of(scenario).replay(outcome.start, outcome.actions)
    assert (len(outcome.notes("planned")), outcome.notes("planned again")) == (1, [])
