"""A domain and a problem at the command line."""

import json
from pathlib import Path

import pytest
from pddl_checker import Checker

from mesa_hunch.scenarios import HunchModel, load_scenario


@pytest.fixture
def files(hunch):
    world = load_scenario("leak").world
    for key in ("domain", "problem"):
        Path(f"{key}.pddl").write_text(world[key], encoding="utf-16")
    return "domain.pddl", "problem.pddl"


def edit(path, old, new):
    Path(path).write_text(Path(path).read_text("utf-16").replace(old, new), encoding="utf-16")


def test_a_run_keeps_its_files_and_can_be_explained_and_forked(hunch, files):
    assert "Goal reached" in hunch("run", *files, "--strategy", "reason", "--out", "one").out
    for name in files:
        Path(name).unlink()
    assert hunch("run", "one", "--out", "two").code == 0
    assert Path("one/events.jsonl").read_bytes() == Path("two/events.jsonl").read_bytes()
    told = hunch("explain", "one", "--step", 1).out
    assert "It made a plan." in told
    assert "of the possible states" in told
    assert hunch("fork", "one", "--step", 1, "--do", "feel-wall(hall)", "--out", "three").code == 0
    assert "feel-wall(hall)" in Path("three/steps.csv").read_text().splitlines()[1]


def test_a_scenario_names_files_beside_it(hunch, files):
    Path("house").mkdir()
    for name in files:
        Path(name).rename(f"house/{name}")
    text = '[world]\nkind = "pddl"\ndomain = "domain.pddl"\nproblem = "problem.pddl"\n'
    Path("house/s.toml").write_text(text)
    assert json.loads(hunch("run", "house/s.toml", "--json", "--no-logs").out)["solved"]
    missing = hunch("run", "house/s.toml", "--set", "problem=other.pddl")
    assert (missing.code, missing.err) == (2, "error: other.pddl: No such file or directory\n")


def test_plan_prints_what_it_assumes(hunch, files):
    told = json.loads(hunch("plan", *files, "--json").out)
    (assumed, share), *_ = told["assumes"].items()
    assert (told["solvable"], share) == (None, pytest.approx(1 / 6, abs=0.03))
    assert assumed == f"cracked({told['actions'][-1][1]})"


def test_plan_solves_a_classical_problem_or_says_why_not(hunch, files):
    edit(files[1], "(oneof", "(and")
    lines = hunch("plan", *files).out.splitlines()
    assert lines[-1] == "; 7 actions, cost 7."
    start = load_scenario({"world": {"kind": "pddl", "domain": files[0], "problem": files[1]}})
    Checker(start.world["domain"], start.world["problem"]).replay(
        HunchModel(start).world.state, lines[:-1]
    )
    edit(files[1], "(tools-in cellar)", "")
    assert hunch("plan", *files).out == "Unsolvable: no sequence of actions makes mended true.\n"


def test_files_in_the_wrong_order_are_named(hunch, files):
    assert "problem.pddl: this is a problem" in hunch("run", *files[::-1]).err
    assert "only for a block problem" in hunch("plan", *files, "--optimal").err
