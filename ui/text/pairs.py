"""Two runs compared in words: where they part, and which was cheaper and why."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import zip_longest
from typing import Any, NamedTuple

from ...scenarios.log.reader import RunLog
from ...scenarios.log.schema import StepEvent

_COUNTED = ("moves", "failed_moves", "looks", "messages")


class Parting(NamedTuple):
    """The first step at which two runs differ, or None, and how they do."""

    step: int | None
    how: str


def parting(one: RunLog, other: RunLog) -> Parting:
    """Where the runs first act differently, or their worlds differ."""
    if (one.start.state, one.start.goal) != (other.start.state, other.start.goal):
        return Parting(1, "they start from different worlds or goals.")
    for number, (first, second) in enumerate(zip_longest(one.steps(), other.steps()), 1):
        if first is None or second is None:
            return Parting(number, f"{'B' if first else 'A'} has stopped.")
        if found := _differences(first, second):
            more = f"; {len(found) - 2} more differ" if len(found) > 2 else ""
            return Parting(number, f"{'; '.join(found[:2])}{more}.")
    return Parting(None, "The runs never part: they take the same actions at every step.")


def _differences(one: StepEvent, other: StepEvent) -> list[str]:
    actions = {mind.name: mind.action for mind in other.agents}
    found = [
        f"{mind.name} does {mind.action or 'nothing'} in A, {actions[mind.name] or 'nothing'} in B"
        for mind in one.agents
        if actions.get(mind.name, mind.action) != mind.action
    ]
    return found or ["the worlds differ"] * (one.happenings != other.happenings)


def cost_comparison(summaries: Mapping[str, Mapping[str, Any]]) -> str:
    """Which of two named runs was cheaper, with the kinds of cost that made the difference."""
    (name, cheap), (other, dear) = sorted(summaries.items(), key=lambda run: run[1]["cost"])
    subject = name[0].upper() + name[1:]
    if (saving := dear["cost"] - cheap["cost"]) < 0.005:
        told = f"Both cost {cheap['cost']:.2f}."
    else:
        both = f"{cheap['cost']:.2f} against {dear['cost']:.2f}"
        told = f"{subject} was cheaper by {saving:.2f} ({both}): {_reasons(cheap, dear)}."
    if {cheap["solved"], dear["solved"]} == {True, False}:
        told += f" Only {name if cheap['solved'] else other} reached the goal."
    return told


def _reasons(cheap: Mapping[str, Any], dear: Mapping[str, Any]) -> str:
    savings = {
        kind: dear["cost_by_kind"].get(kind, 0) - cost
        for kind, cost in cheap["cost_by_kind"].items()
    }

    def listed(sign: int) -> str:
        kinds = sorted(savings, key=lambda kind: -sign * savings[kind])
        return ", ".join(
            f"{abs(savings[kind]):.2f} on {kind.replace('_', ' ')}"
            + (f" ({cheap[kind]:,} against {dear[kind]:,})" if kind in _COUNTED else "")
            for kind in kinds
            if sign * savings[kind] >= 0.005
        )

    saved, spent = listed(1) or "a little on each kind", listed(-1)
    return f"it saved {saved}" + (f", and paid an extra {spent}" if spent else "")
