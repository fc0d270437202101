"""The comparison on the task, from Python and from the command line."""

import gc
import json
import re
import sys
import weakref
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mesa_hunch.agents.strategies import Hybrid
from mesa_hunch.agents.strategies.answerer import STRATEGIES
from mesa_hunch.reasoning.errors import InputError
from mesa_hunch.scenarios import compare, load_scenario, run_scenario, summarise
from mesa_hunch.scenarios.experiments.experiment_files import load_experiment
from mesa_hunch.scenarios.experiments.store import open_store
from mesa_hunch.scenarios.running.runs import run_to_end

pytestmark = pytest.mark.usefixtures("in_process")

SMALL = {"blocks": 4, "clues": 2, "probes": 1}
QUICK = ("--set", "blocks=4", "--set", "probes=0", "--jobs", 1, "--question-seeds", 0)


def small(**arguments):
    usual = {"strategies": ["reason", "hybrid"], "seeds": 3, "settings": SMALL, "jobs": 1}
    return compare(**usual | arguments)


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_each_row_is_the_run_that_its_settings_give():
    runs = small(first_seed=7, vary={"costs.look": np.array([1, 6]), "budget": [0, None]})
    assert len(runs) == 2 * 2 * 2 * 3
    assert set(runs.seed) == {7, 8, 9}
    for row in runs.to_dict("records"):
        varied = {key: row[key] for key in ("costs.look", "budget", "strategy", "seed")}
        alone = run_scenario("fog", **SMALL, **varied).summary
        for name in ("solved", "cost", "looks", "failed_moves", "work", "coverage", "accuracy"):
            assert row[name] == alone[name]
    means = runs.groupby(["costs.look", "strategy"], sort=False).cost.mean()
    assert list(summarise(runs, by=["costs.look"]).cost) == pytest.approx(list(means))


def test_runs_at_the_step_limit_are_kept_and_unsolved():
    runs = small(vary={"steps": [1, 200]})
    cut_short = runs[runs.step_limit == 1]
    assert len(cut_short) == 6
    assert cut_short.hit_step_limit.all() and not cut_short.solved.any()
    assert list(summarise(runs).solved) == [0, 0, 1, 1]


def test_in_the_riddle_more_budget_proves_more():
    runs = compare("riddle", strategies=["hybrid"], seeds=2, vary={"budget": [1, 30_000]}, jobs=1)
    poor, rich = summarise(runs).proved_share
    assert rich > poor + 0.1


def test_a_scenario_is_compared_on_any_figure_of_its_runs_or_function_of_its_model(hunch):
    runs = small(metric=lambda model: model.recording.totals.counts["looks"])
    assert list(runs.metric) == list(runs.looks) and runs.looks.any()
    flags = "--strategies", "reason,guess", "--seeds", 6, "--no-baselines", "--json"
    told = json.loads(hunch("compare", *QUICK, *flags, "--metric", "work", "--minimise").out)
    assert told["winner"] == "guess"
    assert f"scores {told['summary'][0]['work']:.4g} lower on work than reason" in told["sentence"]


def test_a_finished_model_is_let_go():
    model = weakref.ref(run_to_end(load_scenario("sussman")).model)
    gc.collect()
    assert model() is None


class Fragile(Hybrid):
    def answer(self, question, answerer):
        if self.costs.look == 9:
            sys.exit("too dear")
        return super().answer(question, answerer)


def test_a_run_that_raises_is_recorded_and_the_others_go_on(tmp_path):
    with pytest.warns(RuntimeWarning, match="3 run.* failed.*too dear"):
        runs = small(strategies=["hybrid", Fragile], vary={"look": [9, 1]}, out=tmp_path)
    failed = runs[runs.status == "failed"]
    assert set(zip(failed.strategy, failed.look, strict=True)) == {("Fragile", 9)}
    assert failed.cost.isna().all() and list(failed.solved) == [False] * 3
    assert runs[runs.status == "ok"].solved.all()
    assert list(pd.read_csv(tmp_path / "summary.csv").failed) == [0, 3, 0, 0]
    assert "3 of the 3 runs of Fragile failed" in (tmp_path / "winners.csv").read_text()
    assert "sys.exit" in (tmp_path / "results.jsonl").read_text()


def test_a_folder_in_other_use_is_refused_and_untouched(tmp_path):
    small(out=tmp_path / "taken")
    before = contents(tmp_path / "taken")
    for change in ({"seeds": 4}, {"settings": {"blocks": 3}}, {"strategies": ["guess"]}):
        with pytest.raises(InputError, match="another experiment"):
            small(out=tmp_path / "taken", **change)
    assert contents(tmp_path / "taken") == before
    with pytest.raises(InputError, match="not an empty folder"):
        small(out=tmp_path)
    experiment = load_experiment("sussman")
    with (
        open_store(experiment, tmp_path / "busy"),
        pytest.raises(InputError, match="at work"),
        open_store(experiment, tmp_path / "busy"),
    ):
        pass


def test_results_from_before_an_edit_of_the_users_code_are_not_reused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = "from mesa_hunch.agents.strategies import Hybrid\nclass Mine(Hybrid): pass\n"
    Path("edited.py").write_text(source)
    small(strategies=["edited:Mine"], out="out")
    Path("edited.py").write_text(f"{source}Mine.guesses = False\n")
    with pytest.raises(InputError, match="differs in code"):
        small(strategies=["edited:Mine"], out="out")


