"""`record` on a user's own model. CI runs this on Mesa 3.3 and 3.5."""

import json
import runpy
from pathlib import Path

import mesa
import pandas as pd
import pytest
from mesa.discrete_space import CellAgent

from mesa_hunch.agents import BDIAgent, Plans
from mesa_hunch.reasoning import InputError, parse
from mesa_hunch.scenarios import HunchModel, record, run_scenario
from mesa_hunch.scenarios.log.columns import STEP_COLUMNS
from mesa_hunch.scenarios.log.reader import RunLog, RunState
from mesa_hunch.worlds import Do, Environment

EXAMPLES = Path(__file__).parents[2] / "examples"
Evacuation = runpy.run_path(str(EXAMPLES / "evacuation.py"))["Evacuation"]
SMALL = {"people": 6, "size": 8, "fires": 0.1, "spread": 0.1, "rng": 1}


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    model = Evacuation(**SMALL)
    return model, record(model, 20, out=tmp_path_factory.mktemp("run"), follow="all", page=False)


def test_evacuees_expect_as_much_fire_as_there_is_in_the_middle_of_a_run():
    model = Evacuation(people=1, size=50, rng=0)
    for _ in range(50):
        model.step()
    burning = sum(cell.burning for cell in model.grid) / 50**2
    assert model.world.rules.rates["fire"] == pytest.approx(burning, rel=0.15)


def test_the_evacuation_has_births_deaths_and_little_glue(whole):
    model, run = whole
    people = run.summary["population"]
    assert people["born"] > 0 < model.survivors
    assert people["died"] == model.survivors + model.deaths
    assert people["at_start"] + people["born"] - people["died"] == people["at_end"]
    assert run.summary["by_source"]["guess"]["answered"] > 0
    source = (EXAMPLES / "evacuation.py").read_text().splitlines()
    assert 10 < sum(line.endswith("# glue") for line in source) <= 25


@pytest.mark.parametrize("seed", range(6))
def test_the_contract_net_hears_each_tied_bid_and_delivers_every_parcel(seed):
    street = runpy.run_path(str(EXAMPLES / "contract_net.py"))["Street"](rng=seed)
    assert record(street).summary["steps"] < 100
    _, winner, price, tied = street.contracts[0]
    assert (price, tied) == (9, ["courier1", "courier2", "courier3"])
    assert winner in tied
    assert sorted(street.delivered) == [2, 4, 7, 9]


def test_a_name_that_no_agent_had_is_warned_of():
    with pytest.warns(RuntimeWarning, match="no agent was named agnet1"):
        record(Lamp(), 1, follow=["agnet1", "agent2"])


def test_recording_changes_nothing_in_the_model(whole):
    alone = Evacuation(**SMALL)
    for _ in range(20):
        alone.step()
    assert alone.random.getstate() == whole[0].random.getstate()
    assert alone.world.scene() == whole[0].world.scene()


def test_following_a_few_scores_all(whole, tmp_path):
    few = record(Evacuation(**SMALL), 20, out=tmp_path, follow=2, page=False)
    assert few.summary | {"agents": 0} == whole[1].summary | {"agents": 0}
    assert (tmp_path / "crowd.csv").read_text() == (whole[1].folder / "crowd.csv").read_text()
    assert pd.read_csv(tmp_path / "steps.csv").groupby("step").size().max() == 2
    decisions = pd.DataFrame(lines(whole[1].folder / "decisions.jsonl"))
    answered = decisions.dropna(subset="answer")
    by_step = (answered["answer"] == answered["truth"]).groupby(answered["step"]).mean()
    crowd = pd.read_csv(tmp_path / "crowd.csv")
    assert crowd["accuracy"].tolist() == pytest.approx(by_step.tolist(), abs=1e-6)
    assert RunLog(tmp_path).state().accuracy.questions.asked == len(decisions)


