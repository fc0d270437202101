"""What Mesa's users and tools expect of `HunchModel`. CI runs this on Mesa 3.3 and 3.5."""

import copy
import gc
import inspect
import pickle
import weakref
from dataclasses import dataclass

import mesa
import numpy as np
import pytest

from mesa_hunch.agents import BDIAgent, Plans
from mesa_hunch.agents.blocks import Clear, plans
from mesa_hunch.agents.communication.communicator import Communicator
from mesa_hunch.reasoning import InputError
from mesa_hunch.scenarios import HunchModel, Observer, Replayable, load_scenario, run_scenario
from mesa_hunch.scenarios.log.reader import RunLog
from mesa_hunch.worlds import Environment

HAS_RNG = "rng" in inspect.signature(mesa.batch_run).parameters
COPIERS = [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))]  # noqa: S301


class Ticker(mesa.Agent):
    ticks = 0

    def step(self):
        self.ticks += 1


def stepped(model, steps):
    for _ in range(steps):
        model.step()
    return model


def test_a_removed_agent_acts_no_more_and_is_no_teammate():
    model = stepped(HunchModel("team", probes=0), 2)
    gone, *rest = model.team
    gone.remove()
    stepped(model, 3)
    assert (gone.clock, model.team) == (2, rest)
    assert [report.state.name for report in model.reports] == [agent.name for agent in rest]
    assert gone.name not in rest[0].mental_state.post.teammates(rest[0].name)
    assert gone.name in model.summary()["agents"]


def test_a_run_ends_when_its_last_agent_is_removed():
    model = stepped(HunchModel("fog"), 1)
    model.team[0].remove()
    assert not stepped(model, 1).running


def test_an_agent_made_at_step_20_steps_and_hears_a_message_at_once():
    model = stepped(HunchModel("paper-20", probes=1), 20)
    new = BDIAgent(model, model.world, Plans())
    Communicator(model.team[0].mental_state).send("tell", {"hello": 1}, new.name)
    model.step()
    assert (new.clock, new.mental_state.values["hello"]) == (21, 1)
    assert len(model.reports[1].probes) == 1
    assert model.datacollector.get_agent_vars_dataframe().loc[21, "agent"].tolist() == [
        "agent1",
        "agent2",
    ]


def test_births_and_deaths_in_a_scenario_are_logged(tmp_path):
    class Midwife(Observer):
        def acted(self, model):
            if model.clock == 2:
                BDIAgent(model, model.world, plans, name="baby")
            if model.clock == 4:
                model.team[0].remove()

    run_scenario("paper-20", steps=6, probes=0, observers=[Midwife()], out=tmp_path)
    log = RunLog(tmp_path)
    assert log.names == ["agent1", "baby"]
    assert [[agent.name[0] for agent in step.agents] for step in log.steps()] == [
        *[["a"]] * 2,
        *[["a", "b"]] * 2,
        *[["b"]] * 2,
    ]


def test_an_observer_may_stop_a_run_and_its_births_are_counted(tmp_path):
    class Meddler(Observer):
        def acted(self, model):
            BDIAgent(model, model.world, Plans())
            model.running = model.clock < 3

    run = run_scenario("paper-12", probes=0, observers=[Meddler()], follow=1, out=tmp_path)
    assert run.summary["steps"] == 3
    assert [step.crowd.born for step in RunLog(tmp_path).steps()] == [0, 1, 1]


def test_a_finished_model_goes_on_in_the_same_world_if_it_is_told_to():
    model = HunchModel("sussman")
    model.run_model()
    model.team[0].adopt("on(A,Table)")
    model.running = True
    model.run_model()
    assert (model.world.episode, model.summary()["moves"]) == (1, 4)


def test_a_plain_agent_is_stepped_and_no_number_is_used_twice():
    model = HunchModel("sussman")
    ticker = Ticker(model)
    model.run_model()
    assert ticker.ticks == model.clock > 0
    Ticker(model), BDIAgent(model, model.world, plans)
    assert [agent.unique_id for agent in model.agents] == [1, 2, 3, 4]


@pytest.mark.parametrize("steps", [0, 2, 50])
def test_a_model_is_freed_however_far_it_ran(steps):
    model = weakref.ref(stepped(HunchModel("sussman"), steps))
    gc.collect()
    assert model() is None


@pytest.mark.filterwarnings("ignore:.*iterations")
def test_batch_run_gives_every_step_with_its_own_agent_columns():
    seeds = {"rng": [3]} if HAS_RNG else {}
    settings = {"source": "fog", "probes": 0} | ({} if HAS_RNG else {"rng": 3})
    rows, (last,) = (
        mesa.batch_run(
            HunchModel, settings, data_collection_period=period, display_progress=False, **seeds
        )
        for period in (1, -1)
    )
    summary = run_scenario("fog", seed=3, probes=0).summary
    assert [row["Step"] for row in rows] == list(range(1, summary["steps"] + 1))
    costs = np.cumsum([row["cost"] for row in rows])
    assert costs == pytest.approx([row["cost_so_far"] for row in rows])
    assert last == rows[-1]
    assert (last["cost_so_far"], last["solved"]) == (summary["cost"], summary["solved"])


@pytest.mark.parametrize(("period", "steps"), [(-1, [6]), (1, [1, 2, 3, 4, 5, 6]), (3, [1, 4, 6])])
def test_batch_run_ends_at_max_steps_on_either_mesa(period, steps):
    rows = mesa.batch_run(
        HunchModel,
        {"source": "paper-12", "probes": 0},
        data_collection_period=period,
        max_steps=6,
        display_progress=False,
    )
    assert [row["Step"] for row in rows] == steps


