import json

import pandas as pd
import pytest

from mesa_hunch.agents.strategies import Reason
from mesa_hunch.scenarios import compare, run_scenario

pytestmark = pytest.mark.usefixtures("in_process")

SMALL = {"blocks": 6, "clues": 3, "experience": 5, "probes": 0}


def costs(**settings):
    return [
        run_scenario("depot", seed=seed, **SMALL | settings).summary["cost"] for seed in range(3)
    ]


def test_each_baseline_is_the_run_that_it_claims_to_be():
    runs = compare("depot", strategies=["hybrid"], seeds=3, settings=SMALL, jobs=1, baselines=True)
    by_name = dict(list(runs.groupby("strategy")))
    assert list(by_name["reason"]["cost"]) == costs(strategy="reason")
    for name, guesser in {"even": "even", "a coin": "coin", "the laws alone": "prior"}.items():
        assert list(by_name[f"hybrid with {name}"]["cost"]) == costs(guesser=guesser)
    assert list(by_name["hybrid with no experience"]["cost"]) == costs(experience=0) != costs()
    perfect = by_name["hybrid with every guess right"]
    assert (perfect["guess_accuracy"] == 1).all()
    assert (perfect["failed_moves"] == 0).all()


@pytest.mark.usefixtures("unrendered")
def test_the_command_shows_them_and_can_add_them_later(hunch):
    command = ("compare", "--seeds", 6, "--question-seeds", 0, "--jobs", 1, "--out", "out")
    command += ("--strategies", "hybrid", "--set", "blocks=4", "--set", "probes=0")
    assert "a coin" not in hunch(*command, "--no-baselines").out
    assert "every guess right" in hunch(*command).out
    table = pd.read_csv("out/baselines.csv")
    assert list(table["guesses_from"]) == [
        "its guesser",
        "reason",
        "even",
        "a coin",
        "the laws alone",
        "every guess right",
    ]
    told, cost = json.loads(hunch(*command, "--json").out), table.set_index("guesses_from").cost
    assert told["baselines"][1]["runs"] == 6
    rival = cost[["reason", "even"]].idxmin()
    assert told["rival"].endswith(rival) and f"no guesser is {told['rival']}" in told["sentence"]
    assert list(table.cost_change) == pytest.approx(list(cost / cost.iloc[0] - 1), abs=1e-5)
    assert len(pd.read_csv("out/runs.csv")) == 6


def test_a_strategy_of_the_users_that_never_guesses_is_a_rival(tmp_path):
    class Patient(Reason):
        def answer(self, question, answerer):
            answer = super().answer(question, answerer)
            answerer.spent.work = answer.work = 0
            return answer

    usual = {"seeds": 2, "jobs": 1, "settings": SMALL | {"failed_move": 99}, "baselines": True}
    compare("depot", strategies=["hybrid", Patient], vary={"think": [0.1]}, out=tmp_path, **usual)
    assert list(pd.read_csv(tmp_path / "winners.csv").rival) == ["Patient"]
