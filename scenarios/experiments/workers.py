"""Shares an experiment's jobs among this machine's cores, or the workers of a Dask cluster."""

from __future__ import annotations

import os
import pickle
import signal
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing
from functools import partial
from typing import Any

import cloudpickle
from joblib import cpu_count

from ...reasoning.errors import InputError, whole_number
from ..loading.files import package_versions
from . import processes
from .design import Experiment, Job
from .jobs import set_up, work_of
from .processes import Died, Unfit
from .store import Result
from .trial import FIGURES

Finished = Generator[tuple[Job, Result], None, None]

CONNECT_SECONDS = 10
WORKER_SECONDS = 60
_IDLE_SECONDS = 300
_JOBS_AHEAD = 4
_FROM_OUTSIDE = (-signal.SIGTERM, -getattr(signal, "SIGKILL", signal.SIGTERM))


class Workforce:
    """Who does the jobs. The arguments are those of `compare`, and `tell` warns of a long wait."""

    def __init__(
        self, jobs: int | None, scheduler: str | None, tell: Callable[[str], object], saving: bool
    ) -> None:
        self._scheduler, self._tell, self._saving = scheduler, tell, saving
        self._count = None if jobs in (None, -1) else whole_number("jobs", jobs, 1)
        if self._count and scheduler is not None:
            raise InputError("jobs: a cluster's workers do the work, so leave this out")

    def do(
        self, experiment: Experiment, jobs: list[Job], keep: Callable[[Job, Result], object]
    ) -> None:
        """Do the jobs, and `keep` each result as it arrives."""
        if not jobs:
            return
        # Where results are saved, a run that killed this process would block every resume.
        is_risky = self._saving and experiment.code.digests
        if self._scheduler is not None:
            finished = _on_cluster(experiment, jobs, self._scheduler, self._tell)
        elif self._count != 1 or (is_risky and _can_leave(experiment)):
            finished = _locally(experiment, jobs, self._count or cpu_count())
        else:
            finished = ((job, work_of(experiment, job)()) for job in jobs)
        with closing(finished):
            for job, result in finished:
                keep(job, result)

    def check_metric(self, experiment: Experiment) -> None:
        """Refuse a metric that one run shows to be missing. A model may set it only at the end."""

        def check(job: Job, result: Result) -> None:
            if (error := result.get("error", "")).startswith("InputError: metric: "):
                raise InputError(error.removeprefix("InputError: "))

        known = {*experiment.cells[0].preview.metrics, *FIGURES}
        if any(isinstance(metric, str) and metric not in known for metric in experiment.metrics):
            self.do(experiment, [next(experiment.runs())], check)


def _locally(experiment: Experiment, jobs: list[Job], count: int) -> Finished:
    """Each job's result as it finishes, from this many child processes."""
    threads = ThreadPoolExecutor(count)
    try:
        yield from _shared_out(experiment, jobs, threads, processes.call, lambda: count)
    except BaseException as error:
        threads.shutdown(wait=False, cancel_futures=True)
        processes.interrupt()
        if isinstance(error, Unfit):
            raise InputError(f"a new process cannot join this comparison: {error}") from None
        raise
    threads.shutdown()
    # Children that hold none of the user's code can serve the next comparison too.
    processes.close_idle(after=0 if experiment.code.digests else _IDLE_SECONDS)


def _can_leave(experiment: Experiment) -> bool:
    """Whether a child process can run the user's code, which it must import or be sent."""
    try:
        specs = [one.spec for cell in experiment.cells for one in cell.subjects.values()]
        sent = partial(len, [specs, experiment.metric, experiment.methods])
        return bool(processes.call(_setup(experiment), cloudpickle.dumps(sent)))
    except (Unfit, pickle.PicklingError, TypeError):
        return False


def _on_cluster(
    experiment: Experiment, jobs: list[Job], address: str, tell: Callable[[str], object]
) -> Finished:
    """Each job's result as it finishes. Dask gives a lost worker's jobs to the others."""
    with _connected(address) as client:
        slots = partial(_threads_of, client, address, tell)
        try:
            executor = client.get_executor(pure=False)
            yield from _shared_out(experiment, jobs, executor, processes.call_on_worker, slots)
        except (Unfit, InputError) as error:
            raise InputError(str(error)) from None
        except Exception as error:
            cause = f"the cluster at {address} failed ({type(error).__name__}: {error!s:.500})"
            raise ConnectionError(f"{cause}: the same command resumes from here") from error


def _shared_out(
    experiment: Experiment,
    jobs: list[Job],
    executor: Executor,
    call: Callable[[bytes, bytes], Result],
    slots: Callable[[], int],
) -> Finished:
    """Keeps only a few jobs ahead of each worker, so that memory stays flat."""
    setup, waiting = _setup(experiment), deque(jobs)
    under_way: dict[Future[Result], Job] = {}
    retried: set[Job] = set()
    while waiting or under_way:
        for _ in range(min(_JOBS_AHEAD * slots() - len(under_way), len(waiting))):
            job = waiting.popleft()
            request = cloudpickle.dumps(work_of(experiment, job))
            under_way[executor.submit(call, setup, request)] = job
        for future in wait(under_way, timeout=1, return_when=FIRST_COMPLETED).done:
            job = under_way.pop(future)
            try:
                yield job, future.result()
            except Died as death:
                if (code := death.args[0]) in _FROM_OUTSIDE and job not in retried:
                    retried.add(job)
                    waiting.append(job)
                else:
                    how = f"exit code {code}" if code >= 0 else signal.strsignal(-code)
                    yield job, {"error": f"the death of its process ({how})"}


def _setup(experiment: Experiment) -> bytes:
    return pickle.dumps(partial(set_up, os.getcwd(), package_versions(), experiment.code))


def _connected(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler needs Dask: pip install 'mesa-hunch[cluster]'") from None
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address!r}: {error}") from None


def _threads_of(client: Any, address: str, tell: Callable[[str], object]) -> int:
    """How many jobs the cluster can do at once. With no worker, wait for one a while."""
    if not (threads := client.nthreads()):
        remedy = f"run `dask worker {address}`"
        tell(f"the scheduler has no workers, so waiting up to {WORKER_SECONDS} s: {remedy}")
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            raise InputError(f"the scheduler has no workers: {remedy}, and resume") from None
    return max(sum(threads.values()), 1)
