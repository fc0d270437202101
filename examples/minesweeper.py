"""Minesweeper. Each number is a count, and the total number of mines is a law.

hunch run examples/minesweeper.py:Minesweeper
hunch compare examples/minesweeper.py:Minesweeper --metric won --strategies reason,hybrid
"""

import mesa
from mesa.discrete_space import OrthogonalMooreGrid

from mesa_hunch.agents import BDIAgent, Plans
from mesa_hunch.reasoning import Law, exactly
from mesa_hunch.worlds import Do, Environment, Predicate

mine = Predicate("mine")
plans = Plans()


class Sweep:
    """The goal of opening every cell that has no mine."""


@plans.achieve(Sweep)
def open_the_safest(mind, goal):
    """Open every cell that is certainly safe or, if there is none, the least dangerous."""
    while True:
        dangers = {}
        for place in mind.values["hidden"]:
            dangers[place] = yield mind.chance(mine(place))
        safe = [place for place, danger in dangers.items() if danger == 0]
        yield Do("open", safe or [min(dangers, key=dangers.get)])


class Player(BDIAgent):
    def sense(self):
        opened = self.model.opened
        yield {"hidden": [cell.coordinate for cell in self.model.grid if cell not in opened]}
        for cell, number in opened.items():
            yield ~mine(cell)
            yield exactly(number, map(mine, cell.neighborhood))

    def open(self, places):
        self.model.open([self.model.grid[place] for place in places])


class Minesweeper(mesa.Model):
    """The game begins with a corner open, and ends at the first mine or the last safe cell."""

    def __init__(self, size=9, mines=10, rng=None):
        super().__init__(rng=rng)
        self.grid = OrthogonalMooreGrid((size, size), random=self.random)
        self.grid.create_property_layer("mined", False, dtype=bool)
        corner, *others = cells = list(self.grid)
        for cell in self.random.sample(others, mines):
            cell.mined = True
        self.opened, self.safe_cells, self.won = {}, len(cells) - mines, False
        total = Law(f"there are {mines} mines", exactly(mines, map(mine, cells)))
        world = Environment(self, cells={mine: lambda cell: cell.mined}, laws=[total], steady=True)
        Player(self, world, plans, [Sweep()], budget=2000)
        self.open([corner])

    def open(self, cells):
        """Open these cells, and all the neighbours of any that shows a 0."""
        for cell in cells:
            if cell.mined:
                self.running = False
                return
            self.opened[cell] = sum(near.mined for near in cell.neighborhood)
            if not self.opened[cell]:
                cells += [n for n in cell.neighborhood if n not in cells and n not in self.opened]
        self.won = len(self.opened) == self.safe_cells
        self.running = not self.won

    def step(self):
        self.agents.do("step")
