"""Goal formulas, seen as towers to build."""

from __future__ import annotations

from collections.abc import Container, Sequence
from itertools import chain, islice, product, zip_longest
from typing import Any

from ....reasoning.logic.counts import Count
from ....reasoning.logic.evaluation import holds
from ....reasoning.logic.formula import (
    TRUE,
    And,
    Atom,
    Constant,
    Formula,
    Not,
    Or,
    Xor,
    all_of,
    as_literal,
    conjuncts,
    labelled,
)
from ....reasoning.provers.sat import SatReasoner
from ..laws import block_laws
from ..vocabulary import TABLE, on
from .problem import BlockGoal

_MOST_WAYS = 2_000
_SOLVER_BUDGET = 10_000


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


def ways_to_satisfy(formula: Formula, blocks: Sequence[str]) -> list[BlockGoal]:
    """Possible tower goals that each make the formula true. At most 2,000 are tried."""
    goals = (as_block_goal(all_of(facts)) for facts in _ways(formula, True, blocks))
    return [goal for goal in goals if goal and not goal.obstacle()]


def solved_way(
    formula: Formula, blocks: Sequence[str], beliefs: Container[Formula]
) -> BlockGoal | None:
    """A tower goal that makes the formula true, found by a SAT solver where listing finds none.

    It leaves what blocks it can where they are believed to be, the lowest first, and says nothing
    of a block that does not matter.
    """
    solver = SatReasoner(block_laws(blocks))

    def model_with(facts: Sequence[Formula]) -> dict[Atom, bool] | None:
        solver.load([formula, *facts])
        return solver.check(_SOLVER_BUDGET).model

    if (model := model_with([])) is None:
        return None
    places = [on(block, one) for block in blocks for one in (TABLE, *blocks) if one != block]
    believed = BlockGoal.of([(at.args[0], at.args[1]) for at in places if at in beliefs])
    kept: list[Formula] = []
    for pair in filter(None, chain(*zip_longest(*goal_towers(believed)))):
        if found := model if model[on(*pair)] else model_with([*kept, on(*pair)]):
            model = found
            kept.append(on(*pair))
    facts = [place for place in places if model[place]]
    # Drop the facts that the goal does not need, first those that would cost a move.
    for fact in sorted(facts, key=kept.__contains__):
        solver.load([other for other in facts if other is not fact])
        if solver.ask(formula, _SOLVER_BUDGET).answer:
            facts.remove(fact)
    return as_block_goal(all_of(facts))


def _ways(formula: Formula, value: bool, blocks: Sequence[str]) -> list[tuple[Formula, ...]]:
    """Disjunctive normal form, in facts that say where a block rests or that it is clear."""

    def every(*wanted: tuple[Formula, bool]) -> list[tuple[Formula, ...]]:
        choices = product(*(_ways(part, truth, blocks) for part, truth in wanted))
        return [sum(choice, ()) for choice in islice(choices, _MOST_WAYS)]

    match formula:
        case Constant():
            return [()] if formula.value == value else []
        case Atom(name="on", args=(block, support)) if not value:
            return [(on(block, one),) for one in (TABLE, *blocks) if one not in (block, support)]
        case Atom(name="covered", args=(block,)) if value:
            return [(on(other, block),) for other in blocks if other != block]
        case Atom():
            return [(labelled(formula, value),)]
        case Count():
            return []  # Far too many to list, so they are left to `solved_way`.
        case Not():
            return _ways(formula.parts[0], not value, blocks)
        case And() | Or() if isinstance(formula, And) == value:
            return every(*((part, value) for part in formula.parts))
        case And() | Or():
            return [way for part in formula.parts for way in _ways(part, value, blocks)]
    # Implies, Iff and Xor: go through the values of the first part and of the rest.
    first, *others = formula.parts
    rest = others[0] if len(others) == 1 else Xor(*others)
    connective: Any = type(formula)
    return [
        way
        for left, right in product((True, False), repeat=2)
        if holds(connective(Constant(left), Constant(right)), ()) == value
        for way in every((first, left), (rest, right))
    ][:_MOST_WAYS]
