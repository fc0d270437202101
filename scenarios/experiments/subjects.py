"""What an experiment runs: a scenario or a user's Mesa model."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ...agents.roster import roster_of
from ...agents.settings import AgentSettings, read_settings
from ...reasoning.errors import InputError
from ...worlds.environment.world import seed_of
from ..loading.files import load_scenario
from ..loading.overrides import full_key
from ..loading.own_models import ModelSpec, is_model, load_model
from ..loading.schema import Scenario
from ..loading.setup import Setup
from ..log.series import metrics_of
from ..running.runs import started
from .measures import COST, Measure, measure_of
from .user_code import import_path


class Preview(NamedTuple):
    """What a model shows once it is built, before its first step.

    Attributes:
        agent: The settings of its agents or, where they differ, of the first.
        has_goals: Whether its agents may act on a guess.
        has_past: Whether any has experience, or will gain some.
        metrics: The names that can be read from it already.
    """

    agent: AgentSettings
    has_goals: bool
    has_past: bool
    metrics: list[str]


@dataclass(frozen=True)
class ScenarioSubject:
    spec: Scenario

    @property
    def description(self) -> str:
        return self.spec.description

    def full_key(self, key: str) -> str:
        """The key with its table, such as `costs.look`."""
        return full_key(key, self.spec.model_dump())

    def changed(self, settings: Mapping[str, Any]) -> ScenarioSubject:
        return ScenarioSubject(load_scenario(self.spec, settings))

    def without_probes(self) -> ScenarioSubject:
        return self.changed({"probes": 0})

    def seeded(self, seed: int) -> Scenario:
        return self.spec.model_copy(update={"seed": seed})

    def measure(self, metric: Any, minimise: bool) -> Measure | None:
        """None leaves the choice to the runs, since only they tell whether there was a goal."""
        if metric is None and minimise:
            raise InputError("minimise: say which metric")
        if metric == "cost":
            return COST
        return None if metric is None else measure_of(metric, minimise)

    def preview(self) -> Preview:
        """Refuse now what would spoil every run."""
        has_past = any(one.experience or one.episodes > 1 for one in self.spec.members())
        return Preview(self.spec.agent, Setup(self.spec).has_goals, has_past, [])

    def file_keys(self, has_code: bool) -> dict[str, Any]:
        """The keys of an experiment file that name this subject."""
        left_out = {"versions"} if has_code else {"versions", "code_folder"}
        return {"scenario": self.spec.model_dump(exclude=left_out)}


@dataclass(frozen=True)
class ModelSubject:
    """A user's class, with the methods of `ScenarioSubject`."""

    spec: ModelSpec
    description = ""

    def full_key(self, key: str) -> str:
        table, name = self.spec.full_key(key)
        return "agent.strategy" if name == "strategy" else f"{table}.{name}".lstrip(".")

    def changed(self, settings: Mapping[str, Any]) -> ModelSubject:
        return ModelSubject(self.spec.changed(settings))

    def without_probes(self) -> ModelSubject:
        return self

    def seeded(self, seed: int) -> ModelSpec:
        return replace(self.spec, seed=seed)

    def measure(self, metric: Any, minimise: bool) -> Measure:
        return measure_of(metric, minimise)

    def preview(self) -> Preview:
        spec = self.spec
        with started(spec) as recording:
            model, again = recording.model, spec.build()
        if seed_of(model) != seed_of(again):
            raise InputError(f"{spec.name} ignores its seed: pass rng=rng to super().__init__")
        minds = [agent.mental_state for agent in roster_of(model).agents]
        first = minds[0].settings if minds else read_settings(dict(spec.agent))
        # Mesa keeps models in its own tables, so let go of the agents' minds.
        model.remove_all_agents()
        again.remove_all_agents()
        return Preview(
            first, True, any(len(one.history.experience) for one in minds), metrics_of(model)
        )

    def file_keys(self, has_code: bool) -> dict[str, Any]:
        return {"model": import_path(self.spec.kind), "code_folder": self.spec.code_folder}


Subject = ScenarioSubject | ModelSubject


def load_subject(source: Any) -> Subject:
    """The subject that `load_model` or else `load_scenario` finds."""
    if isinstance(source, ModelSpec):
        return ModelSubject(source)
    if is_model(source):
        return ModelSubject(load_model(source))
    return ScenarioSubject(load_scenario(source))
