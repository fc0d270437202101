"""The states that some formulas allow: drawn alike, or what they all agree on."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from math import ceil, inf

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from ...reasoning import work
from ...reasoning.kernel.diagram import Diagram, TooLargeError
from ...reasoning.kernel.models import some_models
from ...reasoning.logic.formula import FALSE, TRUE, Atom, Formula, atoms_of, negate
from ...reasoning.logic.laws import NO_LAWS, Laws
from ...reasoning.provers.limits import Limits
from ...reasoning.provers.sat import WarmSolver

_MOST_BY_SOLVER = 64


class Sampler:
    """Draws models of some formulas.

    All are equally likely, unless they are too entangled to count within the limits. A SAT solver
    then finds some, which are varied but no fair sample.
    """

    def __init__(self, formulas: Sequence[Formula], limits: Limits) -> None:
        self.atoms, self._formulas, self._limits = atoms_of(formulas), formulas, limits
        self._diagram = None
        with suppress(TooLargeError), limits.at_most(limits.left / 2):
            self._diagram = Diagram([(formula, inf) for formula in formulas], limits)

    def draw(self, count: int, rng: np.random.Generator) -> dict[Atom, NDArray[np.bool_]]:
        """Each atom's values in so many models. If none is found, the result is empty."""
        atoms, diagram = self.atoms, self._diagram
        if diagram is None:
            laws = Laws(self._formulas, atoms)
            rows = some_models(laws, min(count, _MOST_BY_SOLVER), rng, self._limits)
            rows = np.resize(rows, (count, len(atoms))) if len(rows) else rows
            return dict(zip(atoms, rows.T, strict=False))
        if diagram.log_weight == -inf:
            return {}
        self._limits.spend(ceil(len(atoms) * count * work.DRAWN_VALUE))
        drawn = dict(zip(diagram.atoms, diagram.draw(count, rng).T, strict=True))
        return {atom: drawn[atom] if atom in drawn else rng.random(count) < 0.5 for atom in atoms}


def independent_parts(formulas: Iterable[Formula]) -> list[list[Formula]]:
    """The formulas, in groups that have no atom in common."""
    formulas, linked = list(formulas), nx.utils.UnionFind()
    for formula in formulas:
        linked.union(*formula.atoms)
    parts: dict[object, list[Formula]] = {}
    for formula in formulas:
        parts.setdefault(linked[formula.atoms[0]] if formula.atoms else None, []).append(formula)
    return list(parts.values())


class Models:
    """Asks a SAT solver about the models of `formulas`, which may be replaced between calls."""

    _WORK_PER_CALL = 100_000

    def __init__(self, formulas: Sequence[Formula], laws: Laws = NO_LAWS) -> None:
        self._solver, self.formulas = WarmSolver(laws), list(formulas)

    @property
    def work(self) -> float:
        return self._solver.work

    def allow(self, *more: Formula) -> bool:
        """Whether some model has these true as well. What is too hard to decide is allowed."""
        return self._solve(*more) is not False

    def one_with(self, wishes: Iterable[Formula], atoms: Iterable[Atom]) -> set[Atom] | None:
        """Which of these atoms are true in a model that keeps each wish in turn, if it can."""
        kept = list(wishes)
        if not self._solve(*kept):
            wishes, kept = kept, []
            for wish in wishes:
                kept += [wish] if self._solve(*kept, wish) else []
            if not self._solve(*kept):
                return None
        return set(filter(self._solver.model().__contains__, atoms))

    def agree_on(self, atoms: Iterable[Atom]) -> dict[Atom, bool]:
        """Those of the atoms that have the same value in every model."""
        if not self._solve():
            return {}
        model = self._solver.model()
        agreed = {atom: atom in model for atom in atoms}
        for atom in list(agreed):
            if atom not in agreed or (found := self._differs(atom, agreed[atom])) is False:
                continue
            if found:
                model = self._solver.model()
                agreed = {one: value for one, value in agreed.items() if (one in model) == value}
            agreed.pop(atom, None)
        return agreed

    def _differs(self, atom: Atom, value: bool) -> bool | None:
        return self._solve(negate(atom) if value else atom)

    def _solve(self, *more: Formula) -> bool | None:
        assumed = self._solver.literals([*self.formulas, *more])
        return self._solver.solve(assumed, Limits(self._WORK_PER_CALL, None))


def constants(values: Mapping[Atom, bool]) -> dict[Atom, Formula]:
    """The values in the form that `substitute` takes."""
    return {atom: TRUE if value else FALSE for atom, value in values.items()}
