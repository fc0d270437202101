"""Every kind of Mesa's spaces is asked about, scored and drawn. CI runs this on 3.3 and 3.5."""

import math
from itertools import combinations

import mesa
import networkx as nx
import pytest
from mesa import discrete_space as cells
from mesa import space as older
from mesa.experimental.continuous_space import ContinuousSpace, ContinuousSpaceAgent

from mesa_hunch.agents import BDIAgent, Plans
from mesa_hunch.reasoning import InputError, parse
from mesa_hunch.scenarios import record
from mesa_hunch.scenarios.log.reader import RunLog
from mesa_hunch.worlds import Environment, Predicate

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::DeprecationWarning")

mud = Predicate("mud")
TOWNS = [("New York", "São Paulo"), ("São Paulo", "007"), ("007", -3), (-3, 2.5)]
POINTS = [[0.5, 1], [2, 3.25], [4, 0], [5, 4], [-1, 4]]
MUD = "#e8590c"


class Walker(BDIAgent, cells.CellAgent):
    pass


class Flier(BDIAgent, ContinuousSpaceAgent):
    pass


def asking(*questions):
    plans = Plans()

    @plans.achieve(object)
    def ask(mind, goal):
        while True:
            for question in questions:
                yield mind.ask(question(mind) if callable(question) else question)
            yield

    return plans, [object()]


def on_cells(make, wet, dry):
    def build(model):
        space = make(model.random)
        here, there = list(space)[wet], list(space)[dry]
        world = Environment(model, space=space, cells={mud: lambda cell: cell is there})
        Walker(model, world, *asking(mud(here), mud(there))).cell = here

    return build


def on_places(make, here, there):
    def build(model):
        model.space = make()
        world = Environment(model, cells={mud: lambda place: place == there})
        agent = BDIAgent(model, world, *asking(mud(here), mud(there)))
        if isinstance(model.space, nx.Graph):
            agent.pos = here
        else:
            model.space.place_agent(agent, here)

    return build


def in_the_air(model):
    model.space = ContinuousSpace([[-2, 2], [0, 1]], random=model.random)
    world = Environment(model, cells={mud: lambda point: point[0] > 1.75 and point[1] < 0.25})
    Flier(model, world, *asking("mud(-1.5,0.5)", mud((1.8, 0))), space=model.space).position = (
        -1.5,
        0.5,
    )


def on_the_plane(model):
    model.space = older.ContinuousSpace(16, 8, torus=False)
    world = Environment(model, cells={mud: lambda point: point[0] > 15 and point[1] < 1})
    model.space.place_agent(BDIAgent(model, world, *asking(mud(1, 1), mud(15.5, 0))), (1, 1))


SPACES = {
    "grid": on_cells(lambda r: cells.OrthogonalMooreGrid((4, 3), random=r), 0, 5),
    "large": on_cells(lambda r: cells.OrthogonalMooreGrid((30, 20), random=r), 210, 211),
    "line": on_cells(lambda r: cells.OrthogonalMooreGrid((5,), random=r), 0, 4),
    "cube": on_cells(lambda r: cells.OrthogonalMooreGrid((2, 3, 2), random=r), 0, 5),
    "hex": on_cells(lambda r: cells.HexGrid((4, 4), random=r), 0, 5),
    "network": on_cells(lambda r: cells.Network(nx.Graph(TOWNS), random=r), 0, 2),
    "voronoi": on_cells(lambda r: cells.VoronoiGrid(POINTS, random=r), 0, 1),
    "single": on_places(lambda: older.SingleGrid(4, 3, False), (0, 0), (3, 1)),
    "multi": on_places(lambda: older.MultiGrid(4, 3, True), (0, 0), (3, 1)),
    "older hex": on_places(lambda: older.HexMultiGrid(4, 4, False), (0, 0), (3, 1)),
    "older network": on_places(lambda: older.NetworkGrid(nx.Graph(TOWNS)), -3, 2.5),
    "graph": on_places(lambda: nx.path_graph(4), 0, 3),
    "continuous": in_the_air,
    "older continuous": on_the_plane,
}


class Land(mesa.Model):
    def step(self):
        self.agents.do("step")


def box(shape):
    return shape.x, shape.y, shape.x + shape.width, shape.y + shape.height


def overlap(one, other):
    (a, b, c, d), (e, f, g, h) = box(one), box(other)
    return max(min(c, g) - max(a, e), 0) * max(min(d, h) - max(b, f), 0)


