"""Plans moves in a block world that is fully known.

After Slaney and Thiébaux, "Blocks World revisited" (2001). Each misplaced block moves once, to
its final place, unless it makes a detour by the table first. A deadlock is a ring of blocks that
each wait for the next to get out of the way, so one of them must make a detour. The shortest plan
has the fewest detours that break every deadlock.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from math import ceil, inf
from typing import NamedTuple

from ....reasoning.errors import InputError
from ..vocabulary import TABLE, Supports, towers_of
from .problem import BlockGoal, check_goal, check_start

MAX_PLANNED_BLOCKS = 10_000
DEFAULT_WORK_LIMIT = 200

# Testing whether a detour is needed means planning again, so large problems test only some.
_MOVES_SPENT_ON_PRUNING = 200_000
_DEADLOCKS_IN_A_CHEAP_NODE = 100

Move = tuple[str, str]
"""A block and its destination: another block, or `TABLE`."""

Deadlock = tuple[str, ...]


class WorkLimitReached(Exception):
    """The search for the shortest plan passed its work limit."""


def plan_moves(
    start: Supports, goal: BlockGoal, optimal: bool = False, work_limit: int | None = None
) -> list[Move]:
    """Plan moves from a fully known start to a goal.

    Args:
        start: What each block rests on: another block, or `TABLE`.
        goal: What is wanted.
        optimal: Whether to find the fewest moves, which is NP-hard. Otherwise the plan is quick to
            find, and nearly the shortest.
        work_limit: A bound on the search for the fewest moves, in branch-and-bound nodes weighted
            by their size. By default there is none.

    Returns:
        The moves, each as (block, destination).

    Raises:
        InputError: If the start or the goal is impossible.
        WorkLimitReached: If the search passes `work_limit`.

    Example:
        >>> start = {"A": TABLE, "B": TABLE, "C": "A"}
        >>> plan_moves(start, BlockGoal({"A": "B", "B": "C"}))
        [('C', 'Table'), ('B', 'C'), ('A', 'B')]
    """
    if len(start) > MAX_PLANNED_BLOCKS:
        raise InputError(f"the planner takes {MAX_PLANNED_BLOCKS:,} blocks, not {len(start):,}")
    check_start(list(start), start)
    check_goal(list(start), goal)
    if obstacle := goal.obstacle():
        raise InputError(f"the goal is impossible: {obstacle}")
    search = _Search(_Task(start, goal))
    plan = search.good_plan(())
    if optimal:
        plan = search.best_plan(plan, inf if work_limit is None else work_limit)
    return plan.moves


def fewest_moves(
    start: Supports, goal: BlockGoal, work_limit: int | None = DEFAULT_WORK_LIMIT
) -> int | None:
    """The length of the shortest plan; None if there is no plan, or the limit was reached."""
    if goal.obstacle():
        return None
    try:
        return len(plan_moves(start, goal, optimal=True, work_limit=work_limit))
    except WorkLimitReached:
        return None


class _Task:
    """A problem in which every block has a target. A block without one stays put if it can."""

    def __init__(self, start: Supports, goal: BlockGoal) -> None:
        self.towers = towers_of(start)
        reserved = {*goal.supports.values(), *goal.clear} - {TABLE}
        self.settled = {TABLE}
        for tower in self.towers:
            for block in tower:
                support, wanted = start[block], goal.supports.get(block)
                may_stay = support == wanted if wanted else support not in reserved
                if not may_stay:
                    break
                self.settled.add(block)
        self.target = {
            block: support if block in self.settled else goal.supports.get(block, TABLE)
            for block, support in start.items()
        }
        self.load = {below: block for block, below in self.target.items() if below != TABLE}
        self.target_towers = towers_of(self.target)
        self.place = {
            block: (index, height)
            for index, tower in enumerate(self.target_towers)
            for height, block in enumerate(tower)
        }

    def singleton_deadlocks(self) -> list[str]:
        """Misplaced blocks that are above the same block both now and at the end."""
        found = []
        for tower in self.towers:
            lowest: dict[int, int] = {}
            for block in tower:
                index, height = self.place[block]
                if lowest.get(index, height) >= height:
                    lowest[index] = height
                elif block not in self.settled:
                    found.append(block)
        return found


class _Plan(NamedTuple):
    moves: list[Move]
    detours: list[str]


class _Simulation:
    """Simulates the moves, making a detour only when no block can go to its final place."""

    def __init__(self, task: _Task, may_detour: Collection[str]) -> None:
        self.task, self.may_detour = task, may_detour
        self.plan = _Plan([], [])
        self.settled = set(task.settled)
        towers = [list(tower) for tower in task.towers]
        self.tower_of = {block: tower for tower in towers for block in tower}
        self.heights = [sum(map(self.settled.__contains__, tower)) for tower in task.target_towers]
        self.to_try = [tower[-1] for tower in reversed(towers)]
        self.uncovered = list(self.to_try)
        self.waiting: list[str] = []

    def advance(self) -> Deadlock | None:
        """Move until the task is done, or until a deadlock stops it."""
        while self.to_try or self.uncovered:
            if self.to_try:
                self._settle(self.to_try.pop())
            elif self._is_in_the_way(block := self.uncovered.pop()):
                if block in self.may_detour:
                    self.detour(block)
                else:
                    self.waiting.append(block)
        while self.waiting and not self._is_in_the_way(self.waiting[-1]):
            self.waiting.pop()
        return self._deadlock(self.waiting[-1]) if self.waiting else None

    def detour(self, block: str) -> None:
        self.plan.detours.append(block)
        self._move(block, TABLE)

    def _is_clear(self, block: str) -> bool:
        return block == TABLE or self.tower_of[block][-1] == block

    def _is_in_the_way(self, block: str) -> bool:
        return block not in self.settled and len(self.tower_of[block]) > 1

    def _settle(self, block: str) -> None:
        target = self.task.target[block]
        ready = target in self.settled and self._is_clear(target) and self._is_clear(block)
        if ready and block not in self.settled:
            self.settled.add(block)
            self.heights[self.task.place[block][0]] += 1
            self._move(block, target)
            self._try_load_of(block)

    def _move(self, block: str, destination: str) -> None:
        self.plan.moves.append((block, destination))
        left = self.tower_of[block]
        left.pop()
        self.tower_of[block] = [] if destination == TABLE else self.tower_of[destination]
        self.tower_of[block].append(block)
        if left:
            self.uncovered.append(left[-1])
            self.to_try.append(left[-1])
            self._try_load_of(left[-1])

    def _try_load_of(self, block: str) -> None:
        if block in self.task.load:
            self.to_try.append(self.task.load[block])

    def _deadlock(self, block: str) -> Deadlock:
        order: dict[str, int] = {}
        while block not in order:
            order[block] = len(order)
            block = self._awaited_by(block)
        return tuple(order)[order[block] :]

    def _awaited_by(self, block: str) -> str:
        """The clear block that holds up the next step in building this block's final tower."""
        index, _ = self.task.place[block]
        next_block = self.task.target_towers[index][self.heights[index]]
        site = self.task.target[next_block]
        return self.tower_of[next_block if self._is_clear(site) else site][-1]


