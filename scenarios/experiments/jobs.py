"""What a worker does: it checks that it has the comparison's code, and then does jobs."""

from __future__ import annotations

import os
import sys
import traceback
from contextlib import redirect_stdout
from functools import cache, partial
from typing import Any

from threadpoolctl import ThreadpoolController

from ...reasoning.errors import InputError
from ...reasoning.files.text_files import noting_reads
from ...reasoning.names import importing_from
from ..loading.files import package_versions
from .baselines import BASELINES
from .design import Experiment, Job
from .questions.quiz import quiz
from .store import Result
from .trial import trial
from .user_code import UserCode

_thread_pools = cache(ThreadpoolController)


def work_of(experiment: Experiment, job: Job) -> partial[Result]:
    """A function that does the job. Whatever the run raises becomes its result."""
    spec = experiment.spec_of(job)
    if job.kind == "quiz":
        agent = experiment.cells[job.cell].preview.agent
        return partial(_guarded, quiz, spec, agent, experiment.methods)
    observers = [BASELINES[job.kind]] if job.kind in BASELINES else []
    return partial(_guarded, trial, spec, experiment.metrics, observers)


def _guarded(function: Any, *arguments: Any) -> Result:
    # Sums over several threads round differently, and that could change a guess.
    with _thread_pools().limit(limits=1), importing_from(None), redirect_stdout(sys.stderr):
        try:
            with noting_reads() as read:
                return function(*arguments) | {"data_files": read}
        except (Exception, SystemExit) as error:
            line = f"{type(error).__name__}: {error}".encode(errors="backslashreplace").decode()
            return {"error": line[:500], "traceback": "".join(traceback.format_exception(error))}


def set_up(folder: str, versions: dict[str, str], code: UserCode) -> None:
    """Refuse to work with other packages or code, whose results would mix with the rest."""
    if os.path.isdir(folder):
        os.chdir(folder)
    for name, version in package_versions().items():
        if name != "python" and version != versions[name]:
            raise InputError(f"it has {name} {version}: install {versions[name]} there")
    if names := code.differing_files():
        raise InputError(f"it lacks {', '.join(names)}, or has another version")
