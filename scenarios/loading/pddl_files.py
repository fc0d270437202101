"""PDDL files in a scenario. Their text takes the place of their paths, so a saved run is whole."""

from __future__ import annotations

from collections.abc import Container
from os import PathLike
from pathlib import Path
from typing import Any

from ...worlds.declared.pddl.files import Source, is_text, read_files
from ...worlds.declared.pddl.world import FILE_KEYS
from ...worlds.settings import NONE

_STEPS = 2_000


def pddl_scenario(domain: str | PathLike[str], problem: str | PathLike[str]) -> dict[str, Any]:
    """The scenario that `hunch run DOMAIN PROBLEM` runs."""
    path = Path(problem).resolve()
    name = path.parent.name if path.stem.lower() in ("problem", "p") else path.stem
    world = {"kind": "pddl", "domain": domain, "problem": problem}
    return {"name": name[:100] or "pddl", "world": world}


def with_pddl_read(data: dict[str, Any], folder: Path, changed: Container[str]) -> dict[str, Any]:
    """A path is taken from the scenario's folder or, if its key was `changed`, the working one."""
    world = data.get("world")
    if not isinstance(world, dict) or world.get("kind") != "pddl":
        return data
    sources: dict[str, Source] = {}
    for key in FILE_KEYS:
        if isinstance(given := world.get(key), str | PathLike) and given != NONE:
            is_beside = not is_text(given) and f"world.{key}" not in changed
            sources[key] = Source.of(folder / given if is_beside else given, key)
    if sources.keys() >= {"domain", "problem"}:
        # Read them now, while an error can still name the file.
        files = read_files(sources["domain"], sources["problem"])
        if "hidden" in sources:
            files.hidden(sources["hidden"])
    texts = {key: source.text for key, source in sources.items()}
    return {"steps": _STEPS} | data | {"world": world | texts}
