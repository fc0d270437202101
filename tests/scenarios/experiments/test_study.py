"""The study of guessing against reasoning: any guessers, the same questions, a panel a size."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.metrics import balanced_accuracy_score

from mesa_hunch.reasoning import InputError
from mesa_hunch.scenarios import compare, load_scenario, run_scenario
from mesa_hunch.scenarios.experiments.bootstrap import balanced_mean
from mesa_hunch.scenarios.experiments.questions.methods import Methods
from mesa_hunch.scenarios.experiments.questions.quiz import quiz

pytestmark = pytest.mark.usefixtures("in_process")

SMALL = {"clues": 3, "probes": 0, "budget": 15}
NAYSAYER = f"{__name__}:Naysayer"


class Naysayer:
    def __init__(self, laws, seed):
        pass

    def fit(self, beliefs, weights=None):
        pass

    def guess(self, question):
        return False, 0.9

    def evidence(self, question, count=5):
        return []


def asked(folder):
    """Each distinct question of a comparison, read from its raw results."""
    found = {}
    for line in map(json.loads, Path(folder, "results.jsonl").read_text().splitlines()):
        for moment in line["result"].get("moments", ()):
            for place, number in enumerate(moment["ids"]):
                row = {f"{name} {budget}": one[place] for name, budget, one, *_ in moment["sheets"]}
                row |= {key: moment[key][place] for key in ("truths", "outcomes", "guessed_by")}
                found.setdefault((line["job"]["seed"], number), row | {"cell": line["job"]["cell"]})
    return pd.DataFrame(found.values())


@pytest.mark.usefixtures("unrendered")
def test_one_command_scores_every_guesser_on_the_same_questions_for_each_size(hunch):
    settings = [f"--set={key}={value}" for key, value in SMALL.items()]
    sweep = ("--vary", "blocks=5,7", "--vary", "guesser=world,closed-world", "--guessers", NAYSAYER)
    size = ("--strategies", "hybrid", "--seeds", 3, "--jobs", 1, "--out", "out")
    told = hunch("compare", *settings, *sweep, *size).out
    curves = pd.read_csv("out/by_budget.csv").set_index(["blocks", "guesser", "budget"])
    scores = pd.read_csv("out/pooled_questions.csv").set_index(["blocks", "method", "split"])
    questions = asked("out")
    for blocks, own in questions.groupby(np.where(questions.cell < 2, 5, 7)):
        proved = own["resolution 15"]
        assert curves.right[blocks, "none", 15] == pytest.approx(
            (proved == own.truths).mean(), 1e-5
        )
        for guesser in ("world", "closed-world", "prior", "coin", NAYSAYER):
            guessed = own[f"{guesser} None"]
            for budget, answers in ((0, guessed), (15, proved.where(proved.notna(), guessed))):
                row, answers = curves.loc[blocks, guesser, budget], answers.astype(bool)
                assert row.questions == len(own)
                assert row.right == pytest.approx((answers == own.truths).mean(), 1e-5)
                expected = balanced_accuracy_score(own.truths, answers)
                assert row.balanced == pytest.approx(expected, 1e-5)
            left = own[proved.isna()]
            for column, split in (("outcomes", "open: {}"), ("guessed_by", "open: by {}")):
                for value, part in left.groupby(column):
                    row = scores.loc[[(blocks, guesser, split.format(value))]].iloc[0]
                    right = (part[f"{guesser} None"] == part.truths).sum()
                    assert (row.questions, row.right) == (len(part), right)
        assert f"resolution leaves {len(left)} of {len(own)} plans' questions open" in told
    assert curves.balanced[7, NAYSAYER, 0] == 0.5
    assert "uniform" not in curves.index.levels[1]
    assert {"timeout", "undetermined"} <= set(questions.outcomes)
    page = Path("out/report.html").read_text("utf-8")
    assert page.index("At blocks = 7: A guess was") < page.index("<img") < page.index("<table")
    assert page.count("<td>blocks=") == 4 and "guesses right" in page


def test_a_question_that_every_cell_asks_counts_once(tmp_path):
    usual = {"strategies": ["hybrid"], "seeds": 2, "jobs": 1, "settings": SMALL | {"blocks": 5}}
    alone = compare(**usual, guessers=["prior"])
    compare(**usual, guessers=["prior"], vary={"message": [1, 2, 3]}, out=tmp_path)
    assert list(pd.read_csv(tmp_path / "pooled_questions.csv").questions) == list(alone.questions)


def test_classifiers_of_one_class_are_told_apart():
    rivals = [DummyClassifier(strategy=one) for one in ("prior", "most_frequent")]
    settings = SMALL | {"blocks": 4}
    scores = compare(strategies=["hybrid"], seeds=1, jobs=1, settings=settings, guessers=rivals)
    assert set(map(repr, rivals)) <= set(scores.method)


def test_a_bad_list_of_guessers_is_refused(hunch):
    assert "guessers: " in (told := hunch("compare", "--guessers", "world,wrold").err)
    assert "did you mean 'world'" in told
    assert "turned off" in hunch("compare", "--guessers", "world", "--question-seeds", 0).err
    with pytest.raises(InputError, match="guessers: expected a list"):
        compare(guessers="world")


def test_the_interval_of_a_balanced_score_covers_the_truth():
    rng, seeds, covered = np.random.default_rng(0), np.repeat(np.arange(20), 30), 0
    for _ in range(100):
        truths = rng.random(len(seeds)) < 0.15
        right = rng.random(len(seeds)) < np.where(truths, 0.5, 0.9)
        _, low, high = balanced_mean(seeds, right, truths)
        covered += low <= 0.7 <= high
        assert high - low < 0.2
    assert covered >= 88
    assert np.isnan(balanced_mean(seeds, right, truths & False).value)


class Witness(Naysayer):
    """Says true only if it was given the agent's experience, and moves that lead to the beliefs."""

    def remember(self, experience):
        self.states, self.now = len(experience), {}

    def follow(self, changes):
        self.now |= changes

    def fit(self, beliefs, weights=None):
        moved = getattr(self, "now", {})
        self.agrees = all((atom if value else ~atom) in beliefs for atom, value in moved.items())
        Witness.moves = max(getattr(Witness, "moves", 0), len(moved))

    def guess(self, question):
        return self.states == 5 and self.agrees, 0.9


def test_guessers_are_quizzed_with_the_agents_experience_and_moves():
    scenario = load_scenario("depot", blocks=6, habits=1, clues=2, experience=5, probes=1)
    moments = quiz(scenario, scenario.agent, Methods.of([scenario.agent], [Witness]))["moments"]
    answers = [sheet[2] for one in moments for sheet in one["sheets"] if sheet[0] == "Witness"]
    assert len(answers) > 3 and all(map(all, answers)) and Witness.moves


def test_episodes_give_a_learning_curve(tmp_path):
    settings = {"blocks": 4, "habits": 1, "clues": 1, "episodes": 3, "probes": 0}
    compare("apprentice", strategies=["hybrid"], seeds=2, settings=settings, jobs=1, out=tmp_path)
    runs = [run_scenario("apprentice", seed=seed, **settings).summary for seed in (0, 1)]
    costs = np.mean([[one["cost"] for one in run["episodes"]] for run in runs], axis=0)
    assert list(pd.read_csv(tmp_path / "by_episode.csv").cost) == pytest.approx(list(costs))
