"""What the log says of causes: the answers behind an action, and the truth of each message."""

from __future__ import annotations

from collections.abc import Iterable
from weakref import WeakKeyDictionary

from ...agents import MentalState, Message, Source
from ...agents.desires import describe
from ...agents.grounds import Ground
from ...agents.journal import Checked, Journal
from ...reasoning.logic.formula import Formula, conjuncts
from ...worlds.base import BaseWorld
from . import schema
from .metrics import Report, Scored

_MOST_STEPS_LOGGED = 20


class GroundTruths:
    """Scores each answer that a plan holds on to, against the world as it was when it was given."""

    def __init__(self, world: BaseWorld) -> None:
        self._world = world
        self._truths: WeakKeyDictionary[Ground, bool] = WeakKeyDictionary()
        self._latest: WeakKeyDictionary[MentalState, list[Scored]] = WeakKeyDictionary()

    def note(self, report: Report) -> None:
        """Score the new answers. Call it each time that an agent has decided.

        Of an agent that is not followed, only the latest answers are kept, in case it will be.
        """
        state = report.state
        if not report.is_followed:
            if report.questions:
                self._latest[state] = report.questions
            return
        earlier = {id(one.answer): one.truth for one in self._latest.pop(state, ())}
        for ground in (one for intention in state.intentions for one in intention.grounds.held()):
            if ground.step == state.clock:
                self._truths[ground] = self._world.is_true(ground.answer.formula)
            elif id(ground.answer) in earlier:
                self._truths[ground] = earlier[id(ground.answer)]

    def of_action(self, state: MentalState) -> list[schema.GroundRecord]:
        """The grounds of this step's action, but for the agent's own notes, which have no truth."""
        if state.acting is None or state.journal.action is None:
            return []
        speaks_of = self._world.rules.speaks_of
        scored = (one for one in state.acting.grounds if one in self._truths)
        return [self._record(one) for one in scored if speaks_of(one.answer.formula)]

    def _record(self, ground: Ground) -> schema.GroundRecord:
        answer = ground.answer
        has_chance = ground.as_chance or answer.source is Source.GUESS
        return schema.GroundRecord(
            step=ground.step,
            formula=str(answer.formula),
            answer=answer.value,
            source=answer.source.value,
            truth=self._truths[ground],
            likeliest=ground.likeliest or None,
            chance=round(answer.chance, 4) if has_chance and answer.chance is not None else None,
            as_chance=ground.as_chance or None,
        )


def looking_for(state: MentalState) -> list[str]:
    """The open questions that this step's action is meant to settle."""
    if state.acting is None or state.journal.action is None:
        return []
    return [str(answer.formula) for answer in state.acting.grounds.looking_for]


def plan_of(journal: Journal, world: BaseWorld) -> schema.PlanRecord | None:
    """The general planner's plan, with the truth of each assumption."""
    if (plan := journal.plan) is None:
        return None
    return schema.PlanRecord(
        goal=str(plan.goal),
        steps=list(map(str, plan.steps[:_MOST_STEPS_LOGGED])),
        more=len(plan.steps[_MOST_STEPS_LOGGED:]),
        assumptions=[
            schema.AssumptionRecord(str(one), round(chance, 4), source.value, world.is_true(one))
            for one, chance, source, _ in plan.assumptions
        ],
        work=plan.work,
        why=plan.why,
        doubt=None if plan.doubt is None else str(plan.doubt),
        detour=list(map(str, plan.detour)) or (),
    )


class MessageTruths:
    """Marks each part of what is told, when it is sent and again when it arrives."""

    def __init__(self, world: BaseWorld) -> None:
        self._world = world
        self._false_when_sent: dict[Message, set[Formula]] = {}

    def sent(self, journal: Journal, first: int = 0) -> list[schema.MessageRecord]:
        """The journal's messages from this one on, judged by the world as it is now."""
        records = []
        for message, arrives in journal.sent[first:]:
            false = {part for part in self._parts(message) if self._is_untrue(part, journal)}
            if false and arrives:
                self._false_when_sent[message] = false
            records.append(self._record(message, false, lost=not arrives))
        return records

    def received(self, journal: Journal) -> list[schema.MessageRecord]:
        """The messages that arrived in this step."""
        told = {one for one in journal.received if self._parts(one)}
        false = {one: self._false_when_sent.pop(one, set()) for one in told}
        return [
            self._record(one, false[one] if self._parts(one) else set()) for one in journal.received
        ]

    def _parts(self, message: Message) -> list[Formula]:
        """What the message claims about the world."""
        if message.kind != "tell" or not isinstance(message.content, Formula):
            return []
        rules = self._world.rules
        return list(conjuncts(message.content)) if rules.speaks_of(message.content) else []

    def _is_untrue(self, part: Formula, journal: Journal) -> bool:
        """What an action has just shown is no untruth, though a teammate changed it at once."""
        shown = journal.result.percepts if journal.result else ()
        just_shown = any(one.formula is part and one.trust == 1 for one in shown)
        return not (just_shown or self._world.is_true(part))

    def _record(
        self, message: Message, false: set[Formula], lost: bool = False
    ) -> schema.MessageRecord:
        def mark(part: Formula) -> schema.Mark:
            return "false" if part in false else "true" if self._world.is_true(part) else "stale"

        parts: dict[str, schema.Mark] = {str(part): mark(part) for part in self._parts(message)}
        sender, receiver, kind, content, step = message[:5]
        return schema.MessageRecord(
            sender, receiver, kind, describe(content), step, lost, parts or None
        )


def trust_causes(checked: Iterable[Checked]) -> dict[str, schema.CheckRecord]:
    """For each sender, its claims that the agent's own percepts confirmed or refuted."""
    causes: dict[str, schema.CheckRecord] = {}
    for sender, claim, right in checked:
        record = causes.setdefault(sender, schema.CheckRecord([], []))
        (record.confirmed if right else record.refuted).append(str(claim))
    return causes
