"""The whole study, as a list of steps that each give some rows of its tables."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from . import fresh_worlds, open_questions, published
from .data import TRAINING_SIZES, DataSet, generate, read_published
from .results import Table

Step = Callable[[], published.Rows]

_TABLES = {
    "data": (
        "The data",
        "matrix_error is the largest difference between our exact matrix and the authors'.",
    ),
    "table1": (
        "Table 1: the paper's SVC, which does not know the laws",
        "The printed table describes each formula by all 500 columns; the paper's text, by the "
        "training columns only. Sampled similarities are drawn anew every 20 splits.",
    ),
    "confusion": ("Figure 3: confusion counts", "Summed over the splits of Table 1."),
    "table2": ("Table 2: a training set of Ω12", "From the first split."),
    "table3": ("Table 3: test formulas of Ω12", "From the first split, simplest first."),
    "grid_search": (
        "Grid search",
        "On all 500 columns and up to 20 splits. The paper chose C=0.1 and poly. The scores are "
        "on the formulas that chose the setting, so the best one is flattered.",
    ),
    "guessers": (
        "Every guesser on the same splits",
        "All see the training formulas only. The ceiling is the vote of the legal states that fit "
        "them, with a tie counted as half. No method beats it on average over worlds, but in one "
        "world a lucky way of breaking ties can.",
    ),
    "undetermined": (
        "Accuracy on the undetermined questions alone",
        "share is the part of the test formulas that the laws and training formulas leave open.",
    ),
    "by_size": (
        "Accuracy against the size of a formula",
        f"By distinct atoms; {open_questions.LARGEST_GROUP} stands for that many or more.",
    ),
    "contradictions": (
        "How often guesses contradict",
        "The share of guesses that are the same for a formula and its negation; that logically "
        "exclude some other guess; that deny a training formula; and that deny what the laws and "
        f"training formulas entail. Up to {open_questions.FEW_SPLITS} splits.",
    ),
    "classifiers": (
        "Other classifiers on the same kernel",
        f"Training columns only, untuned, up to {open_questions.FEW_SPLITS} splits.",
    ),
    "small_worlds": (
        "Fresh worlds of 3 to 5 blocks",
        "With 10, 20 and 30 believed formulas. over_ceiling is paired by world.",
    ),
    "large_worlds": (
        "Fresh worlds of 8 to 20 blocks: undetermined questions only",
        "formulas: five random formulas believed for each block, and others asked. sight: a third "
        "of the blocks seen, a vague clue for each block, and atoms asked. over_prior is paired by "
        "world; the calibration error is pooled, in ten bins.",
    ),
    "reliability": ("Reliability of confidence", "The bins behind each calibration error."),
}


def load_data(folder: Path | None, seed: int, stated_rules: bool = False) -> list[DataSet]:
    """The authors' files from the folder, or without one, generated data."""
    return [
        generate(atoms, seed, stated_rules) if folder is None else read_published(atoms, folder)
        for atoms in TRAINING_SIZES
    ]


def steps(data_sets: list[DataSet], splits: int, worlds: int, seed: int) -> list[Step]:
    over_splits = (
        published.table_one,
        published.grid_search,
        open_questions.accuracies,
        open_questions.contradictions,
        open_questions.other_classifiers,
    )
    found: list[Step] = [partial(published.sample_formulas, data_sets[0], seed)]
    for data in data_sets:
        found.append(partial(published.describe, data))
        found += [partial(step, data, splits, seed) for step in over_splits]
    for blocks in fresh_worlds.SMALL_WORLDS:
        found.append(partial(fresh_worlds.small_worlds, blocks, worlds, seed))
    for kind in ("formulas", "sight"):
        for blocks in fresh_worlds.LARGE_WORLDS:
            found.append(partial(fresh_worlds.large_worlds, blocks, kind, worlds, seed))
    return found


def run(study: Iterable[Step]) -> dict[str, Table]:
    """The tables by name. A column that ends in `_ci` is the half-width of a 95% interval."""
    tables = {name: Table(title, note, []) for name, (title, note) in _TABLES.items()}
    for step in study:
        for name, row in step():
            tables[name].rows.append(row)
    return tables
