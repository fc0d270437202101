"""Puts a logged step into words, once for the page, the dashboard and the terminal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:  # They load NumPy, which `hunch --help` need not wait for.
    from ...scenarios.log.curves import Curve
    from ...scenarios.log.schema import (
        AgentRecord,
        AgentStep,
        CrowdRecord,
        MessageRecord,
        QuestionRecord,
        ReadingRecord,
        StepEvent,
    )

Tone = Literal["", "good", "bad", "faint"]

MISHAPS = {
    "wrong": "wrong guess",
    "timeout": "timeout",
    "failed": "failed move",
    "misled": "misleading belief",
}
"""What is marked on a run's timeline."""
MOMENTS = MISHAPS | {
    "right": "right guess",
    "probe": "guessed probe",
    "thinking": "step of thought",
    "replanned": "change of plan",
}
"""What a reader may want to jump to."""
LEFT = "left"
"""The moment at which an agent leaves, whatever its reason."""

SOURCE_VERBS = {"belief": "believed", "proof": "proved", "guess": "guessed"}
_VERDICTS = {True: "Goal reached", False: "Goal not reached", None: "Ran with no goal"}
_LONGEST_FORMULA = 1_000
_BRIEF = 44
_LOSSES = {
    "changed": "an action changed it",
    "memory": "memory was full",
    "age": "too old",
    "episode": "a new episode began",
    "unsensed": "it is no longer sensed",
    "retracted": "a plan dropped it",
    "doubt": "it could not be shown to fit the other beliefs",
}
_MARKS = {"true": "true", "false": "false when sent", "stale": "gone stale"}
_VERBS = {"tell": "told", "ask": "asked", "request": "requested", "unsure": "unsure of"}


class Line(NamedTuple):
    """Words, then formulas, then a remark."""

    lead: str
    formulas: tuple[str, ...] = ()
    remark: str = ""
    tone: Tone = ""
    depth: int = 0
    marks: tuple[str, ...] = ()
    """If any, a word on the truth of each formula."""


class Section(NamedTuple):
    title: str
    lines: list[Line]
    size: int | None = None
    folded: bool = False
    """Long and seldom needed, so shown only on request."""


def clip(text: str, longest: int = _LONGEST_FORMULA) -> str:
    return text if len(text) <= longest else f"{text[:longest]}… ({len(text):,} characters)"


def brief(text: str) -> str:
    """The start of a long goal or question, which is given in full elsewhere."""
    return text if len(text) <= _BRIEF else f"{text[:_BRIEF].rsplit(' ', 1)[0]} …"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def word(value: bool | None) -> str:
    return {True: "true", False: "false", None: "no answer"}[value]


def percent(chance: float) -> str:
    """Only a certainty reads 0% or 100%."""
    text = f"{chance:.0%}"
    return {"0%": "<1%", "100%": ">99%"}.get(text, text) if 0 < chance < 1 else text


def share(curve: Curve) -> str:
    """The curve's last value."""
    return percent(curve.part / curve.whole) if curve.whole else "–"


def setup(member: AgentRecord) -> str:
    budget = "no budget" if member.budget is None else f"budget {member.budget:,}"
    return f"{member.strategy}, {member.guesser} guesser, {budget}"


def ending(summary: Mapping[str, Any] | None) -> str:
    """How a run ended. A user's own model is judged by that user's metric, and not by a goal."""
    if summary is None:
        return "The log stops before the run's end"
    is_own = summary["solved"] is None and "population" in summary
    verdict = "Finished" if is_own else _VERDICTS[summary["solved"]]
    cut = "an episode was cut by the step limit" if "episodes" in summary else "the step limit"
    limit = f" ({cut})" if summary["hit_step_limit"] else ""
    steps = counted(summary["steps"], "step")
    return f"{verdict}: {steps}{limit}, cost {summary['cost']:.2f}"


def effort(summary: Mapping[str, Any]) -> str:
    fewest = summary["optimal_moves"]
    moves = counted(summary["moves"], "move") + (f" (fewest possible: {fewest})" if fewest else "")
    failures = counted(summary["failed_moves"], "failed move")
    return f"{moves}, {failures}, {counted(summary['looks'], 'look')}"


