"""Runs a saved run again up to a step, changes something there, and goes on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

from ...reasoning.errors import InputError
from ..loading.changes import check_change
from ..loading.files import load_scenario
from ..loading.model_files import MODEL_FILE, read_model_file
from ..loading.overrides import full_key
from ..loading.own_models import ModelSpec
from ..loading.schema import Change, Scenario
from ..loading.setup import Setup
from ..log.observer import Observer
from ..log.reader import RunLog
from ..log.schema import StepEvent
from .runs import Run, finish, started


@dataclass(frozen=True)
class Fork(Run):
    """A run that was forked from another.

    Attributes:
        summary: The keys and values of summary.json.
        folder: Where its logs are.
        departure: Where and how it first differs from the original before the change, as it may
            once code or packages have changed. None if the past replayed the same.
    """

    departure: str | None = None


def fork_run(
    run: str | PathLike[str],
    step: int | None = None,
    *,
    out: str | PathLike[str],
    agent: str | None = None,
    do: str | None = None,
    settings: Mapping[str, Any] | None = None,
    observers: Iterable[Observer] = (),
) -> Fork:
    """Run a saved run again, with a change at one step. It runs the code that the run names.

    With no change it gives the same run, and so finishes one that was killed.

    Args:
        run: A saved `Run`, or its folder.
        step: The first step that is taken with the change.
        out: A new or empty folder for the logs.
        agent: Whose action is forced, and whose settings alone are changed.
        do: An action to force in that step, as the log writes it, such as "look(C)".
        settings: Values from that step on: of a scenario's keys or, for a model of your own, of
            agents' keys and the model's attributes.
        observers: As for `run_scenario`.

    Returns:
        The finished fork.

    Example:
        >>> from tempfile import mkdtemp
        >>> from mesa_hunch.scenarios import run_scenario
        >>> run = run_scenario("sussman", out=mkdtemp())
        >>> fork_run(run, 1, do="look(C)", out=mkdtemp()).summary["looks"]
        1
    """
    log = RunLog(run)
    scenario = forked_scenario(log, step, agent, do, settings or {})
    return run_fork(log, scenario, step if do or settings else None, out, observers)


def forked_scenario(
    log: RunLog, step: int | None, agent: str | None, do: str | None, settings: Mapping[str, Any]
) -> Scenario | ModelSpec:
    """The run's scenario or model, with the change added. Later changes no longer apply."""
    if (log.folder / MODEL_FILE).is_file():
        return _forked_model(log, step, agent, do, dict(settings))
    if not (log.folder / "scenario.toml").is_file():
        raise InputError("this run has no scenario.toml, so it cannot be run again", log.folder)
    scenario, settings = load_scenario(log.folder / "scenario.toml"), dict(settings)
    _check_own_settings(scenario, agent, settings)
    # The limit of a lone episode decides no earlier step, so it can change from the start.
    if "steps" in settings and scenario.agent.episodes == 1:
        scenario = load_scenario(scenario, steps=settings.pop("steps"))
    _check_step(log, step, _only_episodes_limit(scenario), bool(do or settings))
    change = Change(step=step or 1, agent=agent, do=do, set=settings)
    check_change(change, scenario, Setup(scenario).world)
    if not do and not settings:
        return scenario
    past = [one for one in scenario.changes if one.step <= change.step]
    return scenario.model_copy(update={"changes": [*past, change]})


def _forked_model(
    log: RunLog, step: int | None, agent: str | None, do: str | None, settings: dict[str, Any]
) -> ModelSpec:
    spec = read_model_file(log.folder / MODEL_FILE)
    if "steps" in settings:
        spec = spec.changed({"steps": settings.pop("steps")})
    _check_step(log, step, spec.steps, bool(do or settings))
    if do and agent is None:
        if len(log.names) != 1:
            raise InputError(f"say which agent is to do {do}: {', '.join(log.names[:8])}")
        (agent,) = log.names
    if spec.follow is None:
        spec = replace(spec, follow=log.names)
    if not do and not settings:
        return spec
    change = Change(step=step or 1, agent=agent, do=do, set=settings)
    spec = replace(
        spec, changes=(*(one for one in spec.changes if one.step <= change.step), change)
    )
    with started(spec):  # This checks the change, before any folder is made.
        return spec


