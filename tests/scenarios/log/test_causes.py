"""The log leads from an action back to its answers, and marks what is told."""

from collections import Counter

import pytest
from support import truth

from mesa_hunch.agents import Plans
from mesa_hunch.reasoning import parse
from mesa_hunch.reasoning.logic.evaluation import holds
from mesa_hunch.scenarios import HunchModel, Observer, load_scenario, run_scenario
from mesa_hunch.worlds.blocks import Move

FIELDS = ("formula", "answer", "source", "truth")
plans = Plans()


@plans.achieve(object)
def ask_wait_and_move(mind, goal):
    yield mind.ask("covered(B)")
    yield
    yield Move("C", "Table")
    yield Move("B", "C")
    yield mind.ask("covered(A)")
    yield Move("A", "B")


nested = Plans()


class Inner:
    pass


@nested.achieve(Inner)
def ask_again_and_move(mind, goal):
    yield mind.ask("on(C,A)")
    yield Move("C", "Table")


@nested.achieve(object)
def ask_and_delegate(mind, goal):
    yield mind.ask("on(C,A)")
    yield Inner()
    yield Move("B", "C")


def grounds(mind):
    return [(one["step"], one["formula"]) for one in mind.get("rests_on", [])]


def test_an_answer_stands_until_its_plan_has_moved_and_asks_again(save_run):
    run = save_run("sussman", plans=f"{__name__}:plans")
    found = [grounds(mind) for _, mind in run.minds()]
    assert found[:4] == [[], [(1, "covered(B)")], [(1, "covered(B)")], [(4, "covered(A)")]]


def test_a_walk_rests_on_the_guess_that_chose_its_end(save_run):
    run = save_run("wumpus", seed=2)
    walks = [
        (step, mind["action"], one)
        for step, mind in run.minds()
        for one in mind.get("rests_on", [])
        if one["source"] == "guess" and one["answer"]
    ]
    last_steps = {one["step"]: (step, action, one) for step, action, one in walks}
    assert any(step > one["step"] + 1 for step, _, one in last_steps.values())
    for _, action, one in last_steps.values():
        assert f"~pit{action.removeprefix('go')}" in one["formula"]


def test_every_ground_is_a_logged_answer_and_a_move_has_those_of_its_blocks(save_run):
    run = save_run("fog", seed=7)
    asked = {(step, *map(one.get, FIELDS)) for step, _, _, one in run.questions()}
    for step, mind in run.minds():
        for one in mind.get("rests_on", []):
            assert (one["step"], *map(one.get, FIELDS)) in asked
        if (mind["action"] or "").startswith("move"):
            lifted = mind["action"][5]
            assert f"~covered({lifted})" in [formula for _, formula in grounds(mind)], step


@pytest.mark.parametrize("seed", range(3))
def test_in_a_team_each_ground_is_judged_by_the_moment_of_its_answer(save_run, seed):
    run = save_run("team", seed=seed, steps=10, probes=0, strategy="reason")
    asked = {
        (step, mind["name"], *map(one.get, FIELDS))
        for step, mind in run.minds()
        for one in mind["questions"]
    }
    rested_on = {
        (one["step"], mind["name"], *map(one.get, FIELDS))
        for _, mind in run.minds()
        for one in mind.get("rests_on", [])
    }
    assert rested_on and rested_on <= asked


def test_an_answer_that_a_subgoal_hid_keeps_its_own_truth(save_run):
    run = save_run("sussman", plans=f"{__name__}:nested", steps=3)
    (ground,) = run.steps[1]["agents"][0]["rests_on"]
    assert (ground["step"], ground["answer"], ground["truth"]) == (1, True, True)


def test_a_look_names_the_open_questions_that_sent_it(save_run):
    run = save_run("fog", sight=0.0, clues=0, strategy="reason")
    looks = [mind for _, mind in run.minds() if (mind["action"] or "").startswith("look")]
    assert looks
    for _, mind in run.minds():
        unanswered = {one["formula"] for one in mind["questions"] if one["answer"] is None}
        assert bool(mind.get("looking_for")) == (mind in looks)
        assert set(mind.get("looking_for", [])) <= unanswered


def test_what_is_told_is_marked_true_false_or_stale(eventful):
    states = {}

    class Watcher(Observer):
        def decided(self, model):
            states[model.clock] = model.world.state

    run_scenario(eventful.folder, observers=[Watcher()])
    marks = Counter()
    for step, mind in eventful.minds():
        for message in mind["received"]:
            assert " & ".join(message["parts"]) == message["content"]
            for part, mark in message["parts"].items():
                marks[message["sender"] == "liar", mark] += 1
                if mark != "false":
                    assert holds(parse(part), states[step]) == (mark == "true")
    assert marks[True, "false"] and marks[False, "stale"] and marks[False, "true"]
    assert not marks[False, "false"]


def test_trust_moves_only_with_a_logged_cause(eventful):
    before, falls = {}, 0
    for _, mind in eventful.minds():
        for sender, level in mind["trust"].items():
            change = level - before.get((mind["name"], sender), 0.95)
            causes = mind.get("checked", {}).get(sender, {})
            assert change >= 0 or causes["refuted"]
            assert change <= 0 or causes["confirmed"]
            falls += change < 0
            before[mind["name"], sender] = level
    assert falls


def test_the_steps_costs_add_up_to_the_summary(eventful):
    spent = sum((Counter(mind["costs"]) for _, mind in eventful.minds()), Counter())
    expected = eventful.events[-1]["summary"]["cost_by_kind"]
    assert {kind: spent[kind] for kind in expected} == pytest.approx(expected, abs=1e-4)


def test_a_description_gives_way_to_the_changes_that_outdate_it():
    assert load_scenario("fog", seed=3, sight=0.25).description.startswith("Rebuild eight")
    changed = load_scenario(load_scenario("fog", blocks=20), look=1).description
    assert changed == "Changed from the scenario as written: blocks = 20, costs.look = 1."


def test_a_remembered_state_is_logged_once_and_says_what_the_question_was_in_it(save_run):
    settings = {"blocks": 8, "habits": 1, "clues": 4, "probes": 0}
    run, world = save_run("depot", **settings), HunchModel("depot", **settings).world
    rows = [row for _, mind in run.minds() for row in mind.get("memories", {})]
    named = [
        (one["formula"], state)
        for *_, one in run.questions()
        for state in one.get("account", {}).get("remembered", [])
    ]
    assert sorted(rows) == sorted({str(state["row"]) for _, state in named}) != []
    for formula, state in named:
        values = world.experience(30).state(state["row"])
        assert state["held"] == truth(parse(formula), set(filter(values.get, values)))


def test_a_candidate_that_is_only_the_likeliest_is_told_so(save_run, hunch):
    run = save_run("fog", strategy="adaptive", sight=0.0, clues=0, probes=0)
    picks = [(step, one) for step, mind in run.minds() for one in mind.get("rests_on", [])]
    step, pick = next((step, one) for step, one in picks if one.get("likeliest"))
    assert pick["answer"] is False
    told = hunch("explain", run.folder, "--step", step).out
    line = next(line for line in told.splitlines() if f"{pick['formula']}, picked as" in line)
    assert line.endswith("WRONG") != pick["truth"]
