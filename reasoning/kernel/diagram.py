"""Weighted model counting and exact sampling, on an ordered decision diagram.

The atoms are decided one at a time. Two partial states that leave the same to be said of each
formula are one node, so a count of 256 atoms needs a node only for each total so far. The diagram
is small when the formulas form chains, and is given up when they are too entangled.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from math import exp, inf, log

import numpy as np
from numpy.typing import NDArray

from ..logic.evaluation import substitute
from ..logic.formula import FALSE, TRUE, Atom, Formula, as_literal
from ..provers.limits import Limits
from ..work import DIAGRAM_CELL
from .wide_counts import LiteralCount, literal_count

MAX_WORK = 4_000_000
"""The limit on nodes × formulas in progress, summed over the layers: about half a second."""
# The cost, in the same unit, of a layer and of rewriting one atom or connective of a formula.
_LAYER_WORK, _REWRITING_WORK = 300, 20

# The states of one formula. Those from OPEN up say what is left of it.
BROKEN, KEPT, OPEN = 0, 1, 2

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


class TooLargeError(Exception):
    """The diagram would take more than `MAX_WORK`, or than its limits allow."""


class Diagram:
    """The states over some formulas' atoms. Each weighs exp(-penalty) for a formula that it breaks.

    Attributes:
        atoms: The column of each atom in `draw`.
        log_weight: The logarithm of the mean weight of a state. If every penalty is infinite, that
            mean is the share of states that are models. With no model it is -inf.
        work: What building it took, in resolution steps.
    """

    def __init__(
        self, penalties: Sequence[tuple[Formula, float]], limits: Limits | None = None
    ) -> None:
        self._limits, self.work = limits or Limits(None, None), 0.0
        firm = (as_literal(formula) for formula, penalty in penalties if penalty == inf)
        self._fixed = dict(filter(None, firm))
        values = {atom: TRUE if value else FALSE for atom, value in self._fixed.items()}
        rests = [(substitute(formula, values), penalty) for formula, penalty in penalties]
        self.log_weight = -sum(penalty for rest, penalty in rests if rest is FALSE)
        self.log_weight -= len(values) * log(2)
        self._layers: list[tuple[Indices, Floats]] = []
        order = self._build([(rest, penalty) for rest, penalty in rests if rest.atoms])
        self.atoms = {atom: column for column, atom in enumerate([*order, *self._fixed])}
        self._normalise()

    @cached_property
    def chances(self) -> dict[Atom, float]:
        """The chance that each atom is true."""
        chances, reached = [], np.ones(1)
        for targets, shares in self._layers:
            flow = reached[:, None] * shares
            false, true = flow.sum(axis=0)
            chances.append(true / (false + true))
            reached = np.bincount(targets.ravel(), flow.ravel())
        return dict(zip(self.atoms, map(float, [*chances, *self._fixed.values()]), strict=True))

    def draw(self, count: int, rng: np.random.Generator) -> NDArray[np.bool_]:
        """Independent states, in proportion to their weights: a row for each."""
        columns = np.empty((len(self.atoms), count), bool)
        nodes = np.zeros(count, np.intp)
        for column, (targets, shares) in zip(columns, self._layers, strict=False):
            column[:] = rng.random(count) < shares[nodes, 1]
            nodes = targets[nodes, column.view(np.uint8)]
        columns[len(self._layers) :] = np.reshape([*self._fixed.values()], (-1, 1))
        return columns.T

    def _build(self, penalties: Sequence[tuple[Formula, float]]) -> list[Atom]:
        """Add a layer for each atom: for each node and value, the next node and a weight."""
        readers = [_reader(formula) for formula, _ in penalties]
        # A node is a row with the state of each formula in progress.
        nodes, in_progress = np.zeros((1, 0), np.int32), list[int]()
        order, cells = [], 0
        for atom, touched, finished in _schedule([formula for formula, _ in penalties]):
            order.append(atom)
            begun = [number for number in touched if number not in in_progress]
            in_progress += begun
            layer = _LAYER_WORK + len(nodes) * len(in_progress)
            layer += sum(readers[number].work for number in touched)
            cells += layer
            self.work = cells * DIAGRAM_CELL
            if cells > MAX_WORK or not self._limits.take(layer * DIAGRAM_CELL):
                raise TooLargeError
            edges = np.full((len(nodes), 2, len(in_progress)), OPEN, np.int32)
            edges[:, :, : nodes.shape[1]] = nodes[:, None]
            weights = np.full((len(nodes), 2), 0.5)
            for number in touched:
                states = edges[:, :, in_progress.index(number)]
                states[:] = readers[number].read(atom)[states[:, 0]]
                # A broken formula is paid for once, and then matters no more.
                weights[states == BROKEN] *= exp(-penalties[number][1])
                np.maximum(states, KEPT, out=states)
            going_on = [number not in finished for number in in_progress]
            in_progress = [number for number in in_progress if number not in finished]
            targets = np.zeros(weights.shape, np.intp)
            nodes, targets[weights > 0] = _distinct(edges[weights > 0][:, going_on])
            self._layers.append((targets, weights))
            if not len(nodes):
                self.log_weight = -inf
                break
        return order

    def _normalise(self) -> None:
        """From the last layer up, turn each edge's weight into the chance of taking it."""
        below = np.ones(1)
        for targets, weights in reversed(self._layers if self.log_weight > -inf else []):
            weights *= below[targets]
            below = weights.sum(axis=1)
            np.divide(weights, below[:, None], out=weights, where=weights > 0)
            self.log_weight += log(largest := below.max())
            below /= largest


