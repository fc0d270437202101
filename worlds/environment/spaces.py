"""One view of each kind of space that Mesa has: its cells, who is where, and their layout."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Sequence
from itertools import product
from numbers import Real
from typing import Any

from ...reasoning.errors import InputError
from ..arguments import Place, flattened, spelt
from .layouts import (
    Layout,
    Point,
    first_corners,
    grid_layout,
    grown_corners,
    real_ticks,
    voronoi_layout,
)

# A continuous space is drawn as if it had this many cells along its longer side.
_SAMPLES_ACROSS = 16


class Space:
    """A model's space. This class itself is that of a model with none.

    Attributes:
        cells: By its place, what each cell is to a function in the `cells` of an `Environment`.
        is_grid: Whether the cells are named by two whole numbers, and lie side by side.
        is_network: Whether they are nodes, which are drawn with their names.
        axes: For a continuous space, how many numbers name a point. Otherwise 0.
    """

    is_grid = is_network = False
    axes = 0

    def __init__(self, space: Any = None) -> None:
        self._space = space
        self.cells: dict[Place, Any] = {}
        self._places: dict[int, Place] = {}
        self.refresh()

    def refresh(self) -> bool:
        """Take note of the cells that were added or removed. Return whether there were any."""
        return False

    def place_of(self, cell: Any) -> Place:
        """The arguments that a cell or a point puts in an atom."""
        return self._places.get(id(cell)) or spelt(cell)

    def cell_at(self, place: Place) -> Any:
        """The cell with these arguments, or None."""
        return self.cells.get(place)

    def cell_of(self, agent: Any) -> Any:
        """The cell that the agent is in, or None."""
        return agent.pos

    def edges(self) -> Iterable[tuple[Any, Any]]:
        """The pairs of cells to draw a line between."""
        return ()

    def layout(self) -> Layout:
        """Where to draw the cells."""
        return Layout({}, 0, 0)

    def corner(self, cell: Any, layout: Layout) -> Point | None:
        """Where to draw a cell, if it is one of this space's."""
        return layout.corners.get(cell)

    def _index(self, cells: Iterable[Any]) -> None:
        self.cells = {spelt(cell): cell for cell in cells}
        self._places = {id(cell): place for place, cell in self.cells.items()}


class _Cells(Space):
    """A space of `mesa.discrete_space`."""

    _listed: Any = None

    def refresh(self) -> bool:
        # Mesa makes this collection anew after any cell is added or removed.
        if self._listed is self._space.all_cells:
            return False
        self._listed = self._space.all_cells
        self._index(self._space)
        return True

    def cell_of(self, agent: Any) -> Any:
        return getattr(agent, "cell", None)


class _Grid(_Cells):
    def __init__(self, space: Any) -> None:
        super().__init__(space)
        self.is_grid = len(space.dimensions) == 2

    def layout(self) -> Layout:
        shifted = "rows" if _is_a(self._space, "mesa.discrete_space", "HexGrid") else ""
        return grid_layout({cell: cell.coordinate for cell in self._space}, shifted)


class _Voronoi(_Cells):
    def layout(self) -> Layout:
        # Mesa 3.5 names a cell by its number, and gives it a position.
        return voronoi_layout({cell: _position(cell) or cell.coordinate for cell in self._space})


class _Nodes(Space):
    """A network is laid out once. Later nodes find room among the first."""

    is_network = True
    _corners: dict[Any, Point] | None = None

    def layout(self) -> Layout:
        import networkx as nx

        graph = nx.Graph()
        graph.add_nodes_from(self.cells.values())
        graph.add_edges_from(self.edges())
        if self._corners:
            self._corners = grown_corners(graph, self._corners)
        else:
            given: dict[Any, Any] = {cell: self._given_position(cell) for cell in graph}
            self._corners = first_corners(graph, given if all(given.values()) else None)
        return Layout.around(self._corners)

    def _given_position(self, cell: Any) -> Sequence[float] | None:
        """A node's attribute `pos`, as networkx writes it, or else its name if that is a point."""
        node, graph = getattr(cell, "coordinate", cell), getattr(self._space, "G", self._space)
        attributes = graph.nodes[node] if hasattr(graph, "nodes") and node in graph else {}
        return _point(attributes.get("pos", node))


class _CellNetwork(_Nodes, _Cells):
    def edges(self) -> Iterable[tuple[Any, Any]]:
        return ((cell, other) for cell in self._space for other in cell.connections.values())


class _Graph(_Nodes):
    """A `NetworkGrid`, or a bare graph of networkx."""

    _listed: list[Any] | None = None

    def refresh(self) -> bool:
        self._graph = getattr(self._space, "G", self._space)
        if (nodes := list(self._graph)) == self._listed:
            return False
        self._listed = nodes
        self._index(nodes)
        return True

    def cell_of(self, agent: Any) -> Any:
        """In a bare graph, a node may also be an agent or its number."""
        own = (agent, agent.unique_id) if self._graph is self._space else ()
        return next((node for node in (agent.pos, *own) if node in self._graph), None)

    def edges(self) -> Iterable[tuple[Any, Any]]:
        return self._graph.edges()


