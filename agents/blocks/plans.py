"""How to rebuild towers that are only partly known. Every strategy uses these same plans."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from ...reasoning.logic.formula import Atom, conjuncts
from ...worlds.blocks import BlockGoal, Move, covered, on, plan_moves
from ...worlds.blocks.planning.goals import as_block_goal, solved_way, ways_to_satisfy
from ..desires import Achieve
from ..plans.library import PlanFailure, Plans
from ..plans.mind import Mind, Steps
from .layout import Layout

plans = Plans()
"""The plans that achieve any formula about blocks, and the subgoals `Place` and `Clear`."""


# A chance from here up rounds to 1, so building on it is expected to waste nothing.
_SURE_ENOUGH = 0.95


@dataclass(frozen=True)
class Place:
    """The goal of getting a block onto a support.

    Attributes:
        block: The block to move.
        support: Another block, or the table.
    """

    block: str
    support: str


@dataclass(frozen=True)
class Clear:
    """The goal of getting everything off a block.

    Attributes:
        block: The block to clear.
    """

    block: str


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
def build_towers(mind: Mind, goal: Achieve) -> Steps:
    """Take the try or the look that wastes least, until the towers stand."""
    yield from _build(mind, _towers_wanted(goal))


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
    """Build a tower of one block on its support."""
    yield from _build(mind, BlockGoal({goal.block: goal.support}))


@plans.achieve(Clear)
def clear(mind: Mind, goal: Clear) -> Steps:
    """Take off whatever is on the block."""
    yield from _build(mind, BlockGoal(clear=(goal.block,)))


def _build(mind: Mind, goal: BlockGoal) -> Steps:
    if obstacle := goal.obstacle():
        raise PlanFailure(obstacle)
    assumed: dict[str, str] = {}
    while not (layout := Layout(mind, goal, assumed)).is_done:
        assumed |= layout.placed()  # So that a forgetful agent does not take its own work apart.
        sure_move = layout.sure_move()
        if not sure_move and (fact := (yield from _first_sure(mind, layout.maybe_placed()))):
            assumed[fact[0]] = fact[1]
            continue
        if sure_move:
            options = [sure_move, *layout.options()]
        else:
            options = layout.options((yield from _likely_pile(mind, layout)))
        action = yield mind.weigh(options)
        if action is None:
            # A block that may not move must be where it belongs, though a guess doubted it.
            fact = yield mind.which(lambda fact: fact, layout.maybe_placed(), sure=True)
            if fact is None:
                raise PlanFailure("no move or look would help")
            assumed[fact.args[0]] = fact.args[1]
        elif mind.beliefs.fade:
            assumed.clear()  # Others may move blocks too.
        elif isinstance(action, Move):
            assumed.pop(action.block, None)


def _likely_pile(mind: Mind, layout: Layout) -> Steps:
    """A block that must be cleared, and what is proved or guessed to lie on it, bottom first."""
    pile = layout.foot_of_a_pile()
    if mind.teammates:
        return pile  # What seems to be a pile may by now be a teammate's tower.
    while pile and (yield mind.chance(covered(pile[-1]))) > 0.5:
        rests_on_top = partial(on, support=pile[-1])
        above = yield mind.which(rests_on_top, layout.may_rest_on(pile), look=False)
        if above is None:
            break
        pile += layout.run_over(above)
    return pile


def _first_sure(mind: Mind, facts: list[Atom]) -> Steps:
    """The block and support of the first fact that is sure enough for a tower to stand on."""
    for fact in facts:
        chance = yield mind.chance(fact)
        if chance >= _SURE_ENOUGH:
            return fact.args
        # What follows from old or doubted beliefs is built on, as those beliefs themselves are.
        may_follow = chance > 0.5 and (mind.beliefs.fade or mind.beliefs.doubted)
        if may_follow and (yield mind.ask(fact, sure=True, look=False)):
            return fact.args
    return None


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
