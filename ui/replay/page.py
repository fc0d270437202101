"""The replay page: one file that holds every step of a run, or of two, already drawn."""

from __future__ import annotations

import gzip
import json
from base64 import b64encode
from hashlib import sha256
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any

from markupsafe import escape

from ...reasoning.files.writing import write_whole
from ...scenarios.log.reader import RunLog, RunState
from ...scenarios.log.schema import StepEvent
from ..paths import RunSource, open_run, unused
from ..text import pairs, wording
from .panels import panel_styles, panels, templates, web_text
from .slots import RunView, Slots

# Neighbouring steps are alike and compress well together. This many still unpack without a lag.
_CHUNK_STEPS = 16


class Replay:
    """The replay page of a run. A notebook shows it in place.

    Args:
        run: A saved `Run`, or its folder.
        other: A second run, to show beside it.

    Attributes:
        html: The whole page, which needs no other file and no network.
    """

    def __init__(self, run: RunSource, other: RunSource | None = None) -> None:
        logs = [open_run(one) for one in (run, other) if one is not None]
        self.html = page_html(list(map(RenderedRun, logs)))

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


class _Frames:
    """The HTML of some of the page's slots at every step, in compressed chunks.

    Within a chunk, null stands for the same HTML as in the step before.
    """

    def __init__(self) -> None:
        self.chunks: list[str] = []
        self._frames: list[Slots] = []

    def add(self, slots: Slots, *, last: bool = False) -> None:
        self._frames.append(slots)
        if last or len(self._frames) == _CHUNK_STEPS:
            by_slot = {
                name: [
                    None if frame[name] == before.get(name) else frame[name]
                    for before, frame in pairwise([{}, *self._frames])
                ]
                for name in slots
            }
            self.chunks.append(_pack(by_slot))
            self._frames = []


class RenderedRun:
    """One run as HTML: a frame for each step, and one more for its end."""

    def __init__(self, log: RunLog) -> None:
        self.log, self.name = log, log.folder.resolve().name
        self.names = log.names or ["no one"]
        self.state = RunState(log.start)
        self.view = RunView(self.state)
        self.moments: list[tuple[str, int, str]] = []
        self._shared, self._minds = _Frames(), {name: _Frames() for name in self.names}
        for step in log.steps(self.state):
            self._add_step(step)
        self._add_end()

    def to_json(self, span: int) -> dict[str, Any]:
        return {
            "steps": self.state.accuracy.last_step,
            "agents": self.names,
            "shared": self._shared.chunks,
            "minds": [one.chunks for one in self._minds.values()],
            "whole": [_pack({"trust": self.view.trust(name, span)}) for name in self.names],
        }

    def _add_step(self, step: StepEvent) -> None:
        self.view.add(step)
        # A user's model may shuffle its agents, and the list should keep still.
        minds = sorted(step.agents, key=lambda mind: self.names.index(mind.name))
        self._shared.add(self.view.shared() | {"team": panels().team(step, minds)})
        for mind in step.agents:
            self.moments += [(kind, step.step, mind.name) for kind in wording.moments(mind)]
        for name, frames in self._minds.items():
            frames.add(self.view.during(name))

    def _add_end(self) -> None:
        """A run that was cut short ends on the pictures of its last whole step."""
        team = panels().team_at_end(
            [n for n in self.names if n not in self.state.removed], self.state.end
        )
        self._shared.add(self.view.shared() | {"team": team}, last=True)
        for name, frames in self._minds.items():
            frames.add(self.view.afterwards(name), last=True)


def _pack(content: object) -> str:
    return b64encode(gzip.compress(json.dumps(content).encode(), compresslevel=6, mtime=0)).decode()


def _cheaper(runs: list[RenderedRun]) -> str:
    """Nothing, unless these are two runs that both ended."""
    ends = zip("AB", (run.state.end for run in runs), strict=False)
    summaries = {letter: end.summary for letter, end in ends if end}
    return pairs.cost_comparison(summaries) if len(summaries) == 2 else ""


def page_html(runs: list[RenderedRun]) -> str:
    parting = pairs.parting(runs[0].log, runs[1].log) if len(runs) > 1 else None
    names = dict.fromkeys(name for run in runs for name in run.names)
    ranks = {name: rank for rank, name in enumerate(names)}
    found = {(kind, step, ranks[name]) for run in runs for kind, step, name in run.moments}
    moments = {kind: sorted(one[1:] for one in found if one[0] == kind) for kind in wording.MOMENTS}
    ticks = {kind: sorted({step for step, _ in moments[kind]}) for kind in wording.MISHAPS}
    span = max(run.state.accuracy.last_step for run in runs)
    data = {"span": span, "chunk": _CHUNK_STEPS, "agents": list(ranks), "moments": moments}
    script = web_text("replay.js")
    return (
        templates()
        .get_template("replay.html")
        .render(
            title=" and ".join(dict.fromkeys(run.state.start.scenario for run in runs)),
            runs=runs,
            agents=list(ranks),
            span=span,
            parting=parting,
            cheaper=_cheaper(runs),
            moments=moments,
            ticks=ticks | {"parting": [parting.step] if parting and parting.step else []},
            data=data | {"runs": [run.to_json(span or 1) for run in runs]},
            styles=panel_styles() + web_text("replay.css"),
            script=script,
            script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        )
    )