def test_a_scenario_can_follow_a_few_too(tmp_path):
    settings = {"steps": 4, "probes": 2, "strategy": "reason"}
    every = run_scenario("team", out=tmp_path / "all", **settings)
    one = run_scenario("team", out=tmp_path / "one", follow=1, **settings)
    assert one.summary == every.summary
    whole, part = (RunLog(run.folder).state() for run in (every, one))
    (name,) = part.agents
    assert part.agents[name].beliefs == whole.agents[name].beliefs
    for charts in zip(whole.accuracy.charts, part.accuracy.charts, strict=True):
        assert charts[0].curves["coverage"].so_far == charts[1].curves["coverage"].so_far


def test_a_scenario_is_recorded_like_any_model(tmp_path):
    run = record(HunchModel("fog", seed=2), out=tmp_path / "one", page=False)
    assert run.summary == run_scenario("fog", seed=2, out=tmp_path / "other").summary
    for name in ("scenario.toml", "events.jsonl", "steps.csv"):
        assert (run.folder / name).read_text() == (tmp_path / "other" / name).read_text()
    cut = record(HunchModel("fog", seed=2), steps=2).summary
    assert (cut["steps"], cut["hit_step_limit"]) == (2, True)


def test_a_new_column_reaches_every_kind_of_run(tmp_path, monkeypatch):
    monkeypatch.setitem(STEP_COLUMNS, "sensed", lambda report: len(report.journal.percepts))
    scenario = HunchModel("fog")
    for model in (scenario, Evacuation(**SMALL)):
        folder = record(model, 2, out=tmp_path / type(model).__name__, page=False).folder
        assert pd.read_csv(folder / "steps.csv")["sensed"].max() > 0
    assert scenario.datacollector.get_agent_vars_dataframe()["sensed"].max() > 0


def test_logging_changes_no_guess_of_the_kernel(tmp_path):
    def chances(**keywords):
        model, plans, given = mesa.Model(rng=0), Plans(), []
        atoms = [f"p({number})" for number in range(30)]
        knows = [" | ".join(atoms), "~p(0) | ~p(1)", "p(40) | p(41)"]

        @plans.achieve(Flip)
        def ask(mind, goal):
            while True:
                given.append([(yield mind.chance("p(0)")), (yield mind.chance("p(40)"))])
                yield

        world = Environment(model, truth={"p": lambda number: number > 0}, steady=True)
        agent = BDIAgent(model, world, plans, [Flip()], knows=knows, effort=40)
        model.step = agent.step
        record(model, 3, page=False, **keywords)
        return given

    assert chances(out=tmp_path) == chances()
    assert "kernel" in {line["method"] for line in lines(tmp_path / "decisions.jsonl")}


def test_an_agent_that_is_followed_late_is_logged_with_all_its_beliefs_and_values(tmp_path):
    class Thinned(Evacuation):
        def step(self):
            super().step()
            if self.steps == 2:
                next(one for one in self.agents if isinstance(one, BDIAgent)).remove()

    model = Thinned(people=6, size=30, fires=0, rng=1)
    record(model, 4, out=tmp_path, follow=2, page=False)
    last = RunLog(tmp_path).state()
    late = [one for one in model.agents if getattr(one, "name", "") in last.agents]
    assert {agent.name for agent in late} - {agent.name for agent in last.start.agents}
    for agent in late:
        assert set(last.agents[agent.name].beliefs) == set(map(str, agent.beliefs.formulas()))
        assert last.agents[agent.name].values["door"] == str(agent.door)


def test_scenes_are_logged_as_changes_and_read_back_whole(tmp_path):
    class Watched(Evacuation):
        def step(self):
            self.scenes.append(self.world.scene())
            self.agents_by_type[type(self.first)].do("step")

    model = Watched(**SMALL)
    model.scenes, model.first = [], model.agents[-1]
    record(model, 4, out=tmp_path, page=False)
    log = RunLog(tmp_path)
    read = [step.scene.to_json() for step in log.steps(RunState(log.start))]
    assert read == [scene.to_json() for scene in model.scenes]
    for event in lines(tmp_path / "events.jsonl")[2:-1]:
        assert len(event["redrawn"]["new"]["shapes"]) <= SMALL["people"]


class Flip:
    pass


