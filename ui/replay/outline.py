"""What the player needs to move about a run, or two: its length, agents, episodes and moments."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..text import wording
from .frames import RenderedRun

_KEYS = {
    **{"wrong": "w", "timeout": "t", "failed": "f", "misled": "m"},
    **{"right": "r", "probe": "p", "thinking": "h", "replanned": "c"},
}
# These have a button even where there are none, since that is worth seeing too.
_ALWAYS_SHOWN = ("wrong", "timeout", "failed")
_MOST_REASONS = 5


def outline(runs: Sequence[RenderedRun], parting: int | None = None) -> dict[str, Any]:
    """A moment is a step and the rank of its agent, or -1 if it is no followed agent's."""
    names = dict.fromkeys(name for run in runs for name in run.names)
    ranks: dict[str | None, int] = {name: rank for rank, name in enumerate(names)}
    moments: dict[str, set[tuple[int, int]]] = {kind: set() for kind in wording.MOMENTS}
    for kind, step, name in (moment for run in runs for moment in run.moments):
        moments.setdefault(kind, set()).add((step, ranks.get(name, -1)))
    # Each reason for leaving has a button or, if there are many, one button stands for all.
    reasons = [kind for kind in moments if kind.startswith(f"{wording.LEFT}: ")]
    for kind in reasons if len(reasons) > _MOST_REASONS else [wording.LEFT]:
        moments.pop(kind, None)
    return {
        "span": max(run.steps for run in runs),
        "ended": all(run.is_closed for run in runs),
        "agents": list(names),
        "parting": parting,
        "episodes": _episodes(runs),
        "kinds": [
            {
                "kind": kind,
                "label": wording.MOMENTS.get(kind, kind),
                "key": _KEYS.get(kind),
                "marked": kind in wording.MISHAPS,
                "moments": sorted(found),
            }
            for kind, found in moments.items()
            if found or kind in _ALWAYS_SHOWN
        ],
    }


def _episodes(runs: Sequence[RenderedRun]) -> list[tuple[int, str]]:
    """The first step of each. Two runs may begin one episode at different steps."""
    letters: dict[tuple[int, int], str] = {}
    for letter, run in zip("AB", runs, strict=False):
        for one in run.view.timeline.episodes:
            place = one.first_step, one.number
            letters[place] = letters.get(place, "") + letter
    found = [
        (step, f"episode {number}" + f" of {whose}" * (len(whose) < len(runs)))
        for (step, number), whose in sorted(letters.items())
    ]
    return found if len(found) > 1 else []
