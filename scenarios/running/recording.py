"""Runs a user's own Mesa model, and scores and logs the BDI agents in it."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import ExitStack
from inspect import getdoc
from numbers import Integral
from os import PathLike
from typing import Any

import mesa
import tomli_w

from ...agents import BDIAgent
from ...agents.roster import imposed_settings, roster_of
from ...reasoning.errors import InputError
from ...reasoning.files.folders import new_folder
from ...reasoning.files.writing import write_whole
from ...worlds.environment.world import seed_of
from ...worlds.scene import notebook_display
from ...worlds.settings import NONE
from ...worlds.world import World
from ..loading.files import package_versions
from ..loading.own_models import DEFAULT_STEPS, ModelSpec
from ..loading.schema import Scenario
from ..log.following import Follow, Following, crowd_record
from ..log.metrics import Report, Scored, Totals, ratio
from ..log.schema import MODEL_FORMAT, CrowdRecord
from ..log.writer import ModelWriter
from .garbage import collecting_seldom
from .model import HunchModel, agent_summary, name_of
from .observer import Observer
from .runs import Run

DEFAULT_FOLLOWED = 12
_MESAS_OWN = ("running", "steps", "agent_id_counter")
_PLAIN = (str, int, float, bool)


def record(
    model: mesa.Model,
    steps: int = DEFAULT_STEPS,
    *,
    out: str | PathLike[str] | None = None,
    follow: Follow = DEFAULT_FOLLOWED,
    page: bool = True,
) -> Run:
    """Step a Mesa model, and score every answer of its BDI agents against the truth.

    Args:
        model: A model that has not been stepped yet. It runs just as it would by itself.
        steps: The most steps. The run also ends once `model.running` is false.
        out: A new or empty folder for the logs. Without one, there is only the summary.
        follow: The agents that are logged in full: up to so many at a time, "all", some agents or
            their names, or a test of an agent. The others are scored too, but only counted.
        page: Whether to write replay.html and accuracy.png after the last step.

    Returns:
        Its summary has the keys of a scenario's, and `population`.

    Example:
        >>> from mesa_hunch.agents import Plans
        >>> from mesa_hunch.worlds import Environment
        >>> model = mesa.Model(rng=1)
        >>> agent = BDIAgent(model, Environment(model), Plans())
        >>> record(model, steps=3).summary["steps"]
        3
    """
    recording, folder = Recording(model, steps, follow), None
    with ExitStack() as closing:
        if out is not None:
            folder = new_folder(out, recording.name)
            write_whole(folder / "model.toml", _description(recording))
            recording.writer = ModelWriter(folder, closing)
        recording.run()
    recording.following.warn_of_unmet_names()
    if folder and page:
        notebook_display().save_pictures(folder)
    return Run(recording.summary(), folder)


def run_to_end(spec: Scenario | ModelSpec, observers: Iterable[Observer] = ()) -> Recording:
    """Build the model of a scenario or of a user's class, and step it to its end."""
    if isinstance(spec, Scenario):
        model: Any = HunchModel(spec, observers=observers, collect=False)
        model.run_model()
        model.model, model.answer_seconds = model, sum(map(_answer_seconds, model.team))
        return model
    with spec.in_force():
        recording = Recording(spec.build(), spec.steps, observers=observers)
        recording.run()
    return recording


