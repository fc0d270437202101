"""The replay page: one file that holds every step of a run, or of two, already drawn."""

from __future__ import annotations

import gzip
import json
from base64 import b64encode
from collections.abc import Callable
from hashlib import sha256
from itertools import pairwise, zip_longest
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from markupsafe import escape

from ...scenarios.records import Step
from ...scenarios.run_reader import Playhead, RunLog
from ...worlds.scene import Scene
from ..accuracy import Accuracy
from ..drawing.svg import scene_svg
from ..saving import RunSource, open_run, unused, write_whole
from ..text import wording
from .panels import panels, templates, web_text

T = TypeVar("T")

# Neighbouring steps are alike, so they pack well together; a few still unpack within a frame.
_CHUNK_STEPS = 16
_CROWDED_SHAPES = 14


class Replay:
    """The page for a run, or for two side by side. A notebook shows it in place."""

    def __init__(self, run: RunSource, other: RunSource | None = None) -> None:
        logs = [open_run(one) for one in (run, other) if one is not None]
        self.html = page_html(list(map(Reel, logs)), None if other is None else _parting(*logs))

    def save(self, path: str | PathLike[str]) -> Path:
        """Write the page as a new file."""
        return write_whole(unused(path), self.html.encode())

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts" style="width: 100%; height: 52rem; border: 0"'
        return f'<iframe {frame} srcdoc="{escape(self.html)}"></iframe>'


class _Track:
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


class Reel:
    """One run, drawn: a frame for each step, and one more for its end."""

    def __init__(self, log: RunLog) -> None:
        self.name, self.start = log.folder.resolve().name, log.start
        self.names = [member.name for member in log.start.agents]
        self.accuracy = Accuracy()
        self.moments: list[tuple[str, int, str]] = []
        self._shared, self._minds = _Track(), [_Track() for _ in self.names]
        self._drawn: dict[tuple[int, str], tuple[object, str]] = {}
        playhead = Playhead(log.start)
        for step in log.steps(playhead):
            self._add_step(step)
        self.end = log.end
        self._add_end(playhead)

    def to_json(self) -> dict[str, Any]:
        tracks = {"shared": self._shared.chunks, "minds": [track.chunks for track in self._minds]}
        return {"steps": self.accuracy.last_step, "agents": self.names, **tracks}

    def _add_step(self, step: Step) -> None:
        draw = panels()
        self.accuracy.add(step)
        self._shared.add(self._shared_slots(step.scene, draw.team(step)))
        for rank, mind in enumerate(step.agents):
            self.moments += [(kind, step.step, mind.name) for kind in wording.moments(mind)]
            slots = self._own_slots(rank, mind.scene, draw.headline(step, mind))
            questions = self._if_new((rank, "questions"), draw.questions, mind.questions)
            self._minds[rank].add(slots | {"questions": questions, "mind": draw.mind(mind)})

    def _if_new(self, slot: tuple[int, str], draw: Callable[[T], str], content: T) -> str:
        """An agent that is waiting has the same picture and questions for many steps."""
        if slot not in self._drawn or self._drawn[slot][0] != content:
            self._drawn[slot] = content, draw(content)
        return self._drawn[slot][1]

    def _add_end(self, playhead: Playhead) -> None:
        """A run that was cut short ends on the pictures of its last whole step."""
        draw, end = panels(), self.end
        scene = playhead.world_scene
        self._shared.add(self._shared_slots(scene, draw.team_at_end(self.names, end)), last=True)
        for rank, name in enumerate(self.names):
            slots = self._own_slots(rank, playhead.believed_scene(rank), draw.closing(end))
            slots |= {"questions": draw.no_more_steps(), "mind": draw.mind_at_end(name, end)}
            self._minds[rank].add(slots, last=True)

    def _shared_slots(self, scene: Scene | None, team: str) -> dict[str, str]:
        charts = (self.accuracy.questions, self.accuracy.probes)
        scores = {chart.title: panels().score(chart) for chart in charts}
        return {"world": _svg(scene), "team": team, **scores}

    def _own_slots(self, rank: int, believed: Scene | None, headline: str) -> dict[str, str]:
        member = self.start.agents[rank]
        about = {"name": escape(member.name), "setup": escape(wording.setup(member))}
        picture = self._if_new((rank, "believed"), _svg, believed)
        return {**about, "believed": picture, "headline": headline}


def _svg(scene: Scene | None) -> str:
    return scene_svg(scene) if scene else ""


class _Parting(NamedTuple):
    step: int | None
    how: str


def _parting(one: RunLog, other: RunLog) -> _Parting:
    """The first step at which the runs act differently, or their worlds differ."""
    if (one.start.state, one.start.goal) != (other.start.state, other.start.goal):
        return _Parting(1, "they start from different worlds or goals.")
    for number, (first, second) in enumerate(zip_longest(one.steps(), other.steps()), 1):
        if first is None or second is None:
            return _Parting(number, f"{'B' if first else 'A'} has stopped.")
        if found := wording.differences(first, second):
            more = f"; {len(found) - 2} more differ" if len(found) > 2 else ""
            return _Parting(number, f"{'; '.join(found[:2])}{more}.")
    return _Parting(None, "The runs never part: they take the same actions at every step.")


def page_html(reels: list[Reel], parting: _Parting | None = None) -> str:
    names = dict.fromkeys(name for reel in reels for name in reel.names)
    ranks = {name: rank for rank, name in enumerate(names)}
    found = {(kind, step, ranks[name]) for reel in reels for kind, step, name in reel.moments}
    moments = {kind: sorted(one[1:] for one in found if one[0] == kind) for kind in wording.MOMENTS}
    ticks = {kind: sorted({step for step, _ in places}) for kind, places in moments.items()}
    span = max(reel.accuracy.last_step for reel in reels)
    data = {"span": span, "chunk": _CHUNK_STEPS, "agents": list(ranks), "moments": moments}
    script = web_text("replay.js")
    return (
        templates()
        .get_template("replay.html")
        .render(
            title=" and ".join(dict.fromkeys(reel.start.scenario for reel in reels)),
            reels=reels,
            agents=list(ranks),
            span=span,
            parting=parting,
            ticks=ticks | {"parting": [parting.step] if parting and parting.step else []},
            crowded=any(len(reel.start.scene.shapes) > _CROWDED_SHAPES for reel in reels),
            data=data | {"runs": [reel.to_json() for reel in reels]},
            styles=web_text("panels.css") + web_text("replay.css"),
            script=script,
            script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        )
    )