def test_an_experiment_file_and_the_saved_one_give_the_same_runs(tmp_path):
    (tmp_path / "world.toml").write_text("[world]\nblocks = 4\nsight = 0.3\n")
    (path := tmp_path / "sweep.toml").write_text(
        'scenario = "world.toml"\nstrategies = ["guess"]\nseeds = 9\n'
        "[set]\nprobes = 0\n[vary]\ncosts.look = [1, 2.5]\n"
    )
    runs = compare(path, seeds=2, jobs=1, out=tmp_path / "first")
    assert runs[["costs.look", "seed"]].values.tolist() == [[1, 0], [1, 1], [2.5, 0], [2.5, 1]]
    compare(tmp_path / "first" / "experiment.toml", jobs=1, out=tmp_path / "second")
    assert contents(tmp_path / "first")["runs.csv"] == contents(tmp_path / "second")["runs.csv"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--vary", "lok=1,2"], "did you mean 'look'"),
        (["--vary", "look=1,-2"], "costs.look"),
        (["--vary", "look=1,1.0"], "given twice"),
        (["--vary", "look="], "one or more values"),
        (["--vary", "look"], "KEY=VALUE"),
        (["--vary", "look=1", "--vary", "look=2"], "varied twice"),
        (["--vary", "look=1,2", "--set", "costs.look=3"], "cannot be set"),
        (["--vary", "goal=on(A,B),on(A,Nothing)"], "Nothing"),
        (["--vary", "seed=1,2"], "seeds"),
        (["--strategies", "reason,hybird"], "did you mean 'hybrid'"),
        (["--strategies", "reason,reason"], "given twice"),
        (["--seeds", 0], "seeds"),
        (["--seeds", 10**12], "at most"),
        (["--first-seed", -1], "first_seed"),
        (["--jobs", 0], "jobs"),
        (["--metric", "loks", "--jobs", 1], "did you mean 'looks'"),
        (["--minimise"], "say which metric"),
        (["bad.toml"], "bad.toml, line 3: world.noise"),
        (["misspelt.toml"], "line 2: stratgies: unknown key"),
        (["foggy.toml"], "line 1: scenario: no scenario or file is named 'foggy': did you mean"),
    ],
)
def test_bad_input_is_refused_before_any_work(hunch, arguments, cause):
    Path("bad.toml").write_text("seeds = 2\n[vary]\nnoise = [0, 7]\n")
    Path("misspelt.toml").write_text("seeds = 2\nstratgies = []\n")
    Path("foggy.toml").write_text('scenario = "foggy"')
    finished = hunch("compare", *arguments)
    assert finished.code == 2
    assert cause in finished.err and finished.err.count("\n") == 1
    assert not Path("runs").exists()


def test_a_bare_command_resumes_what_is_unfinished_and_keeps_what_is_not(hunch, unrendered):
    command = ("compare", "--seeds", 2, *QUICK)
    assert set(STRATEGIES) <= set(hunch(*command).out.split())
    first = contents("runs/compare-fog")
    assert json.loads(hunch(*command, "--json").out)["folder"] == "runs/compare-fog-2"
    assert contents("runs/compare-fog") == first

    results = Path("runs/compare-fog-2/results.jsonl")
    lines = results.read_bytes().splitlines(keepends=True)
    results.write_bytes(kept := b"".join(lines[:3]) + lines[3][:40])
    results.with_name("report.html").unlink()
    results.with_name("runs.csv").unlink()
    assert f"compare-fog-2: 3 of {len(lines)} are done" in hunch(*command).err
    assert results.read_bytes().startswith(kept)
    assert results.read_bytes().count(b"\n") == len(lines) + 1
    assert results.with_name("runs.csv").read_bytes() == first["runs.csv"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.text = [], [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.addresses += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_a_flag_prevails_over_the_file_however_the_key_is_spelt(tmp_path):
    (path := tmp_path / "sweep.toml").write_text("[vary]\ncosts.look = [1, 4]\n")
    assert load_experiment(path, vary={"look": [2, 3]}).vary == {"look": [2, 3]}
    assert not load_experiment(path, settings={"look": 9}).vary


def test_one_strategy_has_its_swept_settings_compared(hunch, unrendered):
    arguments = "--strategies", "guess", "--vary", "guesser=world,prior", "--seeds", 3, "--json"
    told = json.loads(hunch("compare", *QUICK, *arguments).out)
    cheapest = min(told["summary"], key=lambda row: row["cost"])
    assert told["leader"] == f"guesser={cheapest['guesser']}"


def test_the_report_holds_everything_and_users_text_stays_text(hunch):
    odd = "=<script>$\\x{$\x1b[2J"
    sweep = ("--vary", "look=1,9", "--vary", f"description={json.dumps(odd)},plain")
    size = ("--seeds", 6, "--strategies", "reason,hybrid", *QUICK, "--question-seeds", 1)
    finished = hunch("compare", *sweep, *size, "--out", "out", "--json")
    told, page = json.loads(finished.out), Page(Path("out/report.html"))
    assert (told["runs"], told["failed"], len(told["cells"])) == (48, 0, 4)
    assert told["sentence"] in page.text and odd in page.text
    assert "With no budget, sat settles" in page.text
    assert "script" not in page.tags
    assert all(address.startswith(("data:", "#")) for address in page.addresses)
    plots = ["worth", "strategies", "winners", "reliability"]
    plots += [f"sweep{kind}{key}" for kind in ("", "_shares") for key in ("", "_2")]
    plots += [f"accuracy_by_{what}" for what in ("beliefs", "budget", "time")]
    assert page.tags.count("img") == len(plots)
    for name in plots:
        assert Path(f"out/{name}.png").read_bytes().startswith(b"\x89PNG")
        assert re.search("<svg", Path(f"out/{name}.svg").read_text())
    assert set(pd.read_csv("out/runs.csv").description) == {f"'{odd}", "plain"}
    assert "\x1b" not in hunch("compare", *sweep, *size, "--out", "out").out
