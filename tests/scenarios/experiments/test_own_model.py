"""`compare` and the command line on a user's own model. CI runs this on Mesa 3.3 and 3.5."""

import json
import random
import runpy
import shutil
import sys
import tomllib
from pathlib import Path

import mesa
import pandas as pd
import pytest

from mesa_hunch.reasoning import InputError
from mesa_hunch.scenarios import compare, summarise

pytestmark = pytest.mark.usefixtures("in_process")

INPUTS = Path(__file__).parents[2] / "fixtures" / "inputs"
QUIZ = '''
import mesa
from mesa_hunch.agents import BDIAgent, Plans
from mesa_hunch.worlds import Do, Environment

plans = Plans()

class Play: ...

@plans.achieve(Play)
def answer(mind, goal):
    if (yield mind.ask("likely")):
        yield Do("score")

class Player(BDIAgent):
    def score(self):
        self.model.points += self.model.prize

class Quiz(mesa.Model):
    """A player is born in each step, and scores if it dares to guess."""

    def __init__(self, prize=1, rng=None):
        super().__init__(rng=rng)
        self.prize, self.points = prize, int(self.rng.integers(100))
        self.world = Environment(self, truth={"likely": lambda: True}, rates={"likely": 0.9})
        self.datacollector = mesa.DataCollector({"Doubled": lambda model: 2 * model.points})

    def step(self):
        Player(self, self.world, plans, [Play()], strategy="guess")
        self.agents.do("step")
        self.datacollector.collect(self)
'''
BOTH = {"strategies": ["reason", "hybrid"], "seeds": 6, "steps": 3, "jobs": 1}


@pytest.fixture
def quiz(tmp_path):
    (path := tmp_path / "code" / "quiz_show.py").parent.mkdir()
    path.write_text(QUIZ)
    yield path
    sys.modules.pop("quiz_show", None)


@pytest.fixture
def kind(quiz):
    return runpy.run_path(str(quiz))["Quiz"]


def test_each_strategy_reaches_agents_born_later_and_meets_the_same_seeds(kind):
    runs = compare(kind, metric="points", vary={"prize": [1, 10]}, **BOTH)
    starts = [kind(rng=seed).points for seed in range(6)]
    assert runs.query("prize == 1 and strategy == 'reason'")["points"].tolist() == starts
    summary = summarise(runs).query("strategy == 'hybrid'")
    assert summary["points_difference"].tolist() == [3, 30]
    assert summary["accuracy"].tolist() == [1, 1]


@pytest.mark.parametrize(
    ("metric", "column"), [("Doubled", "Doubled"), (lambda model: 2 * model.points, "metric")]
)
def test_a_metric_may_be_a_collected_column_or_a_function(kind, metric, column):
    runs = compare(kind, metric=metric, **BOTH | {"seeds": 1})
    assert runs[column].diff().iloc[1] == 6


def test_an_agent_key_is_swept_and_a_models_own_strategy_parameter_is_used(kind):
    runs = compare(kind, metric="points", vary={"min_confidence": [0.5, 0.95]}, **BOTH)
    assert summarise(runs)["points_difference"].tolist() == [0, 3, 0, 0]

    class Own(kind):
        def __init__(self, strategy="", rng=None):
            super().__init__(prize=len(strategy), rng=rng)

    runs = compare(Own, metric="prize", **BOTH | {"strategies": ["guess", "reason"], "seeds": 1})
    assert runs[["prize", "coverage"]].values.tolist() == [[5, 1], [6, 1]]


@pytest.mark.usefixtures("unrendered")
def test_the_command_reports_resumes_and_keeps_edited_code_apart(quiz, hunch):
    command = ["compare", quiz, "--metric", "points", "--steps", 3, "--seeds", 6, "--jobs", 1]
    command += ["--strategies", "reason,hybrid", "--out", "out"]
    said = "hybrid wins: it scores 3 higher on points than reason (95% interval 3 to 3)"
    assert said in hunch(*command).out
    assert said in Path("out/report.html").read_text()
    assert json.loads(hunch("compare", "out", "--json").out)["winner"] == "hybrid"
    assert "differs in minimise" in hunch(*command, "--minimise").err
    assert compare("out")["points"].equals(pd.read_csv("out/runs.csv")["points"])
    quiz.write_text(QUIZ.replace("0.9", "0.1"))
    assert "differs in code" in hunch(*command).err


