"""A run, or one step of it, told in plain text."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest
from math import ceil
from statistics import fmean
from typing import Any

from pydantic import TypeAdapter

from ...reasoning.provers.proofs import proof_lines
from ...scenarios.log.curves import Accuracy
from ...scenarios.log.reader import RunLog, RunState
from ...scenarios.log.schema import AgentStep, EpisodeSummary, QuestionRecord, StepEvent
from . import causes, reasons, wording
from .plans import plan_text

_MOST_ROWS = 60
_MOST_LISTED = 12
_MOST_SPELLS = 8


def overview(log: RunLog, agent: str | None) -> Iterator[str]:
    """Who ran, what they did at each step, how accurate they were, and where to look next."""
    start, accuracy, rows = log.start, Accuracy(), []
    state = RunState(start)
    members = [member for member in log.members.values() if agent in (None, member.name)]
    moments: dict[str, dict[int, str]] = {kind: {} for kind in wording.MISHAPS}
    for step in log.steps(state):
        step = _only(step, agent)
        accuracy.add(step)
        if step.new_episode:
            rows.append(f"{step.step:>5}  episode {step.new_episode.number} begins")
        rows += [f"{step.step:>5}  {happening}" for happening in step.happenings]
        rows += [_row(step, mind) for mind in step.agents if _is_busy(mind)]
        for mind in step.agents:
            for kind in _mishaps(mind):
                moments[kind].setdefault(step.step, mind.name)
    yield f"{start.scenario}, seed {start.seed}. {start.description}"
    yield from (f"  {one.name}: {wording.setup(one)}" for one in members[:_MOST_LISTED])
    yield from _more(len(members) - _MOST_LISTED, "agent")
    yield f"Goal: {wording.clip(start.goal or 'none')}"
    if start.obstacle:
        yield f"It is out of reach: {start.obstacle}."
    yield from (f"From step {change.step}: {change.what}." for change in start.changes)
    yield from ("", " step", *rows[:_MOST_ROWS]) if rows else ()
    yield from _more(len(rows) - _MOST_ROWS, "line")
    yield ""
    if state.end:
        yield f"{wording.ending(state.end.summary)}. {wording.effort(state.end.summary)}."
        if costs := {kind: x for kind, x in state.end.summary["cost_by_kind"].items() if x}:
            yield f"In all, {wording.price(costs)}."
    else:
        yield f"{wording.ending(None)}, after {wording.counted(accuracy.last_step, 'whole step')}."
    yield from _episodes(state.end.summary.get("episodes", []) if state.end else [])
    for chart in accuracy.charts:
        curves = (curve for curve in chart.curves.values() if curve.whole)
        scores = [f"{one.name} {wording.share(one)} ({one.part}/{one.whole})" for one in curves]
        yield f"{chart.title}: {', '.join(scores) or 'none'}"
    yield from _pointers(log, moments, accuracy.last_step)


def step_text(
    log: RunLog, number: int, agent: str | None, everything: bool, probes: bool = False
) -> Iterator[str]:
    """Why each agent, or the one named, acted as it did."""
    step = _only(log.step(number), agent)
    yield f"{log.start.scenario}, seed {log.start.seed}, step {number}"
    yield from (f"Before it, {happening}." for happening in step.happenings)
    yield from [wording.crowd(step.crowd)] if step.crowd else ()
    if agent and not step.agents:
        yield f"{agent} is not in the log of this step."
    for mind in step.agents:
        yield from ("", _text(wording.action_line(mind)))
        yield from _why(mind, number)
        if mind.plan:
            yield from ("  The plan", *(f"    {line}" for line in plan_text(mind.plan)))
        for section in wording.sections(mind):
            if everything or not section.folded:
                yield f"  {section.title}"
                yield from (f"    {'  ' * line.depth}{_text(line)}" for line in section.lines)
        yield "  Questions" if mind.questions else "  No plan asked a question."
        yield from _questions(mind.questions, mind)
        if probes and mind.probed:
            yield from ("  Probes", *_questions(mind.probed, mind))


def step_json(log: RunLog, number: int, agent: str | None) -> dict[str, Any]:
    """The step as it was logged, with each agent's beliefs in full and without the pictures."""
    pictures: dict[str, Any] = {"type": True, "scene": True, "redrawn": True}
    pictures["agents"] = {"__all__": {"scene", "redrawn", "memories"}}
    pictures["new_episode"] = {"goal_scene"}
    return TypeAdapter(StepEvent).dump_python(
        _only(log.step(number), agent), mode="json", exclude=pictures
    )


def _episodes(episodes: list[EpisodeSummary]) -> Iterator[str]:
    """The learning curve, as the means of up to eight spells of episodes."""
    size, first_step = ceil(len(episodes) / _MOST_SPELLS) or 1, 1
    for spell in (episodes[start : start + size] for start in range(0, len(episodes), size)):
        numbers = "-".join(dict.fromkeys(str(one["episode"]) for one in (spell[0], spell[-1])))
        guesses = sum(one["guesses"] for one in spell)
        right = sum(one["guesses"] * (one["guess_accuracy"] or 0) for one in spell)
        guessed = f"{right / guesses:.0%} of {guesses} guesses right" if guesses else "no guesses"
        cost = fmean(one["cost"] for one in spell)
        yield f"  Episode {numbers} (from step {first_step}): mean cost {cost:.2f}, {guessed}"
        first_step += sum(one["steps"] for one in spell)


