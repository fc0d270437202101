"""What holds for every guesser."""

import numpy as np
import pytest
from guessing import TWENTY, chance, fitted, random_case, vague_case
from sklearn.ensemble import RandomForestClassifier, VotingClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from mesa_hunch.reasoning import Guess, InputError, any_of, parse
from mesa_hunch.reasoning.guessers.factory import GUESSERS, make_guesser
from mesa_hunch.reasoning.guessers.paper_guesser import paper_classifier
from mesa_hunch.worlds.blocks import on
from mesa_hunch.worlds.blocks.laws import block_laws
from mesa_hunch.worlds.blocks.vocabulary import block_names, state_of

CLASSIFIERS = [
    LogisticRegression,
    KNeighborsClassifier(),
    RandomForestClassifier(3),
    SVC(kernel="precomputed"),
]


@pytest.mark.parametrize("kind", ["world", "uniform"])
@pytest.mark.parametrize(("blocks", "count"), [(3, 2), (8, 3), (20, 0), (20, 100)])
def test_negations_are_opposite_and_equivalents_alike(kind, blocks, count):
    laws, beliefs, questions = random_case(blocks, count, 0)
    guesser = fitted(
        kind, beliefs, laws, [1.0, 0.8, 0.3, 1.0][: count % 4] + [1.0] * (count - count % 4)
    )
    for question in [*questions, parse("unheard_of"), parse("unheard_of ^ covered(A)")]:
        answer, confidence = guesser.guess(question)
        assert 0.5 <= confidence <= 1
        assert guesser.guess(~question) == (not answer, confidence)
        assert guesser.guess(~~question & parse("covered(B) | ~covered(B)")).answer == answer
    assert guesser.guess(parse("unheard_of")).confidence == 0.5


@pytest.mark.parametrize("blocks", [3, 20])
def test_contradictory_beliefs_still_give_a_guess(blocks):
    beliefs = ["on(A,B)", "~on(A,B)", "on(B,A)", "false", "~covered(C)"]
    assert chance(fitted("world", beliefs, block_laws(block_names(blocks))), "covered(C)") < 0.01


@pytest.mark.parametrize("kind", [*GUESSERS, *CLASSIFIERS], ids=str)
def test_every_guesser_repeats_itself_and_evidence_changes_nothing(kind):
    laws, beliefs, questions = random_case(10, 25, 1)
    plain, questioned = (make_guesser(kind, laws, seed=5) for _ in range(2))
    for held in ([], beliefs[:1], list(map(parse, ["covered(A)", "on(B,C)"])), beliefs):
        plain.fit(held)
        questioned.fit(held)
        for question in [*questions[:3], any_of(laws.atoms[:40])]:
            assert {item.belief for item in questioned.evidence(question)} <= set(held)
            guess = plain.guess(question)
            assert guess == questioned.guess(question)
            assert type(guess.answer) is bool
            assert 0.5 <= guess.confidence <= 1


@pytest.mark.parametrize("kind", ["world", "uniform", *CLASSIFIERS], ids=str)
@pytest.mark.parametrize("blocks", [4, 20])
def test_no_belief_of_full_weight_is_denied(kind, blocks):
    laws, clues, supports = vague_case(blocks, 10, 0)
    beliefs = [*clues, on("A", supports["A"])]
    guesser = fitted(kind, beliefs, laws)
    for belief in beliefs:
        # The second is written otherwise, so only the classifier can know it.
        for same in (belief, belief & (belief | parse("covered(A)"))):
            assert guesser.guess(same).answer
            assert not guesser.guess(~same).answer


def balanced_accuracy(kind):
    right = []
    for seed in range(4):
        laws, clues, supports = vague_case(20, 30, seed)
        guesser, state = fitted(kind, clues, laws), state_of(supports)
        for true in (True, False):
            atoms = [atom for atom in laws.atoms if (atom in state) == true][:: 1 if true else 8]
            right.append(np.mean([guesser.guess(atom).answer == true for atom in atoms]))
    return np.mean(right)


def test_classifiers_do_as_well_as_the_default_and_the_papers_beats_a_coin():
    default = balanced_accuracy("world")
    assert default > 0.7
    for classifier in (paper_classifier(), LogisticRegression(), RandomForestClassifier(5)):
        assert balanced_accuracy(classifier) == pytest.approx(default, abs=0.03)
    assert balanced_accuracy("paper") > 0.5


