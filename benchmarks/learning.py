"""What experience is worth to the wine merchants of examples/market.py.

    python benchmarks/learning.py [SEEDS]

Beside the comparison's baselines, two of scikit-learn's classifiers learn from the same casks.
"""

import sys
from pathlib import Path

import numpy as np
from scipy import stats
from sklearn.naive_bayes import BernoulliNB
from sklearn.neighbors import KNeighborsClassifier

from mesa_hunch.scenarios import compare

sys.path.append(str(Path(__file__).parents[1] / "examples"))
from market import GRAPES, TRAITS, Market, WiseMarket

STEPS, MERCHANTS = 50, 3
LEARNERS = {"nearest neighbour": KNeighborsClassifier(1), "naive Bayes": BernoulliNB()}


def sold_plainly(seed):
    market = Market(rng=seed)
    for _ in range(STEPS):
        market.step()
    return market.sold


def sold_by(learner, seed):
    casks = Market(rng=seed).cellar[::-1][: STEPS * MERCHANTS]
    traits = np.array([list(TRAITS[cask].values()) for cask in casks])
    grapes = np.array(GRAPES)[casks]
    offers = [1] + [
        learner.fit(traits[:seen], grapes[:seen]).predict(traits[[seen]])[0]
        for seen in range(1, len(casks))
    ]
    return int((offers == grapes).sum())


def main(seeds=30):
    runs = compare(
        WiseMarket, strategies=["hybrid"], metric="sold", steps=STEPS, seeds=seeds, baselines=True
    )
    sold = runs.pivot(index="seed", columns="strategy", values="sold")
    sold["the commonest grape"] = list(map(sold_plainly, sold.index))
    for name, learner in LEARNERS.items():
        sold[name] = [sold_by(learner, seed) for seed in sold.index]
    print(f"Casks sold of {STEPS * MERCHANTS}, seeds 0 to {seeds - 1}, and the gain of hybrid:")
    for name, rival in sold.items():
        gains = 100 * (sold["hybrid"] - rival) / rival.mean()
        reach = stats.t.ppf(0.975, seeds - 1) * gains.sem()
        low, high = gains.mean() - reach, gains.mean() + reach
        print(f"{name:32} {rival.mean():6.1f} {gains.mean():+7.1f}% [{low:.1f}, {high:.1f}]")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