def test_baselines_and_questions_work_in_a_users_model(kind):
    runs = compare(kind, metric="points", baselines=True, **BOTH | {"seeds": 1})
    gains = dict(zip(runs.strategy, runs.points - kind(rng=0).points, strict=True))
    assert gains["hybrid with the laws alone"] == gains["hybrid with every guess right"] == 3
    assert gains["reason"] == 0
    scores = compare(kind, metric="points", questions=True, **BOTH | {"seeds": 2})
    right = scores.query("split == 'all' and budget == 'none'").set_index("method")["accuracy"]
    assert (right["world"], right["closed-world"]) == (1, 0)
    assert list(scores.query("method == 'sat'")["coverage"].unique()) == [0]


def test_runs_that_never_arrive_are_counted_everywhere(hunch):
    race = f"{shutil.copy(INPUTS / 'infinite_metric.py', '.')}:Race"
    flags = ["--metric", "arrival", "--minimise", "--strategies", "reason,hybrid", "--steps", 1]
    said = hunch("compare", race, *flags, "--seeds", 20, "--jobs", 1, "--out", "out").out
    never = sum(random.Random(seed).random() < 0.5 for seed in range(20))
    counted = f"{never} of the 20 runs of reason had an infinite arrival"
    assert "hybrid wins" in said and counted in said
    assert counted in Path("out/report.html").read_text()
    assert list(pd.read_csv("out/summary.csv").infinite) == [never, 0]
    assert (pd.read_csv("out/runs.csv").arrival == float("inf")).sum() == never
    assert json.loads(hunch("compare", "out", "--json").out)["infinite"] == never


@pytest.mark.usefixtures("unrendered")
def test_a_tie_at_the_top_does_not_hide_the_lead_over_the_baseline(quiz, hunch):
    flags = ["--metric", "points", "--steps", 2, "--seeds", 6, "--jobs", 1]
    said = hunch("compare", quiz, *flags, "--strategies", "reason,guess,hybrid").out
    assert "guess and hybrid do not differ in points" in said
    assert "but guess scores 2 higher on points than reason (95% interval 2 to 2)" in said


@pytest.mark.usefixtures("unrendered")
def test_an_experiment_file_may_want_less_of_its_metric(quiz, hunch):
    quiz.with_name("study.toml").write_text(
        'model = "quiz_show.py:Quiz"\nmetric = "points"\nminimise = true\nseeds = 6\n'
        'strategies = ["hybrid", "reason"]\n[set]\nsteps = 2'
    )
    finished = hunch("compare", quiz.with_name("study.toml"), "--jobs", 1)
    assert "reason wins: it scores 2 lower on points than hybrid" in finished.out


def test_hunch_run_records_a_model_and_explains_it(quiz, hunch):
    flags = ["--steps", 3, "--set", "prize=5", "--strategy", "reason", "--follow", "agent2"]
    summary = json.loads(hunch("run", f"{quiz}:Quiz", *flags, "--out", "run", "--json").out)
    assert (summary["unanswered"], summary["population"]["born"]) == (3, 3)
    made = tomllib.loads(Path("run/model.toml").read_text())
    assert (made["attributes"]["prize"], made["agent"]) == (5, {"strategy": "reason"})
    assert "run its Mesa model" in hunch("run", "run").err
    assert "agent2: reason" in hunch("explain", "run").out
    assert (
        "agent2 is not in the log" in hunch("explain", "run", "--step", 1, "--agent", "agent2").out
    )
    hunch("fork", "run", "--step", 2, "--set", "strategy=reason", "--out", "fork")
    assert "At the end" in hunch("fork", "fork", "--out", "again").out


class Unseeded(mesa.Model):
    def __init__(self):
        super().__init__()


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"metric": None}, "metric: say which attribute"),
        ({"metric": "poinst"}, "Quiz has no attribute 'poinst': did you mean 'points'"),
        ({"vary": {"prise": [1]}}, "prise: neither Quiz nor an agent .* did you mean 'prize'"),
        ({"vary": {"rng": [1]}}, "a comparison sets this itself"),
        ({"settings": {"budget": -1}}, "budget: expected"),
        ({"strategies": ["hybird"]}, "did you mean 'hybrid'"),
        ({"steps": 0}, "steps: expected a whole number"),
        ({"scenario": Unseeded}, "let it take rng=None"),
        ({"scenario": "nowhere.py:Quiz"}, "no such file"),
        ({"scenario": "json:Quiz"}, "json has no Mesa model named 'Quiz'"),
    ],
)
def test_misuse_is_refused_before_anything_is_run(kind, keywords, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        compare(**{"scenario": kind, "metric": "points", **BOTH, **keywords}, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_model_that_drops_its_seed_is_refused(kind):
    class Careless(kind):
        def __init__(self, rng=None):
            super().__init__()

    with pytest.raises(InputError, match="Careless ignores its seed"):
        compare(Careless, metric="points", **BOTH)
