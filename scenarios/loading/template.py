"""The commented scenario file that `hunch new` writes, made from the settings themselves."""

from __future__ import annotations

import json
from collections.abc import Iterator

from ...worlds.settings import NONE, Settings
from .schema import Scenario
from .validation import world_settings

_EXAMPLES = """
# One table for each agent that has a name or settings of its own:
# [[agents]]
# name = "ada"
# strategy = "reason"

# One table for each sentence that the agents are told:
# [[briefing]]
# text = "B is on A"
# step = 1
"""


def template(scenario: Scenario) -> str:
    """The scenario's settings, each under a line that explains it."""
    lines = ["# A mesa-hunch scenario. Every key is optional.", f"format = {scenario.format}"]
    lines += _explained(scenario, ("seed", "steps", "stop", "probes"))
    lines += [
        "",
        "[world]",
        "# blocks, wumpus, pddl or module:Class. An import path runs code.",
    ]
    lines += [f"kind = {_toml(scenario.world_kind)}", *_explained(world_settings(scenario))]
    for table in ("costs", "agent", "team"):
        lines += ["", f"[{table}]", *_explained(getattr(scenario, table))]
    return "\n".join([*lines, _EXAMPLES])


def _explained(settings: Settings, keys: tuple[str, ...] | None = None) -> Iterator[str]:
    fields = type(settings).model_fields
    for key in keys or fields:
        yield f"# {fields[key].description}"
        yield f"{key} = {_toml(getattr(settings, key))}"


def _toml(value: object) -> str:
    # JSON and TOML spell numbers, strings and lists alike.
    return json.dumps(NONE if value is None else value)