class _OlderGrid(Space):
    """A grid of `mesa.space`, whose cells are pairs of numbers."""

    is_grid = True

    def __init__(self, space: Any) -> None:
        super().__init__(space)
        self._index(product(range(space.width), range(space.height)))

    def layout(self) -> Layout:
        shifted = "columns" if _is_a(self._space, "mesa.space", "_HexGrid") else ""
        return grid_layout({cell: cell for cell in self.cells.values()}, shifted)


class _Continuous(Space):
    """Any point is a cell. The picture shows the first two axes, and samples the predicates."""

    def __init__(self, space: Any) -> None:
        super().__init__(space)
        bounds = getattr(space, "dimensions", None)
        if bounds is None:
            bounds = (space.x_min, space.x_max), (space.y_min, space.y_max)
        self._bounds = [(float(low), float(high)) for low, high in bounds]
        self.axes = len(self._bounds)
        self._scale = _SAMPLES_ACROSS / (max(high - low for low, high in self._bounds[:2]) or 1)

    def cell_at(self, place: Place) -> Any:
        return tuple(map(float, place))

    def cell_of(self, agent: Any) -> Any:
        return _position(agent) or _point(agent.pos)

    def layout(self) -> Layout:
        shown = [*self._bounds, (0, 1 / self._scale)][:2]
        width, height = (max((high - low) * self._scale, 1) for low, high in shown)
        xs, ys = (real_ticks(low, high, self._scale) for low, high in shown)
        layout = Layout({}, width, height, (xs, ys if self.axes > 1 else []))
        middle = [(low + high) / 2 for low, high in self._bounds]
        for corner in product(range(math.floor(width)), range(math.floor(height))):
            point = [
                low + (at + 0.5) / self._scale for at, (low, _) in zip(corner, shown, strict=True)
            ]
            layout.corners[tuple((point + middle[2:])[: self.axes])] = corner
        return layout

    def corner(self, cell: Any, layout: Layout) -> Point | None:
        if cell is None or not all(map(math.isfinite, cell)):
            return None
        x, y, *_ = (
            *((at - low) * self._scale for at, (low, _) in zip(cell, self._bounds, strict=False)),
            0.5,
        )
        is_inside = 0 <= x <= layout.width and 0 <= y <= layout.height
        return (round(x - 0.5, 2), round(y - 0.5, 2)) if is_inside else None


_VIEWS: list[tuple[str, str, type[Space]]] = [
    ("mesa.discrete_space", "Grid", _Grid),
    ("mesa.discrete_space", "VoronoiGrid", _Voronoi),
    ("mesa.discrete_space", "DiscreteSpace", _CellNetwork),
    ("mesa.experimental.continuous_space", "ContinuousSpace", _Continuous),
    ("mesa.space", "ContinuousSpace", _Continuous),
    ("mesa.space", "_Grid", _OlderGrid),
    ("mesa.space", "NetworkGrid", _Graph),
    ("networkx", "Graph", _Graph),
]


def space_of(model: Any) -> Any:
    """The space among the model's attributes, if any. A newer kind comes before an older."""
    spaces = [one for one in vars(model).values() if _view_type(one)]
    return min(spaces, key=_rank, default=None)


def view_of(space: Any) -> Space:
    """The view of a space, which may be None."""
    if (kind := Space if space is None else _view_type(space)) is None:
        raise InputError(f"space: expected a space of Mesa's, or a graph; got {space!r:.60}")
    return kind(space)


def _view_type(space: Any) -> type[Space] | None:
    return next((view for module, name, view in _VIEWS if _is_a(space, module, name)), None)


def _rank(space: Any) -> int:
    modules = [module for module, _, _ in _VIEWS]
    return min(modules.index(module) for module, name, _ in _VIEWS if _is_a(space, module, name))


def _is_a(thing: Any, module: str, name: str) -> bool:
    """Mesa is not imported here. A model that has such a thing has imported its module."""
    return isinstance(thing, getattr(sys.modules.get(module), name, ()))


def _position(thing: Any) -> tuple[float, ...] | None:
    try:
        return _point(thing.position)
    except (AttributeError, KeyError, ValueError):  # It is not in a continuous space.
        return None


def _point(value: Any) -> tuple[float, ...] | None:
    numbers = flattened([value])
    is_point = len(numbers) > 1 or hasattr(value, "__len__")
    if is_point and numbers and all(isinstance(one, Real) for one in numbers):
        return tuple(map(float, numbers))
    return None
