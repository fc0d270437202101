"""A model's own metrics and reasons for leaving, results as DataFrames, and forks of a model."""

import json
import math
from pathlib import Path

import pandas as pd
import pytest

from mesa_hunch.reasoning import InputError
from mesa_hunch.scenarios import Run, fork_run, record, run_scenario
from mesa_hunch.scenarios.log.reader import RunLog

RACE = """
import mesa
from mesa_hunch.agents import BDIAgent, Plans
from mesa_hunch.worlds import Do, Environment

plans = Plans()

@plans.achieve(object)
def run(mind, goal):
    while True:
        yield mind.ask("slippery")
        yield Do("jump", (1, 0))

class Runner(BDIAgent):
    at = 0

    def jump(self, way):
        self.at += way[0] * self.model.stride
        self.model.covered += way[0] * self.model.stride
        if self.at >= self.model.goal[0] + self.unique_id:
            self.remove("won" if self.unique_id == 1 else "=lost")

class Race(mesa.Model):
    def __init__(self, names=("NA", "-b", "007"), goal=(2, 0), extra=None, rng=None):
        super().__init__(rng=rng)
        self.goal, self.stride, self.covered = goal, 1, 0
        world = Environment(self, truth={"slippery": lambda: self.steps % 2})
        for name in names:
            Runner(self, world, plans, [object()], name=name)
        self.datacollector = mesa.DataCollector(
            {"Covered": "covered", "names": lambda m: ["a"], "pace": self.pace}
        )

    def pace(self):
        return self.steps / len(self.agents) if self.agents else float("inf")

    def step(self):
        self.agents.shuffle_do("step")
        if self.steps != 2:
            self.datacollector.collect(self)
"""


@pytest.fixture
def Race(hunch, monkeypatch, tmp_path):
    import importlib
    import sys

    Path("race.py").write_text(RACE)
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("race").Race
    del sys.modules["race"]


def test_a_collectors_numbers_and_the_reasons_are_logged(Race):
    run = record(Race(rng=1), 5, out="run", follow=1, page=False)
    assert run.summary["metrics"] == {"Covered": 12, "pace": "inf"}
    assert run.summary["left"] == {"won": 1, "=lost": 2}
    assert run.summary["agents"]["NA"]["left"] == "won"
    steps = list(RunLog("run").steps())
    assert [step.metrics["Covered"] for step in steps] == [3, None, 9, 11, 12]
    left = [(step.step, one.name, one.reason) for step in steps for one in step.left]
    assert left == [(3, "NA", "won"), (4, "-b", "=lost"), (5, "007", "=lost")]
    assert run.metrics.loc[[3, 5], "pace"].tolist() == [1.5, math.inf]


def test_metrics_may_be_named_or_be_functions(Race):
    assert record(Race(rng=1), 2, metrics="covered").metrics["covered"].tolist() == [3, 6]
    given = {"left": lambda model: len(model.agents), "speed": "pace", "seen": "Covered"}
    assert record(Race(rng=1), 4, metrics=given).summary["metrics"] == {
        "left": 1,
        "speed": 4,
        "seen": 11,
    }
    assert "metrics" not in record(Race(rng=1), 1, metrics=[]).summary


@pytest.mark.parametrize(
    ("metrics", "cause"),
    [
        (["coverd"], "did you mean 'covered'"),
        ([len, len], "'len' is taken"),
        ([3], "expected names"),
    ],
)
def test_a_bad_metric_is_refused_before_anything_is_written(Race, metrics, cause):
    with pytest.raises(InputError, match=cause):
        record(Race(rng=1), out="run", metrics=metrics)
    assert not Path("run").exists()


