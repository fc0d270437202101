"""Changes to a scenario, as `--set` and `--vary` give them."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from ...reasoning.errors import InputError
from ...reasoning.files.text_files import normalise
from ...reasoning.names import suggestion
from .validation import setting_paths

_DESCRIBED = ("world.", "costs.", "team.", "agent.episodes", "agent.experience")
_CHANGED = "Changed from the scenario as written: "


def read_value(text: str) -> Any:
    """A value typed on the command line: TOML if it reads as TOML, and otherwise plain text."""
    try:
        spelt = text.lower() if text.lower() in ("true", "false") else text
        return tomllib.loads(f"value = {spelt}")["value"]
    except (tomllib.TOMLDecodeError, RecursionError):
        return text


def split_assignment(text: str) -> tuple[str, str]:
    key, equals, value = normalise(text).partition("=")
    if not equals or not key.strip():
        raise InputError(f"expected KEY=VALUE, such as costs.look=2; got {text!r}")
    return key.strip(), value.strip()


def stands_for(key: str, path: str) -> bool:
    """Whether the key is this path, with or without its table."""
    spelt, path = key.replace("-", "_"), path.replace("-", "_")
    table, _, name = path.partition(".")
    return spelt == path or (spelt == name and table != "agents")


def full_key(key: str, data: dict[str, Any]) -> str:
    """The key with its table, such as `costs.look` for `look`."""
    if key.startswith("agents."):
        return key
    paths = setting_paths(data)
    spelt = key.replace("-", "_")
    matches = [spelt] if spelt in paths else [path for path in paths if stands_for(key, path)]
    if len(matches) > 1:
        raise InputError(f"the key {key!r} could be {' or '.join(matches)}: say which")
    if not matches:
        names = paths if "." in key else [path.split(".")[-1] for path in paths]
        raise InputError(f"unknown key {key!r}: {suggestion(key, names)}")
    return matches[0]


def override(data: dict[str, Any], changes: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """A changed copy of a scenario's data, and the full keys that were changed.

    A key of `[agent]` is set for every agent; `agents.2.budget` sets it for the second alone.
    """
    data, changed = deepcopy(data), []
    tables_before = _agent_tables(data)
    altered = {}
    for given, value in changes.items():
        changed.append(key := full_key(given, data))
        *tables, name = key.split(".")
        # NumPy's numbers arrive from sweeps written in Python.
        table, value = _table(data, tables, key), value.item() if hasattr(value, "dtype") else value
        if key.startswith(_DESCRIBED) and table.get(name) != value:
            altered[name if tables in (["world"], ["agent"]) else key] = value
        table[name] = value
        if key == "agents":
            tables_before = _agent_tables(data)
        if tables == ["agent"] and isinstance(data.get("agents"), list):
            for own in data["agents"]:
                if isinstance(own, dict):
                    own.pop(name, None)
    team = data.get("team")
    size = team.get("size") if isinstance(team, dict) else None
    if _agent_tables(data) > max(tables_before, size if isinstance(size, int) else 1):
        raise InputError(f"there is no agent {_agent_tables(data)}: set team.size to add agents")
    if altered and isinstance(data.get("description"), str) and "description" not in changed:
        data["description"] = _described(data["description"], altered)
    return data, changed


def _described(description: str, altered: dict[str, Any]) -> str:
    """The changes, in place of a description that they may have made untrue."""
    earlier = description.removesuffix(".") + ", " if description.startswith(_CHANGED) else _CHANGED
    return earlier + ", ".join(f"{key} = {value!s:.60}" for key, value in altered.items()) + "."


def _agent_tables(data: dict[str, Any]) -> int:
    return len(agents) if isinstance(agents := data.get("agents"), list) else 0


def _table(data: dict[str, Any], path: list[str], key: str) -> dict[str, Any]:
    table: Any = data
    match path:
        case [name] if name != "agents":
            table = data.setdefault(name, {})
        case ["agents", *place]:
            agents = data.setdefault("agents", [])
            rank = int(place[0]) if len(place) == 1 and place[0].isdecimal() else 0
            if not isinstance(agents, list) or not 1 <= rank <= 10_000:
                raise InputError(f"cannot set {key!r}: write agents.N.key, counting N from 1")
            agents += [{} for _ in range(rank - len(agents))]
            table = agents[rank - 1]
    if not isinstance(table, dict):
        raise InputError(f"{path[0]}: expected a table; got {table!r:.60}")
    return table
