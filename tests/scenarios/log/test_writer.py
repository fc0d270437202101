"""What `hunch run` writes, and that it repeats."""

import csv
import gc
import json
import os
import subprocess
import sys
import weakref
from importlib.metadata import version

import pytest
from sklearn.metrics import matthews_corrcoef

from mesa_hunch.scenarios import HunchModel, Observer, run_scenario


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_a_bare_run_reaches_the_goal_and_logs_proofs_and_guesses(hunch, tmp_path):
    finished = hunch("run")
    assert (finished.code, "Goal reached" in finished.out) == (0, True)
    (folder,) = (tmp_path / "runs").iterdir()
    decisions, steps = lines(folder / "decisions.jsonl"), rows(folder / "steps.csv")
    guesses = [one for one in decisions if one["source"] == "guess"]
    assert guesses
    assert all(one["outcome"] in ("timeout", "undetermined") for one in guesses)
    assert any(one["source"] == "proof" for one in decisions)
    assert int(steps[-1]["beliefs"]) > int(steps[0]["beliefs"])
    assert all(row["probe_accuracy"] for row in steps)
    assert (folder / "accuracy.png").exists()
    assert (folder / "replay.html").exists()


@pytest.mark.parametrize(("name", "strategy"), [("drift", "hybrid"), ("liar", "reason")])
def test_the_files_agree_with_each_other(name, strategy, tmp_path):
    summary = run_scenario(name, strategy=strategy, steps=60, out=tmp_path).summary
    decisions, steps = lines(tmp_path / "decisions.jsonl"), rows(tmp_path / "steps.csv")
    for row in steps:
        own = [d for d in decisions if (str(d["step"]), d["agent"]) == (row["step"], row["agent"])]
        marks = [d["answer"] == d["truth"] for d in own if d["answer"] is not None]
        assert int(row["questions"]) == len(own)
        if marks:
            assert float(row["accuracy"]) == pytest.approx(sum(marks) / len(marks), abs=1e-6)
            assert float(row["coverage"]) == pytest.approx(len(marks) / len(own), abs=1e-6)
        else:
            assert row["accuracy"] == ""
    answered = [(d["truth"], d["answer"]) for d in decisions if d["answer"] is not None]
    assert summary == json.loads((tmp_path / "summary.json").read_text())
    assert summary["mcc"] == pytest.approx(
        matthews_corrcoef(*zip(*answered, strict=True)), abs=1e-6
    )
    assert summary["cost"] == pytest.approx(sum(float(row["cost"]) for row in steps), abs=1e-3)
    assert summary["cost"] == pytest.approx(
        summary["moves"]
        + 2 * summary["failed_moves"]
        + 4 * summary["looks"]
        + 0.001 * sum(d["work"] + d["guess_work"] for d in decisions)
        + 0.001 * sum(int(row["upkeep_work"]) for row in steps)
        + 0.01 * summary["messages"]
    )


def test_one_seed_gives_the_same_bytes_whatever_the_hash_seed(tmp_path):
    script = (
        "import sys; from mesa_hunch.scenarios import run_scenario as run\n"
        "run('fog', seed=7, out=sys.argv[1] + '/fog')\n"
        "run('liar', strategy='adaptive', noise=.1, drift=.2, steps=15, out=sys.argv[1] + '/liar')"
    )
    for hash_seed in ("1", "2"):
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        subprocess.run(
            [sys.executable, "-c", script, tmp_path / hash_seed], env=environment, check=True
        )
    compared = [path for path in (tmp_path / "1").glob("*/*") if path.name != "times.csv"]
    assert len(compared) == 12
    for path in compared:
        assert path.read_bytes() == (tmp_path / "2" / path.relative_to(tmp_path / "1")).read_bytes()


@pytest.mark.parametrize(
    "settings", [{}, {"strategy": "adaptive"}, {"reasoner": "sat"}, {"size": 3, "noise": 0.1}]
)
def test_probes_and_logs_change_no_decision(settings, tmp_path):
    for seed in range(2):
        on, off = (tmp_path / f"{name}{seed}" for name in ("on", "off"))
        run_scenario(seed=seed, probes=4, out=on, steps=20, **settings)
        logged = run_scenario(seed=seed, probes=0, out=off, steps=20, **settings)
        assert (on / "decisions.jsonl").read_bytes() == (off / "decisions.jsonl").read_bytes()
        assert run_scenario(seed=seed, probes=0, steps=20, **settings).summary == logged.summary


def test_every_strategy_gets_the_same_probes(tmp_path):
    def probes(strategy):
        folder = run_scenario(strategy=strategy, steps=5, out=tmp_path / strategy).folder
        return [one["formula"] for one in lines(folder / "probes.jsonl")]

    assert probes("reason") == probes("guess") != []


def test_an_earlier_run_is_never_overwritten(hunch, tmp_path):
    folders = {json.loads(hunch("run", "sussman", "--json").out)["folder"] for _ in range(2)}
    assert len(folders) == 2
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "notes.txt").write_text("keep")
    refused = hunch("run", "sussman", "--out", "mine")
    assert (refused.code, "already exists" in refused.err) == (2, True)
    assert [path.name for path in (tmp_path / "mine").iterdir()] == ["notes.txt"]


def test_each_step_is_on_disk_before_the_next_begins(tmp_path):
    class Spy(Observer):
        def decided(self, model):
            assert len(lines(tmp_path / "events.jsonl")) == model.clock
            assert len(rows(tmp_path / "steps.csv")) == model.clock - 1

    assert run_scenario("sussman", out=tmp_path, observers=[Spy()]).summary["steps"] == 4


def test_the_step_limit_is_reported(hunch):
    summary = json.loads(hunch("run", "--steps", 2, "--json").out)
    assert (summary["solved"], summary["steps"], summary["hit_step_limit"]) == (False, 2, True)


def test_a_name_never_becomes_a_spreadsheet_formula(tmp_path):
    run_scenario("sussman", out=tmp_path, **{"agents.1.name": "=1+1"})
    for name in ("steps.csv", "times.csv"):
        assert rows(tmp_path / name)[0]["agent"] == "'=1+1"
    assert lines(tmp_path / "decisions.jsonl")[0]["agent"] == "=1+1"


def test_without_logs_nothing_is_written(hunch, tmp_path):
    summary = json.loads(hunch("run", "sussman", "--no-logs", "--json").out)
    assert (summary["solved"], summary["folder"], list(tmp_path.iterdir())) == (True, None, [])


def test_a_finished_model_is_not_kept_alive():
    model = HunchModel("sussman")
    model.run_model()
    watched = weakref.ref(model)
    del model
    gc.collect()
    assert watched() is None


def test_the_collectors_totals_and_steps_can_share_a_row():
    model = HunchModel("sussman")
    model.run_model()
    totals = model.datacollector.get_model_vars_dataframe()
    steps = model.datacollector.get_agent_vars_dataframe()
    assert set(totals).isdisjoint(steps)
    assert totals["cost_so_far"].iloc[-1] == pytest.approx(steps["cost"].sum())


def test_the_version_is_told(hunch):
    assert hunch("--version").out == f"mesa-hunch {version('mesa-hunch')}\n"
