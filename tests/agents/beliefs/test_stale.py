"""Answers from old beliefs: their confidence, and what the strategies do about them."""

import math
from dataclasses import dataclass
from statistics import mean

import mesa
import pytest

from mesa_hunch.agents import Answerer, BDIAgent, Belief, Beliefs, Desire, Plans, Question
from mesa_hunch.agents.settings import AnswerSettings
from mesa_hunch.reasoning import InputError, Laws, parse
from mesa_hunch.scenarios import HunchModel, Observer, load_scenario, record, run_scenario
from mesa_hunch.worlds import Costs, Environment, Percept, Predicate

green, open_, fire = map(Predicate, ("green", "open", "fire"))
plans = Plans()


@dataclass(frozen=True)
class Watch:
    facts: tuple


@plans.achieve(Watch)
def watch(mind, goal):
    while True:
        for fact in goal.facts:
            yield mind.ask(fact)
        yield


class Driver(BDIAgent):
    def sense(self):
        if self.model.steps % self.model.every == 1:
            yield green(1) if self.model.green else ~green(1)
            yield open_(1)


class Crossing(mesa.Model):
    """The light changes at random, the road stays open, and both are seen now and then."""

    def __init__(self, rng, change=0.2, every=20, half_lives=None, **settings):
        super().__init__(rng=rng)
        self.green, self.change, self.every = True, change, every
        truth = {green: lambda _: self.green, open_: lambda _: True}
        world = Environment(self, truth=truth, half_lives=half_lives)
        self.driver = Driver(self, world, plans, [Watch((green(1), open_(1)))], **settings)

    def step(self):
        self.green ^= self.random.random() < self.change
        self.agents.do("step")


class Answers(Observer):
    def __init__(self):
        self.found = []

    def scored(self, report):
        self.found += [*report.questions, *report.probes]

    def gap(self, wanted):
        """Mean confidence less accuracy."""
        kept = [(one, truth) for one, truth, *_ in self.found if wanted(one)]
        assert len(kept) > 200
        return mean(one.confidence - (one.value == truth) for one, truth in kept)


@pytest.mark.parametrize("strategy", ["reason", "hybrid"])
def test_confidence_matches_accuracy_for_a_quick_and_a_slow_fact(strategy):
    answers = Answers()
    for seed in range(3):
        record(Crossing(seed, strategy=strategy), 400, observers=[answers])
    for fact in (green(1), open_(1)):
        assert abs(answers.gap(lambda one, fact=fact: one.formula is fact)) < 0.15


def test_the_learned_half_life_is_near_the_true_one():
    # A flip in one step of 20 leaves 0.9 of the correlation, which halves in 6.6 steps.
    model = Crossing(0, change=0.05, every=4)
    record(model, 1200)
    learned = model.driver.beliefs.learned_half_lives
    assert 6.6 / 1.6 < learned["green"] < 6.6 * 1.6
    assert learned["open"] > 300


def test_a_given_half_life_is_not_learned_and_the_models_own_wins():
    model = Crossing(0, half_lives={green: 40}, half_life=3)
    record(model, 204)
    beliefs = model.driver.beliefs
    fresh = {one.formula.atoms[0]: beliefs.freshness(one) for one in beliefs}
    assert fresh == pytest.approx({green(1): 0.5 ** (3 / 40), open_(1): 0.5})


@pytest.mark.parametrize("given", [{"gren": 3}, {green: 0}, {green: "long"}, 5])
def test_bad_half_lives_are_refused(given):
    with pytest.raises(InputError, match="half_lives"):
        Crossing(0, half_lives=given)


def test_confidence_matches_accuracy_in_drift():
    answers = Answers()
    for seed in range(3):
        run_scenario("drift", seed=seed, observers=[answers])
    assert abs(answers.gap(lambda one: one.freshness < 1 and one.value is not None)) < 0.06


def test_a_world_that_says_it_is_steady_and_is_not_gets_found_out():
    model = HunchModel(load_scenario("drift", sight=1.0, drift=0.5))
    model.world.rules.steady = True
    for _ in range(20):
        model.step()
    assert "on" in next(iter(model.agents)).beliefs.learned_half_lives


def answerer(age, costs=None, **settings):
    beliefs = Beliefs(half_life=10)
    beliefs.put(Belief(parse("rain"), "sight", 0))
    beliefs.put(Belief(parse("sun"), "sight", age))
    beliefs.now = age
    return Answerer(
        beliefs, Laws(["rain -> wet", "sun -> warm"]), AnswerSettings(**settings), costs
    )


@pytest.mark.parametrize("reasoner", ["resolution", "sat"])
def test_a_proof_is_as_sure_as_the_beliefs_that_it_uses(reasoner):
    agent = answerer(10, strategy="reason", reasoner=reasoner)
    # Half of the time the rain is as it was seen. Otherwise, it is wet in two states of three.
    assert agent.answer(parse("wet")).confidence == pytest.approx(0.5 + 0.5 * 2 / 3)
    assert agent.answer(parse("warm")).confidence == 1


@pytest.mark.parametrize(("asked", "fresh"), [("rain", "belief"), ("wet", "proof")])
@pytest.mark.parametrize(
    ("strategy", "can_look", "sure", "stale"),
    [
        ("reason", True, False, "none"),
        ("reason", False, False, None),
        ("hybrid", True, False, "guess"),
        ("hybrid", True, True, "none"),
        ("hybrid", False, True, None),
    ],
)
def test_a_stale_answer_gives_way_to_a_guess_or_a_look(
    asked, fresh, strategy, can_look, sure, stale
):
    question = Question(parse(asked), sure, can_look)
    assert answerer(3, strategy=strategy).answer(question).source == fresh
    assert answerer(30, strategy=strategy).answer(question).source == (stale or fresh)


@pytest.mark.parametrize(("look", "source"), [(1, "none"), (50, "belief")])
def test_adaptive_looks_again_where_that_is_cheaper_than_the_risk(look, source):
    agent = answerer(3, Costs(look=look, failed_move=100), strategy="adaptive")
    assert agent.answer(Question(parse("rain"), can_look=True)).source == source


def test_a_doubtful_report_of_the_usual_makes_it_likelier():
    class Warden(BDIAgent):
        def sense(self):
            yield Percept(~fire(0), "sensor", 0.95)

    model = mesa.Model(rng=0)
    world = Environment(model, truth={fire: lambda _: False}, rates={fire: 0.01})
    warden = Warden(model, world, plans)
    warden.step()
    bayes = 0.01 * 0.05 / (0.01 * 0.05 + 0.99 * 0.95)
    assert warden.new_answerer().answer(fire(0)).chance == pytest.approx(bayes)


def test_a_long_learned_half_life_does_not_shout_down_news_of_a_change():
    beliefs = Beliefs(half_life=10)
    beliefs.learned_half_lives["p"], beliefs.now = 1000, 3
    seen, told = Belief(parse("p"), "sight", 1), Belief(parse("~p"), "ada", 3, 0.95)
    assert beliefs.weight(seen) > beliefs.weight(told)
    assert beliefs.heaviest_first([seen, told]) == [told, seen]


def test_a_maintained_fact_is_not_kept_for_as_long_as_one_that_never_changes():
    model = Crossing(0, every=1000, half_lives={green: 2, open_: math.inf})
    model.driver.adopt(Desire(green(1), maintain=True))
    model.change = 0
    for _ in range(15):
        model.step()
    assert green(1) in model.driver.beliefs
    model.step()
    assert green(1) not in model.driver.beliefs and open_(1) in model.driver.beliefs
