"""Runs a Mesa model from start to end: a scenario's, or a user's own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

import mesa

from ...reasoning.errors import InputError
from ...reasoning.files.folders import new_folder
from ...reasoning.files.writing import write_whole
from ...worlds.scene import notebook_display
from ..loading.files import DEFAULT_SCENARIO, ScenarioSource, load_scenario
from ..loading.kinds import importing_from
from ..loading.own_models import ModelSpec
from ..loading.schema import Scenario
from ..log.folder import RunFolder
from ..log.following import Follow
from ..log.observer import Observer
from ..log.recording import Recording
from ..log.writer import RunWriter
from .garbage import collecting_seldom
from .model import HunchModel
from .model_recording import ModelRecording
from .stepping import stepper

_DEFAULT_FOLLOWED = 12


@dataclass(frozen=True)
class Run:
    """A finished run.

    Attributes:
        summary: The keys and values of summary.json.
        folder: Where its logs are, or None if it kept none.
    """

    summary: dict[str, Any]
    folder: Path | None = None

    def _repr_html_(self) -> str:
        return notebook_display().run_html(self)


def record(
    model: mesa.Model,
    steps: int | None = None,
    *,
    out: str | PathLike[str] | None = None,
    follow: Follow | None = None,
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
    recording = _recording(model, steps, follow, from_outside=True)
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
    with started(spec, follow=0) as recording:
        finish(recording, None, observers)
    return recording


@contextmanager
def started(spec: Scenario | ModelSpec, follow: Follow | None = None) -> Iterator[Recording]:
    """The recording of a new model. Run it in the block, where the spec is in force."""
    if isinstance(spec, Scenario):
        with importing_from(spec.code_folder):
            yield _recording(HunchModel(spec, collect=False), None, follow)
    else:
        with spec.in_force():
            yield _recording(spec.build(), spec.steps, follow)


def finish(
    recording: Recording, out: str | PathLike[str] | None, observers: Iterable[Observer] = ()
) -> Run:
    """Take all the steps of a new recording, and log them if there is a folder."""
    folder = None
    with ExitStack() as closing, collecting_seldom():
        if out is not None:
            name, text = recording.origin()
            folder = new_folder(out, recording.name)
            write_whole(folder / name, text)
            observers = [RunWriter(closing.enter_context(RunFolder(folder))), *observers]
        recording.run(observers)
    return Run(recording.summary(), folder)


def _recording(
    model: Any, steps: Any, follow: Follow | None, from_outside: bool = False
) -> Recording:
    if isinstance(model, type):
        raise InputError(f"record takes a model, not its class: write {model.__name__}(rng=1)")
    if not isinstance(model, mesa.Model):
        raise InputError(f"record takes a Mesa model; got {model!r:.60}")
    is_count = isinstance(steps, Integral) and not isinstance(steps, bool) and int(steps) >= 1
    if steps is not None and not is_count:
        raise InputError(f"steps: expected a whole number, 1 or more; got {steps!r:.60}")
    if model.steps:
        raise InputError(f"this model is at step {model.steps}: a log must start with a new one")
    if not model.running:
        raise InputError("this model's `running` is false before its first step")
    if isinstance(model, HunchModel):
        recording = model.recording
    else:
        recording = ModelRecording(model, stepper(model, from_outside))
        follow = _DEFAULT_FOLLOWED if follow is None else follow
    recording.step_limit = int(steps or recording.step_limit)
    recording.follow(follow)
    return recording
