"""Each built-in scenario makes its point."""

import random
from itertools import pairwise
from statistics import mean

import pytest

from mesa_hunch.scenarios import HunchModel, Observer, run_scenario
from mesa_hunch.scenarios.loading.files import built_in_scenarios
from mesa_hunch.scenarios.log.recorder import Recorder


def summaries(name, seeds, **settings):
    return [run_scenario(name, seed=seed, probes=0, **settings).summary for seed in range(seeds)]


@pytest.mark.parametrize("name", built_in_scenarios())
def test_every_scenario_runs_and_its_saved_file_gives_the_same_run(name, tmp_path):
    first = run_scenario(name, out=tmp_path / "a", steps=4, probes=1, episodes=2)
    run_scenario(first.folder / "scenario.toml", out=tmp_path / "b")
    for file in ("scenario.toml", "events.jsonl", "steps.csv", "decisions.jsonl", "summary.json"):
        assert (tmp_path / "a" / file).read_bytes() == (tmp_path / "b" / file).read_bytes()


@pytest.mark.parametrize("strategy", ["reason", "hybrid", "adaptive"])
def test_fog_is_solved_on_fifty_seeds(strategy):
    for run in summaries("fog", 50, strategy=strategy):
        assert run["solved"]
        assert run["goals"]["achieved"] == 1
        assert run["moves"] >= run["optimal_moves"]
        assert run["by_source"]["proof"]["accuracy"] in (1.0, None)
        assert strategy != "reason" or run["by_source"]["guess"]["answered"] == 0


def test_guess_ends_in_time_and_the_world_judges_it():
    verdicts = []
    for seed in range(50):
        model = HunchModel("fog", seed=seed, strategy="guess", probes=0, samples=16, collect=False)
        model.run_model()
        run = model.summary()
        wanted = {atom.args[0]: atom.args[1] for atom in model.world.goal.parts}
        assert run["solved"] == (model.world.supports == wanted)
        assert not run["hit_step_limit"]
        assert run["work"] == run["by_source"]["proof"]["answered"] == 0
        verdicts.append(run["solved"])
    assert any(verdicts)


def test_sussman_takes_three_moves():
    assert [(run["solved"], run["moves"]) for run in summaries("sussman", 1)] == [(True, 3)]


def test_probe_accuracy_rises_as_beliefs_grow():
    early, late = [], []
    for seed in range(4):
        model = HunchModel("paper-20", seed=seed, probes=20)
        model.run_model()
        rows = model.datacollector.get_agent_vars_dataframe()
        assert rows["beliefs"].is_monotonic_increasing
        early.append(rows["probe_accuracy"].head(5).mean())
        late.append(rows["probe_accuracy"].tail(5).mean())
    assert mean(late) > mean(early) + 0.05


def test_in_riddle_a_larger_budget_turns_guesses_into_proofs():
    def count(runs, source):
        return sum(run["by_source"][source]["answered"] for run in runs)

    usual, generous = summaries("riddle", 5), summaries("riddle", 5, budget=1_000_000)
    assert all(run["outcomes"]["timeout"] and count([run], "guess") for run in usual)
    assert not any(
        run["outcomes"]["timeout"] or run["outcomes"]["undetermined"] for run in generous
    )
    assert count(generous, "guess") == 0


def test_in_drift_a_proof_from_stale_beliefs_is_logged_as_wrong():
    runs = summaries("drift", 3)
    assert all(run["goals"]["restored"] > 1 and not run["hit_step_limit"] for run in runs)
    assert not any(run["goals"]["set_aside"] for run in runs)
    assert min(run["by_source"]["proof"]["accuracy"] for run in runs) < 1


def test_a_crowd_that_shares_towers_does_not_undo_its_own_work():
    # Ten agents have a few towers between them, and each hears only four of the others.
    runs = summaries("fog", 2, blocks=20, size=10, maintain=True, steps=60)
    assert all(run["solved"] and run["moves"] < 3 * run["optimal_moves"] for run in runs)


def test_a_forgetful_agent_does_not_take_its_own_towers_apart():
    runs = summaries("fog", 8, max_age=4)
    assert mean(run["moves"] for run in runs) < 1.5 * mean(run["optimal_moves"] for run in runs)


def test_in_team_talking_lowers_the_cost():
    talking, silent = summaries("team", 30), summaries("team", 30, talks=False)
    assert mean(run["cost"] for run in talking) < 0.8 * mean(run["cost"] for run in silent)
    assert sum(run["solved"] for run in talking) >= sum(run["solved"] for run in silent)


def test_in_liar_trust_in_the_liar_falls_below_trust_in_the_others():
    for run in summaries("liar", 30):
        trusts = [agent["trust"] for name, agent in run["agents"].items() if name != "liar"]
        others = [level for trust in trusts for name, level in trust.items() if name != "liar"]
        assert mean(trust["liar"] for trust in trusts) < mean(others)


def test_in_briefing_each_reading_is_logged_and_scored():
    events = []
    run = run_scenario("briefing", free_english=False, observers=[Recorder(events.append)]).summary
    steps = [event for event in events if event.type == "step"]
    readings = {one.sentence: vars(one) for step in steps for one in step.agents[0].readings}
    assert run["solved"]
    assert (readings["B is on A."]["reading"], readings["B is on A."]["right"]) == ("on(B,A)", True)
    assert readings["Put A on D."]["kind"] == "command"
    assert readings["It may rain this afternoon."]["reading"] is None
    assert readings["It may rain this afternoon."]["right"] is True


