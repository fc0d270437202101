"""Finds a plan from a known state, by weighted A* and then, if that is slow, by greedy search."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from math import ceil
from typing import Any, NamedTuple, TypeVar

from ...reasoning import work
from ...reasoning.provers.limits import Limits
from .relaxation import RelaxedPlan, towards_the_goal
from .task import Step, Task, union

Node = TypeVar("Node", bound=Hashable)

WEIGHT = 1.5
"""How many times the estimate of what is left counts, against the cost so far."""
CAREFUL_WORK = 20_000
"""The work after which a short plan matters less than finding any."""
_GREEDY_WEIGHT = 100


class Branch(NamedTuple):
    """Steps that lead on from a node, and a guess at what is left. A `node` of None is the end."""

    steps: Sequence[Step]
    cost: float
    node: Any
    left: float


class Way(NamedTuple):
    steps: list[Step]
    cost: float


Expansion = tuple[float, Iterable[Branch]] | None
"""The estimate for a node, and its branches. None is a dead end."""


def best_first(
    start: Node, expand: Callable[[Node], Expansion], weight: float, limits: Limits
) -> Way | None:
    """The steps to an end, and their cost. A node gets its own estimate only when its turn comes.

    If the limits run out, the result is the cheapest end that has been seen, if any.
    """
    order, closed = count(), set[Node]()
    queue: list[Any] = [(0.0, 0.0, next(order), 0.0, start, None, None)]
    while queue and not limits.exhausted():
        rank, _, _, spent, node, path, expansion = heappop(queue)
        if node is None:
            return Way(_unwound(path), spent)
        if node in closed:
            continue
        if (expansion := expansion or expand(node)) is None:
            closed.add(node)
            continue
        left, branches = expansion
        if queue and (own := spent + weight * left) > max(rank, queue[0][0]):
            heappush(queue, (own, left, next(order), spent, node, path, expansion))
            continue
        closed.add(node)
        before = len(queue)
        for steps, cost, child, guess in branches:
            if child not in closed:
                total, longer = spent + cost, (path, steps)
                rank = total + weight * guess
                heappush(queue, (rank, guess, next(order), total, child, longer, None))
        limits.spend(ceil((len(queue) - before) * work.SEARCHED_BRANCH))
    ends = [entry for entry in queue if entry[4] is None]
    return Way(_unwound(min(ends)[5]), min(ends)[3]) if ends else None


def _unwound(path: Any) -> list[Step]:
    steps: list[Step] = []
    while path:
        path, last = path
        steps += reversed(last)
    return steps[::-1]


def applicable(steps: Sequence[Step], state: int, limits: Limits) -> list[Step]:
    limits.spend(ceil(len(steps) * work.TESTED_STEP))
    missing = ~state
    return [step for step in steps if not step[2][0] & missing and step.needs.holds(state)]


def find_plan(task: Task, start: int, costs: Sequence[float], limits: Limits) -> list[Step] | None:
    """Steps that reach the goal. None if there are none, or if the limits run out."""
    careful = _Expander(task, costs, limits)
    with limits.at_most(CAREFUL_WORK):
        found = best_first(start, careful.expand, WEIGHT, limits)
        is_decided = found is not None or not limits.exhausted()
    if not is_decided:
        greedy = _Expander(task, [1.0] * len(costs), limits, seeks_novelty=True)
        found = best_first(start, greedy.expand, _GREEDY_WEIGHT, limits)
    if found is None:
        return None
    if is_decided and found.cost <= careful.first_estimate:
        return found.steps
    return _shortened(task, start, found.steps, costs, limits)


class _Expander:
    """Favours the steps of the relaxed plan, and also takes as many of them at once as it can.

    That look-ahead is Vidal's (2004). To get off a plateau, greedy search puts first the states
    that have a literal which no other with their estimate had (Lipovetzky and Geffner, 2017).
    """

    def __init__(
        self, task: Task, costs: Sequence[float], limits: Limits, seeks_novelty: bool = False
    ) -> None:
        self._task, self._costs, self._limits = task, costs, limits
        self._relaxation = towards_the_goal(task)
        self.first_estimate = 0.0
        self._seen: dict[float, int] | None = {} if seeks_novelty else None

    def expand(self, state: int) -> Expansion:
        if self._task.goal.holds(state):
            return 0.0, [Branch((), 0.0, None, 0.0)]
        relaxed = self._relaxation.plan(state, self._costs, self._limits)
        if relaxed is None:
            return None
        left = relaxed.cost
        self.first_estimate = self.first_estimate or left
        if self._seen is not None:
            seen = self._seen.get(left, 0)
            self._seen[left] = seen | state
            left += 0 if state & ~seen else len(self._costs)
        return left, self._branches(state, relaxed, left)

    def _branches(self, state: int, relaxed: RelaxedPlan, left: float) -> Iterator[Branch]:
        task, costs = self._task, self._costs
        steps, ahead = self._look_ahead(state, relaxed.steps)
        if len(steps) > 1:
            cost = sum(costs[step.number] for step in steps)
            yield Branch(steps, cost, ahead, left - cost)
        helpful = {step.number for step in relaxed.steps}
        for step in applicable(task.moves, state, self._limits):
            cost = costs[step.number]
            guess = left - cost if step.number in helpful else left + cost
            yield Branch((step,), cost, task.after(state, step), guess)

    def _look_ahead(self, state: int, relaxed: list[Step]) -> tuple[list[Step], int]:
        task, left, taken = self._task, list(relaxed), []
        while ready := applicable(left, state, self._limits):
            # A step that undoes what another still needs should wait for that one.
            for step in ready:
                others = union(one.needs.literals for one in left if one is not step)
                if not state & ~task.after(state, step) & (others | task.goal.literals):
                    break
            else:
                step = ready[0]
            self._limits.spend(ceil(len(left) * work.LOOKED_AHEAD))
            left.remove(step)
            taken.append(step)
            state = task.after(state, step)
        return taken, state


def _shortened(
    task: Task, state: int, steps: list[Step], costs: Sequence[float], limits: Limits
) -> list[Step]:
    """Drop each step if the rest still reach the goal, and for less.

    A later step that then cannot be taken is replaced by one that does much the same, or dropped.
    """
    kept: list[Step] = []
    while steps and not limits.exhausted():
        first, *steps = steps
        trial, rest = state, []
        for step in steps:
            if taken := step if step.needs.holds(trial) else _stand_in(task, step, trial, limits):
                trial = task.after(trial, taken)
                rest.append(taken)
        limits.spend(ceil(len(steps) * work.REPLAYED_STEP))
        old, new = (sum(costs[step.number] for step in some) for some in ([first, *steps], rest))
        if new < old and task.goal.holds(trial):
            steps = rest
        else:
            kept.append(first)
            state = task.after(state, first)
    return kept + steps


def _stand_in(task: Task, step: Step, state: int, limits: Limits) -> Step | None:
    others = applicable(task.alike(step), state, limits)
    return max(others, key=lambda one: (one.made & step.made).bit_count(), default=None)