def figure(value: object) -> str:
    """A value of a model's own metric."""
    return f"{value:,.6g}" if isinstance(value, float) else "none" if value is None else str(value)


def outcome(summary: Mapping[str, Any]) -> str:
    """A model's own metrics at its end, and why its agents left."""
    left = [f"{count:,} {reason}" for reason, count in summary.get("left", {}).items()]
    figures = [f"{name} {figure(one)}" for name, one in summary.get("metrics", {}).items()]
    parts = {"Left": left, "At the end": figures}
    return " ".join(f"{lead}: {clip(', '.join(its))}." for lead, its in parts.items() if its)


def leavers(step: StepEvent) -> dict[str, list[str]]:
    """By reason, the agents that left in this step."""
    return _group((one.reason, one.name) for one in step.left)


def leaving(reason: str) -> str:
    """The moment of leaving for this reason. The page's script parts moments at a bar."""
    return f"{LEFT}: {brief(reason)}".replace("|", "¦")


def action_line(mind: AgentStep) -> Line:
    """What the agent did, and what came of it."""
    if thought := mind.thinking:
        lead = f"{mind.name} is thinking{' about' * bool(thought.about)}"
        length = f"{thought.work:,} units of work, from step {thought.since} to {thought.until}"
        return Line(lead, tuple(map(brief, thought.about)), length)
    if mind.action is None:
        return Line(
            mind.name, (), "takes no action" if mind.desires else "has nothing to do", "faint"
        )
    result, action = mind.result, (mind.action,)
    if result is None or result.succeeded:
        return Line(mind.name, action, result.note if result else "")
    return Line(mind.name, action, f"failed: {result.note}" if result.note else "failed", "bad")


def price(costs: Mapping[str, float]) -> str:
    """A step's cost, with its kinds."""
    kinds = sorted(costs, key=lambda kind: -costs[kind])
    parts = ", ".join(f"{kind.replace('_', ' ')} {round(costs[kind], 3):g}" for kind in kinds)
    return f"cost {round(sum(costs.values()), 3):g} ({parts})"


def question_moments(question: QuestionRecord, is_probe: bool = False) -> list[str]:
    """Which of `MOMENTS` the question is."""
    is_guess = question.source == "guess"
    if is_probe:
        return ["probe"] * is_guess
    judged = ["right" if question.right else "wrong"] * is_guess
    judged += ["misled"] * (question.right is False and not is_guess)
    return judged + ["timeout"] * (question.outcome == "timeout")


def moments(mind: AgentStep) -> list[str]:
    """Which of `MOMENTS` happened to the agent in this step."""
    found = {kind for question in mind.questions for kind in question_moments(question)}
    found.update(kind for probe in mind.probed for kind in question_moments(probe, True))
    if mind.has_failed:
        found.add("failed")
    if mind.thinking:
        found.add("thinking")
    if mind.plan and mind.plan.why:
        found.add("replanned")
    return [kind for kind in MOMENTS if kind in found]


def crowd(counts: CrowdRecord) -> str:
    """How many agents a user's model has after a step."""
    return f"{counted(counts.agents, 'BDI agent')}: {counts.born} born, {counts.died} removed."


def sections(mind: AgentStep) -> list[Section]:
    """The mind in the order of its cycle, without the parts that are empty."""
    seen = mind.result.percepts if mind.result else []
    every = [
        Section("Intentions", list(_intentions(mind))),
        Section("Desires", list(_desires(mind))),
        Section(
            "Values", [Line(name, (clip(text),)) for name, text in (mind.values or {}).items()]
        ),
        Section("English", list(map(_reading, mind.readings))),
        _grouped("Percepts", ((f"from {one.source}", one.formula) for one in mind.percepts)),
        _grouped("Beliefs gained", _gains(mind)),
        _grouped("Beliefs given up", _losses(mind)),
        _grouped("False beliefs", (("", one) for one in mind.false_beliefs), "bad"),
        Section("Messages", list(_messages(mind)), len(mind.received) + len(mind.sent)),
        Section("Trust", list(_trust(mind))),
        _grouped("What the action showed", (("", one) for one in seen)),
        _grouped("All beliefs", (("", one) for one in mind.beliefs))._replace(folded=True),
    ]
    return [section for section in every if section.lines]