class Switcher(BDIAgent, CellAgent):
    def flip(self):
        self.model.lit = not self.model.lit


class Lamp(mesa.Model):
    def __init__(self, space=lambda random: None):
        super().__init__(rng=0)
        self.lit, self.space, plans = False, space(self.random), Plans()
        self.world = Environment(self, truth={"lit": lambda: self.lit})

        @plans.achieve(Flip)
        def ask_and_flip(mind, goal):
            yield mind.chance("lit")
            yield Do("flip")

        for _ in range(3):
            Switcher(self, self.world, plans, [Flip()])

    def step(self):
        self.agents.do("step")


def test_each_answer_is_scored_against_the_model_as_it_was_in_that_agents_turn(tmp_path):
    record(Lamp(), 1, out=tmp_path, page=False)
    assert [line["truth"] for line in lines(tmp_path / "decisions.jsonl")] == [False, True, False]


@pytest.mark.parametrize(
    ("follow", "names"),
    [("agent2", ["agent2"]), (lambda one: one.unique_id > 1, ["agent2", "agent3"]), (0, [])],
)
def test_agents_are_chosen_by_name_or_by_a_test(follow, names, tmp_path):
    assert record(Lamp(), 2, out=tmp_path, follow=follow).summary["questions"] == 3
    assert RunLog(tmp_path).names == names
    assert (tmp_path / "replay.html").exists()


def test_a_model_with_a_built_in_world_is_recorded_too(tmp_path):
    workshop = runpy.run_path(str(EXAMPLES / "plain_mesa.py"))["Workshop"]()
    summary = record(workshop, out=tmp_path, page=False).summary
    assert (summary["solved"], summary["steps"]) == (True, workshop.timekeeper.ticks)


def test_an_agents_own_notes_are_neither_right_nor_wrong(tmp_path):
    model, plans = mesa.Model(rng=0), Plans()

    @plans.achieve(object)
    def note_and_check(mind, goal):
        for text in ("busy", "lit"):
            mind.believe(text)
        assert (yield mind.ask("lit"))
        yield Do("flip")

    model.lit, world = True, Environment(model, truth={"lit": lambda: model.lit})
    model.step = Switcher(model, world, plans, [parse("busy | tired")]).step
    summary = record(model, 2, out=tmp_path, page=False).summary
    assert (summary["questions"], summary["accuracy"], summary["goals"]["achieved"]) == (1, 1, 1)
    (mind,) = RunLog(tmp_path).step(1).agents
    assert ([one.formula for one in mind.rests_on], mind.false_beliefs) == (["lit"], [])


def begun():
    model = Lamp()
    model.step()
    return model


@pytest.mark.parametrize(
    ("model", "keywords", "cause"),
    [
        (lambda: Lamp, {}, "not its class"),
        (begun, {}, "is at step 1"),
        (lambda: mesa.Model(rng=0), {}, "no BDIAgent and no Environment"),
        (Lamp, {"steps": 0}, "steps: expected a whole number"),
        (Lamp, {"follow": -1}, "follow: expected"),
    ],
)
def test_misuse_is_refused_before_anything_is_written(model, keywords, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        record(model(), out=tmp_path / "run", **keywords)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"cells": {"wet": bool}}, "cells: the model has no space yet"),
        ({"truth": {"wet": True}}, "truth: expected a predicate's name and a function"),
        ({"truth": {"wet": lambda: 1}, "laws": ["wett"]}, "laws: .*did you mean 'wet'"),
        ({"truth": {"wet": lambda: 1}, "laws": ["wet(1)"]}, "does not take 1 argument"),
        ({"truth": {"wet": lambda: 1}, "laws": ["~wet"]}, "the model breaks this one: ~wet"),
        ({"truth": {"wet": lambda: 1}, "rates": {"wet": 5}}, "expected a chance"),
    ],
)
def test_a_slip_in_an_environment_is_named(keywords, cause):
    model = mesa.Model(rng=0)
    with pytest.raises(InputError, match=cause):
        BDIAgent(model, Environment(model, **keywords), Plans()).step()
