"""From stored belief to proof to guess, under each strategy."""

import pytest
from sklearn.linear_model import LogisticRegression
from switches import p, q, r, s

from mesa_hunch.agents import Answerer, Belief, Beliefs, Question
from mesa_hunch.agents.settings import AnswerSettings
from mesa_hunch.reasoning import Guess, InputError, Laws, parse
from mesa_hunch.worlds import Costs

HARD = [parse(text) for text in ("p | q | r", "~p | q | r", "p | ~q | r", "~p | ~q | r")]


class Fixed:
    """Always guesses true at 80%, and records its fits."""

    def __init__(self, laws, seed):
        self.fits = []

    def fit(self, beliefs, weights=None):
        self.fits.append(dict(zip(beliefs, weights, strict=True)))

    def guess(self, question):
        return Guess(True, 0.8)

    def evidence(self, question, count=5):
        return []


def answerer(beliefs=(p, p >> q), costs=None, **settings):
    settings = AnswerSettings(**{"guesser": Fixed, **settings})
    return Answerer(Beliefs(beliefs), Laws(), settings, costs)


def told(answer):
    return answer.value, answer.source, answer.outcome


@pytest.mark.parametrize(
    ("strategy", "entailed", "open_question"),
    [
        ("reason", (True, "proof", "proved"), (None, "none", "undetermined")),
        ("guess", (True, "guess", None), (True, "guess", None)),
        ("hybrid", (True, "proof", "proved"), (True, "guess", "undetermined")),
    ],
)
def test_each_strategy_takes_its_own_route(strategy, entailed, open_question):
    mind = answerer(strategy=strategy)
    assert told(mind.answer(~p)) == (False, "belief", None)
    assert told(mind.answer(q)) == entailed
    assert told(mind.answer(r)) == open_question


def test_a_proof_is_kept_for_as_long_as_the_beliefs_that_it_used():
    mind = answerer(HARD, budget=100, strategy="reason")
    first = mind.answer(r)
    mind.beliefs.put(Belief(s))
    mind.beliefs.put(Belief(HARD[0], trust=0.7))
    again = mind.answer(r)
    assert again.verdict.proof is first.verdict.proof
    assert (first.work > 1, again.work, again.confidence) == (True, 1, 0.7)
    mind.beliefs.remove(HARD[0])
    assert told(mind.answer(r)) == (None, "none", "undetermined")


def test_a_change_of_trust_alone_reaches_proofs_and_guesses():
    mind = answerer()
    assert (mind.answer(q).confidence, mind.answer(r).source) == (1, "guess")
    mind.beliefs.put(Belief(p, trust=0.3))
    assert (mind.answer(q).confidence, mind.answer(r).source) == (0.3, "guess")
    assert mind.guesser.fits[-1][p] == 0.3


def test_a_timeout_leads_to_a_guess_and_a_larger_budget_to_a_proof():
    assert told(answerer(HARD, budget=1).answer(r)) == (True, "guess", "timeout")
    assert told(answerer(HARD, budget=1, strategy="reason").answer(r)) == (None, "none", "timeout")
    assert told(answerer(HARD, budget=100).answer(r)) == (True, "proof", "proved")


def test_a_guess_is_never_a_belief_or_a_premise():
    mind = answerer([r >> s])
    assert mind.answer(r).value is True
    assert mind.beliefs.formulas() == [r >> s]
    assert mind.answer(s).outcome == "undetermined"


def test_a_guess_below_min_confidence_is_no_answer():
    assert answerer(min_confidence=0.9).answer(r).value is None
    assert answerer().answer(Question(r, sure=True)).guess is None


def test_the_guesser_refits_only_when_needed_and_is_told_trust_and_age():
    mind = answerer()
    mind.answer(q)
    assert mind.guesser.fits == []
    mind.answer(r), mind.answer(s)
    mind.beliefs.half_life, mind.beliefs.now = 5, 10
    mind.beliefs.put(Belief(s, "ben", 5, 0.8))
    assert len(mind.guesser.fits) == 1
    mind.answer(r)
    assert mind.guesser.fits[1] == {p: 0.25, p >> q: 0.25, s: 0.4}


def test_a_proof_is_trusted_as_far_as_its_weakest_belief():
    mind = answerer([p >> q])
    mind.beliefs.put(Belief(p, "ben", 0, 0.7))
    mind.beliefs.put(Belief(s, "cy", 0, 0.1))
    assert mind.answer(q).confidence == 0.7


def test_any_classifier_can_guess_and_anything_else_is_refused():
    assert answerer([p, q], guesser=LogisticRegression()).answer(p | r).source == "proof"
    assert answerer([p, q], guesser=LogisticRegression, strategy="guess").answer(p & q).value
    with pytest.raises(InputError, match="is not a guesser"):
        answerer(guesser="pathlib:Path")


@pytest.mark.parametrize(("look", "source"), [(4.0, "guess"), (0.2, "none")])
def test_adaptive_looks_only_when_that_costs_less_than_the_risk(look, source):
    mind = answerer(strategy="adaptive", costs=Costs(look=look))
    answer = mind.answer(Question(r, can_look=True))
    assert answer.source == source
    assert "a wrong guess risks 0.40" in answer.why
    assert mind.answer(Question(r, can_look=True, stake=0)).source == "guess"


@pytest.mark.parametrize(("think", "source"), [(0.0001, "proof"), (1.0, "guess")])
def test_adaptive_reasons_only_when_that_pays(think, source):
    assert answerer(HARD, Costs(think=think), strategy="adaptive").answer(r).source == source


def test_adaptive_learns_from_its_mistakes_and_its_fruitless_searches():
    mind = answerer(strategy="adaptive", costs=Costs(look=0.5, think=0.0001))
    assert mind.answer(Question(r, can_look=True)).source == "guess"
    for _ in range(4):
        mind.strategy.learn(Guess(True, 0.8), right=False)
    assert mind.answer(Question(r, can_look=True)).source == "none"

    mind = answerer(HARD, Costs(think=0.01, guess=0), strategy="adaptive")
    whys = [mind.answer(parse(f"a{n} ^ b{n} ^ c{n}")).why for n in range(40)]
    assert "so it got" in whys[0]
    assert "would not pay" in whys[-1]


@pytest.mark.parametrize("budget", range(8))
def test_adaptive_keeps_within_the_budget(budget):
    mind = answerer(HARD, Costs(think=0.0), strategy="adaptive", budget=budget)
    assert mind.answer(r).work <= budget
