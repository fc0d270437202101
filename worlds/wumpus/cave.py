"""The words, laws and prior of a Wumpus cave."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from ...reasoning import Atom, Formula, Law, Laws, all_of, any_of
from .. import Predicate

Cell = tuple[int, int]
"""A place in the cave, as (x, y). Both count from 1."""
HOME: Cell = (1, 1)
"""Where the agent starts, and where it must bring the gold."""
HAS_GOLD = Atom("has_gold")
"""The atom that the agent carries the gold."""

pit = Predicate("pit")
"""`pit(cell)` says that the cell holds a pit."""

wumpus = Predicate("wumpus")
"""`wumpus(cell)` says that the cell holds the wumpus."""

gold = Predicate("gold")
"""`gold(cell)` says that the gold lay in the cell at the start, even once it is taken."""

at = Predicate("at")
"""`at(cell)` says that the agent is in the cell."""

breeze = Predicate("breeze")
"""`breeze(cell)` says that a pit is next to the cell."""

stench = Predicate("stench")
"""`stench(cell)` says that the wumpus is next to the cell."""


@cache
def safe(cell: Cell) -> Formula:
    """The formula that `cell` holds neither a pit nor the wumpus."""
    return ~pit(cell) & ~wumpus(cell)


class Cave:
    """A square of cells. Away from home, each holds a pit by chance, and one holds the wumpus."""

    def __init__(self, size: int, pit_chance: float) -> None:
        self.size, self.pit_chance = size, pit_chance
        self.cells: list[Cell] = list(product(range(1, size + 1), range(1, size + 1)))
        self._adjacent = np.array(
            [[other in self.neighbours(cell) for other in self.cells] for cell in self.cells],
            dtype=np.float32,
        )
        kinds = (pit, wumpus, gold, at, breeze, stench)
        atoms = [kind(cell) for kind in kinds for cell in self.cells]
        self.laws = Laws(self._laws, [*atoms, HAS_GOLD], prior=self)

    def neighbours(self, cell: Cell) -> list[Cell]:
        x, y = cell
        around = [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]
        return [(x, y) for x, y in around if 1 <= x <= self.size and 1 <= y <= self.size]

    def draw(self, count: int, rng: np.random.Generator) -> NDArray[np.bool_]:
        return self.draw_given({}, count, rng)

    def draw_given(
        self, known: Mapping[Atom, bool], count: int, rng: np.random.Generator
    ) -> NDArray[np.bool_]:
        """States that fit the known literals, except that a breeze may be left with no pit."""

        def possible(kind: Predicate, sign: Predicate) -> list[bool]:
            return [
                cell != HOME
                and known.get(kind(cell), True)
                and all(known.get(sign(near), True) for near in self.neighbours(cell))
                for cell in self.cells
            ]

        def one_of(kind: Predicate, allowed: list[bool]) -> NDArray[np.bool_]:
            certain = [known.get(kind(cell), False) for cell in self.cells]
            places = np.flatnonzero(next(filter(any, (certain, allowed)), [0, 1]))
            return rng.choice(places, count)[:, None] == np.arange(len(self.cells))

        pits = (rng.random((count, len(self.cells))) < self.pit_chance) & possible(pit, breeze)
        smelt = [known.get(stench(cell), False) for cell in self.cells]
        beside_all = self._adjacent[smelt].all(axis=0)
        lair = one_of(wumpus, np.logical_and(beside_all, possible(wumpus, stench)).tolist())
        hoard = one_of(gold, [cell != HOME and known.get(gold(cell), True) for cell in self.cells])
        place = one_of(at, [known.get(at(cell), True) for cell in self.cells])
        signs = [cause @ self._adjacent > 0 for cause in (pits, lair)]
        carried = rng.random((count, 1)) < known.get(HAS_GOLD, 0.5)
        return np.hstack([pits, lair, hoard, place, *signs, carried])

    def _laws(self) -> Iterator[Law]:
        yield Law("home is safe, and holds no gold", safe(HOME) & ~gold(HOME))
        for kind, name in ((wumpus, "wumpus"), (gold, "gold"), (at, "agent")):
            places = list(map(kind, self.cells))
            apart = [~one | ~other for one, other in combinations(places, 2)]
            yield Law(f"the {name} is in exactly one cell", all_of([any_of(places), *apart]))
        for cell in self.cells:
            near = self.neighbours(cell)
            yield Law(
                f"{cell} is breezy exactly when a pit is next to it",
                breeze(cell).iff(any_of(map(pit, near))),
            )
            yield Law(
                f"{cell} stinks exactly when the wumpus is next to it",
                stench(cell).iff(any_of(map(wumpus, near))),
            )
