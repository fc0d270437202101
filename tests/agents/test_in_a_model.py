"""Agents in a user's own Mesa model: senses, actions, births, deaths, values and replies."""

from dataclasses import dataclass

import mesa
import pytest
from mesa.discrete_space import CellAgent, OrthogonalVonNeumannGrid

from mesa_hunch.agents import BDIAgent, Plans, Post
from mesa_hunch.reasoning import Atom, InputError, Laws, parse
from mesa_hunch.worlds import (
    Action,
    Do,
    Environment,
    Percept,
    Predicate,
    Result,
    Rules,
    World,
)
from mesa_hunch.worlds.blocks import BlockSettings, BlockWorld
from mesa_hunch.worlds.blocks import on as rests_on

food, propose = Predicate("food"), Predicate("propose")


class Go:
    pass


@dataclass(frozen=True)
class Bid:
    price: int


class Meadow(mesa.Model):
    def __init__(self, rng=0, **environment):
        super().__init__(rng=rng)
        self.grid = OrthogonalVonNeumannGrid((4, 4), random=self.random)
        self.food, self.post = {(1, 0)}, Post()
        cells = {food: lambda cell: cell.coordinate in self.food}
        self.world = Environment(self, cells=cells, **environment)

    def step(self):
        self.agents.shuffle_do("step")

    def run(self, steps):
        for _ in range(steps):
            self.step()


class Forager(BDIAgent, CellAgent):
    def __init__(self, model, plan=None, plans=None, **keywords):
        plans = plans or Plans()
        if plan:
            plans.achieve(Go)(lambda mind, goal: plan(mind))
        goals = [Go()] if plan else []
        super().__init__(model, model.world, plans, goals, post=model.post, talks=False, **keywords)
        self.cell, self.energy = model.grid[0, 0], 5

    def sense(self):
        yield {"energy": self.energy}

    def walk(self, place):
        self.cell = self.model.grid[place]
        self.energy -= 1

    def eat(self):
        return self.cell.coordinate in self.model.food

    def sniff(self):
        return [food(1, 0), {"smell": 0.7}]

    def babble(self):
        return "yes"


def test_an_agent_acts_with_its_methods_and_senses_numbers():
    seen = []

    @dataclass(frozen=True)
    class Walk(Action):
        place: tuple

    def plan(mind):
        seen.append(mind.values["energy"])
        yield Do("walk", (0, 1))
        yield Walk((1, 0))
        seen.append(mind.values["energy"])
        seen.append((yield Do("eat")).succeeded)
        yield Do("sniff", look=True)
        seen.extend([mind.values["smell"], mind.believes(food(1, 0))])

    model = Meadow()
    agent = Forager(model, plan)
    model.run(5)
    assert seen == [5, 3, True, 0.7, True]
    assert agent.done
    assert model.grid[1, 0].agents == [agent]


def test_a_mind_is_added_to_a_class_that_has_arguments_of_its_own():
    class Sheep(CellAgent):
        def __init__(self, model, wool, memory="short"):
            super().__init__(model)
            self.wool, self.memory = wool, memory

    class Thinker(BDIAgent, Sheep):
        pass

    model = Meadow()
    agent = Thinker(model, model.world, Plans(), wool=3, memory="long", budget=7)
    assert (agent.wool, agent.memory, agent.mental_state.settings.budget) == (3, "long", 7)
    with pytest.raises(InputError, match="wol: unknown key"):
        Thinker(model, model.world, Plans(), wol=3)


def test_an_action_that_returns_false_fails_the_plan():
    model = Meadow()
    agent = Forager(model, lambda mind: (yield Do("eat")))
    model.run(2)
    assert "eat() failed" in agent.journal.notes[0].detail


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (lambda mind: Do("wlak", (0, 1)), "Forager has no action 'wlak': did you mean 'walk'"),
        (lambda mind: Do("step"), "has no action 'step'"),
        (lambda mind: Do("babble"), "Forager.babble may return .* got 'yes'"),
        (lambda mind: mind.ask("fod(1,0)"), "did you mean 'food'"),
        (lambda mind: mind.chance(food(9, 9)), "the space has no such cell"),
        (lambda mind: mind.values["enrgy"], "did you mean 'energy'"),
    ],
)
def test_a_slip_is_named(step, cause):
    model = Meadow()
    Forager(model, lambda mind: (yield step(mind)))
    with pytest.raises(InputError, match=cause):
        model.step()


