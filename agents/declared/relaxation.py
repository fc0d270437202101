"""The FF heuristic: a plan for a task in which nothing is ever undone (Hoffmann and Nebel, 2001).

Each literal gets its cheapest way of being reached, by the additive heuristic.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from heapq import heapify, heappop, heappush
from math import ceil, inf
from typing import NamedTuple

from ...reasoning import work
from ...reasoning.clock import setting_up
from ...reasoning.provers.limits import Limits
from .task import Condition, Step, Task, places

_FREE = -1
AT_RISK = 1.0
"""The way to a step that rests on an assumption may be wasted, so it counts this much more."""


class RelaxedPlan(NamedTuple):
    """Its steps, the earliest first, what they cost, and the literals that it takes on trust."""

    steps: list[Step]
    cost: float
    assumed: list[int]


class Relaxation:
    """A graph of rules. One fires when enough of its inputs are reached, and reaches its outputs.

    The nodes are the literals, then `done`, `always`, and the parts of conditions. Each of the
    `ends` reaches `done`: a condition, or a step whose needs are met.
    """

    def __init__(self, task: Task, moves: Iterable[Step], ends: Iterable[Condition | Step]) -> None:
        self._steps, self._done = task.steps, 2 * len(task.atoms)
        self._users: list[list[int]] = [[] for _ in range(self._done + 2)]
        self._inputs: list[list[int]] = []
        self._outputs: list[list[int]] = []
        self._needed: list[int] = []
        self._owners: list[int] = []
        for step in moves:
            needs = self._nodes(step.needs)
            for condition, made in [(Condition(), step.made), *step.maybe]:
                self._add([*needs, *self._nodes(condition)], list(places(made)), step.number)
        for end in ends:
            condition, owner = (end.needs, end.number) if isinstance(end, Step) else (end, _FREE)
            self._add(self._nodes(condition), [self._done], owner)
        self._used = sum(1 << node for node in range(self._done) if self._users[node])
        for outputs in self._outputs:
            outputs[:] = [node for node in outputs if self._users[node] or node == self._done]

    def plan(
        self, state: int, costs: Sequence[float], limits: Limits, prices: Mapping[int, float] = {}
    ) -> RelaxedPlan | None:
        """None means that there is no real plan either. A literal may be assumed at its price."""
        reached, causes = self._explore(state, costs, limits, prices)
        if reached[self._done] == inf:
            return None
        fired: dict[int, float] = {}
        assumed, pending, seen = [], [self._done], {self._done}
        for node in pending:
            if (rule := causes.get(node)) is None:
                assumed += [node] if node in prices else []
                continue
            fired.setdefault(self._owners[rule], reached[node])
            inputs = self._inputs[rule]
            if len(inputs) > self._needed[rule]:
                inputs = sorted(inputs, key=reached.__getitem__)[: self._needed[rule]]
            pending += (new := [one for one in inputs if one not in seen])
            seen.update(new)
        fired.pop(_FREE, None)
        steps = [self._steps[number] for number in sorted(fired, key=fired.__getitem__)]
        return RelaxedPlan(steps, sum(costs[number] for number in fired), assumed)

    def beyond_reach(self, state: int, literals: int, limits: Limits) -> list[int]:
        """Those of the literals that nothing leads to, where there is no plan."""
        reached, _ = self._explore(state, [1] * len(self._steps), limits, {})
        return [place for place in places(literals) if reached[place] == inf]

    def _explore(
        self, state: int, costs: Sequence[float], limits: Limits, prices: Mapping[int, float]
    ) -> tuple[list[float], dict[int, int]]:
        """Dijkstra's algorithm. It gives the cost of each node, and the rule that reaches it."""
        users, outputs, owners, done = self._users, self._outputs, self._owners, self._done
        waiting, totals = self._needed.copy(), [0.0] * len(owners)
        reached, causes = [inf] * len(users), {}
        queue = [(0.0, node) for node in (*places(state & self._used), done + 1)]
        queue += [(price, node) for node, price in prices.items()]
        for cost, node in queue:
            reached[node] = cost
        heapify(queue)
        risky = {rule for node, price in prices.items() if price for rule in users[node]}
        nodes = edges = 0
        while queue:
            cost, node = heappop(queue)
            if node == done:
                break
            if cost > reached[node]:
                continue
            nodes, edges = nodes + 1, edges + len(users[node])
            for rule in users[node]:
                totals[rule] += cost
                waiting[rule] -= 1
                if not waiting[rule]:
                    total = totals[rule] + (owners[rule] != _FREE and costs[owners[rule]])
                    if rule in risky:
                        total *= 1 + AT_RISK
                    for output in outputs[rule]:
                        if total < reached[output]:
                            reached[output], causes[output] = total, rule
                            heappush(queue, (total, output))
        limits.spend(ceil(work.RELAXATION + nodes * work.RELAXED_NODE + edges * work.RELAXED_EDGE))
        return reached, causes

    def _nodes(self, condition: Condition) -> list[int]:
        """The nodes that must all be reached for the condition to hold."""
        nodes = list(places(condition.literals))
        if condition.least:
            parts = [self._node(self._nodes(part)) for part in condition.parts]
            nodes.append(self._node(parts, condition.least))
        return nodes

    def _node(self, inputs: list[int], least: int | None = None) -> int:
        self._users.append([])
        self._add(inputs, [node := len(self._users) - 1], _FREE, least)
        return node

    def _add(
        self, inputs: list[int], outputs: list[int], owner: int, least: int | None = None
    ) -> None:
        inputs = list(dict.fromkeys(inputs)) or ([] if least else [self._done + 1])
        for node in inputs:
            self._users[node].append(len(self._owners))
        self._inputs.append(inputs)
        self._outputs.append(outputs)
        self._needed.append(least or len(inputs))
        self._owners.append(owner)


@lru_cache(maxsize=32)
def towards_the_goal(task: Task) -> Relaxation:
    with setting_up():
        return Relaxation(task, task.moves, [task.goal])


@lru_cache(maxsize=32)
def towards_a_look(task: Task) -> Relaxation:
    with setting_up():
        moves = [step for step in task.steps if step.operator.effects]
        return Relaxation(task, moves, task.looks)