def test_the_frames_are_alike_with_no_folder_with_one_and_opened_again(Race):
    fresh, saved = record(Race(rng=1), 5), record(Race(rng=1), 5, out="run", page=False)
    opened = Run.open("run")
    assert opened.summary == fresh.summary
    times = [name for name in fresh.steps if "seconds" in name]
    for run in (saved, opened):
        pd.testing.assert_frame_equal(run.decisions, fresh.decisions)
        pd.testing.assert_frame_equal(run.metrics, fresh.metrics)
        pd.testing.assert_frame_equal(
            run.steps.drop(columns=times), fresh.steps.drop(columns=times)
        )
    assert set(fresh.steps["agent"]) == set(fresh.decisions["agent"]) == {"NA", "-b", "007"}
    assert len(times) == 5 and fresh.steps["guessing_seconds"].sum() > 0
    assert fresh.decisions["guess_work"].sum() == fresh.summary["guess_work"] > 0
    assert fresh.decisions["right"].mean() == pytest.approx(fresh.summary["accuracy"], abs=1e-6)
    assert "seconds" not in Path("run/steps.csv").read_text() + Path("run/events.jsonl").read_text()


def test_a_killed_run_opens_as_far_as_it_got(tmp_path):
    whole = run_scenario("fog", out=tmp_path, blocks=4, probes=1)
    assert len(whole.probes) == len(whole.steps) == whole.summary["steps"]
    (tmp_path / "summary.json").unlink()
    for name in ("steps.csv", "decisions.jsonl"):
        (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-5])
    cut = Run.open(tmp_path)
    assert cut.summary == {}
    assert len(cut.steps) == whole.summary["steps"] - 1
    assert len(cut.decisions) == whole.summary["questions"] - 1


def test_a_run_with_no_rows_has_frames_with_columns(Race):
    run = record(Race(rng=1), 1, follow=0, metrics=[])
    assert run.steps.empty and run.decisions.empty and run.metrics.empty
    assert {"work", "right"} <= set(run.decisions)


def test_a_model_is_forked_with_the_arguments_that_it_was_made_with(Race):
    run = record(Race(["a", "b"], (5, 0), rng=4), 4, out="run", metrics=["covered"], page=False)
    same = fork_run(run, out="same")
    assert Path("same/events.jsonl").read_bytes() == Path("run/events.jsonl").read_bytes()
    longer = fork_run(run, 3, settings={"stride": 2, "strategy": "reason"}, out="longer")
    assert (same.departure, longer.departure) == (None, None)
    assert longer.metrics["covered"].tolist() == [2, 4, 8, 12]
    assert (
        longer.decisions.groupby("step")["source"].first().tolist() == ["guess"] * 2 + ["none"] * 2
    )
    back = fork_run(longer, 4, agent="b", do="jump(-1,0)", out="back")
    assert back.metrics["covered"].tolist() == [2, 4, 8, 8]


def test_the_command_forks_a_model_and_notices_an_edit(Race, hunch, monkeypatch):
    said = hunch("run", "race.py:Race", "--steps", 4, "--metric", "covered", "--out", "run").out
    assert "Left: 1 won, 1 =lost." in said and "At the end: covered 11." in said
    monkeypatch.setattr("race.Runner.at", 2)
    forked = json.loads(hunch("fork", "run", "--step", 3, "--set", "stride=0", "--json").out)
    assert forked["departure"].startswith("in step 2")


@pytest.mark.parametrize(
    ("keywords", "change", "cause"),
    [
        ({"extra": object()}, {}, "extra.* cannot be written down"),
        ({}, {"settings": {"strid": 2}}, "did you mean 'stride'"),
        ({}, {"settings": {"stride": "long"}}, "expected a value like 1"),
        ({}, {"settings": {"budget": -1}}, "budget: expected"),
        ({}, {"do": "jump(1,0)"}, "say which agent"),
        ({}, {"do": "jmup(1,0)", "agent": "NA"}, "did you mean 'jump'"),
    ],
)
def test_a_fork_that_cannot_be_made_says_why(Race, keywords, change, cause):
    run = record(Race(**keywords, rng=1), 2, out="run", page=False)
    with pytest.raises(InputError, match=cause):
        fork_run(run, 2, out="fork", **change)
    assert not Path("fork").exists()