def test_a_removed_agent_stops_and_is_no_teammate():
    def pace(mind):
        while True:
            mind.tell(Bid(1), to="gone" if mind.name == "stays" else "stays")
            yield Do("walk", (0, 0))

    model = Meadow()
    gone, stays = Forager(model, pace, name="gone"), Forager(model, pace, name="stays")
    model.run(2)
    gone.remove()
    gone.remove()
    gone.step()
    model.run(2)
    assert (gone.energy, stays.energy, gone.mental_state.alive, gone.done) == (3, 1, False, True)
    assert stays.mental_state.post.teammates(stays.name) == []
    assert [arrives for _, arrives in stays.journal.sent] == [False]
    assert model.grid[0, 0].agents == [stays]


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_newcomer_gets_its_message_in_the_next_step(by_hand):
    def greet(mind):
        yield mind.wait_until(lambda: mind.teammates)
        mind.tell({"hello": mind.step})

    model = Meadow()
    step = (lambda: model.agents.do("step")) if by_hand else model.step
    old = Forager(model, greet)
    for _ in range(20):
        step()
    new = Forager(model)
    step()
    step()
    assert (new.mental_state.values["hello"], new.clock, old.clock) == (21, 22, 22)


def bidders(model, *contents):
    for rank, content in enumerate(contents):
        Forager(model, lambda mind, said=content: mind.tell(said, to="boss"), name=f"b{rank}")


def test_equal_formulas_from_three_senders_fire_three_triggers_and_keep_their_sources():
    model, plans, heard = Meadow(), Plans(), []
    plans.on_belief(propose)(lambda mind, belief: heard.append(belief.source))
    boss = Forager(model, plans=plans, name="boss")
    bidders(model, *[propose(101)] * 3)
    model.run(4)
    assert sorted(heard) == sorted(boss.beliefs.sources(propose(101))) == ["b0", "b1", "b2"]


def test_a_sender_who_repeats_itself_fires_no_second_trigger():
    def nag(mind):
        for _ in range(3):
            mind.tell(propose(101), to="boss")
            yield

    model, plans, heard = Meadow(), Plans(), []
    plans.on_belief(propose)(lambda mind, belief: heard.append(belief.source))
    Forager(model, plans=plans, name="boss")
    Forager(model, nag, name="nag")
    model.run(5)
    assert heard == ["nag"]


@pytest.mark.parametrize(("enough", "ends_at"), [(None, 9), (3, 2)])
def test_collect_gathers_equal_objects_until_it_has_enough_or_time_is_up(enough, ends_at):
    got = []

    def call(mind):
        bids = yield mind.collect(Bid, patience=8, enough=enough)
        got.extend([sorted((bid.sender, bid.content.price) for bid in bids), mind.step])

    model = Meadow()
    Forager(model, call, name="boss")
    bidders(model, Bid(101), Bid(101), "no thanks", Bid(7))
    model.run(10)
    assert got == [[("b0", 101), ("b1", 101), ("b3", 7)], ends_at]


def test_collect_keeps_replies_that_came_during_an_action_but_not_those_of_an_earlier_round():
    got = []

    def call(mind):
        mind.tell(1)
        got.append((yield mind.collect(Bid, patience=1)))
        yield
        mind.tell(2)
        for _ in range(3):
            yield Do("walk", (0, 0))
        got.append([bid.content for bid in (yield mind.collect(Bid, patience=0))])

    model, plans = Meadow(), Plans()
    plans.on_message(int)(lambda mind, call: mind.tell(Bid(call.content), to=call.sender))
    Forager(model, call)
    Forager(model, plans=plans)
    model.run(8)
    assert got == [[], [Bid(2)]]


