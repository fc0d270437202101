import json
from statistics import mean

import mesa
import pytest
from declared_support import pursue, run, world_of
from pddl_checker import Checker

from mesa_hunch.agents import Achieve, BDIAgent, Plans
from mesa_hunch.reasoning import Atom, InputError, Laws, parse
from mesa_hunch.scenarios import load_scenario, record, run_scenario
from mesa_hunch.worlds import (
    Costs,
    Do,
    Environment,
    Operator,
    Predicate,
    Problem,
    Result,
    Rules,
    World,
)

KEYS = ["brass", "iron", "tin"]
OPEN = Operator("open(k)", needs="fits(k)", effect="inside")
INSPECT = Operator("inspect(k)", observes="fits(k)")
ONE_FITS = "exactly 1 of (fits(brass), fits(iron), fits(tin))"


def door(*operators, goal="inside", seed=1, **settings):
    problem = Problem(operators=operators, objects=KEYS, start=[ONE_FITS], goal=goal)
    return world_of(problem, seed, **settings)


@pytest.mark.parametrize(
    ("strategy", "failure", "tries"),
    [("reason", 0, False), ("hybrid", 2, True), ("hybrid", 50, False)],
)
def test_a_doubt_is_tried_only_where_that_is_cheaper_than_a_look(strategy, failure, tries):
    outcomes = [
        pursue(door(OPEN, INSPECT, seed=seed, costs=Costs(failed_move=failure)), strategy=strategy)
        for seed in range(6)
    ]
    assert all(outcome.solved for outcome in outcomes)
    assert any(outcome.failures for outcome in outcomes) == tries
    assert any("inspect" in "".join(outcome.actions) for outcome in outcomes) != tries


def test_with_no_look_reason_gives_up_and_hybrid_takes_the_risk():
    careful = pursue(door(OPEN), strategy="reason")
    assert careful.actions == []
    assert careful.notes("given up")[0].startswith(
        "nothing that it can safely do would tell whether"
    )
    assert pursue(door(OPEN)).solved
    endings = [pursue(door(OPEN, failure="fatal", seed=seed)) for seed in range(2, 10)]
    assert {(len(one.actions), one.solved) for one in endings} == {(1, True), (1, False)}


def test_a_failure_changes_nothing_and_shows_only_that_not_all_needs_held():
    both = Operator("open", needs="oiled & unlocked", effect="inside")
    world = world_of(Problem(operators=[both], start=["~(oiled & unlocked)"], unknown=["inside"]))
    before, result = world.state, world.settle({"a": Do("open")})["a"]
    assert (world.state, result.succeeded, result.cost, result.changes) == (before, False, 2, {})
    assert [one.formula for one in result.percepts] == [parse("~(oiled & unlocked)")]


def test_a_hidden_effect_looks_the_same_whatever_it_did():
    jiggle = Operator("jiggle(k)", effect="fits(k) -> inside")
    worlds = [door(jiggle, seed=seed) for seed in range(2, 10)]
    results = [world.settle({"a": Do("jiggle", "iron")})["a"] for world in worlds]
    assert {world.is_true(world.goal) for world in worlds} == {True, False}
    assert all(result == results[0] for result in results)


def test_with_nothing_to_observe_it_covers_every_case():
    outcome = pursue(door(Operator("jiggle(k)", effect="fits(k) -> inside")), strategy="reason")
    assert sorted(outcome.actions) == [f"jiggle({key})" for key in KEYS]
    assert outcome.notes("achieved") == [""]


