"""Where a picture puts the cells of a space. A cell is a square of side 1."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, product
from typing import Any

import numpy as np

Point = tuple[float, float]
Ticks = list[tuple[float, str]]
"""Along an axis: where each label goes, and its text."""

_MOST_TICKS = 12
_NODE_SPACING = 1.7
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
# Springs take a time that grows with the square of the nodes.
_MOST_NODES_SPRUNG = 400


@dataclass
class Layout:
    """The lower left corner of each cell, in a box that begins at (0, 0).

    Attributes:
        ticks: For the lower edge, and for the left one.
        borders: Lines that are drawn under the cells.
    """

    corners: dict[Any, Point]
    width: float
    height: float
    ticks: tuple[Ticks, Ticks] = field(default_factory=lambda: ([], []))
    borders: Sequence[tuple[Point, Point]] = ()

    @classmethod
    def around(cls, corners: Mapping[Any, Point]) -> Layout:
        """The smallest box that holds cells with these corners."""
        left, foot = (min((one[axis] for one in corners.values()), default=0) for axis in (0, 1))
        moved = {cell: (x - left, y - foot) for cell, (x, y) in corners.items()}
        width, height = (max((one[axis] for one in moved.values()), default=0) for axis in (0, 1))
        return cls(moved, width + 1, height + 1)


def grid_layout(coordinates: Mapping[Any, Sequence[int]], shifted: str = "") -> Layout:
    """Cells by their coordinates. Layers beyond two dimensions lie side by side.

    In a hexagonal grid, every other one of the `shifted` "rows" or "columns" lies half a cell on.
    """
    padded = {cell: (*one, 0)[: max(len(one), 2)] for cell, one in coordinates.items()}
    xs, ys = (
        range(min(along, default=0), max(along, default=0) + 1)
        for along in ([one[axis] for one in padded.values()] for axis in (0, 1))
    )
    layers = sorted({one[2:] for one in padded.values()})
    starts = {layer: rank * (len(xs) + 1) for rank, layer in enumerate(layers)}
    corners = {
        cell: (
            starts[tuple(layer)] + x - xs.start + (shifted == "rows") * (1 - y % 2) / 2,
            y - ys.start + (shifted == "columns") * (1 - x % 2) / 2,
        )
        for cell, (x, y, *layer) in padded.items()
    }
    layout = Layout.around(corners)
    across = [
        (start + len(xs) / 2, f"x,y,{','.join(map(str, one))}") for one, start in starts.items()
    ]
    layout.ticks = across if len(layers) > 1 else _whole_ticks(xs), _whole_ticks(ys)
    return layout


def _whole_ticks(numbers: range) -> Ticks:
    every = max(int(_round_step(len(numbers))), 1)
    return [(one - numbers.start + 0.5, str(one)) for one in numbers if one % every == 0]


def real_ticks(low: float, high: float, scale: float) -> Ticks:
    """Round numbers from `low` to `high`, on an axis with `scale` cells to one of their units."""
    every = _round_step(2 * (high - low))
    multiples = range(math.ceil(low / every), math.floor(high / every + 1e-9) + 1)
    return [((one * every - low) * scale, f"{one * every:g}") for one in multiples]


def _round_step(span: float) -> float:
    least = (span or 1) / _MOST_TICKS
    power = 10 ** math.floor(math.log10(least))
    return next(power * one for one in (1, 2, 5, 10) if power * one >= least)


def first_corners(graph: Any, given: Mapping[Any, Sequence[float]] | None) -> dict[Any, Point]:
    """A corner for each node: near its `given` position, or else near its neighbours."""
    import networkx as nx

    if given is None and len(graph) > _MOST_NODES_SPRUNG:
        by_nearness = nx.dfs_preorder_nodes(graph)
        return {node: _on_spiral((0, 0), rank, 1.0) for rank, node in enumerate(by_nearness, 1)}
    wanted = given or nx.spring_layout(nx.Graph(graph), k=2 / math.sqrt(len(graph) or 1), seed=0)
    points = np.array([wanted[node][:2] for node in graph], float).reshape(-1, 2)
    span = np.ptp(points, axis=0).max() if len(points) else 0
    points *= 1.5 * _NODE_SPACING * math.sqrt(len(points)) / (span or 1)
    spots = _Spots(())
    return {node: spots.take(point) for node, point in zip(graph, points.tolist(), strict=True)}


def grown_corners(graph: Any, earlier: Mapping[Any, Point]) -> dict[Any, Point]:
    """The nodes stay where they were, and each new one goes beside its neighbours."""
    corners = {node: earlier[node] for node in graph if node in earlier}
    spots = _Spots(corners.values())
    for node in (node for node in graph if node not in earlier):
        near = [corners[other] for other in graph[node] if other in corners] or [(0, 0)]
        corners[node] = spots.take(np.mean(near, axis=0).tolist())
    return corners


class _Spots:
    """Keeps nodes apart."""

    def __init__(self, taken: Iterable[Point]) -> None:
        self._taken: defaultdict[tuple[int, ...], list[Point]] = defaultdict(list)
        for point in taken:
            self._taken[self._square(point)].append(point)

    def take(self, wanted: Sequence[float]) -> Point:
        spiral = (_on_spiral(wanted, turn, 0.5) for turn in count())
        point = next(filter(self._is_free, spiral))
        self._taken[self._square(point)].append(point)
        return point

    def _is_free(self, point: Point) -> bool:
        squares = product(*((one - 1, one, one + 1) for one in self._square(point)))
        near = (other for square in squares for other in self._taken.get(square, ()))
        return all(math.dist(point, other) >= _NODE_SPACING for other in near)

    def _square(self, point: Point) -> tuple[int, ...]:
        return tuple(math.floor(one / _NODE_SPACING) for one in point)


def _on_spiral(centre: Sequence[float], turn: int, spacing: float) -> Point:
    radius, angle = spacing * math.sqrt(turn), turn * _GOLDEN_ANGLE
    x, y = centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)
    return round(x, 2), round(y, 2)


def voronoi_layout(centroids: Mapping[Any, Sequence[float]]) -> Layout:
    """Each cell at its centroid, inside the borders of its region."""
    from scipy.spatial import KDTree, Voronoi

    points = np.array([one[:2] for one in centroids.values()], float)
    low, span = points.min(axis=0), np.ptp(points, axis=0)
    nearest = KDTree(points).query(points, 2)[0][:, 1]
    # The cells may overlap where a few centroids lie far closer than the rest.
    scale = 1.3 / (np.quantile(nearest, 0.1) or 1) if len(points) > 1 else 1
    scale = min(scale, 5 * math.sqrt(len(points)) / (span.max() or 1))
    centres, (width, height) = (points - low) * scale + 1, (span * scale + 2).tolist()
    # Mirror images beyond each side close the outer regions along the sides.
    sides = ((-1, 1), (0, 0)), ((1, -1), (0, 0)), ((-1, 1), (2, 0)), ((1, -1), (0, 2))
    mirrors = [centres * flip + np.multiply(shift, (width, height)) for flip, shift in sides]
    regions = Voronoi(np.vstack([centres, *mirrors]))
    borders = [
        tuple(map(tuple, regions.vertices[ridge].round(2).tolist()))
        for owners, ridge in zip(regions.ridge_points, regions.ridge_vertices, strict=True)
        if min(owners) < len(points)
    ]
    corners = dict(zip(centroids, map(tuple, (centres - 0.5).round(2).tolist()), strict=True))
    xs, ys = (
        real_ticks(start - 1 / scale, start + length + 1 / scale, scale)
        for start, length in zip(low.tolist(), span.tolist(), strict=True)
    )
    return Layout(corners, width, height, (xs, ys), borders)  # pyright: ignore[reportArgumentType]
