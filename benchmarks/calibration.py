"""Does confidence match accuracy where the world changes? Half-lives learned, and fixed.

python benchmarks/calibration.py [FIRST_SEED]
"""

import sys
from pathlib import Path

import mesa
import numpy as np

from mesa_hunch.agents import BDIAgent, Plans
from mesa_hunch.agents.roster import imposing
from mesa_hunch.reasoning.scores import calibration_error
from mesa_hunch.scenarios import Observer, record, run_scenario
from mesa_hunch.worlds import Environment, Predicate

sys.path.insert(0, str(Path(__file__).parents[1] / "examples"))
from evacuation import Evacuation

green, plans = Predicate("green"), Plans()


class Watch:
    """The goal of asking about the light in every step."""


@plans.achieve(Watch)
def watch(mind, goal):
    while True:
        yield mind.ask(green(1))
        yield


class Driver(BDIAgent):
    def sense(self):
        if self.model.steps % self.model.every == 1:
            yield green(1) if self.model.green else ~green(1)


class Crossing(mesa.Model):
    """A light that changes at random, and is seen now and then."""

    def __init__(self, change, every, rng):
        super().__init__(rng=rng)
        self.change, self.every, self.green = change, every, True
        Driver(self, Environment(self, truth={green: lambda light: self.green}), plans, [Watch()])

    def step(self):
        self.green ^= self.random.random() < self.change
        self.agents.do("step")


class Answers(Observer):
    """Each answer's confidence, and whether it was right."""

    def __init__(self):
        self.found = []

    def scored(self, report):
        for answer, truth, *_ in (*report.questions, *report.probes):
            if answer.value is not None and answer.freshness < 1:
                self.found.append((answer.confidence, answer.value == truth))


def scenario(name):
    def run(seed, half_life, observers):
        run_scenario(name, seed=seed, half_life=half_life, observers=observers)

    return run


def model(steps, kind, *arguments):
    def run(seed, half_life, observers):
        with imposing({"half_life": half_life}):
            record(kind(*arguments, rng=seed), steps, follow=0, observers=observers)

    return run


WORLDS = {
    "drift": scenario("drift"),
    "team": scenario("team"),
    "evacuation": model(60, Evacuation),
    **{
        f"light, change {change}, seen every {every}": model(400, Crossing, change, every)
        for change, every in [(0.2, 20), (0.2, 3), (0.02, 20), (0.002, 20)]
    },
}


def main():
    first = int(sys.argv[1]) if sys.argv[1:] else 0
    print("Answers that rest on ageing beliefs, over 10 seeds")
    print(f"{'':36}half-life  answers  confidence  accuracy  calibration error  Brier")
    for name, run in WORLDS.items():
        for half_life in ("auto", 10):
            answers = Answers()
            for seed in range(first, first + 10):
                run(seed, half_life, [answers])
            sure, right = np.array(answers.found).T
            print(
                f"{name:36}{half_life:>9}{len(sure):9}{sure.mean():12.3f}{right.mean():10.3f}"
                f"{calibration_error(sure, right):19.3f}{np.mean((sure - right) ** 2):7.3f}"
            )


if __name__ == "__main__":
    main()