def test_batch_run_sweeps_seeds():
    settings = {"source": "sussman", "seed": [4, 5]}
    rows = mesa.batch_run(HunchModel, settings, display_progress=False)
    assert [(row["seed"], row["solved"]) for row in rows] == [(4, True), (5, True)]


def test_rng_is_the_seed():
    assert HunchModel(rng=np.int64(7)).spec.seed == HunchModel(rng="7").spec.seed == 7
    first, second = (HunchModel(rng=np.random.default_rng(1)).spec.seed for _ in range(2))
    assert first == second != HunchModel(rng=None).spec.seed
    with pytest.raises(InputError, match="seed=1 and rng=2 differ"):
        HunchModel(seed=1, rng=2)


@pytest.mark.skipif(not HAS_RNG, reason="Mesa has had a Scenario since 3.5")
def test_reset_passes_the_seed_in_mesas_scenario():
    from mesa.experimental.scenarios import Scenario

    assert HunchModel("fog", scenario=Scenario(rng=9)).spec.seed == 9
    assert HunchModel("fog", scenario=Scenario(), seed=4).spec.seed == 4
    assert HunchModel("fog", scenario=Scenario(), rng=5).spec.seed == 5


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize(("scenario", "steps"), [("fog", 0), ("fog", 3), ("team", 4)])
def test_a_copy_runs_on_identically_and_leaves_the_original_alone(copier, scenario, steps):
    expected = run_scenario(scenario, seed=3, probes=1).summary
    model = stepped(HunchModel(scenario, seed=3, probes=1), steps)
    model.label = ["mine"]
    twin = copier(model)
    twin.run_model()
    assert (model.clock, twin.label) == (steps, ["mine"])
    assert twin.label is not model.label
    model.run_model()
    assert twin.summary() == model.summary() == expected
    tables = (one.datacollector.get_agent_vars_dataframe() for one in (twin, model))
    assert next(tables).equals(next(tables))


@pytest.mark.parametrize("copier", [copy.deepcopy, pickle.dumps])
@pytest.mark.parametrize(
    ("meddle", "cause"),
    [
        (lambda model: model.team[0].adopt("on(A,B)"), "differs in agent 1"),
        (lambda model: Ticker(model), "differs in its agents"),
        (lambda model: setattr(model.world, "state", frozenset()), "differs in model.world"),
    ],
)
def test_a_model_that_was_changed_from_outside_is_refused(copier, meddle, cause):
    model = stepped(HunchModel("fog", probes=0), 2)
    meddle(model)
    with pytest.raises(TypeError, match=cause):
        copier(model)


def test_a_run_with_a_deadline_is_refused():
    with pytest.raises(TypeError, match="deadline"):
        copy.deepcopy(HunchModel("fog", deadline=5.0))


class Lottery(mesa.Model):
    def __init__(self, rng=None):
        super().__init__(rng=rng)
        self.player, self.draws = BDIAgent(self, Environment(self), Plans()), []

    def step(self):
        self.draws.append(self.random.random())
        self.agents.do("step")


class Rerun(Replayable, Lottery):
    pass


@pytest.mark.parametrize("copier", COPIERS)
def test_a_users_model_is_copied_if_it_is_replayable_and_seeded(copier):
    model = stepped(Rerun(rng=1), 3)
    player, twin = copier((model.player, model))
    assert player is twin.player is not model.player
    assert stepped(twin, 2).draws == stepped(model, 2).draws
    with pytest.raises(TypeError, match="has no seed"):
        copier(Rerun())
    with pytest.raises(TypeError, match=r"the base class .*Replayable"):
        copier(Lottery(rng=1))


OWN_GOALS = """
from dataclasses import dataclass
from mesa_hunch.agents import Plans
from mesa_hunch.worlds.blocks import TABLE, Move

@dataclass
class Lower:
    block: str

plans = Plans()
plans.achieve(Lower)(lambda mind, goal: (yield Move(goal.block, TABLE)))
"""


@pytest.mark.parametrize("args", ['["C"]', '{block = "C"}'])
def test_a_scenario_file_names_a_goal_object_and_its_run_repeats(args, tmp_path):
    (tmp_path / "own_goals.py").write_text(OWN_GOALS)
    (tmp_path / "lower.toml").write_text(
        '[world]\nstart = [["A", "C"], ["B"]]\ngoal = "none"\n[agent]\nplans = "own_goals:plans"\n'
        f'goals = [{{goal = "own_goals:Lower", args = {args}, priority = 2}}]'
    )
    summary = run_scenario(tmp_path / "lower.toml", out=tmp_path / "run").summary
    assert (summary["moves"], summary["goals"]["achieved"]) == (1, 1)
    assert run_scenario(tmp_path / "run").summary == summary


def test_a_goal_object_is_given_from_python_and_bad_ones_are_named():
    assert run_scenario("sussman", goal="none", goals=[Clear("A")]).summary["moves"] == 1

    @dataclass
    class Lower:
        block: str

    for goal, cause in [
        ({"goal": Lower, "args": ["A", "B"]}, "agent.goals: Lower does not take these args"),
        ({"goal": "nowhere:Lower"}, "cannot import the goal 'nowhere:Lower'"),
        ({"goal": Lower, "achieve": "on(A,B)"}, "either `achieve` or `maintain`, or a class"),
    ]:
        with pytest.raises(InputError, match=cause):
            HunchModel(load_scenario("sussman", goals=[goal]))
