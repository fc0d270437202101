"""Draws a Mesa space: its cells and agents as they are, or what one agent believes."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import product
from typing import Any

from ...reasoning.logic.formula import Atom
from ..facts import facts_scene
from ..scene import Opinion, Opinions, Scene, Shape
from .vocabulary import Predicate

_FLOOR, _BELIEVED_EMPTY = "#f4f1ea", "#cfe0f5"
_PREDICATE_COLOURS = ("#e8590c", "#2f9e44", "#495057", "#f2c230", "#9c36b5", "#15aabf")
_AGENT_COLOURS = ("#1c4f94", "#862e9c", "#087f5b", "#c2255c", "#5c4326", "#212529")
# A larger grid gets one shape for its floor, and no labels, which would be too small to read.
# An agent's beliefs about it are drawn only for a window of cells round the agent.
_MOST_CELLS_DRAWN = 256
_MOST_FACTS_LISTED = 24
_WINDOW, _GAP = 9, 0.03

Place = tuple[str, ...]
"""A cell's coordinate, as an atom's arguments."""
Key = list[tuple[Any, str, str]]
"""For each entry, the kind of shape, its name and its colour."""


class Picture:
    """Draws these cells. With none, it lists the agents, and what one believes."""

    def __init__(
        self, cells: Mapping[Place, Any], predicates: list[str], colours: Mapping[Any, str]
    ) -> None:
        self._cells, self._predicates = cells, list(map(Predicate, predicates))
        self._colours: dict[Any, str] = {
            name: _PREDICATE_COLOURS[rank % len(_PREDICATE_COLOURS)]
            for rank, name in enumerate(predicates)
        } | dict(colours)
        self._given, self._kinds = set(colours), list[type]()
        self._corners, self._is_grid = _layout(list(cells.values()))
        self._width = 1 + max((x for x, _ in self._corners.values()), default=0)
        self._height = 1 + max((y for _, y in self._corners.values()), default=0)
        self._is_small = len(cells) <= _MOST_CELLS_DRAWN
        self._tile = lru_cache(1 << 15)(self._new_tile)
        self._floor = [Shape("rect", 0, 0, self._width, self._height, colour=_FLOOR)]
        if self._is_small or not self._is_grid:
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
        key: Key = [("rect", name, self._colours[name]) for name in tests]
        key += [("circle", kind.__name__, self._colour_of(kind)) for kind in self._kinds]
        return self._scene(shapes, key)

    def of_beliefs(self, opinions: Opinions, stated: Iterable[Atom], agent: Any) -> Scene:
        """What an agent holds of the cells round it or, with no cells to show, of these atoms."""
        if not self._predicates:
            return facts_scene(list(dict.fromkeys(stated))[-_MOST_FACTS_LISTED:], opinions)
        here = getattr(agent, "cell", None)
        window, shapes = self._window(here), []
        for place, cell in window.items():
            held = [(name, opinions(name(*place))) for name in self._predicates]
            known = [(name, opinion) for name, opinion in held if opinion]
            shown = max(known, key=lambda one: _prominence(one[1]), default=None)
            shapes.append(self._opinion(cell, *shown) if shown else self._tile(cell, colour=_FLOOR))
        if here in self._corners:
            x, y = self._corners[here]
            colour = self._colour_of(type(agent))
            shapes.append(Shape("circle", x + 0.3, y + 0.3, 0.4, 0.4, colour=colour))
        key = [("rect", f"no {' or '.join(self._predicates)}", _BELIEVED_EMPTY)]
        if len(window) == len(self._cells):
            return self._scene(shapes, key)
        where = f"at {here.coordinate}"  # pyright: ignore[reportOptionalMemberAccess]
        left, foot = (min(shape[axis] for shape in shapes) - _GAP for axis in (1, 2))
        moved = [shape._replace(x=shape.x - left, y=shape.y - foot) for shape in shapes]
        width, height = min(self._width, _WINDOW), min(self._height, _WINDOW)
        return _with_key(Scene(width, height, moved), [*key, ("circle", where, shapes[-1].colour)])

    def _window(self, here: Any) -> Mapping[Place, Any]:
        """All the cells or, of a large grid, a square of them round this one."""
        if here not in self._corners or not self._is_grid or self._is_small:
            return self._cells
        spans = [
            range(start := max(min(middle - _WINDOW // 2, int(size) - _WINDOW), 0), start + _WINDOW)
            for middle, size in zip(here.coordinate, (self._width, self._height), strict=True)
        ]
        places = product(*(list(map(str, span)) for span in spans))
        return {place: self._cells[place] for place in places if place in self._cells}

    def _opinion(self, cell: Any, name: str, opinion: Opinion) -> Shape:
        if opinion.status == "known" and not opinion.value:
            return self._tile(cell, colour=_BELIEVED_EMPTY)
        # Where the key has one predicate, its name would only make the words smaller.
        words = ("no", "yes") if len(self._predicates) == 1 else (f"~{name}", name)
        return self._tile(
            cell, label=words[opinion.value], status=opinion.status, note=opinion.note
        )

    def _new_tile(self, cell: Any, **looks: Any) -> Shape:
        x, y = self._corners[cell]
        return Shape("rect", x + _GAP, y + _GAP, 1 - 2 * _GAP, 1 - 2 * _GAP, **looks)

    def _crowd(self, cell: Any, agents: list[Any]) -> Iterator[Shape]:
        """The agents of one cell, in rows."""
        (x, y), across = self._corners[cell], math.ceil(math.sqrt(len(agents)))
        size = 0.8 / across
        for rank, agent in enumerate(agents):
            left, foot = x + 0.1 + rank % across * size, y + 0.1 + rank // across * size
            label = str(agent.unique_id) if self._is_small and across == 1 else ""
            yield Shape(
                "circle", left, foot, size, size, label, colour=self._colour_of(type(agent))
            )

    def _colour_of(self, kind: type) -> str:
        if kind not in self._kinds:
            self._kinds.append(kind)
            rank = sum(one not in self._given for one in self._kinds[:-1])
            self._colours.setdefault(kind, _AGENT_COLOURS[rank % len(_AGENT_COLOURS)])
        return self._colours[kind]

    def _scene(self, shapes: list[Shape], key: Key) -> Scene:
        """Pictures share one scale, so a large space shrinks to the size of a window on it."""
        scale = 1 if self._is_small else _WINDOW / max(self._width, self._height)
        scaled = [
            Shape._make((one.kind, *(scale * n for n in one[1:5]), *one[5:])) for one in shapes
        ]
        return _with_key(Scene(self._width * scale, self._height * scale, scaled), key)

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


def _with_key(scene: Scene, key: Key) -> Scene:
    """The scene, with the key in rows above it."""
    width = max(scene.width, _WINDOW / 2)
    letter, shapes = max(width, scene.height) / 40, list(scene.shapes)
    x, y, size = 0.0, scene.height + letter / 2, 1.5 * letter
    for kind, name, colour in key:
        if x and x + (len(name) + 3) * letter > width:
            x, y = 0.0, y + 2 * letter
        shapes.append(Shape(kind, x, y, size, size, colour=colour))
        shapes.append(Shape("text", x + size, y, (len(name) + 1) * letter, size, name))
        x += (len(name) + 4) * letter
    return Scene(width, y + size, shapes)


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
