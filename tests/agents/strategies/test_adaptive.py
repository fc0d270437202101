from statistics import mean

from mesa_hunch.agents import Mind
from mesa_hunch.agents.plans.looks import best_look
from mesa_hunch.reasoning import parse
from mesa_hunch.scenarios import HunchModel, run_scenario
from mesa_hunch.worlds.blocks import BlockSettings, BlockWorld, Look


def summaries(scenario, seeds, **settings):
    return [
        run_scenario(scenario, seed=seed, probes=0, **settings).summary for seed in range(seeds)
    ]


def test_it_stops_paying_for_searches_that_keep_timing_out():
    riddle = {"blocks": 20, "riddle": 12, "budget": 2000}
    for run in summaries("riddle", 3, strategy="adaptive", **riddle):
        assert run["solved"]
        assert run["outcomes"]["timeout"] > 5
        assert run["work"] < 3 * riddle["budget"]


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
        mind = Mind(model.team[0])
        return next(iter(mind.ask("covered(A) & on(E,Table)", sure=True)))

    assert (first_look("hybrid"), first_look("adaptive")) == (Look("A"), Look("E"))
