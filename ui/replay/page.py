"""The replay page: one file that holds every step of a run, or of two, already drawn."""

from __future__ import annotations

from base64 import b64encode
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Any

from jinja2 import Template
from markupsafe import Markup, escape

from ...reasoning.files.writing import unused, write_whole
from ...scenarios.log.reader import RunLog
from ..text import pairs
from .frames import CHUNK_STEPS, RenderedRun
from .outline import outline
from .panels import panel_styles, templates, web_text


class Replay:
    """The replay page of a run. A notebook shows it in place.

    Args:
        run: A saved `Run`, or its folder.
        other: A second run, to show beside it.

    Attributes:
        html: The whole page, which needs no other file and no network.
    """

    def __init__(self, run: str | PathLike[str], other: str | PathLike[str] | None = None) -> None:
        logs = [RunLog(one) for one in (run, other) if one is not None]
        self.html = page_html(
            list(map(RenderedRun.of, logs)), pairs.parting(*logs) if other else None
        )

    def save(self, path: str | PathLike[str]) -> Path:
        """Write the page.

        Args:
            path: A file that does not exist yet.

        Returns:
            The path.
        """
        return write_whole(unused(path), self.html)

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts" style="width: 100%; height: 52rem; border: 0"'
        return f'<iframe {frame} srcdoc="{escape(self.html)}"></iframe>'


def page_html(runs: list[RenderedRun], parting: pairs.Parting | None = None) -> str:
    """The page of one run or, with their `parting`, of two."""
    data = outline(runs, parting.step if parting else None)
    span = data["span"] or 1
    return filled(
        templates().get_template("replay.html"),
        web_text("packed.js"),
        title=" and ".join(dict.fromkeys(run.state.start.scenario for run in runs)),
        runs=runs,
        span=span,
        parting=parting,
        cheaper=_cheaper(runs),
        data=data | {"chunk": CHUNK_STEPS, "runs": [run.to_json(span) for run in runs]},
    )


def filled(template: Template, source: str, styles: str = "", **values: Any) -> str:
    """A page with the player. `source` is the script that hands it the steps."""
    script = Markup("\n").join([web_text("pictures.js"), web_text("player.js"), source])
    return template.render(
        styles=panel_styles() + web_text("replay.css") + styles,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        **values,
    )


def _cheaper(runs: list[RenderedRun]) -> str:
    """Nothing, unless these are two runs that both ended."""
    ends = zip("AB", (run.state.end for run in runs), strict=False)
    summaries = {letter: end.summary for letter, end in ends if end}
    return pairs.cost_comparison(summaries) if len(summaries) == 2 else ""
