"""Runs a Mesa model from start to end: a scenario's, or a user's own."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Any, cast

import mesa
import pandas as pd

from ...reasoning.errors import InputError, whole_number
from ...reasoning.files.folders import new_folder
from ...reasoning.files.text_files import read_text
from ...reasoning.files.writing import write_whole
from ...reasoning.names import importing_from
from ...worlds.scene import notebook_display
from ..loading.files import DEFAULT_SCENARIO, ScenarioSource, load_scenario
from ..loading.own_models import ModelSpec, is_project
from ..loading.schema import Scenario
from ..log.folder import RunFolder
from ..log.following import Follow
from ..log.frames import decisions_frame, metrics_frame, steps_frame
from ..log.observer import Observer
from ..log.reader import RunLog
from ..log.recorder import Recorder
from ..log.recording import Recording
from ..log.series import Metrics, Series
from ..log.writer import TableWriter, write_event
from .garbage import collecting_seldom
from .model import HunchModel
from .model_recording import ModelRecording
from .stepping import stepper

_DEFAULT_FOLLOWED = 12


@dataclass(frozen=True)
class Run:
    """A finished run. Its tables have the agents that were followed, and need no folder.

    Attributes:
        summary: The keys and values of summary.json.
        folder: Where its logs are, or None if it kept none.

    Example:
        >>> run = run_scenario("sussman")
        >>> run.steps["action"].dropna().tolist()
        ['move(C,Table)', 'move(B,C)', 'move(A,B)']
    """

    summary: dict[str, Any]
    folder: Path | None = None
    _texts: dict[str, str] = field(default_factory=dict, kw_only=True, repr=False, compare=False)

    @classmethod
    def open(cls, folder: str | PathLike[str]) -> Run:
        """Open a saved run. It runs no code.

        Args:
            folder: What `record` or `hunch run` wrote.

        Returns:
            The run. If it was stopped before its end, its summary is empty.
        """
        path = RunLog(folder).folder / "summary.json"
        try:
            return cls(json.loads(read_text(path)) if path.is_file() else {}, path.parent)
        except json.JSONDecodeError as error:
            raise InputError(f"the summary is damaged: {error.msg}", path, error.lineno) from None

    @cached_property
    def steps(self) -> pd.DataFrame:
        """A row for each step and agent: the columns of steps.csv, and then those of times.csv."""
        return steps_frame(self._text)

    @cached_property
    def decisions(self) -> pd.DataFrame:
        """A row for each question of a plan, with its work and whether the answer was `right`."""
        return decisions_frame(self._text, "decisions.jsonl")

    @cached_property
    def probes(self) -> pd.DataFrame:
        """The same for each probe."""
        return decisions_frame(self._text, "probes.jsonl")

    @cached_property
    def metrics(self) -> pd.DataFrame:
        """The model's own metrics, with the step as the index."""
        return metrics_frame(self._text)

    def __fspath__(self) -> str:
        """Its folder, so that a run can be given wherever that can."""
        if self.folder is None:
            raise InputError("this run kept no log: give `run_scenario` a folder as `out`")
        return str(self.folder)

    def _text(self, name: str) -> str:
        if self.folder is None:
            return self._texts.get(name, "")
        # A kill may have cut the last character short.
        path = self.folder / name
        return path.read_text("utf-8-sig", errors="replace") if path.is_file() else ""

    def _repr_html_(self) -> str:
        return notebook_display().run_html(self)


def record(
    model: mesa.Model,
    steps: int | None = None,
    *,
    out: str | PathLike[str] | None = None,
    follow: Follow | None = None,
    metrics: Metrics | None = None,
    page: bool = True,
    observers: Iterable[Observer] = (),
) -> Run:
    """Step a Mesa model, and score every answer of its BDI agents against the truth.

    Args:
        model: A model that has not been stepped yet. It runs just as it would by itself.
        steps: The most steps: by default 100, or a scenario's own limit. The run also ends once
            `model.running` is false.
        out: A new or empty folder, to which the logs are written step by step.
        follow: The agents that are logged in full: up to so many at a time, "all", some agents or
            their names, or a test of an agent. The others are scored too, but only counted. By
            default it is 12, or all of a scenario's.
        metrics: The model's own figures, which are read after each step: names of its attributes,
            methods or collected columns, or functions of the model, or a dict of either by name.
            By default, the numbers that its `DataCollector` collects.
        page: Whether to write replay.html and accuracy.png after the last step.
        observers: Called as the run goes on.

    Returns:
        The finished run.

    Example:
        >>> from mesa_hunch.agents import BDIAgent, Plans
        >>> from mesa_hunch.worlds import Environment
        >>> model = mesa.Model(rng=1)
        >>> agent = BDIAgent(model, Environment(model), Plans())
        >>> record(model, steps=3).summary["steps"]
        3
    """
    recording = _recording(model, steps, follow, metrics)
    del follow  # It may hold agents, which must be free to go once they are removed.
    run = finish(recording, out, observers)
    if run.folder and page:
        notebook_display().save_pictures(run.folder)
    return run


