"""What the guess is worth in `depot` and `apprentice`. Costs repeat exactly, on any machine."""

from collections import Counter

import numpy as np
from common.costs import FIRST_SEED, against, mean, runs

from mesa_hunch.scenarios import Observer, run_scenario

SEEDS = 100
WAYS = {
    "reason": {"strategy": "reason"},
    "reason, sat, no budget": {"strategy": "reason", "reasoner": "sat", "budget": None},
    "even": {"guesser": "even"},
    "the laws alone": {"guesser": "prior"},
    "hybrid, no experience": {"experience": 0},
    "hybrid, other habits": {"new_habits": True},
    "hybrid, effort 0": {"effort": 0},
    "hybrid": {},
    "guess": {"strategy": "guess"},
    "adaptive": {"strategy": "adaptive"},
    "adaptive, no experience": {"strategy": "adaptive", "experience": 0},
}


class Guesses(Observer):
    def __init__(self):
        self.methods = Counter()

    def scored(self, report):
        self.methods.update(one.method for one, *_ in report.questions if one.source == "guess")


def depot(names, **prices):
    print(f"\ndepot {prices or ''}: actions | with all work priced | against even")
    tables, guesses = {}, Guesses()
    for name in names:
        watchers = [guesses] * (name == "hybrid")
        tables[name] = runs("depot", SEEDS, observers=watchers, **WAYS[name], **prices)
    even = tables["even"]
    for name, table in tables.items():
        print(
            f"{name:25}{mean(table, 'actions')}  {against(table.actions, even.actions):26}| "
            f"{table.cost.mean():.1f}  {against(table.cost, even.cost):26}"
            f"upkeep {table.upkeep.sum() / table.cost.sum():.1%}",
            flush=True,
        )
    print(f"The guesses of hybrid, by method: {dict(guesses.methods)}")


def apprentice():
    seeds = range(FIRST_SEED, FIRST_SEED + 30)
    summaries = [run_scenario("apprentice", seed=seed, probes=0).summary for seed in seeds]
    spent = np.array([[episode["cost"] for episode in one["episodes"]] for one in summaries])
    last, first = spent[:, -10:].mean(axis=1), spent[:, :5].mean(axis=1)
    print(
        f"\napprentice: the last ten episodes cost {last.mean():.1f} each, and the first five "
        f"{first.mean():.1f}: {against(last, first)}"
    )


if __name__ == "__main__":
    depot(WAYS)
    depot(["reason", "even", "hybrid, no experience", "hybrid", "adaptive"], failed_move=8)
    apprentice()
