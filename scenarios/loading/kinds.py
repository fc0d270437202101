"""Finds a world or a plan library by its built-in name or its import path."""

from __future__ import annotations

from pathlib import Path

from ...agents.plans.library import Plans
from ...reasoning.errors import InputError
from ...reasoning.names import resolve
from ...worlds.world import World

_HOME = __name__.split(".")[0]
_WORLDS = {
    "blocks": "blocks:BlockWorld",
    "wumpus": "wumpus:WumpusWorld",
    "pddl": "declared.pddl.world:PddlWorld",
}
LIBRARIES = ("blocks", "wumpus")


def world_type(kind: str) -> type[World]:
    paths = {name: f"{_HOME}.worlds.{path}" for name, path in _WORLDS.items()}
    found = resolve("world", resolve("world", kind, paths), {})
    if not (isinstance(found, type) and issubclass(found, World)):
        raise InputError(f"{kind!r} is not a subclass of World")
    return found


def plan_library(name: str | None, kind: str, folder: str | None) -> Plans | Path | None:
    """The plans of this name or, with none, those that come with the kind of world, if any do."""
    if name is None and kind not in LIBRARIES:
        return None
    if is_program(name := name or kind):
        return program_files(name, folder)[0]
    paths = {one: f"{_HOME}.agents.{one}:plans" for one in LIBRARIES}
    found = resolve("plan library", resolve("plan library", name, paths), {})
    if not isinstance(found, Plans):
        raise InputError(f"{name!r} is not a Plans library: give them as module:name or file.asl")
    return found


def is_program(plans: object) -> bool:
    """Whether a scenario's `plans` name an AgentSpeak file."""
    return isinstance(plans, str) and plans.lower().endswith(".asl")


def program_files(name: str, folder: str | None) -> list[Path]:
    """An AgentSpeak file in the scenario's folder or the working one, and those that it needs."""
    from ...agents.agentspeak.language.program import find_file, shared_program

    return shared_program(find_file(name, [Path(folder or ".")])).files