def _why(mind: AgentStep, now: int) -> Iterator[str]:
    if mind.costs:
        yield f"  This step {wording.price(mind.costs)}."
    if mind.action is None:
        return
    yield "  Why this action"
    if mind.looking_for:
        yield f"    {causes.sent_to_look(mind)} {'; '.join(map(wording.brief, mind.looking_for))}"
    elif not mind.rests_on:
        yield f"    {causes.without_causes(mind)}"
    for ground, how, wrong, _ in causes.causes(mind):
        when = "this step" if ground.step == now else f"step {ground.step}"
        yield f"    {wording.clip(ground.formula)}, {how} in {when}{': WRONG' * wrong}"


def _questions(questions: Iterable[QuestionRecord], mind: AgentStep) -> Iterator[str]:
    for place, question in enumerate(questions, 1):
        yield f"    {place}. {_verdict(question)}"
        yield from (f"       {line}" for line in _reasons(question, mind))


def _is_busy(mind: AgentStep) -> bool:
    return bool(mind.action or mind.questions or mind.thinking)


def _mishaps(mind: AgentStep) -> list[str]:
    return [kind for kind in wording.moments(mind) if kind in wording.MISHAPS]


def _only(step: StepEvent, agent: str | None) -> StepEvent:
    agents = [mind for mind in step.agents if agent in (None, mind.name)]
    return replace(step, agents=agents, crowd=None if agent else step.crowd)


def _more(count: int, noun: str) -> list[str]:
    return [f"  ... and {wording.counted(count, f'more {noun}')}"] if count > 0 else []


def _row(step: StepEvent, mind: AgentStep) -> str:
    sources = [question.source for question in mind.questions]
    verbs = {"proof": "proved", "guess": "guessed", "none": "unanswered"}
    counts = [f"{sources.count(one)} {verb}" for one, verb in verbs.items() if one in sources]
    flags = "".join(f"  [{wording.MOMENTS[kind]}]" for kind in _mishaps(mind))
    action = mind.action or ("(thinking)" if mind.thinking else "-")
    remarks = ", ".join(counts) + flags
    return f"{step.step:>5}  {mind.name:<8} {action:<22} {remarks.strip()}".rstrip()


def _pointers(log: RunLog, moments: dict[str, dict[int, str]], last_step: int) -> Iterator[str]:
    for kind, steps in moments.items():
        if steps:
            listed = ", ".join(map(str, list(steps)[:_MOST_LISTED]))
            rest = f" and {len(steps) - _MOST_LISTED} more" if len(steps) > _MOST_LISTED else ""
            yield f"Steps with a {wording.MOMENTS[kind]}: {listed}{rest}"
    found = (place for steps in moments.values() for place in steps.items())
    number, name = next(found, (1, next(iter(log.names), "")))
    if last_step and name:
        words = ["hunch", "explain", str(log.folder), "--step", str(number), "--agent", name]
        yield f"For the reasons of one step: {shlex.join(words)}"


def _text(line: wording.Line) -> str:
    marked = zip_longest(line.formulas, line.marks)
    formulas = "; ".join(f"{formula} [{mark}]" if mark else formula for formula, mark in marked)
    said = ": ".join(filter(None, (line.lead, formulas)))
    return f"{said} - {line.remark}" if line.remark else said


def _verdict(question: QuestionRecord) -> str:
    asked = f"{wording.clip(question.formula)}?  {wording.word(question.answer)}"
    mark = "right" if question.right else "WRONG"
    return asked if question.answer is None else f"{asked}, by {question.source}: {mark}"


def _reasons(question: QuestionRecord, mind: AgentStep) -> Iterator[str]:
    yield from reasons.how_answered(question, mind.false_beliefs)
    if question.line:
        yield f"Asked at {question.line}"
    if question.proof:
        yield from map(wording.clip, proof_lines(question.proof))
    if question.account:
        yield "The chance that it is true:"
        for row in reasons.account_rows(question):
            similarity = "" if row.similarity is None else f"  (similarity {row.similarity:.2f})"
            amount = row.amount if row.is_level else f"{row.amount} "
            yield f"  {amount:>7}  {wording.clip(row.what)}{similarity}"
        if remembered := question.account.remembered:
            yield "The most similar states that it remembers:"
            yield from (f"  {reasons.reminder(state)}" for state in remembered)
        return
    if question.evidence:
        yield "Beliefs that weighed most:"
    for item in question.evidence:
        weight = f"weight {item.weight:+.3f} for {wording.word(item.weight > 0)}"
        yield f"  {wording.clip(item.belief)}  (similarity {item.similarity:.2f}, {weight})"
