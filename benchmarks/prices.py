"""`adaptive` against the best other strategy, over the prices in grid.toml.

python benchmarks/prices.py [SCENARIO ...]
"""

import os
import sys
import tomllib
from itertools import product
from pathlib import Path

from common.costs import against, runs

GRID = tomllib.loads(Path(__file__).with_name("grid.toml").read_text())["vary"]["costs"]
SEEDS = int(os.environ.get("SEEDS", "30"))
OTHERS = {name: {"strategy": name} for name in ("reason", "guess", "hybrid")}
OTHERS["even"] = {"guesser": "even"}


def repriced(table, think):
    """The costs of runs that were made with `think = 1`. Only `adaptive` heeds that price."""
    return table.cost + (think - 1) * (table.thinking + table.guessing + table.upkeep)


def sweep(scenario):
    print(f"{scenario}\n look failure  think adaptive  best other")
    gaps = []
    for look, failure in product(GRID["look"], GRID["failed_move"]):
        prices = {"look": look, "failed_move": failure}
        others = {name: runs(scenario, SEEDS, think=1, **prices, **OTHERS[name]) for name in OTHERS}
        for think in GRID["think"]:
            ours = runs(scenario, SEEDS, strategy="adaptive", think=think, **prices)
            # A strategy that gives up sooner is not thereby cheaper.
            able = [name for name in others if others[name].solved.sum() >= ours.solved.sum()]
            costs = {name: repriced(others[name], think) for name in able}
            best = min(costs, key=lambda name: costs[name].sum())
            gaps.append(ours.cost.sum() / costs[best].sum() - 1)
            print(
                f"{look:5}{failure:8}{think:7}{ours.cost.mean():9.1f}  {best:7}"
                f"{costs[best].mean():6.1f}  {against(ours.cost, costs[best])}"
                + ("" if ours.solved.all() else f"  {ours.solved.mean():.0%} solved"),
                flush=True,
            )
    close = sum(gap <= 0.05 for gap in gaps)
    print(f"Within 5% in {close} of {len(gaps)} cells; from {min(gaps):+.1%} to {max(gaps):+.1%}")


if __name__ == "__main__":
    for name in sys.argv[1:] or ("fog", "depot", "rush"):
        sweep(name)
