"""The keys of a scenario or a model, as the dashboard's form shows and reads them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel

from ...agents.settings import AgentSettings
from ...agents.strategies.answerer import STRATEGIES
from ...reasoning.guessers.factory import GUESSERS
from ...reasoning.names import importing_from
from ...reasoning.reasoners import REASONERS
from ...scenarios.loading.files import load_scenario
from ...scenarios.loading.kinds import world_type
from ...scenarios.loading.overrides import read_value, split_assignment
from ...scenarios.loading.own_models import ModelSpec, is_model, load_model
from ...scenarios.loading.schema import Scenario
from ...worlds.settings import NONE

_THOUSANDS = re.compile(r"\d{1,3}([, ]\d{3})+")
_CHOICES = {"strategy": STRATEGIES, "guesser": GUESSERS, "reasoner": REASONERS}
_OF_THE_RUN = ("seed", "steps", "probes", "stop")
_LONGEST_SHOWN = 200
_MAIN = ("seed", "world.blocks", "world.sight", "agent.strategy", "agent.guesser", "agent.budget")
_GROUPS = {"costs": "Prices", "world": "World", "agent": "Agents", "team": "Team", "": "Run"}


class Key(NamedTuple):
    """One field of the form, with the value that holds while it is left empty."""

    key: str
    value: str
    help: str
    choices: list[str]

    @property
    def group(self) -> str:
        is_main = self.key in _MAIN or self.key.startswith("model.")
        return "Main" if is_main else _GROUPS[self.key.rpartition(".")[0]]


def load(source: str, assignments: list[str]) -> Scenario | ModelSpec:
    """What `hunch run` would run, given these as `--set`."""
    settings = {key: _value(text) for key, text in map(split_assignment, assignments)}
    if is_model(source):
        return load_model(source).changed(settings)
    return load_scenario(source, settings)


def form_of(source: str) -> dict[str, list[dict[str, Any]]]:
    """By group, the keys that can be set, each with its value as it is written."""
    keys = _keys(load(source, []))
    groups = ("Main", *_GROUPS.values())
    form = {group: [key._asdict() for key in keys if key.group == group] for group in groups}
    return {group: its for group, its in form.items() if its}


def _keys(spec: Scenario | ModelSpec) -> list[Key]:
    if isinstance(spec, ModelSpec):
        with spec.in_force():
            own = {f"model.{name}": value for name, value in spec.defaults().items()}
        own = {"seed": spec.seed, "steps": spec.steps} | own
        agents = _table(
            "agent.", AgentSettings, dict.fromkeys(AgentSettings.model_fields, "as coded")
        )
        return [*(Key(key, _text(value), "", []) for key, value in own.items()), *agents]
    with importing_from(spec.code_folder):
        world = world_type(spec.world["kind"]).settings_type
    data = spec.model_dump()
    return [
        *_table("", Scenario, {name: data[name] for name in _OF_THE_RUN}),
        *_table("world.", world, {key: one for key, one in data["world"].items() if key != "kind"}),
        *_table("costs.", type(spec.costs), data["costs"]),
        *_table("agent.", type(spec.agent), data["agent"]),
        *_table("team.", type(spec.team), data["team"]),
    ]


def _table(prefix: str, kind: type[BaseModel], values: Mapping[str, Any]) -> Iterator[Key]:
    for name, value in values.items():
        field = kind.model_fields.get(name)
        choices = list(_CHOICES.get(name, ["true", "false"] if isinstance(value, bool) else []))
        yield Key(prefix + name, _text(value), (field and field.description) or "", choices)


def _text(value: Any) -> str:
    text = "not set" if value is None else value
    text = text if isinstance(text, str) else json.dumps(text, default=repr, ensure_ascii=False)
    return " ".join(text[:_LONGEST_SHOWN].split())


def _value(text: str) -> Any:
    if _THOUSANDS.fullmatch(text):
        return int(re.sub(r"\D", "", text))
    return NONE if text.lower() == NONE else read_value(text)