def _distinct(rows: NDArray[np.int32]) -> tuple[NDArray[np.int32], Indices]:
    """The distinct rows, and where each row is among them. It is `np.unique`, but faster."""
    order = np.lexsort(rows.T) if rows.size else np.arange(len(rows))
    is_new = np.ones(len(rows), bool)
    is_new[1:] = (rows[order[1:]] != rows[order[:-1]]).any(axis=1)
    places = np.empty(len(rows), np.intp)
    places[order] = is_new.cumsum() - 1
    return rows[order[is_new]], places


def _schedule(formulas: Sequence[Formula]) -> Iterator[tuple[Atom, list[int], set[int]]]:
    """Each atom, with the formulas that have it and those of them that it finishes.

    The next atom comes from the formula in progress that has the fewest left, so that few are in
    progress at once.
    """
    users: defaultdict[Atom, list[int]] = defaultdict(list)
    for number, formula in enumerate(formulas):
        for atom in formula.atoms:
            users[atom].append(number)

    def undecided(atoms: Iterable[Atom]) -> Iterator[Atom]:
        return filter(users.__contains__, sorted(atoms, key=lambda atom: -len(users[atom])))

    queues, anywhere = [undecided(formula.atoms) for formula in formulas], undecided(users)
    left: dict[int, int] = {}
    while users:
        atom = next(queues[min(left, key=left.__getitem__)] if left else anywhere)
        touched = users.pop(atom)
        for number in touched:
            left[number] = left.get(number, len(formulas[number].atoms)) - 1
        finished = {number for number in touched if not left[number]}
        for number in finished:
            del left[number]
        yield atom, touched, finished


class _FormulaReader:
    """Reads any formula atom by atom. An open state is the formula that is left."""

    def __init__(self, formula: Formula) -> None:
        self._rests = [formula]

    @property
    def work(self) -> int:
        return _REWRITING_WORK * sum(rest.size for rest in self._rests)

    def read(self, atom: Atom) -> NDArray[np.int32]:
        """For each state, the next one if the atom is false and if it is true."""
        states: dict[Formula, int] = {FALSE: BROKEN, TRUE: KEPT}
        table = [[KEPT, KEPT]] * OPEN
        for rest in self._rests:
            after = (substitute(rest, {atom: value}) for value in (FALSE, TRUE))
            table.append([states.setdefault(each, len(states)) for each in after])
        self._rests = list(states)[OPEN:]
        return np.array(table, np.int32)


class _CountReader:
    """The same for a count of literals, much faster. State OPEN + n has n of them true so far."""

    def __init__(self, count: LiteralCount) -> None:
        self._count, self._unread = count, len(count.signs)
        self.work = 1

    def read(self, atom: Atom) -> NDArray[np.int32]:
        signs, least, most, negated = self._count
        highest = min(len(signs) - self._unread, most if most < len(signs) else least)
        true = np.arange(highest + 1)[:, None] + [not signs[atom], signs[atom]]
        self._unread, self.work = self._unread - 1, len(true)
        table = np.full((OPEN + len(true), 2), KEPT, np.int32)
        states = table[OPEN:]
        states[:] = OPEN + true
        states[(true > most) | (true + self._unread < least)] = KEPT if negated else BROKEN
        states[(true >= least) & (true + self._unread <= most)] = BROKEN if negated else KEPT
        return table


def _reader(formula: Formula) -> _FormulaReader | _CountReader:
    count = literal_count(formula)
    return _CountReader(count) if count else _FormulaReader(formula)
