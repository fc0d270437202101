"""The plan that an agent would begin a problem with. Nothing is run."""

from __future__ import annotations

from typing import NamedTuple

from ...reasoning.logic.formula import TRUE, Formula
from ...reasoning.provers.limits import Limits
from ...reasoning.randomness import stream
from ...worlds.declared.operators import GroundOperator
from ...worlds.declared.problem import GroundProblem
from ...worlds.settings import Costs
from ..beliefs.base import Beliefs
from .assumptions import Prices, known_literals, make_plan
from .planner import MOST_WORK
from .possible import Possible
from .task import places, task_of


class FirstPlan(NamedTuple):
    """Its steps, their cost, and each assumption with the share of the starts that keep it."""

    steps: list[GroundOperator]
    cost: float
    assumptions: dict[Formula, float]
    work: int


def first_plan(problem: GroundProblem) -> FirstPlan:
    """Raises `NoPlan` if none is found."""
    task = task_of(problem.operators, TRUE if problem.goal is None else problem.goal)
    limits, costs = Limits(MOST_WORK, None), Costs()
    possible = Possible(Beliefs(problem.told()), problem.laws, stream(0, "plan"), limits)
    possible.update()
    plan = make_plan(task, possible, Prices.of(task, costs), possible.chance, [])
    assumed = map(task.literal, places(plan.rests_on[0] & ~known_literals(task, possible)))
    steps = [step.operator for step in plan.steps]
    shares = {literal: possible.share(literal) for literal in assumed}
    return FirstPlan(steps, sum(step.price(costs) for step in steps), shares, limits.spent)
