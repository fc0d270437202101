from math import inf
from statistics import mean

import pytest

from mesa_hunch.agents import Answerer, Beliefs, Mind
from mesa_hunch.agents.inquiry import Inquiry
from mesa_hunch.agents.looks import best_look
from mesa_hunch.agents.settings import AnswerSettings
from mesa_hunch.agents.strategies.answers import Question
from mesa_hunch.reasoning import parse
from mesa_hunch.scenarios import HunchModel, run_scenario
from mesa_hunch.worlds.blocks import BlockSettings, BlockWorld, Look


def summaries(scenario, seeds, **settings):
    return [
        run_scenario(scenario, seed=seed, probes=0, **settings).summary for seed in range(seeds)
    ]


def test_it_stops_paying_for_searches_that_keep_timing_out():
    riddle = {"blocks": 20, "riddle": 12, "budget": 2000}
    for run in summaries("riddle", 2, strategy="adaptive", **riddle):
        assert run["solved"]
        assert run["work"] < 3 * riddle["budget"]
    (run,) = summaries("riddle", 1, strategy="hybrid", **riddle)
    assert run["work"] > 3 * riddle["budget"]


@pytest.mark.parametrize(("stake", "guesses"), [(None, True), (100, False)])
def test_at_a_high_stake_a_proof_spares_the_guess(stake, guesses):
    beliefs = Beliefs([parse("p"), parse("p -> q")])
    answerer = Answerer(beliefs, settings=AnswerSettings(strategy="adaptive"))
    answer = answerer.answer(Question(parse("q"), stake=stake))
    assert answer.value is True
    assert (answer.guess_work > 0) == guesses


@pytest.mark.parametrize(("guesser", "searches"), [("world", False), ("uniform", True)])
def test_it_does_not_search_after_a_count_that_knew_the_laws(guesser, searches):
    knows = ["on(A,B) | on(A,C)"]
    settings = {"sight": 0, "clues": 0, "clue_rate": 0, "knows": knows, "think": 0.01}
    model = HunchModel("fog", strategy="adaptive", guesser=guesser, **settings)
    answer = model.team[0].mental_state.answerer.answer(parse("covered(B)"))
    assert answer.method == "count"
    assert (answer.work > 0) == searches


def test_it_risks_less_as_death_costs_more():
    def deaths(**settings):
        return mean(
            run["failed_moves"] for run in summaries("wumpus", 25, samples=2000, **settings)
        )

    rash, careful = (deaths(strategy="adaptive", death=death) for death in (1, 10_000))
    assert careful == 0 < rash == deaths(strategy="hybrid")


def test_the_best_look_bears_on_most_doubt():
    rules = BlockWorld(BlockSettings(blocks=4)).rules
    chances = {parse("on(A,B)"): 0.99, parse("on(C,D)"): 0.3, parse("covered(D)"): 0.5}
    assert best_look(chances, rules, (), []) == Look("D")
    assert best_look(chances, rules, (), [Look("D")]) == Look("C")
    assert best_look({parse("on(A,B)"): 1.0}, rules, (), []) is None


def test_it_looks_at_the_doubtful_part_of_a_question_where_hybrid_takes_the_first():
    def first_look(strategy):
        knows = ["covered(A) | covered(B)", "covered(A) | ~covered(B) | on(C,D)"]
        model = HunchModel("fog", strategy=strategy, sight=0, clues=0, clue_rate=0, knows=knows)
        mind = Mind(Inquiry(model.team[0].mental_state, ""))
        return next(iter(mind.ask("covered(A) & on(E,Table)", sure=True)))

    assert (first_look("hybrid"), first_look("adaptive")) == (Look("A"), Look("E"))


def told_p_or_q():
    return Answerer(Beliefs([parse("p | q")]), settings=AnswerSettings(strategy="adaptive"))


@pytest.mark.parametrize(
    ("prices", "tried"),
    [({}, "p"), ({"stake": 1}, "p"), ({"stake": 1000}, None), ({"prize": 0.1}, None)],
)
def test_it_looks_rather_than_try_a_candidate_that_risks_too_much(prices, tried):
    answerer = told_p_or_q()
    questions = [
        Question(parse(text), can_look=True, one_of_many=True, **prices) for text in ("p", "~p")
    ]
    chosen = answerer.strategy.choose(list(map(answerer.answer, questions)), can_look=True)
    assert (chosen and str(chosen.formula)) == tried


def test_a_stake_may_be_infinite():
    answerer = told_p_or_q()
    assert answerer.answer(Question(parse("p"), stake=inf)).value is True
    assert answerer.answer(Question(parse("p"), stake=inf, prize=10)).value is None


@pytest.mark.parametrize(("scenario", "moves_states"), [("rush", True), ("depot", False)])
def test_where_thought_is_dear_it_buys_effort_only_if_that_spares_work(scenario, moves_states):
    def work(**settings):
        (run,) = summaries(scenario, 1, strategy="adaptive", think=0.01, **settings)
        return run["guess_work"]

    assert (work() != work(effort=0)) == moves_states
    assert work() <= work(effort=0)


def test_a_block_that_is_proved_placed_is_built_on_though_the_guess_doubts_it():
    # Here a block's lowering is refuted, while the guess that it is placed stays at 83%.
    assert run_scenario("depot", seed=95, probes=0, strategy="adaptive").summary["solved"]
