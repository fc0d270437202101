"""A recorded model runs exactly as it does alone. CI runs this on Mesa 3.3 and 3.5."""

import inspect
import random

import mesa
import mesa.examples
import numpy as np
import pytest
from mesa.discrete_space import CellAgent, OrthogonalMooreGrid
from mesa.experimental.devs import ABMSimulator, DEVSimulator

from mesa_hunch.agents import BDIAgent, Plans
from mesa_hunch.scenarios import compare, record
from mesa_hunch.scenarios.log.reader import RunLog
from mesa_hunch.worlds import Do, Environment, Predicate

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning")

SMALL = {"width": 12, "height": 12, "population_size": 20, "initial_population": 20}
SMALL |= {"initial_sheep": 20, "initial_wolves": 4, "grass_regrowth_time": 3}


def example(name):
    """One of Mesa's examples with an environment, and what takes its steps when it is alone."""
    kind = getattr(mesa.examples, name)
    known = inspect.signature(kind.__init__).parameters
    keywords = {key: value for key, value in SMALL.items() if key in known}
    if "Sugarscape" in name:
        keywords = {"initial_population": 20}  # Its map fixes its size.
    if "simulator" in known:
        keywords["simulator"] = ABMSimulator()
    if "scenario" in known:
        [scenarios] = [
            one
            for one in vars(inspect.getmodule(kind)).values()
            if isinstance(one, type)
            and one.__name__.endswith("Scenario")
            and one.__name__ != "Scenario"
        ]
        keywords["scenario"] = scenarios(rng=1)
    else:
        keywords["rng" if "rng" in known else "seed"] = 1
    random.seed(1)  # VirusOnNetwork draws its graph from this.
    model = kind(**keywords)
    model.environment = Environment(model)
    simulator = keywords.get("simulator")
    return model, (lambda: simulator.run_for(1)) if simulator else model.step


def course(model):
    """All that a difference between two runs would show in."""
    plain = (int, float, str, bool)
    agents = [
        (agent.unique_id, {key: one for key, one in vars(agent).items() if isinstance(one, plain)})
        for agent in model.agents
    ]
    collected = getattr(getattr(model, "datacollector", None), "model_vars", {})
    numbers = {key: column for key, column in collected.items() if isinstance(column[-1], plain)}
    randomness = model.random.getstate(), model.rng.bit_generator.state
    return model.steps, agents, repr(numbers), randomness


# The alliances do not repeat even alone.
@pytest.mark.parametrize("name", [one for one in mesa.examples.__all__ if "Alliance" not in one])
def test_mesas_own_examples(name, tmp_path):
    (alone, take_step), (recorded, _) = example(name), example(name)
    for _ in range(6):
        if alone.running:
            take_step()
    before = random.getstate(), np.random.get_state()[1].tolist()
    record(recorded, 6, out=tmp_path, page=False)
    assert course(recorded) == course(alone)
    assert before == (random.getstate(), np.random.get_state()[1].tolist())


@pytest.mark.parametrize("name", mesa.examples.__all__)
def test_a_mind_is_added_to_each_of_mesas_examples(name, tmp_path):
    model, _ = example(name)
    resident = next(
        one for one in model.agents if type(one).__name__ != "Sheep"
    )  # It may be eaten.
    plans, crowded = Plans(), Predicate("crowded")
    world = Environment(model, truth={crowded: lambda: len(model.agents) > 5})

    @plans.achieve(object)
    def wonder(mind, goal):
        while True:
            yield mind.ask(crowded())
            yield

    class Thinker(BDIAgent, type(resident)):
        pass

    # It is made as its neighbour was, wherever that one's class keeps what it was given.
    known = {"initial_state": "state", "agent_type": "type"}
    wanted = list(inspect.signature(type(resident).__init__).parameters.values())[1:]
    keywords = {
        one.name: getattr(resident, known.get(one.name, one.name))
        for one in wanted
        if one.name != "model" and (one.default is one.empty or hasattr(resident, one.name))
    }
    if cell := getattr(resident, "cell", None):
        cell.capacity = None
    thinker = Thinker(model, world, plans, [object()], **keywords)
    if cell and thinker.cell is None:
        thinker.cell = cell
    if name == "PdGrid":
        thinker.next_move = thinker.move
    if "Alliance" in name:
        model.network.add_node(thinker.unique_id)
    is_stepped = name.startswith(("Boid", "Boltzmann", "Epstein", "Pd", "Schelling", "Virus"))
    if not is_stepped:  # The others step their agents by class, or by methods of their own.

        def step(own_step=model._user_step):
            thinker.step()
            own_step()

        model._user_step = step
    run = record(model, 2, out=tmp_path, page=False)
    assert len(run.decisions) == run.summary["steps"] == 2
    scene = RunLog(tmp_path).step(2).scene
    assert [one.kind for one in scene.shapes if one.agent == thinker.name] == ["circle"]
    assert sum(one.kind == "circle" for one in scene.shapes) > 5
    collected = getattr(getattr(model, "datacollector", None), "model_vars", {})
    numbers = {key: one[-1] for key, one in collected.items() if one and type(one[-1]) is int}
    assert numbers.items() <= run.summary.get("metrics", {}).items()


