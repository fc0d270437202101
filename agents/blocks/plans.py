"""How to rebuild towers that are only partly known. Every strategy uses these same plans."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from ...reasoning.logic.formula import Atom, conjuncts
from ...worlds.blocks import TABLE, BlockGoal, Look, Move, covered, on, plan_moves
from ...worlds.blocks.planning.goals import as_block_goal, goal_towers, solved_way, ways_to_satisfy
from ..beliefs.base import Belief
from ..desires import Achieve
from ..plans.library import PlanFailure, Plans
from ..plans.mind import Mind, Steps

plans = Plans()
"""The plans that achieve any formula about blocks, and the subgoals `Place` and `Clear`."""

# A belief counts as recent while it keeps this share of its weight.
_RECENT = 0.85


@dataclass(frozen=True)
class Place:
    """The goal of getting a block onto a support.

    Attributes:
        block: The block to move.
        support: Another block, or the table.
        part_of: The towers being built, so that a block in the way can go to its final place.
        needless: Called as the work goes on. If it returns true, the plan stops.
    """

    block: str
    support: str
    part_of: BlockGoal = field(default_factory=BlockGoal, repr=False)
    needless: Callable[[], bool] = field(default=lambda: False, repr=False, compare=False)


@dataclass(frozen=True)
class Clear:
    """The goal of getting everything off a block.

    Attributes:
        block: The block to clear.
        part_of: As for `Place`.
        needless: As for `Place`.
        over: The blocks that are taken to lie under it, and are being dug out.
    """

    block: str
    part_of: BlockGoal = field(default_factory=BlockGoal, repr=False)
    needless: Callable[[], bool] = field(default=lambda: False, repr=False, compare=False)
    over: tuple[str, ...] = field(default=(), repr=False, compare=False)


def _is_about_towers(mind: Mind, goal: Achieve) -> bool:
    wanted = as_block_goal(goal.condition)
    return wanted is not None and wanted.obstacle() is None


def _knows_every_support(mind: Mind, goal: Achieve) -> bool:
    return len(_known_supports(mind)) == len(mind.rules.objects) and _is_about_towers(mind, goal)


@plans.achieve(Achieve, when=_knows_every_support)
def follow_the_planner(mind: Mind, goal: Achieve) -> Steps:
    """With every support known, make the planner's moves."""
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
    """Place each tower's blocks from its base upwards."""
    wanted = _towers_wanted(goal)
    for tower in goal_towers(wanted):
        base = tower[0][1]
        if base != TABLE and len(wanted.blocks) > 2:
            # The base may stand anywhere, except on a block that will have to be dug out.
            yield Place(base, TABLE, wanted, partial(_buries_nothing, mind, base, wanted))
        for block, support in tower:
            yield Place(block, support, wanted)
    for block in wanted.clear:
        yield Clear(block, wanted)


@plans.achieve(Achieve, when=lambda mind, goal: as_block_goal(goal.condition) is None)
def choose_towers(mind: Mind, goal: Achieve) -> Steps:
    """Any other formula: of the towers that would make it true, build those nearest to done."""
    ways = [way.formula for way in ways_to_satisfy(goal.condition, mind.rules.objects)]
    if not ways and (solved := solved_way(goal.condition, mind.rules.objects, mind.beliefs)):
        ways = [solved.formula]
    if not ways:
        raise PlanFailure(f"no towers were found that make {goal.condition} true")
    yield min(ways, key=lambda way: sum(part not in mind.beliefs for part in conjuncts(way)))


@plans.achieve(Place)
def place(mind: Mind, goal: Place) -> Steps:
    """Clear the block and its support, then move it."""
    placed, move = on(goal.block, goal.support), Move(goal.block, goal.support)

    def needless() -> bool:
        return placed in mind.beliefs or goal.needless()

    # A guess is not enough to skip the work, since the rest of the tower will stand on it. Nor is
    # a look needed yet: clearing the block, or moving it, shows where it was.
    if goal.needless() or (yield mind.ask(placed, sure=True, look=False)):
        return
    for end in move.claims():
        yield Clear(end, goal.part_of, needless)
        if needless():
            return
    yield move


@plans.achieve(Clear)
def clear(mind: Mind, goal: Clear) -> Steps:
    """Find what is on the block and take it off, until nothing is."""
    block = goal.block
    while not goal.needless() and (yield mind.ask(covered(block))):
        # A block that was guessed to lie under this one must not be guessed to be on it too.
        under = [other for other in goal.over if on(other, block) not in mind.beliefs]
        others = [other for other in mind.rules.objects if other not in (block, *under)]
        above = yield mind.which(lambda other: on(other, block), others)
        if above is None and mind.beliefs.value(covered(block)) is not False:
            raise PlanFailure(f"cannot tell what is on {block}")
        if above is None or goal.needless():
            return
        if mind.teammates and not _just_seen(mind, block):
            # A teammate may have built here since, and its work must not be undone.
            yield Look(block)
        else:
            yield from _take_off(mind, above, goal)


def _take_off(mind: Mind, above: str, goal: Clear) -> Steps:
    resting = on(above, goal.block)
    was_believed = resting in mind.beliefs

    def needless() -> bool:
        if resting in mind.beliefs:
            return goal.needless()
        # It was believed to be in the way, or guessed to be and is now known to rest elsewhere.
        return was_believed or _support_of(mind, above) is not None or goal.needless()

    yield Clear(above, goal.part_of, needless, (*goal.over, goal.block))
    if not needless():
        off = goal.block if mind.teammates else None
        yield Move(above, _resting_place(mind, above, goal.part_of), off)


def _support_of(mind: Mind, block: str) -> tuple[str, Belief] | None:
    for support in (TABLE, *mind.rules.objects):
        if belief := mind.beliefs.get(on(block, support)):
            return support, belief
    return None


def _just_seen(mind: Mind, block: str) -> bool:
    """Whether the belief about what the block rests on is recent."""
    found = _support_of(mind, block)
    return found is not None and mind.beliefs.freshness(found[1]) > _RECENT


def _buries_nothing(mind: Mind, block: str, wanted: BlockGoal) -> bool:
    """Whether it is known that no block of the goal lies under this one."""
    while (found := _support_of(mind, block)) and found[0] not in wanted.blocks:
        if (block := found[0]) == TABLE:
            return True
    return False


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
    """Stale beliefs do not count, since a plan made from them may take good towers apart."""
    return {
        fact.args[0]: fact.args[1]
        for belief in mind.beliefs
        if isinstance(fact := belief.formula, Atom) and fact.name == "on"
        if mind.beliefs.freshness(belief) == 1
    }


def _towers_wanted(goal: Achieve) -> BlockGoal:
    wanted = as_block_goal(goal.condition)
    assert wanted is not None
    return wanted
