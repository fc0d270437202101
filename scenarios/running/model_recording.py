"""The recording of a user's own Mesa model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from inspect import getdoc
from typing import Any

import mesa
import tomli_w

from ...agents.roster import imposed_settings, roster_of
from ...reasoning.errors import InputError
from ...reasoning.names import name_of
from ...worlds.base import BaseWorld
from ...worlds.environment.world import seed_of
from ...worlds.settings import NONE
from ..loading.files import package_versions
from ..loading.own_models import DEFAULT_STEPS
from ..log.observer import Observer
from ..log.recording import Recording
from ..log.schema import MODEL_FORMAT

_MESAS_OWN = ("running", "steps", "agent_id_counter")
_PLAIN = (str, int, float, bool)


class ModelRecording(Recording):
    """Steps a model that knows nothing of being recorded."""

    def __init__(self, model: mesa.Model, take_step: Callable[[], Any]) -> None:
        super().__init__(model, _world_of(model), DEFAULT_STEPS)
        self.name, self.seed = type(model).__name__, seed_of(model)
        own_words = getdoc(model) if type(model).__doc__ and type(model) is not mesa.Model else ""
        self.description = (own_words or "").partition("\n")[0]
        self._take_step = take_step
        self._founders, self._all_turnover = self.population, Counter[str]()

    def run(self, observers: Iterable[Observer] = ()) -> None:
        self._roster.watchers.append(self)
        try:
            super().run(observers)
        finally:
            self._roster.watchers.remove(self)

    def step(self) -> None:
        self.begin_step()
        self._take_step()
        self.end_step()

    def origin(self) -> tuple[str, str]:
        kind = type(self.model)
        attributes = {
            name: value
            for name, value in vars(self.model).items()
            if name[0] != "_" and name not in _MESAS_OWN and type(value) in _PLAIN
        }
        imposed = {
            key: NONE if value is None else value if type(value) in _PLAIN else name_of(value)
            for key, value in imposed_settings().items()
        }
        known = {
            "format": MODEL_FORMAT,
            "model": f"{kind.__module__}:{kind.__qualname__}",
            "seed": self.seed,
            "attributes": attributes,
            "agent": imposed,
            "versions": package_versions(),
        }
        return "model.toml", tomli_w.dumps(known)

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
        }

    def _count(self) -> None:
        self._all_turnover += self.turnover
        super()._count()


def _world_of(model: mesa.Model) -> BaseWorld:
    worlds = [*roster_of(model).agents.values(), *vars(model).values()]
    world = next((one for one in worlds if isinstance(one, BaseWorld)), None)
    if world is None:
        raise InputError(f"{type(model).__name__} has no BDIAgent and no Environment to record")
    return world
