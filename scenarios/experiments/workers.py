"""Does an experiment's jobs, on this machine's cores or on a Dask cluster."""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import redirect_stdout
from functools import cache
from itertools import islice
from typing import Any
from uuid import uuid4

from joblib import Parallel, cpu_count, delayed
from threadpoolctl import ThreadpoolController

from ...reasoning.errors import InputError
from ..loading.files import package_versions
from ..loading.kinds import importing_from
from ..loading.own_models import ModelSpec
from ..loading.schema import Scenario
from .baselines import baseline_trial
from .design import Experiment, Job
from .methods import Methods
from .model_design import model_trial
from .quiz import quiz
from .store import Result
from .trial import trial
from .user_code import UserCode, module_digests

Finished = Generator[tuple[Job, Result], None, None]

CONNECT_SECONDS = 10
WORKER_SECONDS = 60
_JOBS_AHEAD = 8
_PROCESS = uuid4()
# Runs share caches and the import path, so a worker's threads take turns.
_one_at_a_time = threading.Lock()
_thread_pools = cache(ThreadpoolController)


def work(
    job: Job, scenario: Scenario | ModelSpec, working_folder: str, methods: Methods | None = None
) -> tuple[Job, Result]:
    """Do one job. Whatever it raises becomes its result."""
    with (
        _one_at_a_time,
        # Sums over several threads round differently, and that could change a guess.
        _thread_pools().limit(limits=1),
        importing_from(working_folder),
        redirect_stdout(sys.stderr),
    ):
        try:
            if isinstance(scenario, ModelSpec):
                return job, model_trial(scenario)
            if job.kind == "quiz":
                return job, quiz(scenario, methods)
            return job, trial(scenario) if job.kind == "run" else baseline_trial(scenario, job.kind)
        except (Exception, SystemExit) as error:
            return job, _failure(error)


def _failure(error: BaseException) -> Result:
    line = f"{type(error).__name__}: {error}".encode(errors="backslashreplace").decode()
    return {"error": line[:500], "traceback": "".join(traceback.format_exception(error))}


def _arguments(experiment: Experiment, jobs: Iterable[Job]) -> Iterator[tuple[Any, ...]]:
    folder = os.getcwd()
    for job in jobs:
        methods = experiment.methods if job.kind == "quiz" else None
        yield job, experiment.scenario_of(job), folder, methods


def locally(experiment: Experiment, jobs: list[Job], processes: int | None) -> Finished:
    """Each job's result as it finishes, from this many processes or else one for each core."""
    left = dict.fromkeys(jobs)
    while jobs:
        try:
            for job, result in _in_pool(experiment, jobs, processes or cpu_count()):
                del left[job]
                yield job, result
        except BrokenExecutor as error:
            # One dead worker breaks the pool. Start a new pool, unless this one finished no job.
            if len(left) == len(jobs):
                cause = "worker processes keep dying, perhaps for want of memory"
                raise ChildProcessError(f"{cause}: the same command resumes from here") from error
            if experiment.code.read_modules() != experiment.code.modules:
                cause = "a worker died, and a new one would run code that you have since edited"
                raise InputError(f"{cause}: undo the edit and resume, or start anew") from error
        jobs = list(left)


def _in_pool(experiment: Experiment, jobs: list[Job], processes: int) -> Finished:
    # joblib reuses workers whose arguments are the same, and those keep the modules that they
    # first imported. A new token gives the user's code new workers.
    token = uuid4() if experiment.code.digests else None
    parallel: Any = Parallel(
        min(processes, max(len(jobs), 2)),
        backend="loky",  # The caller's own choice may be unable to return results as they come.
        return_as="generator_unordered",
        batch_size=1,  # pyright: ignore[reportArgumentType]
        initializer=_start_worker,
        initargs=(os.getpid(), token),
    )
    with warnings.catch_warnings():
        # After Ctrl-C, joblib would warn of the jobs that were under way.
        warnings.filterwarnings("ignore", ".*adjusting the input task iterator")
        yield from parallel(delayed(work)(*one) for one in _arguments(experiment, jobs))


def _start_worker(parent: int, _token: object) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


def on_cluster(experiment: Experiment, jobs: list[Job], address: str) -> Finished:
    """Each job's result as it finishes. Dask gives a lost worker's jobs to the others."""
    with _connected(address) as client:
        try:
            _check_workers(client, address)
            _renew_code(client, experiment.code)
            yield from _submitted(client, _arguments(experiment, jobs))
        except InputError:
            raise
        except Exception as error:
            cause = f"the cluster at {address} failed ({_failure(error)['error']})"
            raise ConnectionError(f"{cause}: the same command resumes from here") from error


def _submitted(client: Any, waiting: Iterator[tuple[Job, Scenario, str]]) -> Finished:
    """Keeps a few jobs ahead of each worker, so that the scheduler's memory stays flat."""
    from distributed import KilledWorker, as_completed

    under_way: dict[str, Job] = {}
    finishing: Any = as_completed(loop=client.loop)

    def top_up() -> None:
        room = _JOBS_AHEAD * max(sum(client.nthreads().values()), 1) - len(under_way)
        for arguments in islice(waiting, max(room, 0)):
            future = client.submit(work, *arguments, pure=False)
            under_way[future.key] = arguments[0]
            finishing.add(future)

    top_up()
    for futures in finishing.batches():
        for future in futures:
            job = under_way.pop(future.key)
            try:
                yield future.result()
            except KilledWorker as error:
                yield job, _failure(error)
        top_up()


def _connected(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler needs Dask: pip install 'mesa-hunch[cluster]'") from None
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address!r}: {error}") from None


def _renew_code(client: Any, code: UserCode) -> None:
    """Make the workers import the user's modules afresh, and refuse copies unlike ours."""
    if not code.modules:
        return
    arguments = list(code.modules), code.folder, os.getcwd(), _PROCESS
    for worker, theirs in client.run(_forget_modules, *arguments, on_error="return").items():
        if isinstance(theirs, OSError):
            continue  # It has just left.
        if isinstance(theirs, Exception):
            raise theirs
        if names := [name for name, ours in code.modules.items() if theirs.get(name, ours) != ours]:
            raise InputError(f"the worker at {worker} has another version of {', '.join(names)}")


def _forget_modules(
    names: list[str], code_folder: str | None, working_folder: str, caller: object
) -> dict[str, str]:
    with _one_at_a_time, importing_from(working_folder):
        # A worker may be a thread of the calling process, whose modules must stay loaded.
        if caller != _PROCESS:
            for name in names:
                sys.modules.pop(name, None)
        return module_digests(names, code_folder)


def _check_workers(client: Any, address: str) -> None:
    """Results repeat only under the same versions, and the folder records this machine's."""
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError:
        raise InputError(f"the scheduler has no workers: run `dask worker {address}`") from None
    ours = package_versions()
    for worker, theirs in client.run(package_versions, on_error="return").items():
        if isinstance(theirs, OSError):
            continue  # It has just left.
        if isinstance(theirs, Exception):
            raise InputError(f"the worker at {worker} cannot import mesa-hunch: {theirs}")
        for name, version in ours.items():
            if name != "python" and theirs.get(name) != version:
                found = f"{name} {theirs.get(name)}"
                raise InputError(f"the worker at {worker} has {found}: install {version} there")
