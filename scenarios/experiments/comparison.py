"""Runs an experiment, from Python or for the command line."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from tempfile import TemporaryDirectory
from typing import Any
from warnings import warn

import pandas as pd

from ...reasoning.errors import InputError
from ..loading.files import DEFAULT_SCENARIO, ScenarioSource
from ..log.series import Metric
from .design import MOST_RUNS, Experiment, Job
from .experiment_files import load_experiment
from .results import Results
from .store import Store, is_description_of, open_store, source_and_folder
from .workers import Workforce


def compare(
    scenario: ScenarioSource | type = DEFAULT_SCENARIO,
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
    metric: Metric | Sequence[Metric] | None = None,
    minimise: bool | None = None,
    steps: int | None = None,
    guessers: Iterable[Any] | None = None,
    baselines: bool = False,
) -> pd.DataFrame:
    """Run each strategy on the same worlds, seed by seed.

    Args:
        scenario: Whatever `load_scenario` takes, an experiment file, a comparison's folder, or
            the class of a Mesa model of your own that takes `rng`.
        strategies: Names or classes. By default, all the built-in ones.
        seeds: How many worlds each strategy meets. By default, 100.
        first_seed: The first world's seed. By default, 0.
        vary: The values of each key to sweep: a scenario's, or a model's parameters and agent keys.
        settings: Keys to change in every run.
        jobs: The number of processes. By default, one for each core.
        scheduler: The address of a Dask scheduler to send the runs to.
        out: A folder in which results are saved as they arrive. The same call resumes it.
        questions: Also put each seed's questions to every reasoner and guesser.
        metric: What to compare at the end of a run: the name of an attribute, method or
            `datacollector` column of the model, or of a column of the runs, or a function of the
            model. For a scenario it is `cost` by default. With a list, each is compared.
        minimise: Less of the metric is better. To say so of one among several, write "-deaths".
        steps: The step limit. For a model it is 100 by default.
        guessers: The guessers to put them to, beside the agents' own and the baselines: names,
            classes or scikit-learn classifiers. By default, all the built-in ones.
        baselines: Also run `reason`, and `hybrid` with `even`, a coin, the laws alone, no
            experience and every guess right. Those runs are returned too, with a `strategy` such
            as "hybrid with a coin".

    Returns:
        A row for each run. With `questions` or `guessers`, the scores of the reasoners and
        guessers instead.

    Example:
        >>> runs = compare("sussman", strategies=["reason"], seeds=2, vary={"move": [1, 5]}, jobs=1)
        >>> runs[["move", "seed", "moves"]].values.tolist()
        [[1, 0, 3], [1, 1, 3], [5, 0, 3], [5, 1, 3]]
    """
    questions = questions or guessers is not None
    scenario, out = source_and_folder(scenario, out)
    workforce = Workforce(jobs, scheduler, _warn, saving=out is not None)
    reopening = out is not None and is_description_of(out, scenario)
    experiment = load_experiment(
        scenario,
        strategies=strategies,
        seeds=seeds,
        first_seed=first_seed,
        question_seeds=None if reopening else MOST_RUNS if questions else 0,
        vary=vary,
        settings=settings if steps is None else {**(settings or {}), "steps": steps},
        metric=metric,
        minimise=minimise,
        guessers=guessers,
    )
    workforce.check_metric(experiment)
    with (
        TemporaryDirectory() as scratch,
        open_store(experiment, scratch if out is None else out, scenario) as store,
    ):
        if missing := missing_jobs(experiment, store, baselines):
            _check_reloaded(experiment, saving=out is not None)
        workforce.do(experiment, missing, store.save)
        workforce.do(experiment, later_jobs(experiment, store, baselines), store.save)
        results = Results(experiment, store)
        if out is not None:
            results.write_tables(store.folder)
    for line in (*store.warnings(), *results.failures()):
        _warn(line)
    if questions:
        return results.questions.scores
    return results.runs_with_baselines if baselines else results.runs.copy()


def missing_jobs(experiment: Experiment, store: Store, baselines: bool = False) -> list[Job]:
    """The jobs that still have to be done, longest first."""
    # Quizzes are the longest jobs. If they came last, cores would stand idle at the end.
    missing = store.missing(experiment.quizzes()) + store.missing(experiment.runs())
    # Baselines can be added to a comparison later, but not by other code than made it.
    if baselines and not store.outdated:
        missing += store.missing(experiment.baseline_runs(store.shows_learning(experiment)))
    return missing


def later_jobs(experiment: Experiment, store: Store, baselines: bool) -> list[Job]:
    """The jobs that the finished runs have shown to be needed too."""
    return [job for job in missing_jobs(experiment, store, baselines) if job not in store]


def _warn(line: str) -> None:
    warn(line, RuntimeWarning, stacklevel=3)


def _check_reloaded(experiment: Experiment, saving: bool) -> None:
    """This process runs the code that it imported, while workers and digests use the files."""
    if names := ", ".join(experiment.code.unreloaded):
        cause = f"{names} changed after being imported: use importlib.reload, or restart Python"
        if saving:
            raise InputError(cause)
        warn(cause, RuntimeWarning, stacklevel=3)