def test_a_misreading_is_scored_as_wrong():
    events = []
    told = [{"text": "A is on B", "means": "on(B,A)"}, "A is on the table"]
    scenario = {"world": {"start": [["A", "B"]], "goal": "none"}, "briefing": told}
    run_scenario(scenario, observers=[Recorder(events.append)])
    assert [one.right for one in events[1].agents[0].readings] == [False, True]


def test_a_slow_look_keeps_the_agent_busy():
    class Actions(Observer):
        def __init__(self):
            self.taken = []

        def acted(self, model):
            self.taken.append(model.reports[0].action_kind)

    actions = Actions()
    run_scenario("sussman", sight=0.0, strategy="reason", look_steps=3, observers=[actions])
    assert actions.taken[:3] == [None, None, "looks"]


@pytest.mark.parametrize(
    "goal",
    [
        "on(A,B)",
        "~covered(C) & on(D,E)",
        "~on(A,B) & ~on(C,D)",
        "on(A,B) | on(B,A)",
        "true",
        "covered(C) & ~on(A,Table)",
        "on(A,B) & (on(C,B) | on(C,A))",
        "on(A,B) ^ on(C,D) ^ covered(E)",
        "covered(A) -> on(B,A)",
    ],
)
@pytest.mark.parametrize("sight", [0.0, 1.0])
def test_partial_goals_of_every_shape_are_reached(goal, sight):
    assert all(run["solved"] for run in summaries("fog", 5, goal=goal, sight=sight, blocks=5))


def test_an_agents_own_goals_are_judged_by_the_world():
    goals = [{"achieve": "B is on A", "priority": 1}, {"achieve": "on(A,B)"}]
    (run,) = summaries("sussman", 1, goal="none", goals=goals)
    assert (run["solved"], run["goals"]["achieved"]) == (True, 2)
    (run,) = summaries("sussman", 1, goal="none", goals=[{"achieve": "on(A,B)", "deadline": 1}])
    assert run["solved"] is False
    assert "deadline" in run["agents"]["agent1"]["last_goal"]


def test_a_tower_is_not_built_on_a_block_that_it_needs():
    start, goal = [["A", "D"], ["B"], ["C"]], "on(C,D) & on(B,C) & on(A,B)"
    (run,) = summaries("sussman", 1, start=start, goal=goal, sight=0.0, strategy="reason")
    # D comes off A, then three blocks are stacked. A block may be tried on the table once.
    assert run["solved"]
    assert run["moves"] <= 5


@pytest.mark.parametrize("strategy", ["reason", "hybrid", "adaptive"])
def test_a_pile_that_can_be_worked_out_is_taken_off_with_no_look(strategy):
    start = [["B", "C", "D", "E"], ["A"], ["F"], ["G"]]
    knows = ["on(C,B) | on(C,A)", "on(D,C) | on(D,A)", "on(E,D) | on(E,A)"]
    knows += ["~covered(A)", "~covered(E)"]
    world = {"start": start, "goal": "on(A,B)", "sight": 0.0, "blocks": list("ABCDEFG")}
    (run,) = summaries("sussman", 1, **world, knows=knows, strategy=strategy)
    assert (run["solved"], run["moves"], run["looks"]) == (True, 4, 0)


def test_in_a_team_a_pile_is_looked_at_before_it_is_taken_off():
    world = {"start": [["B", "C", "D"], ["A"], ["E"]], "goal": "on(A,B)", "sight": 0.0}
    knows = ["on(C,B) | on(C,A)", "on(D,C) | on(D,A)", "~covered(A)", "~covered(D)"]
    agents = [{"knows": knows, "strategy": "reason"}, {"pursues": "nothing"}]
    run = run_scenario({"world": world, "agents": agents}).summary
    assert (run["solved"], run["looks"]) == (True, 2)


@pytest.mark.parametrize("strategy", ["reason", "hybrid", "adaptive"])
def test_any_goal_that_some_towers_meet_is_reached(strategy):
    chance = random.Random(strategy)
    for seed in range(40):
        blocks = chance.sample("ABCDEF", 6)
        cuts = [0, *sorted(chance.sample(range(1, 6), 2)), 6]
        towers = [blocks[start:end] for start, end in pairwise(cuts)]
        facts = [f"on({b},{a})" for tower in towers for a, b in pairwise(["Table", *tower])]
        facts += [f"~covered({tower[-1]})" for tower in towers]
        facts += [f"~on({tower[-1]},Table)" for tower in towers if len(tower) > 1]
        goal = " & ".join(chance.sample(facts, chance.randint(1, 4)))
        settings = {"blocks": 6, "goal": goal, "sight": 0.2, "clues": 2, "strategy": strategy}
        assert run_scenario("fog", seed=seed, probes=0, **settings).summary["solved"], goal


@pytest.mark.parametrize("settings", [{"narrated": 1}, {"stop": "idle"}])
def test_a_run_with_no_goal_lasts_to_its_limit(settings):
    (run,) = summaries("paper-12", 1, steps=9, **settings)
    assert (run["steps"], run["solved"], run["hit_step_limit"]) == (9, None, False)


@pytest.mark.parametrize("strategy", ["reason", "hybrid", "adaptive"])
@pytest.mark.parametrize("reasoner", ["resolution", "sat"])
def test_a_tiny_budget_still_solves_fog(strategy, reasoner):
    runs = summaries("fog", 3, strategy=strategy, reasoner=reasoner, budget=1)
    assert all(run["solved"] for run in runs)
    # `adaptive` need not start a proof at all.
    assert strategy == "adaptive" or any(run["outcomes"]["timeout"] for run in runs)
