"""Runs a scenario from start to end."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from ...reasoning.files.folders import new_folder
from ...reasoning.files.writing import write_whole
from ...worlds.scene import notebook_display
from ..loading.files import DEFAULT_SCENARIO, ScenarioSource, load_scenario, scenario_toml
from ..loading.schema import Scenario
from ..log.following import Follow, Following
from ..log.writer import FollowingWriter, RunWriter
from .model import HunchModel, Observer


@dataclass(frozen=True)
class Run:
    """A finished run.

    Attributes:
        summary: The keys and values of summary.json.
        folder: Where its logs are, or None if it kept none.
    """

    summary: dict[str, Any]
    folder: Path | None = None

    def _repr_html_(self) -> str:
        return notebook_display().run_html(self)


def run_scenario(
    scenario: ScenarioSource = DEFAULT_SCENARIO,
    *,
    out: str | PathLike[str] | None = None,
    observers: Iterable[Observer] = (),
    follow: Follow | None = None,
    **settings: Any,
) -> Run:
    """Run a scenario to its end.

    Args:
        scenario: As for `load_scenario`.
        out: A new or empty folder, to which the logs are written step by step.
        observers: Called at the start and twice in each step.
        follow: The agents to log in full, as for `record`. By default, all of them.
        **settings: As for `load_scenario`.

    Returns:
        The finished run.

    Example:
        >>> run_scenario("sussman").summary["moves"]
        3
    """
    spec, watching, folder = load_scenario(scenario, **settings), list(observers), None
    following = None if follow is None else Following(follow)
    with ExitStack() as closing:
        if out is not None:
            saved = scenario_toml(spec)
            folder = new_folder(out, spec.name)
            write_whole(folder / "scenario.toml", saved)
            if following is None:
                watching.insert(0, RunWriter(folder, closing))
            else:
                watching.insert(0, FollowingWriter(folder, closing, following))
        model = HunchModel(spec, observers=watching, collect=False)
        model.run_model()
    return Run(model.summary(), folder)


def folder_name(spec: Scenario) -> str:
    """A safe name for a run's folder, such as fog-hybrid-0."""
    return re.sub(r"[^\w-]+", "_", f"{spec.name[:40]}-{spec.agent.strategy!s:.40}-{spec.seed}")
