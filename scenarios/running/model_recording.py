"""The recording of a user's own Mesa model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from inspect import getdoc
from typing import Any

import mesa

from ...agents.roster import imposed_settings, imposing, roster_of
from ...reasoning.errors import InputError
from ...worlds.base import BaseWorld
from ...worlds.environment.world import seed_of
from ..loading.model_files import MODEL_FILE, model_toml, spec_of
from ..loading.own_models import DEFAULT_STEPS, ModelSpec
from ..log.learning import Learning
from ..log.observer import Observer
from ..log.recording import Recording
from ..log.schema import MODEL_FORMAT, ChangeRecord
from .model_changes import check_change, make_change


class ModelRecording(Recording):
    """Steps a model that knows nothing of being recorded."""

    def __init__(
        self, model: mesa.Model, take_step: Callable[[], Any], spec: ModelSpec | None = None
    ) -> None:
        super().__init__(model, _world_of(model), DEFAULT_STEPS)
        self.name, self.seed = spec.name if spec else type(model).__name__, seed_of(model)
        own_words = getdoc(model) if model.__doc__ and type(model) is not mesa.Model else ""
        self.description = (own_words or "").partition("\n")[0]
        self._take_step, self._spec = take_step, spec
        self._changes, self._imposed = spec.changes if spec else (), dict(imposed_settings())
        self.changes = [ChangeRecord(one.step, str(one)) for one in self._changes]
        for change in self._changes:
            check_change(change, model)
        self._learning = Learning()
        self._founders, self._all_turnover = self.population, Counter[str]()

    def run(self, observers: Iterable[Observer] = ()) -> None:
        self._roster.watchers.append(self)
        try:
            super().run(observers)
        finally:
            self._roster.watchers.remove(self)

    def join_steps(self) -> None:
        """Record the steps that others have the model take."""
        self._roster.watchers.append(self)
        # A simulator already holds `model.step`, so replace what Mesa has that call.
        model: Any = self.model
        self._take_step, model._user_step = model._user_step, self.step

    def step(self) -> None:
        self.begin_step()
        for change in self._changes:
            if change.step == self.clock:
                self._imposed |= make_change(change, self.model)
        with imposing(self._imposed):
            self._take_step()
        self.end_step()

    def origin(self) -> tuple[str, str]:
        spec = self._spec or spec_of(self.model)
        logged = {"follow": self.following.choice, "metrics": self.series.named}
        return MODEL_FILE, model_toml(self.model, replace(spec, steps=self.step_limit, **logged))

    @property
    def hit_step_limit(self) -> bool:
        return self.goal is not None and bool(self.model.running)

    def summary(self) -> dict[str, Any]:
        followed = {state.name: self._agent_summary(state) for state in self.following.team}
        return {
            "format": MODEL_FORMAT,
            **super().summary(),
            "population": {
                "at_start": self._founders,
                "born": self._all_turnover["born"],
                "died": self._all_turnover["died"],
                "at_end": self.population,
            },
            "agents": self._departed | followed,
            **({"episodes": episodes} if (episodes := self._learning.episodes()) else {}),
        }

    def _count(self) -> None:
        self._all_turnover += self.turnover
        super()._count()
        self._learning.add(self.reports, self.totals.agent_costs)


def _world_of(model: mesa.Model) -> BaseWorld:
    worlds = [*roster_of(model).agents.values(), *vars(model).values()]
    world = next((one for one in worlds if isinstance(one, BaseWorld)), None)
    if world is None:
        raise InputError(f"{type(model).__name__} has no BDIAgent and no Environment to record")
    return world
