"""Draws a Mesa space: its cells and agents as they are, or what one agent believes."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from ...reasoning.logic.formula import Atom
from ..scene import Opinion, Opinions, Scene, Shape, facts_scene

_FLOOR, _BELIEVED_EMPTY = "#f4f1ea", "#cfe0f5"
_PREDICATE_COLOURS = ("#e8590c", "#2f9e44", "#495057", "#f2c230", "#9c36b5", "#15aabf")
_AGENT_COLOURS = ("#1c4f94", "#862e9c", "#087f5b", "#c2255c", "#5c4326", "#212529")
# A larger grid gets one shape for its floor, and no labels, which would be too small to read.
_MOST_CELLS_DRAWN = 400
_MOST_FACTS_LISTED = 24

Place = tuple[str, ...]
"""A cell's coordinate, as an atom's arguments."""


class Picture:
    """Draws these cells. With none, it lists the agents, and what one believes."""

    def __init__(
        self, cells: Mapping[Place, Any], predicates: list[str], colours: Mapping[Any, str]
    ) -> None:
        self._cells, self._predicates = cells, predicates
        self._colours = {
            name: _PREDICATE_COLOURS[rank % len(_PREDICATE_COLOURS)]
            for rank, name in enumerate(predicates)
        } | dict(colours)
        self._kinds: list[type] = []
        self._corners, is_grid = _layout(list(cells.values()))
        self._width = 1 + max((x for x, _ in self._corners.values()), default=0)
        self._height = 1 + max((y for _, y in self._corners.values()), default=0)
        self._is_small = len(cells) <= _MOST_CELLS_DRAWN
        self._floor = [Shape("rect", 0, 0, self._width, self._height, colour=_FLOOR)]
        if self._is_small or not is_grid:
            self._floor = [self._tile(cell, colour=_FLOOR) for cell in cells.values()]

    def of_truth(self, tests: Mapping[str, Callable[[Any], Any]], agents: Iterable[Any]) -> Scene:
        """The cells of which each predicate is true, the agents, and a key."""
        if not self._cells:
            return self._roll_call(list(agents))
        shapes = list(self._floor)
        for name, test in tests.items():
            colour = self._colours[name]
            shapes += [self._tile(one, colour=colour) for one in self._cells.values() if test(one)]
        crowds: defaultdict[Any, list[Any]] = defaultdict(list)
        for agent in agents:
            if (cell := getattr(agent, "cell", None)) in self._corners:
                crowds[cell].append(agent)
        for cell, crowd in crowds.items():
            shapes += self._crowd(cell, crowd)
        key = [("rect", name, self._colours[name]) for name in tests]
        key += [("circle", kind.__name__, self._colour_of(kind)) for kind in self._kinds]
        return self._scene(shapes, key)

    def of_beliefs(self, opinions: Mapping[Atom, Opinion], agent: Any) -> Scene:
        """What an agent holds of each cell, and where it stands."""
        if not self._predicates:
            latest = list(opinions)[-_MOST_FACTS_LISTED:]
            return facts_scene(latest, Opinions(opinions.get))
        shown: dict[Any, tuple[str, Opinion]] = {}
        for atom, opinion in opinions.items():
            if atom.name in self._predicates and (cell := self._cells.get(atom.args)) is not None:
                held = shown.get(cell)
                if held is None or _prominence(opinion) > _prominence(held[1]):
                    shown[cell] = atom.name, opinion
        shapes = [*self._floor, *(self._opinion(cell, *one) for cell, one in shown.items())]
        if (cell := getattr(agent, "cell", None)) in self._corners:
            shapes += self._crowd(cell, [agent])
        return self._scene(shapes, [("rect", "known to be clear", _BELIEVED_EMPTY)])

    def _opinion(self, cell: Any, name: str, opinion: Opinion) -> Shape:
        if opinion.status == "known" and not opinion.value:
            return self._tile(cell, colour=_BELIEVED_EMPTY)
        label = name if opinion.value else f"~{name}"
        return self._tile(cell, label=label, status=opinion.status, note=opinion.note)

    def _tile(self, cell: Any, **looks: Any) -> Shape:
        x, y = self._corners[cell]
        return Shape("rect", x + 0.03, y + 0.03, 0.94, 0.94, **looks)

    def _crowd(self, cell: Any, agents: list[Any]) -> Iterator[Shape]:
        """The agents of one cell, in rows."""
        (x, y), across = self._corners[cell], math.ceil(math.sqrt(len(agents)))
        size = 0.8 / across
        for rank, agent in enumerate(agents):
            left, foot = x + 0.1 + rank % across * size, y + 0.1 + rank // across * size
            label = str(agent.unique_id) if self._is_small else ""
            yield Shape(
                "circle", left, foot, size, size, label, colour=self._colour_of(type(agent))
            )

    def _colour_of(self, kind: type) -> str:
        if kind not in self._kinds:
            self._kinds.append(kind)
        usual = _AGENT_COLOURS[self._kinds.index(kind) % len(_AGENT_COLOURS)]
        return self._colours.get(kind, usual)

    def _scene(self, shapes: list[Shape], key: list[tuple[Any, str, str]]) -> Scene:
        """The shapes, with the key in a row above them."""
        letters = sum(len(name) + 4 for _, name, _ in key)
        letter = min(self._width / max(letters, 1), max(self._width, self._height) / 36)
        x, y, size = 0.0, self._height + letter / 2, 1.5 * letter
        for kind, name, colour in key:
            shapes.append(Shape(kind, x, y, size, size, colour=colour))
            shapes.append(Shape("text", x + size, y, (len(name) + 1) * letter, size, name))
            x += (len(name) + 4) * letter
        return Scene(self._width, y + size, shapes)

    def _roll_call(self, agents: list[Any]) -> Scene:
        across = max(4, math.ceil(math.sqrt(len(agents))))
        rows = max(3, math.ceil(len(agents) / across))
        shapes = [
            Shape(
                *("rect", 3 * (rank % across), rows - 1 - rank // across, 2.8, 0.85),
                label=str(getattr(agent, "name", agent.unique_id)),
                colour=self._colour_of(type(agent)),
            )
            for rank, agent in enumerate(agents)
        ]
        return Scene(3 * across, rows, shapes)


def _prominence(opinion: Opinion) -> tuple[bool, bool, bool]:
    """A cell shows one predicate: a mistake before a truth, and a guess before what is known."""
    return opinion.status == "wrong", opinion.value, opinion.status == "guessed"


def _layout(cells: list[Any]) -> tuple[dict[Any, tuple[float, ...]], bool]:
    """The lower left corner of each cell, and whether the cells fill a rectangle."""
    places = [cell.coordinate for cell in cells]
    if all(isinstance(one, tuple) and list(map(type, one)) == [int, int] for one in places):
        # A hexagon of Mesa's has six neighbours, and every other row lies half a cell across.
        is_hex = max((len(cell.connections) for cell in cells), default=0) == 6
        corners = ((x + is_hex * (1 - y % 2) / 2, y) for x, y in places)
        return dict(zip(cells, corners, strict=True)), not is_hex
    import networkx as nx

    ranks = {cell: rank for rank, cell in enumerate(cells)}
    graph = nx.Graph({ranks[one]: [*map(ranks.get, one.connections.values())] for one in cells})
    reach = 1.5 * math.sqrt(len(cells))
    spread = nx.spring_layout(graph, seed=0, scale=reach, center=(reach, reach))
    return {cell: tuple(spread[rank].round(2).tolist()) for cell, rank in ranks.items()}, False
