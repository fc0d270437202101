"""Keeping beliefs consistent, with python-sat. Only a conflict comes out, never a model."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from .allowance import Allowance
from .errors import InputError
from .formula import Formula
from .laws import NO_LAWS, Laws
from .resolution.propagation import LawIndex
from .sat import WarmSolver


class ConsistencyChecker:
    """Finds conflicts among beliefs, given the laws. Any number of agents may share one.

    `work` counts the solver's propagations so far.
    """

    def __init__(self, laws: Laws = NO_LAWS) -> None:
        self.laws = laws
        self.work = 0

    @cached_property
    def _solver(self) -> WarmSolver:
        return WarmSolver(self.laws)

    def conflict(self, beliefs: Sequence[Formula]) -> tuple[Formula, ...] | None:
        """Beliefs that cannot all be true, though any fewer of them can; None if all can be."""
        literals = self._solver.literals(beliefs)
        core = self._core(literals, range(len(beliefs)))
        return None if core is None else tuple(beliefs[i] for i in self._shrink(literals, core))

    def give_up(self, beliefs: Sequence[Formula]) -> list[tuple[Formula, tuple[Formula, ...]]]:
        """The beliefs to drop, each with kept ones that it conflicts with.

        `beliefs` run from most to least worth keeping. One is dropped only if it conflicts with
        the laws and the kept beliefs before it.
        """
        literals = self._solver.literals(beliefs)
        places = range(len(beliefs))
        rivals = self._plain_clashes(beliefs)
        while (core := self._core(literals, [i for i in places if i not in rivals])) is not None:
            if not core:
                raise InputError("the laws contradict each other")
            loser = core.pop()
            # Whatever was dropped for the loser's sake gets another chance.
            rivals = {place: others for place, others in rivals.items() if loser not in others}
            rivals[loser] = core
        return [(beliefs[i], tuple(beliefs[j] for j in rivals[i])) for i in sorted(rivals)]

    def _plain_clashes(self, beliefs: Sequence[Formula]) -> dict[int, list[int]]:
        """Literals that an earlier one rules out by a single law clause.

        Most news overturns a belief in just this way, and a look-up is cheaper than the solver.
        """
        index = self.laws.shared(LawIndex)
        rivals: dict[int, list[int]] = {}
        denied_by: dict[int, int] = {}
        denied: set[int] = set()
        for place, literal in enumerate(map(index.laws.form.literals.get, beliefs)):
            if literal is None:
                continue
            implied = short[0] if (short := index.short[literal ^ 1]) else ()
            if literal in denied:
                rivals[place] = [denied_by[literal]]
            elif denied.isdisjoint(implied):
                denied.add(literal ^ 1)
                denied_by.setdefault(literal ^ 1, place)
            else:
                rivals[place] = [min(denied_by[each] for each in denied.intersection(implied))]
        return rivals

    def _core(self, literals: list[int], places: Sequence[int]) -> list[int] | None:
        """Some of these places, in order, whose beliefs conflict; None if they are consistent."""
        allowance = Allowance(None, None)
        consistent = self._solver.solve([literals[place] for place in places], allowance)
        self.work += allowance.spent
        if consistent:
            return None
        core = self._solver.core()
        first = {literals[place]: place for place in reversed(places) if literals[place] in core}
        return sorted(first.values())

    def _shrink(self, literals: list[int], core: list[int]) -> list[int]:
        for place in core[::-1]:
            if place in core:
                smaller = self._core(literals, [other for other in core if other != place])
                core = core if smaller is None else smaller
        return core
