"""How to rebuild towers that are only partly known. Every strategy uses these same plans."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...reasoning.formula import Formula, Or, as_literal, conjuncts
from ...worlds.blocks import TABLE, BlockGoal, Move, covered, on, plan_moves
from ...worlds.blocks.goals import as_block_goal, goal_towers
from ..desires import Achieve
from ..mind import Mind
from ..plans import PlanFailure, Plans, Steps

plans = Plans()


@dataclass(frozen=True)
class Place:
    """Get a block onto a support, as part of a larger goal."""

    block: str
    support: str
    part_of: BlockGoal = field(default_factory=BlockGoal, repr=False)


@dataclass(frozen=True)
class Clear:
    """Get everything off a block, unless `needless_if` comes to be believed."""

    block: str
    part_of: BlockGoal = field(default_factory=BlockGoal, repr=False)
    needless_if: Formula | None = field(default=None, repr=False)


def _is_about_towers(mind: Mind, goal: Achieve) -> bool:
    wanted = as_block_goal(goal.condition)
    return wanted is not None and wanted.obstacle() is None


def _knows_every_support(mind: Mind, goal: Achieve) -> bool:
    return len(_known_supports(mind)) == len(mind.rules.objects) and _is_about_towers(mind, goal)


@plans.achieve(Achieve, when=_knows_every_support)
def follow_the_planner(mind: Mind, goal: Achieve) -> Steps:
    supports = _known_supports(mind)
    for block, destination in plan_moves(supports, _towers_wanted(goal)):
        move = Move(block, destination, supports[block] if mind.teammates else None)
        supports[block] = destination
        for end in move.claims():
            if (yield mind.ask(covered(end))):
                raise PlanFailure(f"{end} is covered after all")
        yield move


@plans.achieve(Achieve, when=_is_about_towers)
def build_from_the_bottom(mind: Mind, goal: Achieve) -> Steps:
    wanted = _towers_wanted(goal)
    for tower in goal_towers(wanted):
        for block, support in tower:
            yield Place(block, support, wanted)
    for block in wanted.clear:
        yield Clear(block, wanted)


@plans.achieve(Achieve, when=lambda mind, goal: as_block_goal(goal.condition) is None)
def take_apart(mind: Mind, goal: Achieve) -> Steps:
    """Any other goal: each part of a conjunction, one side of a disjunction, or off a block."""
    condition = goal.condition
    if len(parts := conjuncts(condition)) > 1:
        for part in parts:
            yield Achieve(part)
        return
    if (yield mind.ask(condition, sure=True, look=False)):
        return
    if isinstance(condition, Or):
        yield Achieve(condition.parts[0])
        return
    match as_literal(condition):
        case atom, False if atom.name == "on" and atom.args[1] != TABLE:
            yield Place(atom.args[0], TABLE)
        case _:
            raise PlanFailure(f"no block plan brings about {condition}")


@plans.achieve(Place)
def place(mind: Mind, goal: Place) -> Steps:
    placed, move = on(goal.block, goal.support), Move(goal.block, goal.support)
    # A guess is not enough to skip the work, since the rest of the tower will stand on it. Nor is
    # a look needed yet: clearing the block, or moving it, shows where it was.
    if (yield mind.ask(placed, sure=True, look=False)):
        return
    for end in move.claims():
        yield Clear(end, goal.part_of, needless_if=placed)
        if placed in mind.beliefs:
            return
    yield move


@plans.achieve(Clear)
def clear(mind: Mind, goal: Clear) -> Steps:
    others = [other for other in mind.rules.objects if other != goal.block]
    while (yield mind.ask(covered(goal.block))):
        above = yield mind.which(lambda other: on(other, goal.block), others)
        if goal.needless_if in mind.beliefs:
            return
        if above is None and mind.beliefs.value(covered(goal.block)) is False:
            return
        if above is None:
            raise PlanFailure(f"cannot tell what is on {goal.block}")
        yield Clear(above, goal.part_of)
        off = goal.block if mind.teammates else None
        yield Move(above, _resting_place(mind, above, goal.part_of), off)


def _resting_place(mind: Mind, block: str, wanted: BlockGoal) -> str:
    """The block's final place if that is known to be ready, and otherwise the table."""
    destination = below = wanted.supports.get(block, TABLE)
    if destination != TABLE and mind.beliefs.value(covered(destination)) is not False:
        return TABLE
    while below != TABLE:
        if below not in wanted.supports or on(below, wanted.supports[below]) not in mind.beliefs:
            return TABLE
        below = wanted.supports[below]
    return destination


def _known_supports(mind: Mind) -> dict[str, str]:
    facts = (literal for belief in mind.beliefs if (literal := as_literal(belief.formula)))
    return {atom.args[0]: atom.args[1] for atom, true in facts if true and atom.name == "on"}


def _towers_wanted(goal: Achieve) -> BlockGoal:
    wanted = as_block_goal(goal.condition)
    assert wanted is not None
    return wanted
