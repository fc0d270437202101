"""How well counted work predicts time, for each reasoner, the default guesser and upkeep.

Each cell is the time of one unit of work, as a multiple of that of a resolution step over all the
scenarios. The constants in reasoning/work.py aim at 1.
"""

from collections import defaultdict

import pandas as pd

from mesa_hunch.scenarios import Observer, run_scenario
from mesa_hunch.scenarios.loading.files import built_in_scenarios

SEEDS = range(5)
# Below this, a scenario's time is mostly the noise of the clock.
LEAST_WORK = 100


class Spending(Observer):
    """What every answerer of a run has spent, those of the probes included."""

    def __init__(self):
        self.all = {}

    def scored(self, report):
        for answerer in filter(None, (report.state.answerer, report.probe_answerer)):
            self.all[id(answerer.spent)] = answerer.spent


def measure(scenario):
    """For each kind of work, its seconds and its units."""
    totals = defaultdict(lambda: [0.0, 0])
    short = {"episodes": 4} if scenario == "apprentice" else {}
    for reasoner in ("resolution", "sat"):
        run_scenario(scenario, seed=99, reasoner=reasoner, **short)  # To warm every cache.
        for seed in SEEDS:
            spending = Spending()
            run_scenario(scenario, seed=seed, reasoner=reasoner, observers=[spending], **short)
            for spent in spending.all.values():
                for kind, seconds, work in (
                    (reasoner, spent.reasoning_seconds, spent.work),
                    ("guesser", spent.guessing_seconds, spent.guess_work),
                    (f"upkeep, {reasoner}", spent.upkeep_seconds, spent.upkeep_work),
                ):
                    totals[kind][0] += seconds
                    totals[kind][1] += work
    return totals


def main():
    totals = {scenario: measure(scenario) for scenario in built_in_scenarios()}
    seconds, work = (pd.DataFrame(totals).map(lambda cell, at=at: cell[at]).T for at in (0, 1))
    seconds.loc["all"], work.loc["all"] = seconds.sum(), work.sum()
    per_unit = (seconds / work).where(work >= LEAST_WORK)
    step = per_unit.loc["all", "resolution"]
    print(f"A resolution step takes {step * 1e6:.1f} µs.")
    print((per_unit / step).round(2).to_string(na_rep="-"))


if __name__ == "__main__":
    main()
