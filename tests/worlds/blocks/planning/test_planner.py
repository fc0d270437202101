import csv
from itertools import product
from statistics import fmean

import numpy as np
import pytest
from support import legal_supports

from mesa_hunch.reasoning import InputError, holds
from mesa_hunch.worlds.blocks.planning.pddl import read_problem
from mesa_hunch.worlds.blocks.planning.planner import (
    MAX_PLANNED_BLOCKS,
    WorkLimitReached,
    fewest_moves,
    plan_moves,
)
from mesa_hunch.worlds.blocks.planning.problem import BlockGoal
from mesa_hunch.worlds.blocks.prior import random_supports
from mesa_hunch.worlds.blocks.vocabulary import state_of, supports_of


def is_legal(state, block, destination):
    loaded = set(state.values()) - {"Table"}
    return not {block, destination} & loaded and destination not in (block, state[block])


def meets(state, goal):
    return goal.supports.items() <= state.items() and not set(goal.clear) & set(state.values())


def solves(moves, start, goal):
    state = dict(start)
    for block, destination in moves:
        assert is_legal(state, block, destination)
        state[block] = destination
    return meets(state, goal)


def by_distance(start):
    """Every state with the fewest moves to it, by breadth-first search."""
    found, seen = [(start, 0)], {tuple(start.values())}
    for state, distance in found:
        for block, destination in product(start, [*start, "Table"]):
            after = state | {block: destination}
            if tuple(after.values()) not in seen and is_legal(state, block, destination):
                seen.add(tuple(after.values()))
                found.append((after, distance + 1))
    return found


@pytest.mark.parametrize("seed", range(8))
def test_optimal_plans_match_breadth_first_search_on_partial_goals(seed):
    rng = np.random.default_rng(seed)
    start = random_supports("ABCDEF", rng)
    states = by_distance(start)
    for stated in np.linspace(0, 1.3, 100):
        end = random_supports("ABCDEF", rng)
        goal = BlockGoal(
            {block: below for block, below in end.items() if rng.random() < stated},
            tuple(block for block in end if block not in end.values() and rng.random() < 0.5),
        )
        best = plan_moves(start, goal, optimal=True)
        assert len(best) == next(distance for state, distance in states if meets(state, goal))
        assert solves(best, start, goal)
        assert solves(plan_moves(start, goal), start, goal)


def test_a_goal_has_an_obstacle_exactly_when_no_state_meets_it():
    states = [state_of(supports) for supports in legal_supports("ABC")]
    for *supports, clear in product(*[[None, "A", "B", "C", "Table"]] * 3, [(), ("A",)]):
        goal = BlockGoal({b: s for b, s in zip("ABC", supports, strict=True) if s}, clear)
        assert (goal.obstacle() is None) == any(holds(goal.formula, state) for state in states)


def test_the_sussman_anomaly():
    moves = plan_moves(supports_of(["AC", "B"]), BlockGoal({"A": "B", "B": "C"}))
    assert moves == [("C", "Table"), ("B", "C"), ("A", "B")]


def test_the_work_limit_gives_no_number_rather_than_a_wrong_one():
    start, goal = supports_of(["AB", "CD"]), BlockGoal({"B": "C", "D": "A"})
    assert [fewest_moves(start, goal, limit) for limit in (0, 1, None)] == [None, 3, 3]
    with pytest.raises(WorkLimitReached):
        plan_moves(start, goal, optimal=True, work_limit=0)


def test_the_default_work_limit_ends_a_hard_search():
    rng, blocks = np.random.default_rng(0), [f"b{n}" for n in range(600)]
    start, goal = random_supports(blocks, rng), BlockGoal(random_supports(blocks, rng))
    assert fewest_moves(start, goal) is None
    assert solves(plan_moves(start, goal), start, goal)


def test_bad_problems_are_refused():
    start = supports_of(["AB"])
    assert fewest_moves(start, BlockGoal({"A": "B", "B": "A"})) is None
    with pytest.raises(InputError, match="cycle: A on B on A"):
        plan_moves(start, BlockGoal({"A": "B", "B": "A"}))
    with pytest.raises(InputError, match="the goal names 'Z'"):
        plan_moves(start, BlockGoal(clear=("Z",)))
    with pytest.raises(InputError, match="takes 10,000 blocks"):
        plan_moves({f"b{n}": "Table" for n in range(MAX_PLANNED_BLOCKS + 1)}, BlockGoal())


def test_the_largest_tower_is_turned_over():
    tower = [f"b{n}" for n in range(MAX_PLANNED_BLOCKS)]
    goal = BlockGoal(supports_of([tower[::-1]]))
    assert [block for block, _ in plan_moves(supports_of([tower]), goal)] == tower[::-1]


def test_published_problems(outside_data):
    folder = outside_data / "pddl"
    rows = csv.DictReader((folder / "optimal.tsv").read_text().splitlines(), delimiter="\t")
    optima = {folder / row["file"]: int(row["optimal_moves"]) for row in rows}
    ratios = []
    for path in sorted(set(folder.glob("*/*.pddl")) - set(folder.glob("*/domain.pddl"))):
        problem = read_problem(path)
        quick, best = (plan_moves(problem.start, problem.goal, each) for each in (False, True))
        assert solves(quick, problem.start, problem.goal)
        assert solves(best, problem.start, problem.goal)
        assert len(best) == optima.get(path, len(best)) <= len(quick)
        if path.parent.name == "ipc2000-typed":
            ratios.append(len(quick) / optima[path])
    assert len(ratios) == 102
    assert fmean(ratios) <= 1.05