class _Search:
    """Looks for few detours, and remembers each deadlock that it meets."""

    def __init__(self, task: _Task) -> None:
        self.task = task
        self.forced = frozenset(task.singleton_deadlocks())
        self.deadlocks: dict[Deadlock, None] = {}

    def good_plan(self, suggested: Collection[str]) -> _Plan:
        """Add detours to those suggested until the plan works, then drop those not needed."""
        simulation = _Simulation(self.task, self.forced.union(suggested))
        while deadlock := self._advance(simulation):
            simulation.detour(deadlock[-1])
        plan = simulation.plan
        chosen = [block for block in plan.detours if block not in self.forced]
        for block in chosen[: _MOVES_SPENT_ON_PRUNING // max(len(self.task.target), 1)]:
            simulation = _Simulation(self.task, set(plan.detours) - {block})
            if not self._advance(simulation):
                plan = simulation.plan
        return plan

    def best_plan(self, plan: _Plan, work_left: float) -> _Plan:
        """Improve the plan until the deadlocks met so far show that none is shorter."""
        needed: Sequence[str] = ()
        while len(plan.detours) > len(self.forced) + len(needed):
            needed, work = _smallest_hitting_set(list(self.deadlocks), work_left)
            work_left -= work
            plan = min(plan, self.good_plan(needed), key=lambda each: len(each.moves))
        return plan

    def _advance(self, simulation: _Simulation) -> Deadlock | None:
        deadlock = simulation.advance()
        if deadlock:
            self.deadlocks[tuple(sorted(deadlock))] = None
        return deadlock


def _smallest_hitting_set(deadlocks: list[Deadlock], work_left: float) -> tuple[list[str], int]:
    """The fewest blocks that include one of each deadlock, and the work of finding them."""
    # Importing SciPy takes longer than most plans do.
    import numpy as np
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import csr_array

    # A node's time grows steeply with the deadlocks, and the solver cannot be stopped within one.
    node_work = ceil((len(deadlocks) / _DEADLOCKS_IN_A_CHEAP_NODE) ** 3)
    if work_left < node_work:
        raise WorkLimitReached
    blocks = sorted({block for deadlock in deadlocks for block in deadlock})
    column = {block: index for index, block in enumerate(blocks)}
    cells = [(row, column[block]) for row, deadlock in enumerate(deadlocks) for block in deadlock]
    members = csr_array((np.ones(len(cells)), tuple(np.array(cells, dtype=np.int32).T)))
    ones = np.ones(len(blocks))
    limit = {} if work_left == inf else {"node_limit": int(work_left // node_work)}
    result = milp(
        ones,
        integrality=ones,
        bounds=Bounds(0, 1),
        constraints=LinearConstraint(members, lb=1),
        options={"mip_rel_gap": 0} | limit,
    )
    if not result.success:
        raise WorkLimitReached
    chosen = [block for block, taken in zip(blocks, result.x, strict=True) if taken > 0.5]
    return chosen, node_work * max(result.mip_node_count or 0, 1)