def test_told_values_keep_their_senders_and_never_replace_what_is_sensed():
    model = Meadow()
    values = Forager(model, name="boss").mental_state.values
    bidders(model, {"energy": 99, "price": 3}, {"price": 3})
    model.run(2)
    assert (values["energy"], values["price"]) == (5, 3)
    assert values.told("price") == {"b0": 3, "b1": 3}


def test_wait_until_ends_with_the_condition_or_the_patience():
    ends = []

    def wait(mind):
        ends.append(((yield mind.wait_until(food(1, 0), patience=2)), mind.step))
        ends.append(((yield mind.wait_until("food(1,0) | food(2,2)")), mind.step))

    model = Meadow()
    agent = Forager(model, wait)
    model.run(5)
    agent.sense = lambda: [food(1, 0)]
    model.run(2)
    assert ends == [(False, 3), (True, 6)]


@pytest.mark.parametrize(
    ("strategy", "expected"), [("hybrid", [0.2, 0.2 / 0.36, 0, 1]), ("reason", [0.5, 0.5, 0, 1])]
)
def test_a_chance_follows_bayes_rule_from_the_rate(strategy, expected):
    chances = []

    def ask(mind):
        for formula in (food(3, 3), food(1, 0), food(0, 0), food(1, 0) | food(0, 1) | food(2, 2)):
            chances.append((yield mind.chance(formula)))

    model = Meadow(rates={food: 0.2}, steady=True)
    Forager(model, ask, strategy=strategy, knows=["~food(0,0)", "food(1,0) | food(0,1)"])
    model.agents.do("step")
    assert chances == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(
    ("sensed", "question", "expected"),
    [
        # A belief of weight w has the chance w + (1 - w) * its chance before.
        (food(1, 0) | food(0, 1), food(1, 0) | food(0, 1) | food(1, 0), 0.6 + 0.4 * 0.36),
        (food(1, 0), food(1, 0) & food(0, 1), (0.6 + 0.4 * 0.2) * 0.2),
        (~food(1, 0), food(1, 0) & food(0, 1), 0.4 * 0.2 * 0.2),
    ],
)
def test_a_doubtful_percept_is_weighed_against_the_rate(sensed, question, expected):
    chances = []

    def ask(mind):
        chances.append((yield mind.chance(question)))

    model = Meadow(rates={food: 0.2})
    Forager(model, ask, strategy="guess").sense = lambda: Percept(sensed, "smell", 0.6)
    model.step()
    assert chances == [pytest.approx(expected, abs=1e-4)]


def test_notes_outlast_what_was_sensed():
    def note(mind):
        mind.believe("promised(ann)")
        yield Do("sniff")

    model = Meadow()
    agent = Forager(model, note)
    model.run(60)
    assert len(agent.beliefs) == 2
    model.run(140)
    assert [(one.formula, agent.beliefs.weight(one)) for one in agent.beliefs] == [
        (parse("promised(ann)"), 1)
    ]


@pytest.mark.parametrize("source", ["sight", "smell"])
def test_percepts_that_break_a_law_are_not_both_kept(source):
    p, q = Atom("p"), Atom("q")

    class Mirage(World):
        def setup(self):
            self.rules, self.state = Rules(Laws([p >> q]), self.costs), frozenset()

        def sense(self, agent):
            return [Percept(p, source), Percept(~q, source)]

        def perform(self, agent, action):
            return Result()

    agent = BDIAgent(mesa.Model(rng=0), Mirage(), Plans())
    agent.step()
    assert len(agent.beliefs) == 1


def test_nor_are_they_in_a_block_world_that_is_seen_whole():
    class Loop(BlockWorld):
        def sense(self, agent):
            return [Percept(rests_on("A", "B")), Percept(rests_on("B", "A"))]

    agent = BDIAgent(mesa.Model(rng=0), Loop(BlockSettings(blocks=2)), Plans())
    agent.step()
    assert len(agent.beliefs) == 1
