"""Operators and a goal, compiled for search. A set of literals is an integer with a bit for each.

Atom i has bit 2i for being true and bit 2i + 1 for being false. With neither, it is unknown.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

from ...reasoning.clock import setting_up
from ...reasoning.logic.counts import Count
from ...reasoning.logic.formula import (
    TRUE,
    And,
    Atom,
    Constant,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Xor,
    labelled,
)
from ...worlds.declared.operators import GroundOperator, Operators


class Condition(NamedTuple):
    """All of some literals, and at least `least` of some further conditions."""

    literals: int = 0
    parts: tuple[Condition, ...] = ()
    least: int = 0

    def holds(self, state: int) -> bool:
        literals, parts, least = self
        if state & literals != literals:
            return False
        return not least or sum(part.holds(state) for part in parts) >= least

    def support(self, state: int) -> int:
        """Literals of a state in which it holds that are enough to make it hold."""
        holding = [part for part in self.parts if part.holds(state)]
        return union(part.support(state) for part in holding[: self.least]) | self.literals

    def named(self) -> int:
        return union(part.named() for part in self.parts) | self.literals


class Step(NamedTuple):
    """A compiled operator. It always makes `made` true, and each of `maybe` on its condition."""

    number: int
    operator: GroundOperator
    needs: Condition
    made: int
    maybe: tuple[tuple[Condition, int], ...]
    all_made: int


class Task:
    """A goal, and the steps that could serve it.

    Attributes:
        steps: Every operator.
        looks: Those that observe something.
        disjunctive: Those whose needs can be met in more than one way.
        moves: Those with an effect that may lead to the goal.
        wanted: The literals that the goal and those moves ask for.
        needing: For each literal, the numbers of the moves that need it.
        restorable: The literals that some step makes true.
    """

    def __init__(self, operators: Operators, goal: Formula) -> None:
        self.bits: dict[Atom, int] = {}
        """The bit for each atom's being true."""
        self.goal = self._condition(goal)
        self.steps = [self._step(number, one) for number, one in enumerate(operators)]
        self.looks = [step for step in self.steps if step.operator.observes]
        self.disjunctive = [step for step in self.steps if step.needs.least]
        self.atoms = list(self.bits)
        self._trues = union(self.bits.values())
        self.restorable = union(step.all_made for step in self.steps)
        self.has_hidden_effects = any(step.maybe for step in self.steps)
        self._makers: dict[int, list[Step]] = {}
        for step in self.steps:
            for place in places(step.all_made):
                self._makers.setdefault(place, []).append(step)
        self.moves, self.wanted = self._relevant()
        self.needing: dict[int, list[int]] = {}
        for step in self.moves:
            for place in places(step.needs.literals):
                self.needing.setdefault(place, []).append(step.number)

    def literal(self, place: int) -> Formula:
        return labelled(self.atoms[place >> 1], not place & 1)

    def bit(self, atom: Atom, value: bool) -> int:
        return self.bits[atom] << (not value)

    def opposite(self, literals: int) -> int:
        return (literals & self._trues) << 1 | literals >> 1 & self._trues

    def after(self, state: int, step: Step) -> int:
        made = step.made
        for condition, literals in step.maybe:
            if condition.holds(state):
                made |= literals
        true = made & self._trues
        made &= ~(true << 1)
        return state & ~(true << 1 | (made ^ true) >> 1) | made

    def alike(self, step: Step) -> list[Step]:
        """The steps that make one of the same atoms true."""
        return [one for place in places(step.made & self._trues) for one in self._makers[place]]

    def _relevant(self) -> tuple[list[Step], int]:
        chosen: dict[int, Step] = {}
        wanted = new = self.goal.named()
        while new:
            found = {s.number: s for at in places(new) for s in self._makers.get(at, ())}
            fresh = [step for number, step in found.items() if number not in chosen]
            chosen |= found
            # It may be as important to keep a conditional effect from happening.
            conditions = union(one.named() for step in fresh for one, _ in step.maybe)
            asked = union(step.needs.named() for step in fresh)
            new = (asked | conditions | self.opposite(conditions)) & ~wanted
            wanted |= new
        return [chosen[number] for number in sorted(chosen)], wanted

    def _step(self, number: int, operator: GroundOperator) -> Step:
        made: dict[Formula, int] = {}
        for condition, atom, value in operator.effects:
            made[condition] = made.get(condition, 0) | self._condition(atom, value).literals
        for atom in operator.observes:
            self._condition(atom)
        always = made.pop(TRUE, 0)
        maybe = tuple((self._condition(one), literals) for one, literals in made.items())
        needs = self._condition(operator.needs)
        return Step(number, operator, needs, always, maybe, union(made.values()) | always)

    def _condition(self, formula: Formula, value: bool = True) -> Condition:
        """The condition that the formula has this value."""
        kind, parts = type(formula), formula.parts
        if isinstance(formula, Atom):
            return Condition(self.bits.setdefault(formula, 1 << 2 * len(self.bits)) << (not value))
        if isinstance(formula, Constant):
            return Condition(least=int(formula.value != value))
        if kind is Not:
            return self._condition(parts[0], not value)
        if kind is Implies:
            return self._condition(~parts[0] | parts[1], value)
        if kind is Iff or kind is Xor:
            halves = parts[: len(parts) // 2], parts[len(parts) // 2 :]
            left, right = (Xor(*half) if half[1:] else half[0] for half in halves)
            return self._condition(left & right | ~left & ~right, value == (kind is Iff))
        size = len(parts)
        least, most = (formula.least, formula.most) if isinstance(formula, Count) else (1, size)
        least = size if kind is And else least
        assert kind in (And, Or, Count)

        def at_least(count: int, sign: bool) -> Condition:
            some = parts if 0 < count <= size else ()
            return _at_least(max(count, 0), [self._condition(part, sign) for part in some])

        if value:
            return _at_least(2, [at_least(least, True), at_least(size - most, False)])
        return _at_least(1, [at_least(size - least + 1, False), at_least(most + 1, True)])


def _at_least(least: int, parts: Sequence[Condition]) -> Condition:
    parts = [part for part in parts if part.least <= len(part.parts)]
    if least != len(parts):
        return Condition(0, tuple(parts), least)
    if least == 1:
        return parts[0]
    further = tuple(part._replace(literals=0) for part in parts if part.least)
    return Condition(union(part.literals for part in parts), further, len(further))


@lru_cache(maxsize=32)
def task_of(operators: Operators, goal: Formula) -> Task:
    with setting_up():
        return Task(operators, goal)


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


def places(literals: int) -> Iterator[int]:
    """The position of each bit that is set."""
    while literals:
        lowest = literals & -literals
        yield lowest.bit_length() - 1
        literals ^= lowest
