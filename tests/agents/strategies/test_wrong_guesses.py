"""How a plan recovers from a wrong guess."""

from switches import Do, Job, Room, p

from mesa_hunch.agents import Plans
from mesa_hunch.reasoning import Guess, parse
from mesa_hunch.scenarios import run_scenario


def test_a_plan_that_rested_on_a_wrong_guess_starts_over():
    plans = Plans()

    @plans.achieve(Job)
    def act_on_it(mind, goal):
        lit = yield mind.ask(p)
        for _ in range(3):
            yield Do(f"as if {lit}")

    room = Room([p])
    agent = room.add(plans, [Job()], guesser="closed-world")
    room.go(1)
    assert agent.beliefs.value(p) is None
    room.world.visible["a"] = [p]
    assert room.go(5) == ["as if False", *["as if True"] * 3]
    assert room.noted("wrong guess")[0].detail == "p was guessed false"


def test_guessing_that_teaches_nothing_gives_way_to_a_look():
    plans = Plans()
    plans.achieve(Job)(lambda mind, goal: (yield Do("good" if (yield mind.ask(p)) else "bad")))
    room = Room([p])
    room.add(plans, [Job()], guesser="closed-world")
    assert room.go(5) == ["bad", "peek(p)", "good"]


class BlamesC:
    """Guesses that C is on A, and that all else is false."""

    def __init__(self, laws, seed):
        pass

    def fit(self, beliefs, weights=None):
        pass

    def guess(self, question):
        return Guess(question is parse("on(C,A)"), 0.9)

    def evidence(self, question, count=5):
        return []


def test_a_block_guessed_to_be_in_the_way_is_left_alone_once_seen_elsewhere():
    world = {"start": [["A", "E"], ["B", "C", "D"]], "goal": "~covered(A)", "sight": 0.0}
    knows = ["on(A,Table)", "covered(A)", "on(D,C)", "~covered(D)"]
    agents = [{"knows": knows, "guesser": BlamesC}, {"pursues": "nothing"}]
    summary = run_scenario({"world": world, "agents": agents}).summary
    assert (summary["solved"], summary["moves"]) == (True, 1)
