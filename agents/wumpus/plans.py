"""Explore cells that are safe, or seem so, until the gold turns up."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import networkx as nx

from ...worlds.wumpus import HAS_GOLD, HOME, Cell, Go, Grab, at, gold, safe
from .. import Achieve, Mind, PlanFailure, Plans, Steps

plans = Plans()
"""The plans that fetch the gold, or go home without it if no cell seems safe."""


@dataclass(frozen=True)
class Reach:
    """The goal of standing in a cell."""

    cell: Cell


@plans.achieve(Achieve)
def fetch_the_gold(mind: Mind, goal: Achieve) -> Steps:
    """Enter unexplored cells that seem safe until the gold is found, then go home."""
    while HAS_GOLD not in mind.beliefs:
        if (yield mind.ask(gold(_here(mind)))):
            yield Grab()
            continue
        unexplored = [cell for cell in _routes(mind) if not _explored(mind, cell)]
        # The gold lies behind one of the ways on, and nothing tells which.
        rules: Any = mind.rules
        prize = rules.gold / max(len(unexplored), 1)
        cell = yield mind.which(safe, unexplored, stake=rules.death, prize=prize)
        if cell is None:
            raise PlanFailure("no unexplored cell is safe enough to enter")
        yield Reach(cell)
    yield Reach(HOME)


@plans.on_failure(Achieve)
def retreat(mind: Mind, goal: Achieve, failure: PlanFailure) -> Steps:
    """Go home without the gold."""
    yield Reach(HOME)


@plans.achieve(Reach)
def walk(mind: Mind, goal: Reach) -> Steps:
    """Follow the shortest route through explored cells."""
    route = _routes(mind).get(goal.cell)
    if route is None:
        raise PlanFailure(f"no known way leads to {goal.cell}")
    for cell in route[1:]:
        yield Go(*cell)


def _here(mind: Mind) -> Cell:
    for cell in mind.rules.objects:
        if at(cell) in mind.beliefs:
            return cell
    raise PlanFailure("the agent has forgotten where it is")


def _explored(mind: Mind, cell: Cell) -> bool:
    return mind.believes(safe(cell))


def _routes(mind: Mind) -> dict[Cell, list[Cell]]:
    """The shortest way to each cell through explored ones, nearest first."""
    cells = mind.rules.objects
    ways = nx.DiGraph()
    ways.add_node(_here(mind))
    ways.add_edges_from(
        (cell, near)
        for cell in cells
        if _explored(mind, cell)
        for near in cells
        if abs(cell[0] - near[0]) + abs(cell[1] - near[1]) == 1
    )
    return nx.single_source_shortest_path(ways, _here(mind))
