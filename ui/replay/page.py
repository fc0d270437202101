"""The replay page: one file that holds every step of a run, or of two, already drawn."""

from __future__ import annotations

import gzip
import json
from base64 import b64encode
from collections.abc import Callable
from hashlib import sha256
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from markupsafe import escape

from ...reasoning.files.writing import write_whole
from ...scenarios.log.reader import RunLog, RunState
from ...scenarios.log.schema import AgentRecord, StepEvent
from ..paths import RunSource, open_run, unused
from ..text import pairs, wording
from .panels import panels, picture, templates, web_text

T = TypeVar("T")

# Neighbouring steps are alike and compress well together. This many still unpack without a lag.
_CHUNK_STEPS = 16
_CROWDED_SHAPES = 14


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
        self._frames: list[dict[str, str]] = []

    def add(self, slots: dict[str, str], *, last: bool = False) -> None:
        self._frames.append(slots)
        if last or len(self._frames) == _CHUNK_STEPS:
            by_slot = {
                name: [
                    None if frame[name] == before.get(name) else frame[name]
                    for before, frame in pairwise([{}, *self._frames])
                ]
                for name in slots
            }
            packed = gzip.compress(json.dumps(by_slot).encode(), compresslevel=6, mtime=0)
            self.chunks.append(b64encode(packed).decode())
            self._frames = []


class RenderedRun:
    """One run as HTML: a frame for each step, and one more for its end."""

    def __init__(self, log: RunLog) -> None:
        self.name, self.names = log.folder.resolve().name, log.names
        self.log = log
        self.state = RunState(log.start)
        self.moments: list[tuple[str, int, str]] = []
        self._shared, self._minds = _Frames(), {name: _Frames() for name in self.names}
        self._cache: dict[tuple[str, str], tuple[object, str]] = {}
        for step in log.steps(self.state):
            self._add_step(step)
        self._add_end()

    def to_json(self) -> dict[str, Any]:
        chunks = {
            "shared": self._shared.chunks,
            "minds": [one.chunks for one in self._minds.values()],
        }
        return {"steps": self.state.accuracy.last_step, "agents": self.names, **chunks}

    def _add_step(self, step: StepEvent) -> None:
        draw = panels()
        self._shared.add(self._shared_slots(draw.team(step)))
        for member, mind in zip(self.state.start.agents, step.agents, strict=True):
            self.moments += [(kind, step.step, mind.name) for kind in wording.moments(mind)]
            slots = self._own_slots(member, draw.headline(step, mind))
            questions = self._cached((mind.name, "questions"), draw.questions, mind.questions)
            self._minds[mind.name].add(slots | {"questions": questions, "mind": draw.mind(mind)})

    def _add_end(self) -> None:
        """A run that was cut short ends on the pictures of its last whole step."""
        draw, end = panels(), self.state.end
        self._shared.add(self._shared_slots(draw.team_at_end(self.names, end)), last=True)
        for member in self.state.start.agents:
            slots = self._own_slots(member, draw.closing(end))
            slots |= {"questions": draw.no_more_steps(), "mind": draw.mind_at_end(member.name, end)}
            self._minds[member.name].add(slots, last=True)

    def _shared_slots(self, team: str) -> dict[str, str]:
        charts = (self.state.accuracy.questions, self.state.accuracy.probes)
        scores = {chart.title: panels().score(chart) for chart in charts}
        return {"world": picture(self.state.world_scene), "team": team, **scores}

    def _own_slots(self, member: AgentRecord, headline: str) -> dict[str, str]:
        about = {"name": escape(member.name), "setup": escape(wording.setup(member))}
        scene = self.state.believed_scene(member.name)
        believed = self._cached((member.name, "believed"), picture, scene)
        return {**about, "believed": believed, "headline": headline}

    def _cached(self, slot: tuple[str, str], draw: Callable[[T], str], content: T) -> str:
        """Draw only what changed. A waiting agent keeps its picture and questions for long."""
        if slot not in self._cache or self._cache[slot][0] != content:
            self._cache[slot] = content, draw(content)
        return self._cache[slot][1]


def page_html(runs: list[RenderedRun]) -> str:
    parting = pairs.parting(runs[0].log, runs[1].log) if len(runs) > 1 else None
    names = dict.fromkeys(name for run in runs for name in run.names)
    ranks = {name: rank for rank, name in enumerate(names)}
    found = {(kind, step, ranks[name]) for run in runs for kind, step, name in run.moments}
    moments = {kind: sorted(one[1:] for one in found if one[0] == kind) for kind in wording.MOMENTS}
    ticks = {kind: sorted({step for step, _ in places}) for kind, places in moments.items()}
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
            ticks=ticks | {"parting": [parting.step] if parting and parting.step else []},
            crowded=any(len(run.state.start.scene.shapes) > _CROWDED_SHAPES for run in runs),
            data=data | {"runs": [run.to_json() for run in runs]},
            styles=web_text("panels.css") + web_text("replay.css"),
            script=script,
            script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        )
    )