def _group(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for key, member in pairs:
        groups.setdefault(key, []).append(member)
    return groups


def _grouped(title: str, pairs: Iterable[tuple[str, str]], tone: Tone = "") -> Section:
    groups = _group(pairs)
    lines = [Line(lead, tuple(map(clip, found)), tone=tone) for lead, found in groups.items()]
    return Section(title, lines, sum(map(len, groups.values())))


def _gains(mind: AgentStep) -> Iterator[tuple[str, str]]:
    for belief in mind.gained:
        trust = f" (trust {belief.trust:.0%})" if belief.trust < 1 else ""
        yield f"from {belief.source}{trust}", belief.formula


def _losses(mind: AgentStep) -> Iterator[tuple[str, str]]:
    for loss in mind.lost:
        reason = _LOSSES.get(loss.reason, loss.reason)
        if loss.reason == "conflict":
            reason = f"in conflict with {clip('; '.join(loss.against), 200) or 'the laws'}"
        yield f"from {loss.source}, {reason}", loss.formula


def _desires(mind: AgentStep) -> Iterator[Line]:
    for desire in mind.desires:
        terms = [f"priority {desire.priority:g}"] if desire.priority else []
        terms += [f"by step {desire.deadline}"] if desire.deadline else []
        yield Line("", (clip(desire.goal),), ", ".join(terms))


def _intentions(mind: AgentStep) -> Iterator[Line]:
    for intention in mind.intentions:
        state = "suspended" if intention.suspended else "acting" if intention.acting else "waiting"
        tone: Tone = "" if intention.acting else "faint"
        if not intention.stack:
            yield Line(state, (brief(intention.goal),), tone=tone)
        for depth, frame in enumerate(intention.stack):
            plan = f"by the plan {frame.plan}" if frame.plan else ""
            yield Line("" if depth else state, (brief(frame.goal),), plan, tone, depth)
            if frame.line:
                yield Line("", (frame.line,), depth=depth + 1)
    for note in mind.notes:
        tone = "good" if note.event in ("achieved", "restored") else ""
        yield Line(note.event, (brief(note.goal),) * bool(note.goal), clip(note.detail), tone)


def _messages(mind: AgentStep) -> Iterator[Line]:
    for message in mind.received:
        yield _message(f"from {message.sender}", message)
    alike: dict[tuple[str, str], list[MessageRecord]] = {}
    for message in mind.sent:
        alike.setdefault((message.kind, message.content), []).append(message)
    for copies in alike.values():
        receivers = ", ".join(one.receiver for one in copies)
        lost = ", ".join(one.receiver for one in copies if one.lost)
        yield _message(f"to {receivers}", copies[0], lost and f"never reaches {lost}")


def _message(who: str, message: MessageRecord, remark: str = "") -> Line:
    lead, parts = f"{who}, {_VERBS.get(message.kind, message.kind)}", message.parts or {}
    formulas = tuple(map(clip, parts or [message.content]))
    return Line(lead, formulas, remark, marks=tuple(_MARKS[mark] for mark in parts.values()))


def _trust(mind: AgentStep) -> Iterator[Line]:
    checked = mind.checked or {}
    if steady := [f"{name} {mind.trust[name]:.0%}" for name in mind.trust if name not in checked]:
        yield Line(", ".join(steady))
    for name in filter(checked.__contains__, mind.trust):
        level, confirmed, refuted = mind.trust[name], checked[name].confirmed, checked[name].refuted
        lead = f"{name} {level:.0%}" + (", found wrong about" if refuted else "")
        remark = f"({counted(len(confirmed), 'claim')} confirmed)" if confirmed else ""
        yield Line(lead, tuple(map(clip, refuted)), remark)


def _reading(reading: ReadingRecord) -> Line:
    mark = {True: "right", False: "wrong", None: ""}[reading.right]
    how = "not understood" if reading.reading is None else f"a {reading.kind}"
    score = f"score {reading.score:.2f}" if 0 < reading.score < 1 else ""
    remark = "; ".join(filter(None, (how, reading.note, score))) + (mark and f" ({mark})")
    formulas = () if reading.reading is None else (clip(reading.reading),)
    tone: Tone = "good" if reading.right else "" if reading.right is None else "bad"
    return Line(f"“{clip(reading.sentence)}”", formulas, remark, tone)
