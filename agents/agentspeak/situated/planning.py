"""A goal about the world that no plan of the program applies to goes to the general planner."""

from __future__ import annotations

from typing import Any

from ....reasoning.logic.formula import Formula
from ....worlds.actions import Result
from ...declared.assumptions import NoPlan
from ...declared.planner import Planner
from ..language.internal_actions import SUSPENDED, Failure, action
from ..language.syntax import TRUE, Atom, Block, Deed, InternalAction, Plan, Trigger
from ..language.terms import Bindings, Structure
from ..runtime.intentions import Event
from .pursuits import Pursuit
from .world_beliefs import WorldBeliefs


def general_plan(event: Event, pursuit: Pursuit, world: WorldBeliefs) -> Plan | None:
    """The plan for `!at(hall)` or `!achieve([...])`, if the world has operators."""
    if event.operator != "+!" or not pursuit.inquiry.state.rules.operators:
        return None
    if (goal := _meaning(event.literal, pursuit, world)) is None:
        return None
    pursuit.planner = Planner(pursuit.inquiry, goal)
    body = Block.of([Deed("", InternalAction("hunch.plan"))])
    return Plan(Atom("planner"), Trigger("+!", (event.literal,)), TRUE, body)


def _meaning(goal: Structure, pursuit: Pursuit, world: WorldBeliefs) -> Formula | None:
    if goal.functor != "achieve" or len(goal.args) != 1:
        return world.meaning(goal)
    # A goal from outside the program may have parts that no term can spell.
    is_given = pursuit.plan is not None and pursuit.running and len(pursuit.running.stack) == 1
    return pursuit.desire.condition if is_given else world.vocabulary.formula(goal.args[0])


@action("hunch.plan", in_context=False)
def plan(agent: Any, bindings: Bindings) -> Any:
    """Take the planner's next action and come back here, until the goal holds."""
    intention = agent.current
    pursuit = agent.pursuits[intention]
    try:
        chosen = pursuit.planner.next_action()
    except NoPlan as cause:
        raise Failure("no_plan", str(cause)) from None
    if chosen is None:
        return True

    def then(result: Result) -> None:
        # If another intention had the turn, the action was not taken, and is chosen afresh.
        if chosen in pursuit.inquiry.tried:
            pursuit.grounds.moved()
            pursuit.planner.resume(result.succeeded)
        agent.take_out(intention)
        agent.ready(intention)

    agent.request(pursuit, chosen, then, list(pursuit.grounds.looking_for))
    return SUSPENDED