class Recording:
    """One run of a user's model. To a `Recorder` it looks like a `HunchModel`.

    Attributes:
        following: Chooses the agents that are logged in full.
        reports: Their reports of the latest step.
        totals: The sums over all agents, followed or not.
    """

    def __init__(
        self, model: mesa.Model, steps: int, follow: Follow = 0, observers: Iterable[Observer] = ()
    ) -> None:
        _check(model, steps)
        self._observers = list(observers)
        for observer in self._observers:
            observer.started(model)
        self.model, self.name, self.seed = model, type(model).__name__, seed_of(model)
        own_words = getdoc(model) if type(model).__doc__ and type(model) is not mesa.Model else ""
        self.description = (own_words or "").partition("\n")[0]
        self.world = _world_of(model)
        self.goal, self.meanings, self.happenings = self.world.goal, {}, []
        self.clock, self.running, self.totals = 0, bool(model.running), Totals()
        self.writer: ModelWriter | None = None
        self.reports: list[Report] = []
        self.answer_seconds = 0.0
        self._limit, self._roster, self._steps_held = steps, roster_of(model), 0
        self.following = Following(follow)
        self._departed: dict[str, Any] = {}
        self._others: list[Report] = []
        self._born = self._died = 0
        for agent in self._roster.agents:
            self.joined(agent)
            self.following.follows(agent)
        self._founders = self._born
        self._counted = self._born, 0

    def run(self) -> None:
        """Step the model to its end."""
        self._roster.watchers.append(self)
        try:
            if self.writer:
                self.writer.started(self)
            with collecting_seldom():
                while self.running:
                    self._step()
        finally:
            self._roster.watchers.remove(self)
        self.answer_seconds += sum(map(_answer_seconds, self._roster.agents))

    def joined(self, agent: BDIAgent) -> None:
        """Count a birth."""
        if self._roster.agents[agent] is not self.world:
            raise InputError(f"{agent.name} has a world of its own: give all the agents one world")
        self._born += 1
        for observer in self._observers:
            observer.joined(agent)

    def decided(self, agent: BDIAgent) -> None:
        """Score an agent's answers now, before anyone acts."""
        journal, is_true = agent.journal, self.world.is_true
        asked = [Scored(one, is_true(one.formula), goal) for one, goal in journal.asked.values()]
        report = Report(agent, journal, len(agent.beliefs), asked, [])
        for observer in self._observers:
            observer.scored(report)
        if self.writer:
            self.writer.begin_step(self)
        if not self.following.follows(agent):
            self._others.append(report)
            return
        self.reports.append(report)
        if self.writer:
            self.writer.add(self, report)

    def left(self, agent: BDIAgent) -> None:
        """Count a death."""
        self._died += 1
        self.answer_seconds += _answer_seconds(agent)

    @property
    def team(self) -> list[BDIAgent]:
        """The agents that are being followed."""
        return list(self.following.team)

    def crowd(self) -> CrowdRecord:
        """The latest step's figures about all the agents."""
        born, died = self._born - self._counted[0], self._died - self._counted[1]
        return crowd_record(self._others, len(self._roster.agents), born, died)

    def summary(self) -> dict[str, Any]:
        """The keys and values of summary.json."""
        followed = {agent.name: agent_summary(agent, self.totals) for agent in self.team}
        return {
            "format": MODEL_FORMAT,
            "scenario": self.name,
            "seed": self.seed,
            "solved": None if self.goal is None else self.world.is_true(self.goal),
            "steps": self.clock,
            "hit_step_limit": self.goal is not None and bool(self.model.running),
            "goal_held": None if self.goal is None else ratio(self._steps_held, self.clock),
            "optimal_moves": self.world.fewest_moves(),
            **self.totals.to_json(),
            "population": {
                "at_start": self._founders,
                "born": self._born - self._founders,
                "died": self._died,
                "at_end": len(self._roster.agents),
            },
            "agents": self._departed | followed,
        }

    def _step(self) -> None:
        self.clock += 1
        self.reports, self._others, self._counted = [], [], (self._born, self._died)
        self.model.step()
        for report in (*self.reports, *self._others):
            self.totals.add(report)
        self._steps_held += self.goal is not None and self.world.is_true(self.goal)
        for agent in self.following.keep_only(self._roster.agents):
            self._departed[agent.name] = agent_summary(agent, self.totals)
        self.running = bool(self.model.running) and self.clock < self._limit
        if self.writer:
            self.writer.begin_step(self)
            self.writer.acted(self)
        for observer in self._observers:
            observer.acted(self.model)


def _description(recording: Recording) -> str:
    """What is known of how the model was made, for whoever wants to repeat the run."""
    model, kind = recording.model, type(recording.model)
    own = {key: one for key, one in vars(model).items() if key[0] != "_" and key not in _MESAS_OWN}
    imposed = {key: NONE if one is None else one for key, one in imposed_settings().items()}
    return tomli_w.dumps(
        {
            "format": MODEL_FORMAT,
            "model": f"{kind.__module__}:{kind.__qualname__}",
            "seed": recording.seed,
            "attributes": {key: one for key, one in own.items() if type(one) in _PLAIN},
            "agent": {
                k: one if type(one) in _PLAIN else name_of(one) for k, one in imposed.items()
            },
            "versions": package_versions(),
        }
    )


def _answer_seconds(agent: BDIAgent) -> float:
    spent = agent.mental_state.spent
    return spent.reasoning_seconds + spent.guessing_seconds


def _check(model: Any, steps: Any) -> None:
    if isinstance(model, type):
        raise InputError(f"record takes a model, not its class: write {model.__name__}(rng=1)")
    if isinstance(model, HunchModel):
        raise InputError("a scenario is logged by run_scenario(..., out=), not by record")
    if not isinstance(model, mesa.Model):
        raise InputError(f"record takes a Mesa model; got {model!r:.60}")
    if isinstance(steps, bool) or not isinstance(steps, Integral) or int(steps) < 1:
        raise InputError(f"steps: expected a whole number, 1 or more; got {steps!r:.60}")
    if model.steps:
        raise InputError(f"this model is at step {model.steps}: a log must start with a new one")
    if not model.running:
        raise InputError("this model's `running` is false before its first step")


def _world_of(model: mesa.Model) -> World:
    worlds = [*roster_of(model).agents.values(), *vars(model).values()]
    world = next((one for one in worlds if isinstance(one, World)), None)
    if world is None:
        raise InputError(f"{type(model).__name__} has no BDIAgent and no Environment to record")
    return world
