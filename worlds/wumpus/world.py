"""Fetch the gold and come home alive. There is no arrow."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from itertools import compress

import networkx as nx
from pydantic import Field

from ...reasoning import Atom, Formula
from .. import Action, Costs, Opinions, Percept, Result, Rules, Scene, Settings, World
from .cave import HAS_GOLD, HOME, Cave, Cell, at, breeze, gold, pit, safe, stench, wumpus
from .picture import cave_scene

_cave = lru_cache(maxsize=4)(Cave)


@dataclass(frozen=True)
class Go(Action):
    """Step into a neighbouring cell.

    Attributes:
        x: The cell's column, from 1.
        y: The cell's row, from 1.
    """

    x: int
    y: int


@dataclass(frozen=True)
class Grab(Action):
    """Pick up the gold."""


class WumpusSettings(Settings):
    """The `[world]` table of a Wumpus scenario."""

    size: int = Field(4, ge=2, le=12)
    """The side of the square cave."""
    pit_chance: float = Field(0.2, ge=0, lt=1)
    """The chance of a pit in each cell but home."""
    death: float = Field(100.0, ge=0)
    """The cost of stepping into a pit or onto the wumpus."""
    gold: float = Field(100.0, ge=0)
    """What the gold is worth to an agent that weighs it against death. No cost includes it."""


class WumpusRules(Rules):
    def __init__(self, cave: Cave, costs: Costs, settings: WumpusSettings) -> None:
        super().__init__(cave.laws, costs, cave.cells)
        self.cave, self.death, self.gold = cave, settings.death, settings.gold

    def aliases(self) -> dict[Atom, Formula]:
        return {Atom("safe", *cell): safe(cell) for cell in self.cave.cells}

    def picture(self, opinions: Opinions) -> Scene:
        return cave_scene(self.cave, opinions)


class WumpusWorld(World):
    """A random cave, in which one agent must fetch the gold and come home.

    No cave is rejected for being hard, so the gold is not always within reach.

    Example:
        >>> print(WumpusWorld(WumpusSettings(size=5), seed=1).goal)
        has_gold & at(1,1)
    """

    settings_type = WumpusSettings
    max_agents = 1
    adjustable = ("death",)

    def setup(self) -> None:
        self.cave = _cave(self.settings.size, self.settings.pit_chance)
        self.rules = WumpusRules(self.cave, self.costs, self.settings)
        drawn = self.cave.draw_given({at(HOME): True, HAS_GOLD: False}, 1, self.stream("cave"))
        self.state = frozenset(compress(self.cave.laws.atoms, drawn[0]))
        self.goal = HAS_GOLD & at(HOME)
        self._here: Cell = HOME

    def obstacle(self) -> str | None:
        cave = self.cave
        hoard = next(cell for cell in cave.cells if gold(cell) in self.state)
        if not self.is_true(safe(hoard)):
            return f"the gold lies {'in a pit' if pit(hoard) in self.state else 'with the wumpus'}"
        ways = nx.from_dict_of_lists({cell: cave.neighbours(cell) for cell in cave.cells})
        ways.remove_nodes_from([cell for cell in cave.cells if not self.is_true(safe(cell))])
        return None if nx.has_path(ways, HOME, hoard) else "no safe path leads to the gold"

    def sense(self, agent: str) -> list[Percept]:
        here = self._here
        felt = (at(here), pit(here), wumpus(here), breeze(here), stench(here), gold(here), HAS_GOLD)
        return [Percept(atom if atom in self.state else ~atom) for atom in felt]

    def perform(self, agent: str, action: Action) -> Result:
        if isinstance(action, Grab) and self.is_true(gold(self._here) & ~HAS_GOLD):
            self.state |= {HAS_GOLD}
            return Result(changes={HAS_GOLD: True})
        if not isinstance(action, Go):
            return Result(succeeded=False, note="there is no gold to pick up")
        cell = (action.x, action.y)
        if cell not in self.cave.neighbours(self._here):
            return Result(succeeded=False, note="that is not a neighbouring cell")
        changes = {at(self._here): False, at(cell): True}
        self._here, self.state = cell, self.state.symmetric_difference(changes)
        if self.is_true(safe(cell)):
            return Result(changes=changes)
        fate = "fell into a pit" if pit(cell) in self.state else "was eaten by the wumpus"
        death = (Percept(~safe(cell), "action"),)
        return Result(False, death, changes, self.settings.death, fate, fatal=True)
