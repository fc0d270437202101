"""Mistakes and extremes in a user's agent give a clear error or a right run."""

import gc
import sys
from pathlib import Path
from types import FunctionType, ModuleType

import pytest
from switches import Job, Room

from mesa_hunch.agents import Mind, Plans
from mesa_hunch.agents.inquiry import Inquiry
from mesa_hunch.reasoning import InputError
from mesa_hunch.reasoning.randomness import sealed_stream, stream
from mesa_hunch.scenarios import HunchModel, load_scenario, run_scenario


def test_the_longest_half_life_forgets_nothing():
    def steps(half_life):
        settings = {"blocks": 3, "drift": 0.2, "steps": 5, "probes": 0}
        return run_scenario("fog", half_life=half_life, **settings).summary["steps"]

    assert steps(1e308) == steps(1e12)


def test_a_plan_that_exits_is_an_error_at_its_line():
    plans = Plans()

    @plans.achieve(Job)
    def leave(mind, goal):
        sys.exit(0)

    room = Room()
    room.add(plans, [Job()])
    with pytest.raises(InputError, match=r"test_misuse\.py, line \d+: leave, .* SystemExit: 0"):
        room.go(1)


def test_a_module_that_exits_when_imported_is_an_error(hunch):
    Path("leaves_early.py").write_text("import sys\nsys.exit(0)\n")
    finished = hunch("run", "--set", "plans=leaves_early:plans")
    assert finished.code == 2 and "line 2" in finished.err


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"bugdet": 5}, "bugdet: unknown key: did you mean 'budget'"),
        ({"budget": -1}, "budget: expected greater than or equal to 0; got -1"),
    ],
)
def test_a_bad_keyword_is_named_and_adds_no_agent(settings, message):
    room = Room()
    with pytest.raises(InputError, match=message):
        room.add(Plans(), [], **settings)
    assert not room.agents


def test_nothing_that_a_plan_can_reach_holds_the_runs_seed():
    seed = 987_654_321_987
    agent = HunchModel(load_scenario("fog", seed=seed, blocks=3)).team[0]
    mind = Mind(Inquiry(agent.mental_state, ""))
    assert str(seed) not in repr(mind.random.bit_generator.seed_seq)
    seen, pending = set(), [mind]
    while pending:
        one = pending.pop()
        assert not (isinstance(one, int) and one == seed)
        if id(one) not in seen and not isinstance(one, type | ModuleType | FunctionType):
            seen.add(id(one))
            pending += gc.get_referents(one)


def test_a_sealed_stream_draws_the_same_and_spawns_by_the_seed():
    assert list(sealed_stream(7, "a").random(3)) == list(stream(7, "a").random(3))
    assert len({sealed_stream(seed, "a").spawn(1)[0].random() for seed in (7, 7, 8)}) == 2
