"""Two runs compared in words: where they part, and which was cheaper and why."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from itertools import zip_longest
from typing import Any, NamedTuple

from ...scenarios.log.reader import RunLog, RunState
from ...scenarios.log.schema import MODEL_FORMAT, AgentStep, StepEvent
from .wording import clip, figure

_COUNTED = ("moves", "failed_moves", "looks", "messages")


class Parting(NamedTuple):
    """The first step at which two runs differ, or None, and how they do."""

    step: int | None
    how: str


def parting(one: RunLog, other: RunLog) -> Parting:
    """Where the runs first act differently, or their worlds differ."""
    # Of the agents that a log does not follow, it has only their totals and the world's picture.
    has_crowd = one.start.format == other.start.format == MODEL_FORMAT
    starts = [
        (log.start.state, log.start.goal, has_crowd and log.start.scene) for log in (one, other)
    ]
    if starts[0] != starts[1]:
        return Parting(1, "they start from different worlds or goals.")
    a, b = RunState(one.start), RunState(other.start)
    number = 0
    for number, (first, second) in enumerate(zip_longest(one.steps(a), other.steps(b)), 1):
        if first is None or second is None:
            return Parting(number, f"{'B' if first else 'A'} has stopped.")
        if has_crowd and first.scene != second.scene:
            return Parting(number, "their worlds differ as it begins.")
        if found := _differences(first, second):
            more = f"; {len(found) - 2} more differ" if len(found) > 2 else ""
            return Parting(number, f"{'; '.join(found[:2])}{more}.")
        if has_crowd and _crowd(first) != _crowd(second):
            return Parting(number, "agents that are not followed answer or act differently.")
    if has_crowd and a.world_scene != b.world_scene:
        return Parting(number, "their worlds differ once it is taken.")
    if has_crowd:
        same = "the followed agents' actions, the others' totals and the world's picture"
        return Parting(None, f"The logs never part: {same} are the same at every step.")
    return Parting(None, "The runs never part: they take the same actions at every step.")


def _differences(one: StepEvent, other: StepEvent) -> list[str]:
    ours, theirs = ({mind.name: _deed(mind) for mind in step.agents} for step in (one, other))
    found = [
        f"{name} does {deed} in A, {theirs[name]} in B"
        for name, deed in ours.items()
        if theirs.get(name, deed) != deed
    ]
    # A log with a crowd may follow other agents of the same run.
    if not (one.crowd or other.crowd) and (alone := sorted(ours.keys() ^ theirs.keys())):
        found.append(f"{alone[0]} is only in {'A' if alone[0] in ours else 'B'}")
    return found or ["the worlds differ"] * (one.happenings != other.happenings)


def _deed(mind: AgentStep) -> str:
    return (mind.action or "nothing") + " and fails" * mind.has_failed


def _crowd(step: StepEvent) -> tuple[Any, ...]:
    """What all the agents did in a step, whichever of them are followed."""
    if step.crowd is None:
        return ()
    answers, costs = Counter[tuple[str, bool]](), Counter(step.crowd.costs)
    for source, (right, asked) in step.crowd.others.items():
        answers.update({(source, True): right, (source, False): asked - right})
    for mind in step.agents:
        answers.update((one.source, bool(one.right)) for one in mind.questions)
        costs.update(mind.costs)
    acting = {kind: round(costs[kind], 3) for kind in _COUNTED}
    return step.crowd.agents, step.crowd.born, step.crowd.died, +answers, acting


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
    return _metrics(summaries) + told


def _metrics(summaries: Mapping[str, Mapping[str, Any]]) -> str:
    """A model's own figures come first, since a run in which its agents die is cheap."""
    (name, one), (other, two) = ((name, run.get("metrics", {})) for name, run in summaries.items())
    pairs = [f"{key} {figure(two[key])} against {figure(one[key])}" for key in one if key in two]
    return f"In {other} against {name}: {clip(', '.join(pairs))}. " if pairs else ""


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
