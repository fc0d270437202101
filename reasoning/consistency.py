"""Keeping beliefs consistent, with python-sat. Only a conflict comes out, never a model."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from .allowance import Allowance
from .errors import InputError
from .formula import Formula
from .laws import NO_LAWS, Laws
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
        """The beliefs to drop, each with the kept ones that it conflicts with.

        `beliefs` run from most to least worth keeping. One is dropped only if it conflicts with
        the laws and the kept beliefs before it.
        """
        literals = self._solver.literals(beliefs)
        kept = list(range(len(beliefs)))
        dropped: list[tuple[Formula, tuple[Formula, ...]]] = []
        while (core := self._core(literals, kept)) is not None:
            # Settle the earliest conflict first, since that may dissolve a later one.
            while core and (earlier := self._core(literals, kept[: kept.index(core[-1])])):
                core = earlier
            if not (core := self._shrink(literals, core)):
                raise InputError("the laws contradict each other")
            *rivals, loser = core
            kept.remove(loser)
            dropped.append((beliefs[loser], tuple(beliefs[rival] for rival in rivals)))
        return dropped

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
