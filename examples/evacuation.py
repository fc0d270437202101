"""People leave a building through the dark, while a fire that they cannot see spreads.

    hunch run examples/evacuation.py:Evacuation --steps 60
    hunch compare examples/evacuation.py:Evacuation --metric survivors,-deaths --steps 60

The lines that end in "# glue" are all that joins the Mesa model to its agents' minds.
"""

import mesa
from mesa.discrete_space import CellAgent, OrthogonalVonNeumannGrid

from mesa_hunch.agents import BDIAgent, Plans  # glue
from mesa_hunch.reasoning import any_of  # glue
from mesa_hunch.worlds import Do, Environment, Predicate  # glue

fire = Predicate("fire")  # glue
plans = Plans()  # glue


class Escape:
    """The goal of getting out."""


@plans.achieve(Escape)
def head_for_the_door(mind, goal):
    """Step to the cell that is nearest to the door, allowing for the danger and for dead ends."""
    visits = {}
    while True:
        here, (door_x, door_y) = mind.values["here"], mind.values["door"]
        visits[here] = visits.get(here, 0) + 1
        costs = {}
        for x, y in mind.values["ways"]:
            danger = yield mind.chance(fire(x, y))
            distance = abs(x - door_x) + abs(y - door_y)
            # It is worth going round a danger for as long as one's breath lasts.
            costs[x, y] = distance + mind.values["breath"] * danger + 2 * visits.get((x, y), 0)
        yield Do("walk", min(costs, key=costs.get))


class Evacuee(BDIAgent, CellAgent):  # glue
    def __init__(self, model, cell):
        super().__init__(model, model.world, plans, [Escape()])  # glue
        self.cell, self.breath = cell, 3 * model.size
        self.door = min(model.doors, key=lambda door: abs(door[1] - cell.coordinate[1]))

    def sense(self):  # glue
        ways = [cell.coordinate for cell in self.cell.neighborhood]  # glue
        yield {"here": self.cell.coordinate, "ways": ways}  # glue
        yield {"door": self.door, "breath": self.breath}  # glue
        yield ~fire(self.cell)  # glue
        # Heat says that a cell next to this one is burning, but not which.
        if any(cell.burning for cell in self.cell.neighborhood):  # glue
            yield any_of(map(fire, ways))  # glue
        else:  # glue
            yield from (~fire(way) for way in ways)  # glue

    def walk(self, place):
        self.cell = self.model.grid[place]
        self.breath -= 1
        if place in self.model.doors:
            self.model.survivors += 1
            self.remove("escaped")
        elif self.cell.burning or not self.breath:
            self.model.deaths += 1
            self.remove("burned" if self.cell.burning else "choked")


class Door(CellAgent):
    def __init__(self, model, cell):
        super().__init__(model)
        self.cell = cell


class Flame(CellAgent):
    """An ordinary Mesa agent. It sets its cell alight, and now and then an empty one beside it."""

    def __init__(self, model, cell):
        super().__init__(model)
        self.cell, cell.burning = cell, True

    def step(self):
        if self.random.random() < self.model.spread:
            cell = self.cell.neighborhood.select_random_cell()
            if cell.is_empty:
                Flame(self.model, cell)


class Evacuation(mesa.Model):
    """People look for the doors, and feel the heat of a fire that they cannot see.

    Up to `arrivals` more come down the stairs in each step, while there are fewer than `people`.
    """

    def __init__(self, people=20, size=14, fires=0.05, spread=0.01, arrivals=0.5, rng=None):
        super().__init__(rng=rng)
        self.size, self.spread, self.people, self.arrivals = size, spread, people, arrivals
        self.survivors = self.deaths = 0
        self.datacollector = mesa.DataCollector({"survivors": "survivors", "deaths": "deaths"})
        self.grid = OrthogonalVonNeumannGrid((size, size), random=self.random)
        self.grid.create_property_layer("burning", False, dtype=bool)
        self.doors = [(0, y) for y in range(3, size, 7)]
        # The fire grows. People who expected only the first flames would take too many risks.
        rate = min(fires * (1 + 50 * spread), 1)
        cells = {fire: lambda cell: cell.burning}  # glue
        colours = {Flame: "#ffd43b", Door: "#2f9e44"}  # glue
        self.world = Environment(self, cells=cells, rates={fire: rate}, colours=colours)  # glue
        for door in self.doors:
            Door(self, self.grid[door])
        for _ in range(round(fires * size * size)):
            Flame(self, self.safe_cell())
        for _ in range(people):
            Evacuee(self, self.safe_cell())

    def safe_cell(self):
        while True:
            cell = self.grid.all_cells.select_random_cell()
            if not cell.burning and cell.coordinate not in self.doors:
                return cell

    def step(self):
        self.agents.shuffle_do("step")
        room = self.people - len(self.agents_by_type[Evacuee])
        for _ in range(min(room, int(self.arrivals + self.random.random()))):
            Evacuee(self, self.safe_cell())
        self.datacollector.collect(self)
