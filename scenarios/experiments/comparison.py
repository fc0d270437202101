"""Carries out an experiment, from Python or for the command line."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from os import PathLike
from tempfile import TemporaryDirectory
from typing import Any
from warnings import warn

import pandas as pd

from ...reasoning.errors import InputError
from ..files import DEFAULT_SCENARIO, ScenarioSource
from .design import MOST_RUNS, Experiment, Job, whole_number
from .experiment_files import load_experiment
from .results import Results
from .store import Store, is_description_of, open_store, source_and_folder
from .workers import locally, on_cluster


def compare(
    scenario: ScenarioSource = DEFAULT_SCENARIO,
    *,
    strategies: Iterable[Any] | None = None,
    seeds: int | None = None,
    first_seed: int | None = None,
    vary: Mapping[str, Iterable[Any]] | None = None,
    settings: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: str | PathLike[str] | None = None,
    questions: bool = False,
) -> pd.DataFrame:
    """Let each strategy meet the same worlds, and return a row for each run.

    `scenario` may also be an experiment file. Unless it says otherwise, all the built-in
    strategies meet seeds 0 to 99. `vary` gives the values of each key to sweep, and `settings`
    changes keys throughout. `jobs` is the number of processes, by default one for each core;
    `scheduler` is a Dask scheduler's address. With `out`, results are saved as they arrive, and
    the same call resumes. With `questions`, reasoners and guessers are also quizzed on every
    seed, and their scores are returned instead.

    >>> runs = compare("sussman", strategies=["reason"], seeds=2, vary={"move": [1, 5]}, jobs=1)
    >>> runs[["move", "seed", "moves"]].values.tolist()
    [[1, 0, 3], [1, 1, 3], [5, 0, 3], [5, 1, 3]]
    """
    check_workforce(jobs, scheduler)
    scenario, out = source_and_folder(scenario, out)
    reopening = out is not None and is_description_of(out, scenario)
    experiment = load_experiment(
        scenario,
        strategies=strategies,
        seeds=seeds,
        first_seed=first_seed,
        question_seeds=None if reopening else MOST_RUNS if questions else 0,
        vary=vary,
        settings=settings,
    )
    with (
        TemporaryDirectory() as scratch,
        open_store(experiment, scratch if out is None else out, scenario) as store,
    ):
        if missing := missing_jobs(experiment, store):
            _check_reloaded(experiment, saving=out is not None)
        carry_out(experiment, store, missing, jobs, scheduler)
        results = Results(experiment, store)
        if out is not None:
            results.write_tables(store.folder)
    for line in (*store.warnings(), *results.failures()):
        warn(line, RuntimeWarning, stacklevel=2)
    return results.questions if questions else results.runs


def check_workforce(processes: int | None, scheduler: str | None) -> None:
    if processes not in (None, -1):
        whole_number("jobs", processes, 1)
        if scheduler is not None:
            raise InputError("jobs: a cluster's workers do the work, so leave this out")


def missing_jobs(experiment: Experiment, store: Store) -> list[Job]:
    # Quizzes are the longest jobs. If they came last, cores would stand idle at the end.
    return store.missing(experiment.quizzes()) + store.missing(experiment.runs())


def carry_out(
    experiment: Experiment,
    store: Store,
    jobs: list[Job],
    processes: int | None = None,
    scheduler: str | None = None,
    after_each: Callable[[], object] = lambda: None,
) -> None:
    """Do the jobs, and save each result as it arrives."""
    if not jobs:
        return
    if scheduler is None:
        finished = locally(experiment, jobs, None if processes == -1 else processes)
    else:
        finished = on_cluster(experiment, jobs, scheduler)
    with closing(finished):
        for job, result in finished:
            store.save(job, result)
            after_each()


def _check_reloaded(experiment: Experiment, saving: bool) -> None:
    """This process runs the code that it imported, while workers and digests use the files."""
    if names := ", ".join(experiment.code.unreloaded):
        cause = f"{names} changed after being imported: use importlib.reload, or restart Python"
        if saving:
            raise InputError(cause)
        warn(cause, RuntimeWarning, stacklevel=3)
