"""Runs of a scenario on the seeds that are kept for reports, and their costs side by side."""

import os

import numpy as np
import pandas as pd

from mesa_hunch.scenarios import run_scenario
from mesa_hunch.scenarios.experiments.bootstrap import ratio_of_sums

# Everything was tuned on seeds from 10000 up. Set this to tune further.
FIRST_SEED = int(os.environ.get("FIRST_SEED", "0"))


def runs(scenario, seeds, **settings):
    """A row for each seed: the cost, its kinds, that of the actions alone, and `solved`."""
    summaries = [
        run_scenario(scenario, seed=FIRST_SEED + seed, probes=0, **settings).summary
        for seed in range(seeds)
    ]
    table = pd.DataFrame(one["cost_by_kind"] for one in summaries)
    return table.assign(
        actions=table.moves + table.failed_moves + table.looks,
        cost=[one["cost"] for one in summaries],
        solved=[bool(one["solved"]) for one in summaries],
    )


def mean(table, column="cost"):
    """The mean, with the share of the runs that were solved unless all were."""
    solved = "" if table.solved.all() else f" ({table.solved.mean():.0%} solved)"
    return f"{table[column].mean():.1f}{solved}"


def against(ours, theirs):
    """The change from their total to ours, with a paired 95% interval."""
    change, low, high = ratio_of_sums(np.arange(len(ours)), ours - theirs, theirs)
    return f"{change:+.1%} [{low:+.1%}, {high:+.1%}]"