class Alarm(mesa.Model):
    def __init__(self, rng=None, simulator: ABMSimulator = None):
        super().__init__(rng=rng)
        self.rings, self.simulator = 0, simulator
        BDIAgent(self, Environment(self), Plans())
        if simulator:
            simulator.setup(self)
            simulator.schedule_event_relative(self.ring, 2)

    def ring(self):
        self.rings += 1
        if self.simulator:
            self.simulator.schedule_event_relative(self.ring, 2)


@pytest.mark.parametrize("kind", [ABMSimulator, DEVSimulator])
def test_scheduled_events_fire(kind):
    record(model := Alarm(simulator=kind()), 7)
    assert model.rings == 3


def test_they_fire_if_the_model_does_not_know_its_simulator():
    model, simulator = Alarm(), ABMSimulator()
    simulator.setup(model)
    simulator.schedule_event_absolute(model.ring, 3)
    record(model, 4)
    assert (model.rings, model.steps) == (1, 4)


@pytest.mark.skipif(hasattr(mesa.Model, "run_for"), reason="since Mesa 3.5, a step is an event")
def test_a_model_that_runs_its_own_simulator_is_just_stepped():
    class Driver(Alarm):
        def step(self):
            self.simulator.run_for(2)

    record(model := Driver(simulator=DEVSimulator()), 3)
    assert (model.rings, model.steps) == (3, 3)


def test_they_fire_in_a_comparison():
    runs = compare(Alarm, strategies=["reason"], metric="rings", seeds=2, steps=7, jobs=1)
    assert runs["rings"].tolist() == [3, 3]


class Hunt:
    pass


plans = Plans()


@plans.achieve(Hunt)
def hunt(mind, goal):
    while True:
        yield mind.chance("crowded")
        mind.tell({"at": mind.step})
        yield Do("swim_and_eat")


class Shark(CellAgent):
    """It takes no care to skip its turn once it has been eaten, and so crashes if it is kept."""

    def swim_and_eat(self):
        self.cell = self.cell.neighborhood.select_random_cell()
        for other in [agent for agent in self.cell.agents if agent is not self]:
            other.remove()

    def step(self):
        self.swim_and_eat()


class Fish(BDIAgent, Shark):
    def step(self):
        self.model.turns.append(self.unique_id)
        super().step()


class Pond(mesa.Model):
    def __init__(self, rng=None):
        super().__init__(rng=rng)
        self.grid, self.turns = OrthogonalMooreGrid((4, 4), random=self.random), []
        world = Environment(self, truth={"crowded": lambda: len(self.agents) > 8})
        for place, cell in enumerate(self.grid):
            (Fish(self, world, plans, [Hunt()]) if place % 4 else Shark(self)).cell = cell
        self.shoal = self.agents.select(agent_type=Fish)

    def step(self):
        self.agents.shuffle_do("step")
        self.shoal.shuffle_do("step")

    def turns_taken(self):
        return len(self.turns)


def stepped(model, steps):
    for _ in range(steps):
        model.step()
    return model


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("follow", [lambda model: 3, lambda model: list(model.shoal)])
def test_agents_that_remove_one_another(seed, follow, tmp_path):
    alone, recorded = stepped(Pond(seed), 4), Pond(seed)
    summary = record(recorded, 4, out=tmp_path, follow=follow(recorded), page=False).summary
    assert course(recorded) == course(alone)
    assert (recorded.turns, len(recorded.shoal)) == (alone.turns, len(alone.shoal))
    assert summary["population"]["died"] > 3


def test_they_do_so_in_a_comparison_too():
    runs = compare(Pond, strategies=["hybrid"], metric="turns_taken", seeds=2, steps=4, jobs=1)
    assert runs["turns_taken"].tolist() == [len(stepped(Pond(seed), 4).turns) for seed in (0, 1)]


def own_draw(rng):
    model = mesa.Model(rng=rng)
    before = model.rng.bit_generator.state
    agent = BDIAgent(model, Environment(model), Plans())
    assert repr(model.rng.bit_generator.state) == repr(before)
    return agent.mental_state.guesser_seed


@pytest.mark.parametrize(
    "make",
    [
        int,
        np.random.default_rng,
        np.random.SeedSequence,
        np.random.MT19937,
        np.random.RandomState,
        lambda seed: [seed, 5],
        lambda seed: np.random.Generator(np.random.PCG64(0).jumped(seed)),
        lambda seed: np.random.default_rng(0).spawn(3)[seed],
    ],
)
def test_agents_repeat_with_any_rng_and_differ_with_another(make):
    assert own_draw(make(1)) == own_draw(make(1)) != own_draw(make(2))


def test_replicates_that_share_a_generator_differ():
    def replicates():
        shared = np.random.default_rng(1)
        return [own_draw(shared) for _ in range(3)]

    assert replicates() == replicates()
    assert len(set(replicates())) == 3
