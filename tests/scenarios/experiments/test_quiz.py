"""The comparison on the questions."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import matthews_corrcoef
from support import legal_supports, truth

from mesa_hunch.reasoning.guessers.factory import GUESSERS
from mesa_hunch.scenarios import Observer, compare, load_scenario, run_scenario
from mesa_hunch.scenarios.experiments.questions.findings import solver_finding
from mesa_hunch.scenarios.experiments.questions.methods import Methods
from mesa_hunch.scenarios.experiments.questions.quiz import MOMENTS, quiz
from mesa_hunch.scenarios.experiments.questions.scores import answer_table, score_questions
from mesa_hunch.worlds.blocks.vocabulary import covered, on

pytestmark = pytest.mark.usefixtures("in_process")

SCENARIO = load_scenario("paper-12", steps=MOMENTS, probes=12, seed=4)


def quizzed(scenario, guessers=GUESSERS):
    return quiz(scenario, scenario.agent, Methods.of([scenario.agent], guessers))


@pytest.fixture(scope="module")
def answers():
    return answer_table(SCENARIO.seed, quizzed(SCENARIO))


def test_the_split_and_the_truth_agree_with_a_list_of_all_states(answers):
    states = [
        {on(*pair) for pair in supports.items()}
        | set(map(covered, set("ABC") & {*supports.values()}))
        for supports in legal_supports("ABC")
    ]
    expected = []

    class Lister(Observer):
        def decided(self, model):
            beliefs = model.team[0].beliefs.formulas()
            fitting = [state for state in states if all(truth(one, state) for one in beliefs)]
            asked = (one.answer for one in model.reports[0].probes)
            for question in {one.formula for one in asked if one.source != "belief"}:
                values = {truth(question, state) for state in fitting}
                expected.append(
                    [len(beliefs), len(values) == 1, truth(question, model.world.state)]
                )

    run_scenario(SCENARIO, observers=[Lister()])
    assert {entailed for _, entailed, _ in expected} == {True, False}
    for _, own in answers.groupby(["method", "budget"], sort=False):
        assert sorted(own[["beliefs", "entailed", "truth"]].values.tolist()) == sorted(expected)


def test_a_long_run_gives_a_sample_of_its_moments():
    assert len(quizzed(load_scenario(SCENARIO, steps=3 * MOMENTS), [])["moments"]) == MOMENTS


def test_scores_keep_abstentions_apart_from_errors(answers):
    scores = score_questions(answers, []).set_index(["method", "budget", "split"]).to_dict("index")
    assert {*GUESSERS, "resolution", "sat"} <= {method for method, *_ in scores}
    proved, left = scores["sat", "none", "entailed"], scores["sat", "none", "undetermined"]
    assert (proved["coverage"], proved["accuracy"]) == (1, 1)
    assert (left["abstained"], left["wrong"]) == (left["questions"], 0)
    assert np.isnan(left["accuracy"])
    assert scores["resolution", 1, "all"]["right"] < scores["resolution", 1000, "all"]["right"]
    guessed = scores["world", "none", "undetermined"]["right"]
    assert scores["sat+world", "none", "all"]["right"] == proved["right"] + guessed
    own, found = answers[answers.method == "closed-world"], scores["closed-world", "none", "all"]
    assert found["wrong"] == (own.answer != own.truth).sum() > 0
    assert found["mcc"] == pytest.approx(matthews_corrcoef(own.truth, own.answer > 0), abs=1e-6)
    assert found["calibration_error"] == pytest.approx(1 - found["accuracy"], abs=1e-5)


def test_refitting_is_timed(monkeypatch):
    class Slow:
        clock = 0

        def __init__(self, laws, seed):
            pass

        def fit(self, beliefs, weights):
            Slow.clock += 100

        def guess(self, question):
            Slow.clock += 1
            return True, 0.5

        evidence = None

    monkeypatch.setattr("mesa_hunch.agents.strategies.inference.now", lambda: Slow.clock)
    (moment,) = quizzed(load_scenario(SCENARIO, steps=1), [Slow])["moments"]
    (times,) = (sheet[-1] for sheet in moment["sheets"] if sheet[0] == "Slow")
    assert sum(times) == 1e6 * (100 + len(moment["truths"]))


@pytest.mark.parametrize(
    ("solver_time", "said"), [(1, "guessing is pointless here"), (9, "can save time here")]
)
def test_the_report_says_when_a_complete_solver_is_enough(answers, solver_time, said):
    timed = answers.assign(microseconds=np.where(answers.method == "sat", solver_time, 5))
    assert said in solver_finding(timed[timed.entailed], "world")
    assert "no solver can settle the rest" in solver_finding(timed, "world")


def test_noise_is_not_claimed_without_an_interval(answers):
    said = solver_finding(answers, "world")
    assert "too few seeds for an interval" in said and "noise" not in said


def test_python_gets_the_scores_for_each_cell_and_asker(tmp_path):
    settings = {"blocks": 4, "clues": 1, "guesser": "sklearn.naive_bayes:GaussianNB"}
    settings |= {"steps": 3, "probes": 2}
    scores = compare(
        strategies=["reason"],
        seeds=1,
        settings=settings,
        vary={"budget": [7]},
        jobs=1,
        questions=True,
        out=tmp_path,
    )
    assert set(scores.asker) == {"plans", "probes"}
    assert set(scores["agent.budget"]) == {7} and 7 in set(scores.budget)
    assert settings["guesser"] in set(scores.method)
    assert (scores.right + scores.wrong + scores.abstained == scores.questions).all()
    assert list(pd.read_csv(tmp_path / "questions.csv").right) == list(scores.right)


def test_what_the_complete_solver_is_stopped_on_is_not_called_undetermined(monkeypatch):
    monkeypatch.setattr("mesa_hunch.scenarios.experiments.questions.quiz.COMPLETE_WORK", 10)
    monkeypatch.setattr("mesa_hunch.scenarios.experiments.questions.quiz.BUDGETS", (1, 10))
    answers = answer_table(0, quizzed(load_scenario("rush", steps=1), ["world"]))
    scores = score_questions(answers, [])
    assert "too hard" in set(scores["split"]) and "undetermined" not in set(scores["split"])
    finding = solver_finding(answers, "world")
    assert "too hard" in finding and "no solver can settle" not in finding
