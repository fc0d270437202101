"""`hunch compare`: strategies on the same worlds, and methods on the same questions."""

from __future__ import annotations

import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from ..terminal import progress_bar, say
from .options import Assignments, Environment, Json, settings_from

_STARTED_EARLY = min(os.cpu_count() or 1, 8)


def compare(
    scenario: Annotated[
        str,
        typer.Argument(
            metavar="[SCENARIO]",
            help="A scenario's name or file, an experiment file, a comparison's folder, a Mesa "
            "model as file.py:Class, or a Jason project.",
        ),
    ] = "fog",
    env: Environment = None,
    strategies: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="Names or module:Class [default: all built in]"),
    ] = None,
    guessers: Annotated[
        str | None,
        typer.Option(
            metavar="A,B",
            help="Guessers to score on the same questions: names or module:Class [default: all]",
        ),
    ] = None,
    seeds: Annotated[
        int | None, typer.Option(metavar="N", help="Worlds for each strategy [default: 100]")
    ] = None,
    first_seed: Annotated[
        int | None, typer.Option(metavar="N", help="The first world's seed [default: 0]")
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=V1,V2", help="Sweep any key or parameter. May be repeated."),
    ] = None,
    assignments: Assignments = None,
    question_seeds: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Seeds on which methods are quizzed; 0 for none [default: 60, shared by cells]",
        ),
    ] = None,
    baselines: Annotated[
        bool,
        typer.Option(help="Also set the guesser against reason, even, the laws and the truth."),
    ] = True,
    metric: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,-B",
            help="The model's attributes, or the columns, to compare. A minus says that less is "
            "better [default: cost]",
        ),
    ] = None,
    minimise: Annotated[bool, typer.Option("--minimise", help="Less of it is better.")] = False,
    steps: Annotated[int | None, typer.Option(metavar="N", help="The step limit.")] = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="Processes [default: one for each core]")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Send the work to a Dask scheduler.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A new folder, or one to resume [default: in runs/]"),
    ] = None,
    as_json: Json = False,
) -> None:
    """Compare guessing with reasoning, seed by seed. After a stop, the same command resumes."""
    from ...scenarios.experiments import processes

    if scheduler is None and jobs != 1 and not Path(scenario).is_dir():
        # They load their libraries while this process loads its own.
        processes.start(min(jobs or _STARTED_EARLY, _STARTED_EARLY))

    from ...scenarios.experiments.comparison import later_jobs, missing_jobs
    from ...scenarios.experiments.experiment_files import load_experiment
    from ...scenarios.experiments.results import Results
    from ...scenarios.experiments.store import REPORT, open_store, saved_defaults, source_and_folder
    from ...scenarios.experiments.workers import Workforce
    from ..report.console import say_results, say_results_as_json

    workforce = Workforce(jobs, scheduler, _warn, saving=True)
    scenario, out = source_and_folder(scenario, out)
    metrics = _split(",".join(metric or ()))
    # A user's own modules may print, and that must not end up among the JSON.
    with redirect_stdout(sys.stderr):
        experiment = load_experiment(
            scenario,
            saved_defaults(out),
            strategies=None if strategies is None else _split(strategies),
            guessers=None if guessers is None else _split(guessers),
            seeds=seeds,
            first_seed=first_seed,
            question_seeds=question_seeds,
            vary=_sweeps(vary or []),
            settings=settings_from(assignments, steps=steps, env=_located(env, scenario)),
            metric=metrics if len(metrics) > 1 else next(iter(metrics), None),
            minimise=minimise or None,
        )
        workforce.check_metric(experiment)
    with open_store(experiment, out, scenario) as store:
        folder, missing = store.folder, missing_jobs(experiment, store, baselines)
        saved = len(store) - sum(job in store for job in missing)
        size = saved + len(missing)
        if saved and not store.outdated:
            say(f"Resuming {folder}: {saved} of {size} are done.", stderr=True)
        try:
            if missing:
                (folder / REPORT).unlink(missing_ok=True)
            with progress_bar() as bar:
                task = bar.add_task("Runs", total=size, completed=saved)

                def keep(job: Any, result: Any) -> None:
                    store.save(job, result)
                    bar.advance(task)

                workforce.do(experiment, missing, keep)
                if later := later_jobs(experiment, store, baselines):
                    bar.update(task, total=size + len(later))
                    workforce.do(experiment, later, keep)
            results = Results(experiment, store)
            if not (folder / REPORT).exists():
                from ..report.page import write_report

                results.write_tables(folder)
                write_report(results, folder)
        except KeyboardInterrupt:
            say(f"Stopped. The finished runs are in {folder}; this command resumes.", stderr=True)
            raise typer.Exit(130) from None
    (say_results_as_json if as_json else say_results)(results, folder)
    for line in (*store.warnings(), *results.failures()):
        _warn(line)
    if (results.runs["status"] == "failed").all():
        raise typer.Exit(1)


def _warn(line: str) -> None:
    say(f"warning: {line}", stderr=True)


def _located(env: str | None, project: str) -> str | None:
    """With its whole path, so that the comparison resumes from any folder."""
    if env is None or ".py" not in env:
        return env
    from ...agents.agentspeak.projects.model import locate

    return locate(env, Path(project).parent)


def _sweeps(assignments: list[str]) -> dict[str, list[Any]]:
    from ...reasoning.errors import InputError
    from ...scenarios.loading.overrides import read_value, split_assignment

    sweeps: dict[str, list[Any]] = {}
    for key, values in map(split_assignment, assignments):
        if key in sweeps:
            raise InputError(f"{key}: this key is varied twice: give all its values at once")
        sweeps[key] = list(map(read_value, _split(values)))
    return sweeps


def _split(text: str) -> list[str]:
    """Split at the commas that are outside brackets and double quotes, as in `on(A,B),tower`."""
    parts, depth, quoted = [""], 0, False
    for letter in text:
        quoted ^= letter == '"'
        if not quoted:
            depth += (letter in "([{") - (letter in ")]}")
        if letter == "," and not depth and not quoted:
            parts.append("")
        else:
            parts[-1] += letter
    return [part.strip() for part in parts if part.strip()]
