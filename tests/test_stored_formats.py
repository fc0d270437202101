"""Files from earlier releases still open, whole."""

import csv
import json
import shutil
import tomllib
from pathlib import Path

import pytest

from mesa_hunch.scenarios import load_scenario, run_scenario
from mesa_hunch.scenarios.loading.files import scenario_toml
from mesa_hunch.scenarios.log.reader import RunLog

FORMATS = sorted((Path(__file__).parent / "fixtures").glob("format-*"))
each_format = pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)


def keeps(old, new):
    if isinstance(old, dict):
        return all(key in new and keeps(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(keeps, old, new))
    return old == new


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def test_the_current_format_has_a_fixture():
    assert FORMATS[-1].name == f"format-{load_scenario().format}"


@each_format
def test_a_scenario_keeps_every_setting_and_runs(folder):
    saved = tomllib.loads((folder / "run" / "scenario.toml").read_text(encoding="utf-8"))
    del saved["versions"], saved["format"]
    given = tomllib.loads((folder / "scenario.toml").read_text(encoding="utf-8"))
    for path, written in ((folder / "scenario.toml", given), (folder / "run", saved)):
        written["briefing"] = saved["briefing"]  # A bare sentence is saved as a table.
        assert keeps(written, tomllib.loads(scenario_toml(load_scenario(path))))
    old_summary = json.loads((folder / "run" / "summary.json").read_text(encoding="utf-8"))
    assert old_summary.keys() <= run_scenario(folder / "scenario.toml").summary.keys()


@each_format
@pytest.mark.parametrize("name", ["run", "team-run"])
def test_a_run_opens_with_every_question(folder, name, hunch, tmp_path):
    run = shutil.copytree(folder / name, tmp_path / "run")
    decisions = list(map(json.loads, (run / "decisions.jsonl").read_text().splitlines()))
    assert {"belief", "proof", "guess"} <= {one["source"] for one in decisions}
    for step in {one["step"] for one in decisions}:
        minds = RunLog(run).step(step).agents
        read = [(mind.name, one.formula, one.answer) for mind in minds for one in mind.questions]
        assert read == [
            (one["agent"], one["formula"], one["answer"])
            for one in decisions
            if one["step"] == step
        ]
        assert read[0][1] in hunch("explain", run, "--step", step).out
    assert hunch("view", run, "--no-open").code == 0
    assert (run / "replay.html").stat().st_size > 10_000


@each_format
def test_a_new_run_has_every_column_and_field_of_a_stored_one(folder, tmp_path):
    new = run_scenario(folder / "scenario.toml", out=tmp_path / "new").folder
    for name in ("steps.csv", "times.csv"):
        assert rows(folder / "run" / name)[0].keys() <= rows(new / name)[0].keys()
    for name in ("decisions.jsonl", "probes.jsonl"):
        old, now = ((one / name).read_text().splitlines()[0] for one in (folder / "run", new))
        assert json.loads(old).keys() <= json.loads(now).keys()


@each_format
def test_a_comparison_is_redrawn_with_the_same_figures(folder, hunch, tmp_path):
    stored = folder / "comparison"
    copy = shutil.copytree(stored, tmp_path / "comparison")
    assert hunch("compare", copy / "experiment.toml", "--out", copy, "--jobs", 1).code == 0
    assert (copy / "report.html").stat().st_size > 10_000
    assert (copy / "results.jsonl").read_bytes() == (stored / "results.jsonl").read_bytes()
    for table in stored.glob("*.csv"):
        redrawn = rows(copy / table.name)
        for row in rows(table):
            assert any(keeps(row, other) for other in redrawn), (table.name, row)


OWN_MODEL = Path(__file__).parent / "fixtures" / "model-format-2"


def test_a_run_of_a_users_model_opens_with_its_births_scenes_and_crowd(hunch, tmp_path):
    run = shutil.copytree(OWN_MODEL / "run", tmp_path / "run")
    log, summary = RunLog(run), json.loads((run / "summary.json").read_text())
    assert sorted(log.names) == sorted(summary["agents"])
    assert len(log.names) > len(log.start.agents)
    assert log.state().accuracy.questions.asked == summary["questions"]
    assert all(len(step.scene.shapes) > 25 for step in log.steps())
    assert hunch("view", run, "--no-open").code == hunch("explain", run).code == 0


def test_a_comparison_in_a_users_model_is_redrawn_with_the_same_figures(hunch, tmp_path):
    copy = shutil.copytree(OWN_MODEL / "comparison", tmp_path / "comparison")
    shutil.copy(Path(__file__).parents[1] / "examples" / "evacuation.py", copy / "stored_model.py")
    assert hunch("compare", copy).code == 0
    assert (copy / "report.html").exists()
    assert all(map(keeps, rows(OWN_MODEL / "summary.csv"), rows(copy / "summary.csv")))
