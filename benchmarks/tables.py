"""Guessing from a table of experience alone, against the last release and a plain ridge.

    python benchmarks/tables.py [FOLDER]

FOLDER holds CSV files of 0s and 1s with headings. Without it, scikit-learn's digits are the table.
The first 300 rows are remembered. In each of the next 100, a random quarter of the columns are
known and the others are asked.
"""

import sys
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd
from common.release import in_release
from sklearn.datasets import load_digits
from sklearn.linear_model import Ridge

from mesa_hunch.reasoning import Atom, SimilarityClassifier

REMEMBERED, ASKED = 300, 100
RIDGES = (1, 3, 10, 30, 100)


def cases(path):
    """The remembered rows, and each later row with the columns that are known."""
    table = pd.read_csv(path).to_numpy(bool) if path else load_digits().data > 7
    rng = np.random.default_rng(0)
    known = [rng.permutation(table.shape[1]) < table.shape[1] // 4 for _ in range(ASKED)]
    return table[:REMEMBERED], list(zip(table[REMEMBERED:], known, strict=False))


def ours(path):
    """The Brier score, and the median milliseconds to fit and to answer one question."""
    rows, later = cases(path)
    atoms = np.array([Atom(f"c{column}") for column in range(rows.shape[1])])
    model = SimilarityClassifier(experience=dict(zip(map(str, atoms), rows.T, strict=True)))
    errors, seconds = [], []
    for row, known in later:
        started = process_time()
        model.fit(list(atoms[known]), row[known]).predict_proba(list(atoms[~known][:1]))
        seconds.append(process_time() - started)
        errors += list(model.predict_proba(list(atoms[~known]))[:, 1] - row[~known])
    return np.mean(np.square(errors)), 1e3 * np.median(seconds)


def ridge(path, alpha):
    rows, later = cases(path)
    errors = []
    for row, known in later:
        model = Ridge(alpha).fit(rows[:, known], rows[:, ~known] * 1.0)
        errors += list(model.predict([row[known]])[0].clip(0, 1) - row[~known])
    return np.mean(np.square(errors))


def main():
    paths = sorted(map(str, Path(sys.argv[1]).glob("*.csv"))) if sys.argv[1:] else [None]
    print("Brier scores. The ridge has whichever of five strengths does best on the rows asked.")
    print("table      frequency  ridge release   ours | release ms  ours ms  times faster")
    for path in paths:
        (brier, time), (old_brier, old_time) = ours(path), in_release(ours, path)
        best = min(ridge(path, alpha) for alpha in RIDGES)
        print(
            f"{Path(path or 'digits').stem:12}{ridge(path, 1e12):8.4f}{best:7.4f}{old_brier:8.4f}"
            f"{brier:7.4f} |{old_time:11.1f}{time:9.2f}{old_time / time:14.0f}"
        )


if __name__ == "__main__":
    main()
