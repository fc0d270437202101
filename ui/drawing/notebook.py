"""Draws a scene, a model and a finished run for a notebook. See `notebook_display`."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape
from typing import TYPE_CHECKING, Any

from ...scenarios.log.reader import RunLog
from ...worlds.scene import Scene
from ..replay.files import save_pictures as save_pictures
from ..terminal import cell
from .style import common_size
from .svg import scene_svg

if TYPE_CHECKING:
    from ...scenarios.running.model import HunchModel
    from ...scenarios.running.runs import Run

_FIGURES = ("solved", "steps", "cost", "moves", "failed_moves", "looks", "coverage", "accuracy")


def model_html(model: HunchModel) -> str:
    from ...scenarios.log.scenes import goal_scene

    scenes = {
        "The world": model.world.scene(),
        f"What {model.team[0].name} believes": model.believed_scene(),
        "The goal": goal_scene(model.world, model.goal),
    }
    return _html(model.summary(), scenes)


def run_html(run: Run) -> str:
    if run.folder is None:
        return _html(run.summary, {})
    last = RunLog(run).state()
    scenes = {"At the start": last.start.scene, "At the end": last.world_scene}
    return _html(run.summary, scenes | {"The goal": last.episode.goal_scene})


def _html(summary: Mapping[str, Any], scenes: Mapping[str, Scene | None]) -> str:
    """The scenes side by side under their titles, then the summary's main figures."""
    size = common_size(scenes.values())
    figures = "".join(
        f'<figure style="margin: 0"><figcaption>{escape(title)}</figcaption>'
        f"{scene_svg(scene, size)}</figure>"
        for title, scene in scenes.items()
        if scene
    )
    by_source = {f"{name} accuracy": one["accuracy"] for name, one in summary["by_source"].items()}
    columns = {key.replace("_", " "): summary[key] for key in _FIGURES} | by_source
    head = "".join(f"<th>{escape(name)}</th>" for name in columns)
    row = "".join(f"<td>{escape(cell(value))}</td>" for value in columns.values())
    return (
        f"<p><b>{escape(summary['scenario'])}</b>, seed {summary['seed']}</p>"
        f'<div style="display: flex; flex-wrap: wrap; gap: 1em">{figures}</div>'
        f"<table><tr>{head}</tr><tr>{row}</tr></table>"
    )