def run_scenario(
    scenario: ScenarioSource = DEFAULT_SCENARIO,
    *,
    out: str | PathLike[str] | None = None,
    observers: Iterable[Observer] = (),
    follow: Follow | None = None,
    **settings: Any,
) -> Run:
    """Make a scenario's model, and `record` it without the replay page.

    Args:
        scenario: As for `load_scenario`.
        out: As for `record`.
        observers: As for `record`.
        follow: As for `record`.
        **settings: As for `load_scenario`.

    Returns:
        The finished run.

    Example:
        >>> run_scenario("sussman").summary["moves"]
        3
    """
    with started(load_scenario(scenario, **settings), follow) as recording:
        return finish(recording, out, observers)


def run_to_end(spec: Scenario | ModelSpec, observers: Iterable[Observer] = ()) -> Recording:
    """Make the model and run it, with no log."""
    with started(spec, follow=0, metrics=()) as recording, collecting_seldom():
        if isinstance(spec, ModelSpec) and is_project(spec.kind):
            cast(Any, recording.model).mute()
        recording.run(observers)
    return recording


@contextmanager
def started(
    spec: Scenario | ModelSpec, follow: Follow | None = None, metrics: Metrics | None = None
) -> Iterator[Recording]:
    """The recording of a new model. Run it in the block, where the spec is in force."""
    if isinstance(spec, Scenario):
        with importing_from(spec.code_folder):
            yield _recording(HunchModel(spec, collect=False), None, follow, metrics)
    else:
        with spec.in_force():
            follow = spec.follow if follow is None else follow
            metrics = spec.metrics if metrics is None else metrics
            yield _recording(spec.build(), spec.steps, follow, metrics, spec)


def finish(
    recording: Recording, out: str | PathLike[str] | None, observers: Iterable[Observer] = ()
) -> Run:
    """Take all the steps of a new recording, and log them if there is a folder."""
    path = None
    if out is not None:
        name, text = recording.origin()
        path = new_folder(out, recording.name)
        write_whole(path / name, text)
    with RunFolder(path) as folder, collecting_seldom():
        events = [Recorder(partial(write_event, folder))] if path else []
        recording.run([TableWriter(folder), *events, *observers])
    return Run(recording.summary(), path, _texts=folder.texts())


def watch(model: mesa.Model, observers: Iterable[Observer]) -> None:
    """Have these observers see each step of a new model that something else steps."""
    is_scenario = isinstance(model, HunchModel)
    recording = _recording(model, None if is_scenario else sys.maxsize, None, None)
    if isinstance(recording, ModelRecording):
        recording.join_steps()
    recording.watch(observers)


def _recording(
    model: Any,
    steps: Any,
    follow: Follow | None,
    metrics: Metrics | None,
    spec: ModelSpec | None = None,
) -> Recording:
    if isinstance(model, type):
        raise InputError(f"record takes a model, not its class: write {model.__name__}(rng=1)")
    if not isinstance(model, mesa.Model):
        raise InputError(f"record takes a Mesa model; got {model!r:.60}")
    limit = None if steps is None else whole_number("steps", steps, 1)
    if model.steps:
        raise InputError(f"this model is at step {model.steps}: a log must start with a new one")
    if not model.running:
        raise InputError("this model's `running` is false before its first step")
    if isinstance(model, HunchModel):
        recording = model.recording
    else:
        recording = ModelRecording(model, stepper(model, from_outside=spec is None), spec)
        follow = _DEFAULT_FOLLOWED if follow is None else follow
    # A scenario's collector has only our own figures.
    if metrics is not None or not isinstance(model, HunchModel):
        recording.series = Series(model, metrics)
    recording.step_limit = limit or recording.step_limit
    recording.follow(follow)
    return recording
