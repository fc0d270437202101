"""Finds a world or a plan library by its built-in name or its import path."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...agents.plans.library import Plans
from ...reasoning.errors import InputError
from ...reasoning.names import resolve
from ...worlds.world import World

_HOME = __name__.split(".")[0]
_WORLDS = {"blocks": "BlockWorld", "wumpus": "WumpusWorld"}


def world_type(kind: str) -> type[World]:
    paths = {name: f"{_HOME}.worlds.{name}:{cls}" for name, cls in _WORLDS.items()}
    found = resolve("world", resolve("world", kind, paths), {})
    if not (isinstance(found, type) and issubclass(found, World)):
        raise InputError(f"{kind!r} is not a subclass of World")
    return found


def plan_library(name: str, folder: str | None = None) -> Plans | Path:
    if is_program(name):
        return program_files(name, folder)[0]
    paths = {kind: f"{_HOME}.agents.{kind}:plans" for kind in _WORLDS}
    found = resolve("plan library", resolve("plan library", name, paths), {})
    if not isinstance(found, Plans):
        is_world = isinstance(found, type) and issubclass(found, World)
        cause = (
            "a world of your own needs plans" if is_world else f"{name!r} is not a Plans library"
        )
        raise InputError(f"{cause}: give them as module:name or file.asl")
    return found


def is_program(plans: object) -> bool:
    """Whether a scenario's `plans` name an AgentSpeak file."""
    return isinstance(plans, str) and plans.lower().endswith(".asl")


def program_files(name: str, folder: str | None) -> list[Path]:
    """An AgentSpeak file in the scenario's folder or the working one, and those that it needs."""
    from ...agents.agentspeak.language.program import find_file, shared_program

    return shared_program(find_file(name, [Path(folder or ".")])).files


@contextmanager
def importing_from(folder: str | None) -> Iterator[None]:
    """Let import paths reach the scenario's folder and the working one, after all the others."""
    added = [place for place in (folder, str(Path.cwd())) if place and place not in sys.path]
    sys.path += added
    try:
        yield
    finally:
        sys.path[:] = [place for place in sys.path if place not in added]
