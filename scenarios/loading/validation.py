"""Checks a scenario's keys and values, and says in plain words what is wrong and where."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from pydantic import ValidationError

from ...agents.strategies.answerer import choose
from ...reasoning.errors import InputError, about
from ...reasoning.names import importing_from, suggestion
from ...worlds.settings import Costs, Settings
from .kinds import plan_library, world_type
from .schema import (
    CODE_KEYS,
    FORMAT,
    AgentSpec,
    Change,
    GoalSpec,
    NamedAgent,
    Scenario,
    Sentence,
    Team,
)

_TABLES: dict[str, type[Settings]] = {
    "costs": Costs,
    "agent": AgentSpec,
    "team": Team,
    "agents": NamedAgent,
    "goals": GoalSpec,
    "briefing": Sentence,
    "changes": Change,
}


def validate(data: dict[str, Any]) -> Scenario:
    """The scenario with every default filled in. Each error begins with the key at fault."""
    if isinstance(written := data.get("format"), int) and written > FORMAT:
        raise InputError(f"format: {written} is newer than this version reads ({FORMAT}): upgrade")
    with _explaining(Scenario, data):
        scenario = Scenario.model_validate(data)
    with importing_from(scenario.code_folder):
        with about("world.kind"):
            world = world_type(str(scenario.world_kind))
        with _explaining(world.settings_type, data, "world"):
            settings = world_settings(scenario)
        for rank in range(len(scenario.agents)):
            with _explaining(NamedAgent, data, "agents", rank + 1):
                scenario.member(rank)
        _check_members(scenario, world.max_agents)
    return scenario.model_copy(update={"world": {"kind": scenario.world_kind, **dict(settings)}})


def world_settings(scenario: Scenario) -> Settings:
    given = {key: value for key, value in scenario.world.items() if key != "kind"}
    return world_type(scenario.world_kind).settings_type.model_validate(given)


def setting_paths(data: dict[str, Any]) -> list[str]:
    """Every key that takes a value, as `key` or `table.key`."""
    tables = {name: list(_TABLES[name].model_fields) for name in ("costs", "agent", "team")}
    world = data.get("world")
    kind = world.get("kind", "blocks") if isinstance(world, dict) else "blocks"
    with importing_from(data.get("code_folder")), about("world.kind"):
        tables["world"] = ["kind", *world_type(str(kind)).settings_type.model_fields]
    paths = [key for key in Scenario.model_fields if key not in tables]
    return paths + [f"{table}.{key}" for table, keys in tables.items() for key in keys]


def _check_members(scenario: Scenario, most: int | None) -> None:
    members = scenario.members()
    if len(members) < len(scenario.agents):
        raise InputError(f"team.size: {len(members)} is fewer than the [[agents]] tables")
    if most is not None and len(members) > most:
        raise InputError(f"team.size: this world takes {most} agent(s), not {len(members)}")
    names = [member.name for member in members]
    for rank, member in enumerate(members[: len(scenario.agents) + 1]):
        own = scenario.agents[rank] if rank < len(scenario.agents) else {}
        if names.count(member.name) > 1:
            raise InputError(f"agents.{rank + 1}.name: two agents are named {member.name!r}")
        if "episodes" in own:
            raise InputError(
                f"agents.{rank + 1}.episodes: all agents share them: set it in [agent]"
            )
        for key in CODE_KEYS:
            with about(f"agents.{rank + 1}.{key}" if key in own else f"agent.{key}"):
                if key == "plans":
                    plan_library(member.plans, scenario.world_kind, scenario.code_folder)
                else:
                    choose(key, getattr(member, key))
    for place, sentence in enumerate(scenario.briefing, 1):
        if sentence.to is not None and sentence.to not in names:
            hint = suggestion(sentence.to, names)
            raise InputError(f"briefing.{place}.to: no agent is named {sentence.to!r}: {hint}")


@contextmanager
def _explaining(model: type[Settings], data: dict[str, Any], *prefix: str | int) -> Iterator[None]:
    try:
        yield
    except ValidationError as invalid:
        raise InputError(_explain(invalid, model, data, list(map(str, prefix)))) from None


def _explain(
    invalid: ValidationError, model: type[Settings], data: dict[str, Any], path: list[str]
) -> str:
    errors = invalid.errors()
    first = errors[0]
    field = None
    for part in first["loc"]:
        if isinstance(part, int):
            path.append(str(part + 1))
        elif field is None or field in _TABLES:
            model = _TABLES[field] if field else model
            path.append(field := part)
        else:
            break  # The rest names one branch of a union, which means nothing to a reader.
    key = ".".join(path)
    if first["type"] == "extra_forbidden":
        elsewhere = [other for other in setting_paths(data) if other.split(".")[-1] == field]
        hint = suggestion(path[-1], model.model_fields)
        return f"{key}: unknown key: {f'did you mean {elsewhere[0]!r}?' if elsewhere else hint}"
    if first["type"] == "missing":
        return f"{key}: this key is needed"
    if first["type"] == "value_error":
        return f"{key}: {first['msg'].removeprefix('Value error, ')}"
    depth = first["loc"].index(field) + 1 if field else 0
    branches = [error for error in errors if error["loc"][:depth] == first["loc"][:depth]]
    # A branch that failed only at an item of the list is the one that was meant.
    for error in branches:
        if len(error["loc"]) > depth + 1 and isinstance(place := error["loc"][depth + 1], int):
            return f"{key}: item {place + 1}: {_expected([error])}"
    return f"{key}: {_expected(branches)}"


def _expected(errors: Sequence[Mapping[str, Any]]) -> str:
    wanted = dict.fromkeys(
        "a table"
        if error["type"] == "model_type"
        else error["msg"].removeprefix("Input should be ")
        for error in errors
    )
    return f"expected {', or '.join(wanted)}; got {errors[0]['input']!r:.60}"
