"""A user's attributes, methods and keywords never clash with those of `BDIAgent`."""

import copy

import mesa
import pytest
from mesa.discrete_space import CellAgent, OrthogonalMooreGrid

from mesa_hunch.agents import BDIAgent, Plans
from mesa_hunch.scenarios import Replayable, compare, record
from mesa_hunch.worlds import Do, Environment

OURS = [
    name for name in vars(BDIAgent) if name[0] != "_" and name not in ("step", "remove", "sense")
]


def working():
    plans = Plans()

    @plans.achieve(object)
    def work(mind, goal):
        while True:
            yield mind.ask("open")
            yield Do("work")

    return plans, [object()]


class Shop(Replayable, mesa.Model):
    def __init__(self, rng=0):
        super().__init__(rng=rng)
        self.world, self.jobs = Environment(self, truth={"open": lambda: True}), 0

    def step(self):
        self.agents.do("step")


class Clerk(BDIAgent):
    def work(self):
        self.model.jobs += 1


def test_any_of_our_names_may_be_an_attribute(tmp_path):
    model = Shop()
    agent = Clerk(model, model.world, *working())
    for name in (*OURS, "_body", "_roster", "_perceive", "_events"):
        setattr(agent, name, 0.7)
    run = record(model, 3, out=tmp_path, follow="agent1", page=False)
    assert (model.jobs, agent.trust, set(run.decisions["agent"])) == (3, 0.7, {"agent1"})


def test_another_base_class_keeps_its_properties_and_methods():
    class Trader(mesa.Agent):
        idle = "never"

        @property
        def trust(self):
            return self._trust

        @trust.setter
        def trust(self, level):
            self._trust = min(level, 1)

        def decide(self, offer):
            return offer > 2

    class Thinker(Clerk, Trader):
        pass

    model = Shop()
    agent = Thinker(model, model.world, *working())
    agent.trust = 5
    model.step()
    assert (agent.trust, agent.idle, agent.decide(3), agent.clock, model.jobs) == (
        1,
        "never",
        True,
        1,
        1,
    )


class Person(mesa.Agent):
    def __init__(self, model, name, knows=(), experience=0, goals=None, **others):
        super().__init__(model, **others)
        self.given = name, knows, experience, goals


class Placed(mesa.Agent):
    def __init__(self, model, budget=0):
        super().__init__(model)
        self.budget = budget


class Both(Clerk, Person, Placed):
    pass


def test_keywords_go_to_the_base_classes_that_take_them():
    model = Shop()
    ann, twin = (
        Both(model, model.world, *working(), name="Ann", knows=["Bob"], experience=7, budget=9)
        for _ in range(2)
    )
    assert (ann.given, ann.budget) == (("Ann", ["Bob"], 7, None), 9)
    assert (ann.mental_state.name, twin.mental_state.name, len(ann.beliefs)) == ("Ann", "agent2", 0)


def test_base_tells_apart_the_keywords_that_both_take():
    model = Shop()
    theirs = {"name": "Ann", "goals": 3, "budget": 9}
    agent = Both(model, model.world, *working(), base=theirs, name="a", knows=["open"], budget=5)
    assert (agent.given, agent.budget) == (("Ann", (), 0, 3), 9)
    assert (agent.name, agent.mental_state.settings.budget, len(agent.beliefs)) == ("a", 5, 1)


class Roamer(Clerk, CellAgent):
    done_jobs = 0

    def work(self):
        super().work()
        self.done_jobs += 1
        if self.done_jobs == 1 + self.unique_id:
            self.remove()


class Watched(Shop):
    def __init__(self, rng=0):
        super().__init__(rng=rng)
        self.grid = OrthogonalMooreGrid((2, 2), random=self.random)
        for cell in self.grid:
            Roamer(self, self.world, *working()).cell = cell
        self.bystander = mesa.Agent(self)
        self.datacollector = mesa.DataCollector(
            {"all": lambda model: list(model.agents), "jobs": "jobs"}, {"self": lambda agent: agent}
        )

    def step(self):
        super().step()
        self.datacollector.collect(self)


def test_a_collector_that_holds_agents_breaks_neither_a_record_nor_a_copy(tmp_path):
    model = Watched()
    run = record(model, 3, out=tmp_path, page=False)
    held = model.datacollector.model_vars["all"]
    assert [step[-2].done_jobs for step in held] == [1, 2, 3]
    assert run.metrics.to_dict("list") == {"jobs": [4, 8, 11]}
    twin = copy.deepcopy(model)
    twin.step()
    assert (model.jobs, twin.jobs) == (11, 13)


@pytest.mark.filterwarnings("error")
def test_nor_a_comparison():
    runs = compare(Watched, strategies=["reason"], metric="jobs", seeds=1, steps=3, jobs=1)
    assert runs["jobs"].tolist() == [11]
