"""How a plan recovers from a wrong guess."""

import mesa
import pytest
from mesa.discrete_space import CellAgent, OrthogonalVonNeumannGrid
from switches import Do, Job, Room, p, q

from mesa_hunch.agents import Answer, BDIAgent, Plans
from mesa_hunch.agents.strategies.open_guesses import OpenGuesses
from mesa_hunch.reasoning import Guess, parse
from mesa_hunch.scenarios import run_scenario
from mesa_hunch.worlds import Do as Call
from mesa_hunch.worlds import Environment, Predicate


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


def test_a_failure_that_contradicts_guesses_about_negations_blames_the_least_sure():
    guesses = OpenGuesses()
    for formula, confidence in ((~p, 0.9), (~q, 0.6)):
        guesses.keep(Answer(formula, guess=Guess(True, confidence)))
    assert guesses.settle([~p | q]) == []
    assert [(formula, right) for formula, _, right in guesses.settle([p | q])] == [(~q, False)]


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


ripe = Predicate("ripe")


class Picker(BDIAgent, CellAgent):
    """Once it has acted, it senses that the tree at (2,0) is bare."""

    acted = False

    def sense(self):
        return [~ripe(2, 0)] if self.acted else []

    def pick(self):
        self.acted = True

    def pick_and_tell(self):
        return ~ripe(2, 0)

    def walk(self, x):
        self.acted, self.cell = True, self.model.grid[x, 0]

    def rest(self):
        pass


@pytest.mark.parametrize("language", ["Python", "AgentSpeak"])
@pytest.mark.parametrize(
    ("action", "is_wrong"),
    [
        (Call("pick"), False),
        (Call("pick_and_tell"), False),
        (Call("walk", 2), False),
        (Call("walk", 1), True),
        (Call("pick", look=True), True),
    ],
    ids=str,
)
def test_a_guess_is_not_wrong_where_the_agents_own_move_may_have_changed_the_fact(
    action, is_wrong, language, tmp_path
):
    plans = Plans()

    @plans.achieve(Job)
    def harvest(mind, goal):
        if (yield mind.ask(ripe(2, 0))):
            yield action
        yield Call("rest")

    step = str(action).removesuffix("()") + "[look]" * (action.kind == "look")
    (tmp_path / "a.asl").write_text(f"+!job(_) : ripe(2,0) <- {step}; rest. +!job(_) <- rest.")
    model, events = mesa.Model(rng=1), []
    model.grid = OrthogonalVonNeumannGrid((3, 1), random=model.random)
    world = Environment(model, cells={ripe: lambda cell: True}, rates={ripe: 0.9})
    picker = Picker(model, world, plans if language == "Python" else tmp_path / "a.asl", [Job()])
    picker.cell = model.grid[0, 0]
    for _ in range(3):
        picker.step()
        events += [note.event for note in picker.journal.notes]
    assert ("wrong guess" in events, events[-1]) == (is_wrong, "achieved")
