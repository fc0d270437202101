"""Makes a plan where the state is partly unknown, by assuming what is likely and convenient.

A relaxed plan chooses the assumptions, each at a price that rises as its chance falls. A solver
completes them to a state that fits the beliefs, and ordinary search finds a plan from there.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from math import inf, log
from statistics import median
from typing import NamedTuple

from ...reasoning import work
from ...reasoning.logic.formula import Atom, Formula, all_of, as_literal, labelled, negate
from ...worlds.settings import Costs
from .possible import Possible
from .relaxation import towards_the_goal
from .search import find_plan
from .task import Step, Task, places, union

SURPRISE = 3.0
"""An assumption of chance p is priced as 1 - SURPRISE × ln p moves."""
_LEAST_CHANCE = 1e-3
_MOST_STATES_TRIED = 12


class NoPlan(Exception):
    """The goal must be given up. The message says why, and `is_proved` that there is no way."""

    def __init__(self, cause: str, is_proved: bool = False) -> None:
        super().__init__(cause)
        self.is_proved = is_proved


class Prices(NamedTuple):
    """What each step costs, what a usual move does, and what the cheapest look does."""

    steps: list[float]
    move: float
    cheapest_look: float

    @classmethod
    def of(cls, task: Task, costs: Costs) -> Prices:
        prices = [step.operator.price(costs) for step in task.steps]
        move = median([price for step in task.moves if (price := prices[step.number])] or [1.0])
        looks = (prices[step.number] for step in task.looks)
        # A step that is free must still count, or plans would wander.
        return cls([price or move / 100 for price in prices], move, min(looks, default=inf))

    def of_assuming(self, chance: float) -> float:
        return self.move * (1 - SURPRISE * log(max(chance, _LEAST_CHANCE)))


class Plan(NamedTuple):
    """Steps. Each further list has an entry for the moment before each, and one for the end."""

    steps: list[Step]
    states: list[int]
    """The state, if every assumption is right."""
    uses: list[int]
    """The literals that the step itself needs, or that the goal does."""
    rests_on: list[int]
    """The literals that all the remaining steps and the goal need."""


def known_literals(task: Task, possible: Possible) -> int:
    values = zip(task.bits.values(), map(possible.value, task.atoms), strict=True)
    return union(bit << (not value) for bit, value in values if value is not None)


def make_plan(
    task: Task,
    possible: Possible,
    prices: Prices,
    chance: Callable[[Atom], float],
    untestable: Sequence[Formula],
) -> Plan:
    """A plan that takes none of the `untestable` formulas on trust. Raises `NoPlan`."""
    limits, choice = possible.limits, _Choice(task, possible, prices, chance, untestable)
    limits.take(work.PLAN)
    tried: set[int] = set()
    for start in islice(choice.starts(), _MOST_STATES_TRIED):
        if start in tried:
            continue
        if (steps := find_plan(task, start, choice.costs_from(start), limits)) is not None:
            return _traced(task, start, steps)
        tried.add(start)
        if limits.exhausted():
            raise NoPlan("the search for a plan reached its limit")
    where = f" in any of {len(tried)} state(s) that fit the beliefs" if choice.unknown else ""
    raise NoPlan(f"no sequence of actions reaches the goal{where}", not where)


class _Choice:
    """Chooses the state to plan in. `offers` has the price of assuming each literal."""

    def __init__(
        self,
        task: Task,
        possible: Possible,
        prices: Prices,
        chance: Callable[[Atom], float],
        untestable: Sequence[Formula],
    ) -> None:
        self._task, self._possible, self._prices = task, possible, prices
        self._known = known = known_literals(task, possible)
        self.unknown = task.wanted & ~known & ~task.opposite(known)
        self._against = [possible.simplified(negate(one)) for one in untestable]
        literals = filter(None, map(as_literal, untestable))
        self._barred = union(task.bit(*one) for one in literals if one[0] in task.bits)
        self.offers: dict[int, float] = {}
        # With no looks, a part of the goal can only be made sure of by bringing it about.
        to_be_made = 0 if task.looks else task.goal.literals & task.restorable
        for place in places(self.unknown & ~self._barred):
            if (share := possible.share(task.literal(place))) == 1:
                self.offers[place] = 0.0
            elif share and not to_be_made >> place & 1:
                true = chance(task.atoms[place >> 1])
                self.offers[place] = prices.of_assuming(1 - true if place & 1 else true)
                # No try will show that a part of the goal holds, so that takes a look.
                if task.goal.literals >> place & 1 and task.looks:
                    self.offers[place] += max(prices.cheapest_look - prices.move, 0)

    def starts(self) -> Iterator[int]:
        """States that fit the beliefs: the one that a relaxed plan would like, and then others."""
        task, possible, assumed = self._task, self._possible, self._assumed
        if not self.unknown:
            yield self._known
            return
        atoms = list(dict.fromkeys(task.atoms[place >> 1] for place in places(self.unknown)))
        unearned = [at ^ 1 for at in places(task.goal.literals & self.unknown) if at not in assumed]
        wishes = list(map(task.literal, [*assumed, *unearned]))
        for row in places((sample := possible.sample()).mask):
            with possible.models() as models:
                true = models.one_with([*self._against, *wishes], atoms)
            if true is None:
                return
            yield self._known | union(task.bit(one, one in true) for one in atoms) & ~self._barred
            wishes = [labelled(atom, bool(sample[atom] >> row & 1)) for atom in atoms]

    def costs_from(self, start: int) -> list[float]:
        """A step also pays for any further assumption, or search would make those for nothing."""
        task, costs = self._task, list(self._prices.steps)
        further = [at for at in self.offers if start >> at & 1 and at not in self._assumed]
        if not further:
            return costs
        sample = self._possible.sample()
        fitting = sample.mask & sample.where(all_of(map(task.literal, self._assumed)))
        for place in further:
            if not fitting or fitting & ~sample.where(task.literal(place)):
                for number in task.needing.get(place, ()):
                    costs[number] += self.offers[place]
        return costs

    @cached_property
    def _assumed(self) -> list[int]:
        task, possible, relaxation = self._task, self._possible, towards_the_goal(self._task)
        given = self._known, self._prices.steps, possible.limits
        if relaxed := relaxation.plan(*given, self.offers):
            return relaxed.assumed
        # The sample may lack a rare state.
        others = (at for at in places(self.unknown & ~self._barred) if at not in self.offers)
        rare = [place for place in others if possible.allows(task.literal(place))]
        offers = self.offers | dict.fromkeys(rare, self._prices.of_assuming(0))
        if relaxed := relaxation.plan(*given, offers):
            return relaxed.assumed
        state = self._known | union(1 << place for place in offers)
        missing = relaxation.beyond_reach(state, task.goal.literals, possible.limits)
        what = task.literal(missing[0]) if missing else "the goal"
        raise NoPlan(f"no sequence of actions makes {what} true", is_proved=True)


def _traced(task: Task, start: int, steps: list[Step]) -> Plan:
    """Regress the goal through the steps, to find what each moment must provide."""
    states = [start]
    for step in steps:
        states.append(task.after(states[-1], step))
    uses = [step.needs.support(state) for step, state in zip(steps, states, strict=False)]
    uses.append(task.goal.support(states[-1]))
    rests_on = [uses[-1]]
    for step, state, used in reversed(list(zip(steps, states, uses, strict=False))):
        needed, causes = rests_on[-1] & ~step.made, 0
        for condition, made in step.maybe:
            if needed & made and condition.holds(state):
                needed, causes = needed & ~made, causes | condition.support(state)
        rests_on.append(needed | causes | used)
    return Plan(steps, states, uses, rests_on[::-1])