def test_it_makes_sure_before_an_effect_that_could_not_be_undone():
    force = Operator("force(k)", effect="(fits(k) -> inside) & (~fits(k) -> jammed)")
    for seed in range(2, 8):
        assert pursue(door(force, INSPECT, goal="inside & ~jammed", seed=seed)).solved


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        ("inside & warm", "no sequence of actions makes warm true"),
        ("fits(brass) & fits(iron)", "no sequence of actions reaches the goal in any of 3 state"),
    ],
)
def test_a_goal_that_cannot_be_reached_is_given_up_at_once(goal, cause):
    outcome = pursue(door(OPEN, INSPECT, goal=goal))
    assert (outcome.actions, len(outcome.journals)) == ([], 1)
    assert outcome.notes("given up")[0].startswith(cause)


def test_the_users_plan_comes_first_and_its_subgoal_goes_to_the_planner():
    plans, answers = Plans(), []

    @plans.achieve(Achieve, when=lambda mind, goal: goal.condition is Atom("warm"))
    def light_the_fire(mind, goal):
        answers.append((yield mind.ask("fits(brass)")))
        yield "inside"
        yield Do("light")

    light = Operator("light", needs="inside", effect="warm")
    outcome = pursue(door(OPEN, INSPECT, light, goal="warm"), plans, strategy="reason")
    assert (answers, outcome.actions[0], outcome.solved) == ([True], "inspect(brass)", True)
    goals = {one.plan.goal for one in outcome.journals if one.plan}
    assert goals == {Atom("inside")}


@pytest.mark.parametrize(
    "program",
    [
        "",
        "!go. +!go <- inspect(tin); !inside.",
        "!go. +!go <- !achieve([inside]). +!inside : false.",
    ],
)
def test_agentspeak_hands_a_goal_with_no_plan_to_the_planner(program, tmp_path):
    (path := tmp_path / "a.asl").write_text(program)
    outcome = pursue(door(OPEN, INSPECT), path, [] if program else None, strategy="reason")
    assert (outcome.solved, outcome.failures, outcome.notes("achieved")) == (True, [], [""])
    if not program:
        assert outcome.actions == pursue(door(OPEN, INSPECT), strategy="reason").actions


def test_agentspeak_can_handle_a_goal_that_has_no_way(tmp_path):
    (path := tmp_path / "a.asl").write_text(
        "!go. +!go <- !inside. -!go[error(no_plan)] <- .print(shut)."
    )
    assert pursue(door(OPEN), path, [], strategy="reason").notes("printed") == ["shut"]


def test_search_is_priced_and_paced():
    free, paced = run_scenario("leak", probes=0), run_scenario("leak", probes=0, pace=100)
    searched = sum(one.plan.work for one in run("leak").journals if one.plan)
    assert 0 < searched < free.summary["work"]
    assert free.summary["cost_by_kind"]["thinking"] == pytest.approx(free.summary["work"] / 1000)
    assert (paced.summary["solved"], paced.summary["moves"]) == (True, free.summary["moves"])
    assert paced.summary["thinking_steps"] >= searched // 100 - free.summary["steps"] > 0


def test_the_leak_is_found_by_its_traces():
    scenario = load_scenario("leak")
    for seed in range(6):
        outcome = run(scenario, seed=seed)
        Checker(scenario.world["domain"], scenario.world["problem"]).replay(
            outcome.start, outcome.actions
        )
        assert any(one.startswith("read-gauge") for one in outcome.actions)


def test_it_learns_the_habits_from_its_own_episodes():
    def later_steps(guesser):
        summary = run_scenario("mislaid", probes=0, episodes=10, habits=1, guesser=guesser).summary
        assert summary["solved"]
        return mean(episode["steps"] for episode in summary["episodes"][3:])

    assert later_steps("world") < 0.8 * later_steps("prior")


class Lamps(World):
    def setup(self):
        operators = [Operator("press(x)", effect="lit(x)"), Operator("peek(x)", observes="lit(x)")]
        atoms = [Atom("lit", lamp) for lamp in "ab"]
        self.rules = Rules(Laws(atoms=atoms), self.costs, "abc", operators=operators)
        self.state, self.goal = frozenset(atoms[:1]), parse("lit(a) & lit(b)")

    def sense(self, agent):
        return []

    def perform(self, agent, action):
        new = {Atom("lit", *action.arguments)} - self.state if action.name == "press" else set()
        self.state |= new
        return Result(changes=dict.fromkeys(new, True))


