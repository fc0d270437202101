"""The general planner's plan in words, for the replay page and `hunch explain`."""

from __future__ import annotations

from collections.abc import Iterator

from ...scenarios.log.schema import AssumptionRecord, PlanRecord
from .wording import SOURCE_VERBS, brief, counted


def origin(plan: PlanRecord) -> str:
    """Whether the plan is new, and why."""
    if plan.why is None:
        return "It keeps to its plan."
    return f"It planned again, as {plan.why}." if plan.why else "It made a plan."


def basis(assumption: AssumptionRecord) -> str:
    """Where the assumption's chance comes from."""
    return SOURCE_VERBS.get(assumption.source, "of the possible states")


def rest(plan: PlanRecord) -> str:
    """What stands for the steps that are not logged, or for a plan that has none."""
    if plan.more:
        return f"and {counted(plan.more, 'more step')}"
    return "" if plan.steps else "No step is needed, if what it assumes is true."


def plan_text(plan: PlanRecord) -> Iterator[str]:
    yield origin(plan)
    if plan.doubt:
        yield f"First, to settle {brief(plan.doubt)}: {'; '.join(plan.detour)}"
    yield "; ".join(filter(None, [*plan.steps, rest(plan)]))
    for one in plan.assumptions:
        yield f"Assumes {one.formula}: {one.chance:.0%} {basis(one)}{': FALSE' * (not one.truth)}"
