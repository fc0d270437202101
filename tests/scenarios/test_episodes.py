import json
from statistics import mean

import numpy as np
import pytest

from mesa_hunch.agents import Answer
from mesa_hunch.reasoning import InputError, parse
from mesa_hunch.scenarios import HunchModel, Observer, load_scenario, run_scenario
from mesa_hunch.scenarios.log.reader import RunLog
from mesa_hunch.worlds.blocks import BlockSettings, BlockWorld


class Starts(Observer):
    def __init__(self):
        self.states = {}

    def decided(self, model):
        self.states.setdefault(model.world.episode, model.world.state)


def test_an_agent_remembers_only_what_it_perceived_of_each_start():
    starts = Starts()
    model = HunchModel("apprentice", episodes=4, steps=6, probes=0, observers=[starts])
    model.run_model()
    experience = model.team[0].mental_state.history.experience
    assert len(experience) == 3
    assert len(set(starts.states.values())) == 4
    assert 0.5 < np.isnan(experience.values).mean() < 1
    for row in range(3):
        for atom, value in experience.state(row).items():
            assert value == (atom in starts.states[row + 1])


def test_episodes_add_up_and_the_log_reads_back(tmp_path):
    summary = run_scenario("fog", blocks=4, episodes=3, probes=0, out=tmp_path / "run").summary
    episodes = summary["episodes"]
    assert [one["solved"] for one in episodes] == [summary["solved"]] * 3 == [True] * 3
    for key in ("cost", "steps", "optimal_moves"):
        assert sum(one[key] for one in episodes) == pytest.approx(summary[key])
    assert episodes[0]["cost"] == run_scenario("fog", blocks=4, probes=0).summary["cost"]
    begun = [step.step for step in RunLog(tmp_path / "run").steps() if step.new_episode]
    assert begun == [episodes[0]["steps"] + 1, summary["steps"] - episodes[2]["steps"] + 1]
    lines = map(json.loads, (tmp_path / "run" / "decisions.jsonl").read_text().splitlines())
    assert {line["method"] for line in lines if line["source"] == "guess"} <= {"count", "kernel"}


def test_the_apprentice_learns():
    runs = [run_scenario("apprentice", seed=n, episodes=12, probes=0).summary for n in range(3)]
    costs = np.array([[one["cost"] for one in run["episodes"]] for run in runs])
    assert costs[:, 6:].mean() < 0.9 * costs[:, :2].mean()


def test_in_the_depot_the_kernel_answers_timeouts_and_beats_reason_and_blind_trying():
    def cost(**settings):
        runs = [
            run_scenario("depot", seed=n, probes=0, think=0, **settings).summary for n in range(4)
        ]
        return mean(run["cost"] for run in runs)

    methods = set()

    class Timeouts(Observer):
        def decided(self, model):
            answers = (one.answer for one in model.reports[0].questions)
            methods.update(one.method for one in answers if one.guess and one.outcome == "timeout")

    assert cost(observers=[Timeouts()]) < 0.9 * min(cost(strategy="reason"), cost(guesser="even"))
    assert methods == {"kernel"}


def test_experience_never_gives_a_fixed_start_away():
    world = BlockWorld(BlockSettings(start=[list("ABCDEFGH")]))
    start = [atom in world.state for atom in world.rules.laws.atoms]
    assert not (world.experience(20).values == start).all(axis=1).any()


def test_episodes_belong_to_the_whole_team():
    assert load_scenario({"episodes": 3}).agent.episodes == 3
    with pytest.raises(InputError, match="all agents share them"):
        load_scenario({"agents": [{"episodes": 2}]})


def test_weights_that_fade_with_age_reach_the_guesser():
    model = HunchModel("drift", sight=0, clues=0, clue_rate=0, knows=["on(A,B)"], probes=0)
    state, chances = model.team[0].mental_state, []
    state.beliefs.half_life = 10
    for state.beliefs.now in (0, 10, 20):
        answer = state.answerer.guess(Answer(parse("on(A,B)")))
        chances.append(answer.guess.chance)
    base = state.answerer.account(answer).base
    assert chances == pytest.approx([w + (1 - w) * base for w in (1, 0.5, 0.25)], abs=0.08)


def test_a_run_is_not_solved_until_its_last_episode_is():
    model = HunchModel("sussman", strategy="reason", probes=0, episodes=2)
    while not model.recording.episodes:
        model.step()
    assert (model.recording.episodes[0]["solved"], model.summary()["solved"]) == (True, False)
    model.run_model()
    assert model.summary()["solved"] is True


def test_the_step_limit_counts_in_whichever_episode_it_cuts():
    class Sleeper(Observer):
        def joined(self, agent):
            agent.mental_state.waits_until = 12

    settings = {"blocks": 5, "clues": 0, "sight": 1, "episodes": 2, "steps": 30, "probes": 0}
    assert not run_scenario("apprentice", **settings).summary["hit_step_limit"]
    summary = run_scenario("apprentice", **settings | {"steps": 12}, observers=[Sleeper()]).summary
    first, last = summary["episodes"]
    assert (first["solved"], last["solved"], summary["hit_step_limit"]) == (False, True, True)
