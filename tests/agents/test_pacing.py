"""All work is priced, and with a pace it takes steps."""

import json
from math import ceil

import pytest
from switches import Do, Job, Room, Slow, p

from mesa_hunch.agents import Desire, Plans, Post
from mesa_hunch.reasoning import Guess
from mesa_hunch.scenarios import run_scenario


class Laborious:
    work = 0

    def __init__(self, laws, seed):
        pass

    def fit(self, beliefs, weights=None):
        pass

    def guess(self, question):
        self.work += 25
        return Guess(True, 0.9)


plans = Plans()


@plans.achieve(Job)
def ask_then_act(mind, goal):
    yield mind.ask(p)
    mind.tell("done thinking")
    yield Do("act")


@pytest.mark.parametrize("part", [{"reasoner": Slow}, {"guesser": Laborious, "strategy": "guess"}])
@pytest.mark.parametrize("pace", [None, 25, 24, 10, 1])
def test_the_action_comes_in_the_step_by_which_the_work_is_done(part, pace):
    room = Room()
    agent = room.add(plans, [Job()], pace=pace, **part)
    steps = ceil(25 / pace) if pace else 1
    for _ in range(steps - 1):
        assert room.go(1) == []
        assert (agent.journal.thinking.about, agent.journal.thinking.until) == ((p,), steps)
    assert (room.go(1), agent.journal.thinking) == (["act"], None)


def test_a_message_waits_for_the_thought_behind_it():
    room, post, heard = Room(), Post(), []
    listening = Plans()
    listening.on_message()(lambda mind, message: heard.append(mind.step))
    room.add(plans, [Job()], pace=10, reasoner=Slow, post=post)
    room.add(listening, name="b", post=post)
    room.go(6)
    assert heard == [4]


@pytest.mark.parametrize(("pace", "ending"), [(None, "achieved"), (5, "given up")])
def test_a_deadline_passes_while_the_agent_thinks(pace, ending):
    room = Room()
    room.add(plans, [Desire(Job(), deadline=3)], pace=pace, reasoner=Slow)
    room.go(8)
    assert room.noted(ending)


def test_an_agentspeak_program_takes_time_too(tmp_path):
    program = tmp_path / "slow.asl"
    program.write_text("!go. +!go : not covered(a) <- move(a, table).")
    acted_at = []
    for pace in (None, 5):
        settings = {"plans": str(program), "pursues": "nothing", "sight": 0.0, "pace": pace}
        out = tmp_path / str(pace)
        run_scenario("sussman", reasoner="switches:Slow", steps=12, out=out, **settings)
        lines = (out / "events.jsonl").read_text().splitlines()
        steps = [json.loads(line) for line in lines[1:-1]]
        acted_at.append([one["step"] for one in steps if "thinking" in one["agents"][0]])
    assert acted_at[0] == []
    assert acted_at[1][:4] == [1, 2, 3, 4]


def test_think_prices_all_work_and_wait_each_step_of_thought():
    prices = {"think": 0.01, "wait": 3.0, "guess": 0.5}
    summary = run_scenario("fog", seed=2, pace=20, probes=0, **prices).summary
    costs, guesses = summary["cost_by_kind"], summary["by_source"]["guess"]["answered"]
    assert min(summary[key] for key in ("work", "guess_work", "upkeep_work", "thinking_steps")) > 0
    assert costs["thinking"] == pytest.approx(0.01 * summary["work"])
    assert costs["guessing"] == pytest.approx(0.01 * summary["guess_work"] + 0.5 * guesses)
    assert costs["upkeep"] == pytest.approx(0.01 * summary["upkeep_work"])
    assert costs["waiting"] == 3 * summary["thinking_steps"]
    all_work = summary["work"] + summary["guess_work"] + summary["upkeep_work"]
    assert summary["steps"] >= all_work / 20


def test_blind_trying_pays_no_fee_for_guessing():
    def fees(guesser):
        run = run_scenario("depot", guesser=guesser, guess=1, think=0, steps=3, probes=0)
        return run.summary["cost_by_kind"]["guessing"]

    assert fees("even") == 0 < fees("prior")