def run_fork(
    log: RunLog,
    scenario: Scenario | ModelSpec,
    step: int | None,
    out: str | PathLike[str],
    observers: Iterable[Observer] = (),
) -> Fork:
    """Run the forked scenario, and compare it with the log before `step`, or with all of it."""
    with started(scenario) as recording:
        run = finish(recording, out, observers)
    departures = _departures(log, RunLog(out), step, _only_episodes_limit(scenario))
    return Fork(run.summary, run.folder, next(departures, None))


def _only_episodes_limit(spec: Scenario | ModelSpec) -> int | None:
    """The step limit, unless there are several episodes, each with a limit of its own."""
    return None if isinstance(spec, Scenario) and spec.agent.episodes > 1 else spec.steps


def _check_own_settings(scenario: Scenario, agent: str | None, settings: Iterable[str]) -> None:
    """Refuse to change for everyone what was asked for one agent."""
    names = [member.name for member in scenario.members()]
    if agent not in names or len(names) == 1:
        return
    own = ("agent.", f"agents.{names.index(agent) + 1}.", "steps")
    for given in settings:
        if not (key := full_key(given, scenario.model_dump())).startswith(own):
            advice = "fork once without an agent to change it, and then fork that run"
            raise InputError(f"{key} is not {agent}'s alone: {advice}")


def _check_step(log: RunLog, step: int | None, limit: int | None, is_changed: bool) -> None:
    if step is None:
        if is_changed:
            raise InputError("say at which step the change is made: add --step")
        return
    state = log.state()
    last = state.accuracy.last_step
    if limit is not None:
        # A user's model that has no goal is not said to hit its limit.
        goes_on = state.end is None or state.end.summary["hit_step_limit"]
        latest = min(last + (goes_on or (log.folder / MODEL_FILE).is_file()), limit)
    else:
        latest = last + (state.end is None)
    if not 1 <= step <= latest:
        raise InputError(f"this run can be forked at steps 1 to {latest}, not {step}", log.folder)


def _departures(old: RunLog, new: RunLog, step: int | None, limit: int | None) -> Iterator[str]:
    if (old.start.state, old.start.goal) != (new.start.state, new.start.goal):
        yield "it starts from another world or goal"
    again = new.steps()
    for then in old.steps():
        if then.step == step or (limit is not None and then.step > limit):
            return
        if (now := next(again, None)) is None:
            yield f"it ends before step {then.step}"
            return
        was, is_now = _course(then), _course(now)
        for name, value in (now.metrics or {}).items():
            was[name], is_now[name] = str((then.metrics or {}).get(name, value)), str(value)
        # A log with a crowd has only the agents that it follows.
        for what in was if then.crowd else was | is_now:
            if was.get(what) != is_now.get(what):
                told = [f"{one.get(what) or 'none'!s:.150}" for one in (was, is_now)]
                yield f"in step {then.step}, {what}: {told[0]} then, {told[1]} now"


def _course(step: StepEvent) -> dict[str, str]:
    """What happened in a step, in the fields that every version logs. Actions come first."""
    course = {"what the world did": "; ".join(step.happenings)}
    for mind in step.agents:
        course[f"the action of {mind.name}"] = (mind.action or "") + " (failed)" * mind.has_failed
        course[f"the percepts of {mind.name}"] = "; ".join(one.formula for one in mind.percepts)
        for one in mind.questions:
            answer = f"{str(one.answer).lower()} by {one.source}" if one.source != "none" else ""
            course[f"the answer of {mind.name} to {one.formula:.60}"] = answer
    return course
