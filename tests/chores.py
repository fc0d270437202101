"""Plans for the world of switches, from which tests build their own."""

from dataclasses import dataclass

from switches import Do, Job, SwitchOn

from mesa_hunch.agents import Achieve, Plans


@dataclass(frozen=True)
class Chore:
    name: str
    length: int = 1


basics = Plans()


@basics.achieve(Chore)
def do_chore(mind, goal):
    for _ in range(goal.length):
        yield Do(goal.name)


@basics.achieve(Achieve)
def switch_on(mind, goal):
    yield Do("walk")
    yield SwitchOn(goal.condition)


def job_plans(*action_names):
    plans = Plans(basics)
    for name in action_names:
        plans.achieve(Job)(lambda mind, goal, name=name: (yield Chore(name)))
    return plans


def job_with(body, **terms):
    plans = Plans(basics)
    plans.achieve(Job, **terms)(body)
    return plans
