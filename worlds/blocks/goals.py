"""Goal formulas, seen as towers to build."""

from __future__ import annotations

from ...reasoning.formula import TRUE, Formula, as_literal, conjuncts
from .problem import BlockGoal


def as_block_goal(formula: Formula) -> BlockGoal | None:
    """The goal, if the formula only says where blocks rest and which are clear."""
    resting: list[tuple[str, str]] = []
    clear: list[str] = []
    for part in () if formula is TRUE else conjuncts(formula):
        match as_literal(part):
            case atom, True if atom.name == "on":
                resting.append((atom.args[0], atom.args[1]))
            case atom, False if atom.name == "covered":
                clear.append(atom.args[0])
            case _:
                return None
    return BlockGoal.of(resting, clear)


def goal_towers(goal: BlockGoal) -> list[list[tuple[str, str]]]:
    """Each tower of a possible goal as (block, support) pairs, from the bottom up."""
    load = {support: block for block, support in goal.supports.items()}
    towers = [[pair] for pair in goal.supports.items() if pair[1] not in goal.supports]
    for tower in towers:
        while (top := tower[-1][0]) in load:
            tower.append((load[top], top))
    return towers
