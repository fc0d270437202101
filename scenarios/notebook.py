"""How a model and a finished run show themselves in a notebook."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape
from typing import Any

from ..worlds.ink import frame
from ..worlds.scene import Scene
from ..worlds.svg import scene_svg

_FIGURES = ("solved", "steps", "cost", "moves", "failed_moves", "looks", "coverage", "accuracy")


def run_html(summary: Mapping[str, Any], scenes: Mapping[str, Scene | None]) -> str:
    """The scenes side by side under their titles, then the summary's main figures."""
    size = frame(scenes.values())
    figures = "".join(
        f'<figure style="margin: 0"><figcaption>{escape(title)}</figcaption>'
        f"{scene_svg(scene, size)}</figure>"
        for title, scene in scenes.items()
        if scene
    )
    by_source = {f"{name} accuracy": one["accuracy"] for name, one in summary["by_source"].items()}
    columns = {key.replace("_", " "): summary[key] for key in _FIGURES} | by_source
    head = "".join(f"<th>{escape(name)}</th>" for name in columns)
    row = "".join(f"<td>{_cell(value)}</td>" for value in columns.values())
    return (
        f"<p><b>{escape(summary['scenario'])}</b>, seed {summary['seed']}</p>"
        f'<div style="display: flex; flex-wrap: wrap; gap: 1em">{figures}</div>'
        f"<table><tr>{head}</tr><tr>{row}</tr></table>"
    )


def _cell(value: object) -> str:
    if value is None:
        return "–"
    return f"{value:.3f}" if isinstance(value, float) else escape(str(value))
