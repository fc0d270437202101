"""Draws a Mesa space: its cells and agents as they are, or what one agent believes."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import product
from typing import Any

from ...reasoning.logic.formula import Atom
from ..arguments import Place
from ..facts import facts_scene
from ..scene import Opinion, Opinions, Scene, Shape
from .framing import WINDOW, Key, framed
from .layouts import Layout, Point, grid_layout
from .spaces import Space
from .vocabulary import Predicate, as_text

_FLOOR, _BELIEVED_EMPTY, _HOLE, _LINE = "#f4f1ea", "#cfe0f5", "#ffffff", "#9aa5b5"
_PREDICATE_COLOURS = ("#e8590c", "#2f9e44", "#495057", "#f2c230", "#9c36b5", "#15aabf")
_AGENT_COLOURS = ("#1c4f94", "#862e9c", "#087f5b", "#c2255c", "#5c4326", "#212529")
# A larger space gets one shape for its floor, and no labels, which would be too small to read.
# An agent's beliefs about such a grid are drawn only for a window of cells round the agent.
_MOST_CELLS_DRAWN = 256
_MOST_NODES_NAMED, _MOST_EDGES_DRAWN = 60, 3_000
_MOST_FACTS_LISTED = 24
_GAP = 0.03

_tile_at = lru_cache(1 << 15)(
    lambda x, y, **looks: Shape("rect", x + _GAP, y + _GAP, 1 - 2 * _GAP, 1 - 2 * _GAP, **looks)
)


class Picture:
    """Draws a space. With none, it lists the agents, and what one believes."""

    def __init__(self, space: Space, predicates: list[str], colours: Mapping[Any, str]) -> None:
        self._space, self._predicates = space, list(map(Predicate, predicates))
        self._colours: dict[Any, str] = {
            name: _PREDICATE_COLOURS[rank % len(_PREDICATE_COLOURS)]
            for rank, name in enumerate(predicates)
        } | dict(colours)
        self._given, self._kinds = set(colours), dict[type, None]()
        self._cells: dict[Place, Any] | None = None

    def of_truth(
        self,
        tests: Mapping[str, Callable[[Any], Any]],
        agents: Iterable[Any],
        names: Mapping[Any, str],
    ) -> Scene:
        """The cells of which each predicate is true, and the agents. `names` has the BDI agents."""
        layout, space = self._laid_out(), self._space
        if not layout.corners:
            return self._roll_call(list(agents), names)
        shapes = self._backdrop()
        for name, test in tests.items():
            colour = self._colours[name]
            shapes += [
                _tile_at(*at, colour=colour) for one, at in layout.corners.items() if test(one)
            ]
        crowds: defaultdict[Point | None, list[Any]] = defaultdict(list)
        for agent in agents:
            crowds[space.corner(space.cell_of(agent), layout)].append(agent)
        for corner, crowd in crowds.items():
            shapes += self._crowd(corner, crowd, names) if corner else ()
        key: Key = [("rect", name, self._colours[name]) for name in tests]
        key += [("circle", kind.__name__, self._colours[kind]) for kind in self._kinds]
        return framed(shapes, layout, key, shrink=not self._is_small)

    def of_beliefs(self, opinions: Opinions, stated: Iterable[Atom], agent: Any) -> Scene:
        """What an agent holds of the cells round it or, with no cells to show, of these atoms."""
        if not self._predicates:
            return facts_scene(list(dict.fromkeys(stated))[-_MOST_FACTS_LISTED:], opinions)
        layout, space = self._laid_out(), self._space
        here = None if agent is None else space.cell_of(agent)
        if is_window := space.is_grid and not self._is_small and here in layout.corners:
            cells = self._window(here)
            layout = grid_layout({cell: list(map(int, place)) for place, cell in cells.items()})
            shapes = [_tile_at(*corner, colour=_FLOOR) for corner in layout.corners.values()]
        else:
            cells, shapes = self._cells_to_show(stated), self._backdrop()
        for place, cell in cells.items():
            held = [(name, opinions(name(*place))) for name in self._predicates]
            known = [(name, opinion) for name, opinion in held if opinion]
            if known and (corner := space.corner(cell, layout)):
                shown = max(known, key=lambda one: _prominence(one[1]))
                shapes.append(self._opinion(corner, *shown))
        key = [("rect", f"no {' or '.join(self._predicates)}", _BELIEVED_EMPTY)]
        if corner := space.corner(here, layout):
            # The dot sits on the cell's corner, so that it hides nothing.
            colour, (x, y) = self._colour_of(type(agent)), corner
            shapes.append(Shape("circle", x - 0.1, y + 0.74, 0.36, 0.36, colour=colour))
            key.append(("circle", "it is here" if space.axes else f"at {_name(here)}", colour))
        return framed(shapes, layout, key, shrink=not (is_window or self._is_small))

    def of_state(self, known: Mapping[Atom, bool]) -> Scene:
        """A remembered state, as far as it was perceived."""
        about_cells = [atom for atom in known if atom.name in self._predicates and atom.args]
        if not about_cells:
            opinions = {atom: Opinion(value) for atom, value in known.items()}
            return facts_scene(list(known), Opinions(opinions.get))
        layout, space, shapes = self._laid_out(), self._space, self._backdrop()
        for atom in sorted(about_cells, key=known.__getitem__):
            if corner := space.corner(space.cell_at(atom.args), layout):
                colour = self._colours[atom.name] if known[atom] else _BELIEVED_EMPTY
                shapes.append(_tile_at(*corner, colour=colour))
        key: Key = [("rect", name, self._colours[name]) for name in self._predicates]
        return framed(shapes, layout, [*key, ("rect", "none", _BELIEVED_EMPTY)], shrink=True)

    def _laid_out(self) -> Layout:
        """The layout, made again once cells have come or gone."""
        if self._cells is not self._space.cells:
            self._cells, self._layout = self._space.cells, self._space.layout()
            self._is_small = len(self._cells) <= _MOST_CELLS_DRAWN
            self._floor = list(self._new_floor())
        return self._layout

    def _new_floor(self) -> Iterator[Shape]:
        layout, space = self._layout, self._space
        yield from (_line(*border) for border in layout.borders)
        if space.axes or (space.is_grid and not self._is_small):
            yield Shape("rect", 0, 0, layout.width, layout.height, colour=_FLOOR)
            if space.is_grid and layout.width % 1 == layout.height % 1 == 0:
                squares = product(range(int(layout.width)), range(int(layout.height)))
                filled = set(layout.corners.values())
                yield from (_tile_at(*one, colour=_HOLE) for one in squares if one not in filled)
            return
        yield from (_tile_at(*corner, colour=_FLOOR) for corner in layout.corners.values())
        if space.is_network and len(layout.corners) <= _MOST_NODES_NAMED:
            for cell, (x, y) in layout.corners.items():
                yield Shape("text", x - 0.6, y - 0.45, 2.2, 0.45, _name(cell)[:20])

    def _backdrop(self) -> list[Shape]:
        """A network's edges as they are now, and the empty cells."""
        corners, lines = self._layout.corners, {}
        for ends in self._space.edges():
            if all(end in corners for end in ends) and len(lines) < _MOST_EDGES_DRAWN:
                start, stop = sorted((corners[end][0] + 0.5, corners[end][1] + 0.5) for end in ends)
                lines[_line(start, stop)] = None
        return [*lines, *self._floor]

    def _cells_to_show(self, stated: Iterable[Atom]) -> Mapping[Place, Any]:
        """All the cells if they are few, and otherwise those that these atoms are about."""
        if self._is_small and not self._space.axes:
            return self._space.cells
        places = (atom.args for atom in stated if atom.name in self._predicates)
        return {place: self._space.cell_at(place) for place in places}

    def _window(self, here: Any) -> dict[Place, Any]:
        """A square of a large grid's cells round this one."""
        layout, cells = self._layout, self._space.cells
        middle = getattr(here, "coordinate", here)
        spans = []
        for at, corner, size in zip(
            middle, layout.corners[here], (layout.width, layout.height), strict=True
        ):
            before = int(corner) - max(min(int(corner) - WINDOW // 2, int(size) - WINDOW), 0)
            spans.append(list(map(str, range(at - before, at - before + WINDOW))))
        return {place: cells[place] for place in product(*spans) if place in cells}

    def _opinion(self, corner: Point, name: str, opinion: Opinion) -> Shape:
        if opinion.status == "known" and not opinion.value:
            return _tile_at(*corner, colour=_BELIEVED_EMPTY)
        # Where the key has one predicate, its name would only make the words smaller.
        words = ("no", "yes") if len(self._predicates) == 1 else (f"~{name}", name)
        return _tile_at(
            *corner, label=words[opinion.value], status=opinion.status, note=opinion.note
        )

    def _crowd(self, corner: Point, agents: list[Any], names: Mapping[Any, str]) -> Iterator[Shape]:
        """The agents of one cell, in rows. They leave its rim in sight."""
        across, side = math.ceil(math.sqrt(len(agents))), 0.4 if self._space.axes else 0.72
        (x, y), size, rim = corner, side / across, (1 - side) / 2
        is_labelled = self._is_small and across == 1 and not self._space.axes
        for rank, agent in enumerate(agents):
            left, foot = x + rim + rank % across * size, y + rim + rank // across * size
            name, colour = names.get(agent, ""), self._colour_of(type(agent))
            label = (name if 0 < len(name) <= 3 else str(agent.unique_id)) if is_labelled else ""
            yield Shape("circle", left, foot, size, size, label, "plain", "", colour, name)

    def _colour_of(self, kind: type) -> str:
        if kind not in self._kinds:
            rank = sum(one not in self._given for one in self._kinds)
            self._kinds[kind] = None
            self._colours.setdefault(kind, _AGENT_COLOURS[rank % len(_AGENT_COLOURS)])
        return self._colours[kind]

    def _roll_call(self, agents: list[Any], names: Mapping[Any, str]) -> Scene:
        across = max(4, math.ceil(math.sqrt(len(agents))))
        rows = max(3, math.ceil(len(agents) / across))
        shapes = [
            Shape(
                *("rect", 3 * (rank % across), rows - 1 - rank // across, 2.8, 0.85),
                label=names.get(agent) or as_text(getattr(agent, "name", agent.unique_id)),
                colour=self._colour_of(type(agent)),
                agent=names.get(agent, ""),
            )
            for rank, agent in enumerate(agents)
        ]
        return Scene(3 * across, rows, shapes)


def _name(cell: Any) -> str:
    return str(cell.unique_id) if hasattr(cell, "unique_id") else as_text(cell)


def _line(start: Point, stop: Point) -> Shape:
    return Shape("line", *start, stop[0] - start[0], stop[1] - start[1], colour=_LINE)


def _prominence(opinion: Opinion) -> tuple[bool, bool, bool]:
    """A cell shows one predicate: a mistake before a truth, and a guess before what is known."""
    return opinion.status == "wrong", opinion.value, opinion.status == "guessed"