@pytest.mark.parametrize(
    ("costs", "actions"),
    [(Costs(), ["press(a)", "press(b)"]), (Costs(move=20, look=0.1), None)],
)
def test_a_world_of_ones_own_may_have_operators(costs, actions):
    outcome = pursue(Lamps(costs=costs))
    assert outcome.solved
    assert actions is None or sorted(outcome.actions) == actions
    assert not any(one.result.changes for one in outcome.journals if one.result)


at, dirty = Predicate("at"), Predicate("dirty")


class Maid(BDIAgent):
    room = 0

    def sense(self):
        return [at(self.room), {"room": self.room}]

    def go(self, here, there):
        self.room = there

    def sweep(self, room):
        self.model.dirt.discard(room)


class House(mesa.Model):
    def __init__(self, rng=None, sweep=10, key="closed", **settings):
        super().__init__(rng=rng)
        self.dirt = {1, 3}
        operators = [
            Operator(
                "go(x, y)",
                needs="at(x)",
                effect="~at(x) & at(y)",
                where=lambda x, y: abs(x - y) == 1,
            ),
            Operator("sweep(x)", needs="at(x)", effect="~dirty(x)", cost=sweep),
            Operator("peek(x)", needs="at(x)", observes="dirty(x)", cost=0.5),
        ]
        truth = {dirty: self.dirt.__contains__, at: lambda room: self.maid.room == room}
        world = Environment(self, truth=truth, operators=operators, objects=range(5), **{key: [at]})
        self.maid = Maid(self, world, goals=["forall x: ~dirty(x)"], **settings)

    def step(self):
        self.maid.step()
        self.running = not self.maid.done


@pytest.mark.parametrize(("strategy", "key"), [("reason", "closed"), ("hybrid", "one_valued")])
@pytest.mark.parametrize(("sweep", "swept"), [(10, [1, 3]), (0.1, [0, 1, 2, 3, 4])])
def test_an_agent_in_a_mesa_model_needs_no_plans(strategy, key, sweep, swept, tmp_path):
    done = record(house := House(1, sweep, key, strategy=strategy), steps=40, out=tmp_path / "run")
    events = map(json.loads, (tmp_path / "run" / "events.jsonl").read_text().splitlines())
    actions = [one["agents"][0]["action"] or "" for one in events if one["type"] == "step"]
    assert [one for one in actions if "sweep" in one] == [f"sweep({room})" for room in swept]
    assert (house.dirt, done.summary["failed_moves"], done.summary["goals"]["achieved"]) == (
        set(),
        0,
        1,
    )
    assert sum(one.startswith("go") for one in actions) == 4


def test_an_operator_may_range_over_agents():
    model = mesa.Model(rng=0)
    patients = [mesa.Agent(model) for _ in range(2)]
    ill = {one.unique_id for one in patients}

    class Doctor(BDIAgent):
        def sense(self):
            return [parse(f"ill({number})") for number in sorted(ill)]

        def cure(self, patient):
            ill.remove(patient.unique_id)

    cure = Operator("cure(x)", needs="ill(x)", effect="~ill(x)")
    world = Environment(model, truth={"ill": ill.__contains__}, objects=patients, operators=[cure])
    doctor = Doctor(model, world, goals=["forall x: ~ill(x)"])
    for _ in range(3):
        doctor.step()
    assert not ill
    assert str(world.rules.operators.find(Do("cure", patients[0]))) == "cure(1)"


def test_with_neither_plans_nor_operators_it_says_so():
    model = mesa.Model(rng=0)
    with pytest.raises(InputError, match="needs plans, unless its world has operators"):
        BDIAgent(model, Environment(model))
