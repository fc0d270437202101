"""What the guess is worth in `depot` and `apprentice`. Costs repeat exactly, on any machine."""

from collections import Counter

import numpy as np

from mesa_hunch.scenarios import Observer, run_scenario
from mesa_hunch.scenarios.experiments.bootstrap import ratio_of_sums

SEEDS = range(100)
FREE_THOUGHT = {"strategy": "reason", "reasoner": "sat", "budget": None, "think": 0}
RIDDLE = {"blocks": 20, "riddle": 12, "budget": 2000}


class Guesses(Observer):
    def __init__(self):
        self.methods, self.seeds_with_timeouts = Counter(), set()

    def decided(self, model):
        for answer, *_ in model.reports[0].questions:
            if answer.source == "guess":
                self.methods[answer.method] += 1
                if answer.outcome == "timeout":
                    self.seeds_with_timeouts.add(model.spec.seed)


def costs(scenario, seeds=SEEDS, **settings):
    runs = [run_scenario(scenario, seed=seed, probes=0, **settings).summary for seed in seeds]
    if unsolved := sum(not run["solved"] for run in runs):
        print(f"{unsolved} runs of {scenario} with {settings} are unsolved")
    return np.array([run["cost"] for run in runs])


def say(what, ours, theirs):
    change, low, high = ratio_of_sums(np.arange(len(ours)), ours - theirs, theirs)
    means = f"{ours.mean():.1f} against {theirs.mean():.1f}"
    print(f"{what}: {means}, {change:+.1%} [{low:+.1%}, {high:+.1%}]", flush=True)


def depot():
    guesses = Guesses()
    hybrid = costs("depot", observers=[guesses])
    print(
        f"Runs with a timeout and then a guess: {len(guesses.seeds_with_timeouts)} of {len(SEEDS)}"
    )
    print(f"Guesses by the kernel: {guesses.methods['kernel']} of {guesses.methods.total()}")
    say("hybrid against reason with sat and free thought", hybrid, costs("depot", **FREE_THOUGHT))
    say("wrong habits against none", costs("depot", new_habits=True), costs("depot", experience=0))


def riddle():
    adaptive = costs("riddle", range(30), strategy="adaptive", **RIDDLE)
    for other in ("hybrid", "reason"):
        theirs = costs("riddle", range(30), strategy=other, **RIDDLE)
        say(f"On the riddle of 20 blocks, adaptive against {other}", adaptive, theirs)


def apprentice():
    runs = [run_scenario("apprentice", seed=seed, probes=0).summary for seed in range(30)]
    spent = np.array([[episode["cost"] for episode in run["episodes"]] for run in runs])
    say(
        "The last ten episodes against the first five", spent[:, -10:].mean(1), spent[:, :5].mean(1)
    )


if __name__ == "__main__":
    depot()
    riddle()
    apprentice()
