"""Keeps beliefs consistent, with python-sat. Callers see conflicts, but never a model."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from functools import cached_property

from .. import work
from ..errors import InputError
from ..logic.evaluation import holds
from ..logic.formula import Atom, Formula
from ..logic.laws import NO_LAWS, Laws
from .limits import Limits
from .resolution.propagation import LawIndex
from .sat import WarmSolver

# Stale beliefs can form a pigeonhole problem, such as more covered blocks than blocks to cover
# them. That takes any solver exponential time, so each call has a limit.
LEAST_WORK, PASSES_OVER_THE_VARIABLES = 400, 6


class Witness:
    """A model of the laws. It can test beliefs, but its atoms cannot be read."""

    def __init__(self, state: Container[Atom]) -> None:
        self._state = state

    def satisfies(self, beliefs: Iterable[Formula]) -> bool:
        """Whether all the beliefs are true in it, which shows that they are consistent."""
        return all(holds(belief, self._state) for belief in beliefs)


class ConsistencyChecker:
    """Finds conflicts among beliefs, given the laws. Any number of agents may share one.

    Attributes:
        work: What its checks have taken so far, in resolution steps.
        witness: After `give_up`, a model of the beliefs that were kept, if one was found.
    """

    def __init__(self, laws: Laws = NO_LAWS) -> None:
        self.laws = laws
        self.witness: Witness | None = None

    @cached_property
    def _solver(self) -> WarmSolver:
        return WarmSolver(self.laws)

    @property
    def work(self) -> float:
        return self._solver.work

    def plainly_conflict(self, beliefs: Sequence[Formula]) -> bool:
        """Whether unit propagation alone finds a conflict among these beliefs."""
        return not self._solver.propagate(self._solver.literals(beliefs))[0]

    def give_up(self, beliefs: Sequence[Formula]) -> list[tuple[Formula, tuple[Formula, ...]]]:
        """Choose the beliefs to drop, until no conflict is found within the solver's limit.

        Args:
            beliefs: From most to least worth keeping. One is dropped only if it is shown to
                conflict with the laws and the kept beliefs before it.

        Returns:
            Each dropped belief, with the kept ones that it conflicts with.
        """
        literals = self._solver.literals(beliefs)
        passes = PASSES_OVER_THE_VARIABLES * self._solver.variables * work.SAT_PROPAGATION
        conflicts = self._binary_conflicts(beliefs)
        while True:
            kept = [place for place in range(len(beliefs)) if place not in conflicts]
            limits = Limits(LEAST_WORK + int(passes), None)
            consistent = self._solver.solve([literals[place] for place in kept], limits)
            if consistent is not False:
                break
            if not (core := self._core(literals, kept)):
                raise InputError("the laws contradict each other")
            dropped = core.pop()
            # Beliefs that were dropped only because of this one are taken back.
            conflicts = {one: others for one, others in conflicts.items() if dropped not in others}
            conflicts[dropped] = core
        self.witness = Witness(self._solver.model()) if consistent else None
        return [
            (beliefs[place], tuple(beliefs[one] for one in others))
            for place, others in sorted(conflicts.items())
        ]

    def _binary_conflicts(self, beliefs: Sequence[Formula]) -> dict[int, list[int]]:
        """The literals that an earlier literal contradicts through one binary clause of the laws.

        Most conflicts are of this kind, and a look-up is cheaper than the solver.
        """
        index = self.laws.shared(LawIndex)
        conflicts: dict[int, list[int]] = {}
        denied_by: dict[int, int] = {}
        denied: set[int] = set()
        for place, literal in enumerate(map(index.laws.form.literals.get, beliefs)):
            if literal is None:
                continue
            implied = short[0] if (short := index.short[literal ^ 1]) else ()
            if literal in denied:
                conflicts[place] = [denied_by[literal]]
            elif denied.isdisjoint(implied):
                denied.add(literal ^ 1)
                denied_by.setdefault(literal ^ 1, place)
            else:
                conflicts[place] = [min(denied_by[each] for each in denied.intersection(implied))]
        return conflicts

    def _core(self, literals: list[int], places: Sequence[int]) -> list[int]:
        """Some of these places, in order, whose beliefs the solver has just found to conflict."""
        core = self._solver.core()
        first = {literals[place]: place for place in reversed(places) if literals[place] in core}
        return sorted(first.values())