@pytest.mark.parametrize("seed", range(4))
def test_the_papers_guesser_is_tied_on_atoms_that_no_belief_mentions(seed):
    laws, clues, _ = vague_case(20, 30, seed)
    guesser = fitted("paper", clues, laws)
    mentioned = {atom for clue in clues for atom in clue.atoms}
    for atom in [atom for atom in laws.atoms if atom not in mentioned][:10]:
        assert guesser.guess(atom) == (False, 0.5)
        assert guesser.guess(~atom) == (True, 0.5)


heard = []


class Listener(LogisticRegression):
    def fit(self, X, y, sample_weight=None):
        heard.append(sample_weight)
        return super().fit(X, y, sample_weight)


@pytest.mark.parametrize(
    "classifier",
    [
        make_pipeline(StandardScaler(), Listener()),
        GridSearchCV(Listener(), {"C": [1]}, cv=2),
        GridSearchCV(make_pipeline(StandardScaler(), Listener()), {"listener__C": [1]}, cv=2),
        VotingClassifier([("a", Listener()), ("b", Listener())], voting="soft"),
    ],
    ids=lambda one: type(one).__name__,
)
def test_weights_reach_a_classifier_inside_another(classifier):
    heard.clear()
    fitted(classifier, ["p", "q"], weights=[0.25, 1])
    assert sorted(heard[-1]) == [0.25, 0.25, 1, 1, 1, 1]


@pytest.mark.parametrize(
    "classifier",
    [
        KNeighborsClassifier(8),
        VotingClassifier([("a", KNeighborsClassifier(8)), ("b", Listener())], voting="soft"),
    ],
    ids=lambda one: type(one).__name__,
)
def test_a_classifier_that_takes_no_weights_still_follows_the_heavier_belief(classifier):
    def chance_of_p(weights):
        return chance(fitted(classifier, ["p & q", "~p & q"], weights=weights, effort=0), "p")

    assert chance_of_p([0.9, 0.1]) > 0.5 > chance_of_p([0.1, 0.9])


@pytest.mark.parametrize("seed", range(3))
def test_similarities_stay_within_0_and_1(seed):
    laws, clues, _ = vague_case(20, 15, seed)
    guesser = fitted(MultinomialNB, clues, laws, effort=2_000)  # It refuses a negative feature.
    assert guesser.guess(clues[0] & clues[1]).answer


def test_a_coin_is_fair_and_keeps_to_its_toss():
    coin = fitted("coin", ["on(A,B)"], TWENTY)
    answers = [coin.guess(atom).answer for atom in TWENTY.atoms]
    assert np.mean(answers) == pytest.approx(0.5, abs=0.08)
    assert answers == [not coin.guess(~atom).answer for atom in TWENTY.atoms]
    assert answers != [fitted("coin", [], seed=1).guess(atom).answer for atom in TWENTY.atoms]


def test_the_baselines():
    laws = block_laws("ABC")
    assert chance(fitted("prior", ["on(A,B)"], laws), "on(A,B)") == pytest.approx(3 / 13)
    assert [fitted("even", ["p"]).guess(parse(text)) for text in ("p", "~p")] == [
        (False, 0.5),
        (True, 0.5),
    ]
    closed = fitted("closed-world", ["p & ~q", "r | s"])
    assert [closed.guess(parse(text)).answer for text in ("p", "q", "r | s")] == [
        True,
        False,
        False,
    ]


def test_a_class_of_ones_own_is_built_from_the_laws_and_the_seed():
    class Optimist:
        def __init__(self, laws, seed):
            self.given = laws, seed

        def fit(self, beliefs, weights=None): ...
        def evidence(self, question, count=5): ...
        def guess(self, question):
            return Guess(True, 1.0)

    assert make_guesser(Optimist, TWENTY, 3).given == (TWENTY, 3)


@pytest.mark.parametrize("kind", ["wrld", None, int, LinearRegression(), SVC(C=-1)], ids=str)
def test_what_cannot_guess_is_refused(kind):
    with pytest.raises(InputError):
        fitted(kind, ["p"])