@pytest.mark.parametrize("name", SPACES)
def test_a_space_is_asked_about_scored_and_drawn(name, tmp_path):
    SPACES[name](model := Land(rng=0))
    run = record(model, 1, out=tmp_path, page=False)
    assert run.decisions["truth"].tolist() == [False, True]
    step = RunLog(tmp_path).step(1)
    shapes, believed = step.scene.shapes, step.agents[0].scene.shapes
    (muddy, _in_the_key), (dot,) = (
        [one for one in shapes if one.colour == MUD],
        [one for one in shapes if one.agent == "agent1"],
    )
    assert overlap(muddy, dot) == 0
    for shape in shapes:
        x, y, right, top = box(shape)
        assert -0.01 <= min(x, right) <= max(x, right) <= step.scene.width + 0.01
        assert -0.01 <= min(y, top) <= max(y, top) <= step.scene.height + 0.01
    guesses = [one for one in believed if one.status in ("guessed", "wrong")]
    own_dot = next(one for one in believed if one.kind == "circle")
    assert len(guesses) == 2 and overlap(*guesses) == 0
    assert 0 < max(overlap(own_dot, one) / one.width / one.height for one in guesses) < 0.1


def test_a_grid_has_axes_that_name_its_cells():
    SPACES["multi"](model := Land(rng=0))
    shapes = next(iter(model._bdi_roster.agents.values())).scene().shapes
    muddy = next(one for one in shapes if one.colour == MUD)
    texts = [one for one in shapes if one.kind == "text" and one.label.isdecimal()]

    def middle(shape, axis):
        return (box(shape)[axis] + box(shape)[axis + 2]) / 2

    for axis, wanted in enumerate("31"):
        assert [
            one.label for one in texts if abs(middle(one, axis) - middle(muddy, axis)) < 0.01
        ] == [wanted]


@pytest.mark.parametrize("graph", [nx.cycle_graph(9), nx.star_graph(30), nx.path_graph(450)])
def test_a_networks_nodes_lie_apart_and_its_edges_join_them(graph):
    model = Land(rng=0)
    shapes = Environment(model, space=cells.Network(graph, random=model.random)).scene().shapes
    nodes = [one for one in shapes if one.kind == "rect"]
    assert not any(overlap(*pair) for pair in combinations(nodes[:60], 2))
    middles = [(one.x + one.width / 2, one.y + one.height / 2) for one in nodes]

    def node_at(point):
        return min(graph, key=lambda node: math.dist(middles[node], point))

    lines = [box(one) for one in shapes if one.kind == "line"]
    joined = [frozenset((node_at(line[:2]), node_at(line[2:]))) for line in lines[:40]]
    assert len(lines) == len(graph.edges)
    assert set(joined) <= set(map(frozenset, graph.edges))


def test_cells_come_and_go_during_a_run(tmp_path):
    class Ward(Land):
        def step(self):
            if self.steps == 2:
                self.grid.add_cell(new := cells.Cell("new bed", random=self.random))
                self.grid.add_connection(new, self.grid[0])
            if self.steps == 3:
                self.grid.remove_cell(self.grid[2])
            super().step()

    model = Ward(rng=0)
    model.grid = cells.Network(nx.path_graph(3), random=model.random)
    world = Environment(model, cells={mud: lambda cell: True})
    newest = lambda mind: mud("new bed" if mind.step > 1 else 0)  # noqa: E731
    Walker(model, world, *asking(mud(2), newest)).cell = model.grid[0]
    run = record(model, 3, out=tmp_path, page=False)
    assert run.decisions["truth"].tolist() == [True] * 4 + [False, True]
    drawn = [
        [one.label for one in step.scene.shapes if one.kind == "text"][:-2]
        for step in RunLog(tmp_path).steps()
    ]
    assert drawn == [["0", "1", "2"], ["0", "1", "2", "new bed"], ["0", "1", "new bed"]]
    assert world.rules.formula("forall c: mud(c)") is parse('mud(0) & mud(1) & mud("new bed")')
    with pytest.raises(InputError, match="no such cell"):
        world.rules.checked(mud(9))


def test_a_function_gets_its_arguments_as_they_were_given():
    model, given = Land(rng=0), []
    world = Environment(model, truth={mud: lambda *args: given.extend(args)}, objects=["12"])
    world.is_true(mud("New York", -3, 2.5, "007", "12", 7, mesa.Agent(model)))
    assert given == ["New York", -3, 2.5, "007", "12", 7, 1]
