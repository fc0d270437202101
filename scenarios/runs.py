"""Runs a scenario from start to end."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from ..reasoning.files.folders import new_folder
from ..worlds.scene import notebook_display
from .files import DEFAULT_SCENARIO, ScenarioSource, load_scenario, scenario_toml
from .log.writer import RunWriter
from .model import HunchModel, Observer
from .schema import Scenario


@dataclass(frozen=True)
class Run:
    """A finished run: the contents of summary.json, and its folder if it was saved."""

    summary: dict[str, Any]
    folder: Path | None = None

    def _repr_html_(self) -> str:
        return notebook_display().run_html(self)


def run_scenario(
    scenario: ScenarioSource = DEFAULT_SCENARIO,
    *,
    out: str | PathLike[str] | None = None,
    observers: Iterable[Observer] = (),
    **settings: Any,
) -> Run:
    """Run to the end. With `out`, a new or empty folder, the logs are written there step by step.

    Other keywords are settings, as for `load_scenario`.
    """
    spec, watching, folder = load_scenario(scenario, **settings), list(observers), None
    with ExitStack() as closing:
        if out is not None:
            saved = scenario_toml(spec)
            folder = new_folder(out, spec.name)
            (folder / "scenario.toml").write_text(saved, encoding="utf-8", newline="")
            watching.insert(0, RunWriter(folder, closing))
        model = HunchModel(spec, observers=watching, collect=False)
        model.run_model()
    return Run(model.summary(), folder)


def folder_name(spec: Scenario) -> str:
    """A safe name for a run's folder, such as fog-hybrid-0."""
    return re.sub(r"[^\w-]+", "_", f"{spec.name[:40]}-{spec.agent.strategy!s:.40}-{spec.seed}")
