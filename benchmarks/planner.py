"""Sets the planner against the optimum, and against moving misplaced blocks by the table.

Run `python benchmarks/planner.py [FOLDER]`, where FOLDER holds more problems in PDDL.
"""

import sys
from pathlib import Path
from statistics import fmean
from time import process_time

import numpy as np

from mesa_hunch.worlds.blocks.planning.pddl import read_problem
from mesa_hunch.worlds.blocks.planning.planner import fewest_moves, plan_moves
from mesa_hunch.worlds.blocks.planning.problem import BlockGoal
from mesa_hunch.worlds.blocks.prior import random_supports
from mesa_hunch.worlds.blocks.vocabulary import TABLE, towers_of

PROBLEMS_OF_EACH_SIZE = {20: 50, 100: 20, 200: 10, 500: 5}


def unstack_then_stack(start, goal):
    """The baseline's number of moves: every misplaced block to the table, then to its place."""
    reserved, moves = set(goal.supports.values()) - {TABLE} | set(goal.clear), 0
    for tower in towers_of(start):
        misplaced = False
        for block in tower:
            now, wanted = start[block], goal.supports.get(block)
            misplaced = misplaced or (now != wanted if wanted else now in reserved)
            moves += misplaced * ((now != TABLE) + (wanted not in (None, TABLE)))
    return moves


def report(name, problems):
    started = process_time()
    lengths = [len(plan_moves(*problem)) for problem in problems]
    planned = process_time()
    optima = [fewest_moves(*problem) for problem in problems]
    quick, best = (s / len(problems) for s in (planned - started, process_time() - planned))
    baselines = [unstack_then_stack(*problem) for problem in problems]
    known = [row for row in zip(lengths, baselines, optima, strict=True) if row[2]]
    ratio = f"{fmean(ours / optimum for ours, _, optimum in known):.3f}" if known else "unknown"
    print(
        f"{name}: moves / optimum {ratio}, moves / baseline {sum(lengths) / sum(baselines):.3f}, "
        f"{1000 * quick:.1f} ms a problem; {len(optima) - optima.count(None)} of {len(problems)} "
        f"optima found within the work limit, {1000 * best:.1f} ms a problem"
    )


def main():
    # The first deadlock imports SciPy, which is kept out of the timings.
    fewest_moves({"A": TABLE, "B": "A", "C": TABLE, "D": "C"}, BlockGoal({"B": "C", "D": "A"}))
    rng = np.random.default_rng(0)
    for size, count in PROBLEMS_OF_EACH_SIZE.items():
        blocks = [f"b{number}" for number in range(size)]
        states = [random_supports(blocks, rng) for _ in range(2 * count)]
        pairs = zip(states[:count], map(BlockGoal, states[count:]), strict=True)
        report(f"{size} random blocks", list(pairs))
    for folder in map(Path, sys.argv[1:]):
        paths = sorted(path for path in folder.glob("*.pddl") if "domain" not in path.name)
        report(folder.name, [(each.start, each.goal) for each in map(read_problem, paths)])


if __name__ == "__main__":
    main()
