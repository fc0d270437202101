"""Keeping beliefs consistent, with python-sat. Only a conflict comes out, never a model."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Container, Iterable, Sequence
from functools import cached_property

from ..errors import InputError
from ..logic.evaluation import holds
from ..logic.formula import Atom, Formula
from ..logic.laws import NO_LAWS, Laws
from .allowance import Allowance
from .resolution.propagation import LawIndex
from .sat import WarmSolver

# Stale beliefs can leave more covered blocks than blocks to cover them. No solver sees through
# that pigeonhole problem in time, so each call has a limit, in propagations.
LEAST_WORK, WORK_PER_VARIABLE = 10_000, 6


class Witness:
    """A state that obeys the laws. It vouches for beliefs, and shows itself to no one."""

    def __init__(self, state: Container[Atom]) -> None:
        self._state = state

    def vouches_for(self, beliefs: Iterable[Formula]) -> bool:
        """Whether all are true in it, which shows that they are consistent."""
        return all(holds(belief, self._state) for belief in beliefs)


class ConsistencyChecker:
    """Finds conflicts among beliefs, given the laws. Any number of agents may share one.

    `work` counts the solver's propagations so far. After `give_up`, `witness` vouches for all that
    was kept.
    """

    def __init__(self, laws: Laws = NO_LAWS) -> None:
        self.laws = laws
        self.work = 0
        self.witness: Witness | None = None

    @cached_property
    def _solver(self) -> WarmSolver:
        return WarmSolver(self.laws)

    def conflict(self, beliefs: Sequence[Formula]) -> tuple[Formula, ...] | None:
        """Beliefs that cannot all be true, though any fewer of them can; None if all can be."""
        literals = self._solver.literals(beliefs)
        core = self._core(literals, range(len(beliefs)))
        return None if core is None else tuple(beliefs[i] for i in self._shrink(literals, core))

    def give_up(
        self, beliefs: Sequence[Formula], patience: int = 1
    ) -> list[tuple[Formula, tuple[Formula, ...] | None]]:
        """The beliefs to drop, each with kept ones that it conflicts with.

        `beliefs` run from most to least worth keeping. One is dropped only if it conflicts with
        the laws and the kept beliefs before it, or (with None for those) if no model of them all
        was found in the work allowed, which `patience` multiplies. What is kept always has a model.
        """
        literals = self._solver.literals(beliefs)
        limit = patience * (LEAST_WORK + WORK_PER_VARIABLE * self._solver.variables)
        rivals: dict[int, list[int] | None] = dict(self._plain_clashes(beliefs))
        while True:
            kept = [place for place in range(len(beliefs)) if place not in rivals]
            consistent = self._solve(literals, kept, limit)
            if consistent:
                break
            core = None if consistent is None else self._last_core(literals, kept)
            if core == []:
                raise InputError("the laws contradict each other")
            if core is None and not kept:
                break
            loser = core.pop() if core else self._first_too_many(literals, kept, limit)
            # Whatever was dropped for the loser's sake gets another chance.
            rivals = {one: others for one, others in rivals.items() if loser not in (others or ())}
            rivals[loser] = core
        self.witness = Witness(self._solver.model()) if consistent else None
        return [
            (beliefs[place], None if others is None else tuple(beliefs[one] for one in others))
            for place, others in sorted(rivals.items())
        ]

    def _first_too_many(self, literals: list[int], places: list[int], limit: int) -> int:
        """The place after the longest run of these for which a model is found."""
        count = bisect_left(
            range(len(places)),
            True,
            lo=1,
            key=lambda n: not self._solve(literals, places[:n], limit),
        )
        return places[count - 1]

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

    def _solve(self, literals: list[int], places: Sequence[int], limit: int | None) -> bool | None:
        allowance = Allowance(limit, None)
        consistent = self._solver.solve([literals[place] for place in places], allowance)
        self.work += allowance.spent
        return consistent

    def _core(self, literals: list[int], places: Sequence[int]) -> list[int] | None:
        """Some of these places, in order, whose beliefs conflict; None if they are consistent."""
        return None if self._solve(literals, places, None) else self._last_core(literals, places)

    def _last_core(self, literals: list[int], places: Sequence[int]) -> list[int]:
        core = self._solver.core()
        first = {literals[place]: place for place in reversed(places) if literals[place] in core}
        return sorted(first.values())

    def _shrink(self, literals: list[int], core: list[int]) -> list[int]:
        for place in core[::-1]:
            if place in core:
                smaller = self._core(literals, [other for other in core if other != place])
                core = core if smaller is None else smaller
        return core
