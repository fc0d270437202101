"""A custom agent: plans of its own that flatten every tower in the fog."""

from dataclasses import dataclass

from mesa_hunch.agents import Achieve, PlanFailure, Plans
from mesa_hunch.scenarios import run_scenario
from mesa_hunch.worlds.blocks import TABLE, Move, covered, on

plans = Plans()


@dataclass(frozen=True)
class Lower:
    block: str


@plans.achieve(Achieve)
def flatten(mind, goal):
    for block in mind.rules.objects:
        if not (yield mind.ask(on(block, TABLE), sure=True, look=False)):
            yield Lower(block)


@plans.achieve(Lower)
def lower(mind, goal):
    others = [other for other in mind.rules.objects if other != goal.block]
    while (yield mind.ask(covered(goal.block))):
        above = yield mind.which(lambda other: on(other, goal.block), others)
        if above is None:
            raise PlanFailure(f"nothing seems to be on {goal.block} after all")
        yield Lower(above)
    yield Move(goal.block, TABLE)


if __name__ == "__main__":
    flat = [[block] for block in "ABCDEFGH"]
    summary = run_scenario("fog", goal=flat, plans="custom_agent:plans").summary
    print(f"solved: {summary['solved']}, cost: {summary['cost']}")
