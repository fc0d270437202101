"""The agent's state, and the interfaces between its parts."""

import gc
from types import FunctionType, ModuleType

import pytest
from switches import Do, Job, Peek, Room, p, q

from mesa_hunch.agents import (
    Answer,
    Answerer,
    Belief,
    Beliefs,
    Plans,
    Question,
    Source,
    Strategy,
)
from mesa_hunch.agents.settings import AnswerSettings


def reachable(start):
    """The ids of the objects that can be reached from this one, other than through code."""
    seen, pending = set(), [start]
    while pending:
        one = pending.pop()
        if id(one) not in seen and not isinstance(one, type | ModuleType | FunctionType):
            seen.add(id(one))
            pending += gc.get_referents(one)
    return seen


@pytest.fixture
def busy():
    """An agent in the middle of a plan that has guessed."""
    plans = Plans()

    @plans.achieve(Job)
    def work(mind, goal):
        yield mind.ask(q)
        yield Do("first")
        yield Do("second")

    room = Room(true=[p])
    agent = room.add(plans, [Job()], sees=[p])
    room.go(1)
    return room, agent


def test_the_state_leads_to_neither_the_agent_nor_the_world(busy):
    room, agent = busy
    found = reachable(agent.mental_state)
    assert id(agent.beliefs) in found
    assert found.isdisjoint(map(id, (agent, room, room.world)))


def test_the_state_shows_what_the_agent_is_doing(busy):
    state = busy[1].mental_state
    assert state.intentions == [state.acting]
    assert [(frame.label, frame.plan) for frame in state.acting.stack] == [("Job(0)", "work")]
    assert state.journal.action == Do("first")


def test_another_interpreter_gets_the_cycles_calls_and_the_logged_answers():
    calls = []

    class Peeker:
        def __init__(self, state):
            self.state = state

        def handle(self, events):
            calls.append(list(events))

        def deliberate(self, step):
            calls.append(self.state.answer(Question(q), "curiosity").source)
            return Peek(q)

        def resume(self, result, informative):
            calls.append((result.succeeded, informative))

        def guess_settled(self, formula, guessed, right):
            calls.append((formula, right == (guessed is False)))

    room = Room(true=[p])
    agent = room.add(Peeker, sees=[p])
    assert room.go(1) == ["peek(q)"]
    assert calls == [[Belief(p, "sight", 1)], Source.GUESS, (True, True), (q, True)]
    assert [one.intention for one in agent.journal.asked.values()] == ["curiosity"]


def test_a_strategy_may_have_its_answer_filled_in():
    class InPlace(Strategy):
        def answer(self, question, answerer):
            answer = Answer(question.formula)
            assert answerer.guess(answer) is answer
            assert answerer.prove(answer, answerer.budget) is answer
            return answer

    answer = Answerer(Beliefs([p & q]), settings=AnswerSettings(strategy=InPlace)).answer(p)
    assert (answer.value, answer.source) == (True, Source.PROOF)
    assert answer.guess and answer.work > 0
