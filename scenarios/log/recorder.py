"""Turns a run into events: all that is needed to explain or replay it without rerunning it."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from typing import cast

from ...agents import Answerer, Belief, MentalState, Message
from ...agents.journal import Checked
from ...reasoning.logic.evaluation import State
from ...reasoning.logic.formula import Formula, Xor
from ...reasoning.provers.verdicts import Outcome
from ...reasoning.reasoners import REASONERS
from ...worlds import Meaning, Scene, World
from ..model import HunchModel, Observer, name_of
from . import schema
from .causes import GroundTruths, MessageTruths, looking_for, trust_causes
from .metrics import Report, Scored, Tally
from .scenes import BeliefView, goal_scene

# Beyond these sizes, inferring every agent's scene at every step costs more than the run itself.
_LARGEST_TEAM_INFERRED, _MOST_ATOMS_INFERRED = 12, 12_000


class Recorder(Observer):
    """Hands each event of a run to `record`."""

    def __init__(self, record: Callable[[schema.Event], None]) -> None:
        self._record = record

    def started(self, model: HunchModel) -> None:
        world, spec = model.world, model.spec
        states = [agent.mental_state for agent in model.team]
        atoms = len(states) * len(world.rules.laws.atoms)
        infers = len(states) <= _LARGEST_TEAM_INFERRED and atoms <= _MOST_ATOMS_INFERRED
        self._views = {state.name: BeliefView(world, state, infers=infers) for state in states}
        self._last_scenes: dict[str | None, Scene] = {}
        self._cached_state: State | None = None
        self._infers = infers
        self._grounds, self._messages = GroundTruths(world), MessageTruths(world)
        self._checked_by_acting: dict[str, list[Checked]] = {}
        self._checked_before_acting: dict[str, int] = {}
        start = schema.StartEvent(
            format=spec.format,
            scenario=spec.name,
            description=spec.description,
            seed=spec.seed,
            agents=list(map(_agent, states)),
            goal=None if model.goal is None else str(model.goal),
            state=[str(atom) for atom in world.rules.laws.atoms if atom in world.state],
            scene=world.scene(),
            goal_scene=goal_scene(world, model.goal),
            scenes_inferred=infers,
            obstacle=world.obstacle(),
            changes=[schema.ChangeRecord(one.step, str(one)) for one in spec.changes] or (),
        )
        self._record(start)

    def decided(self, model: HunchModel) -> None:
        if self._cached_state is not model.world.state:
            # A team shares many beliefs, and the world often stays the same between steps.
            self._cached_state = model.world.state
            self._is_false = lru_cache(1 << 15)(partial(_is_false, model.world))
        self._step = schema.StepEvent(
            step=model.clock,
            happenings=list(map(str, model.happenings)),
            scene=self._if_changed(None, model.world.scene()),
            agents=[self._agent_step(model, report) for report in model.reports],
        )

    def acted(self, model: HunchModel) -> None:
        for agent, report in zip(self._step.agents, model.reports, strict=True):
            journal = report.journal
            agent.sent += self._messages.sent(journal, first=len(agent.sent))
            agent.costs = {kind: round(cost, 6) for kind, cost in report.costs().items() if cost}
            # Like its percepts, what an action taught about trust is logged with the next step.
            logged = self._checked_before_acting[agent.name]
            self._checked_by_acting[agent.name] = journal.checked[logged:]
            agent.notes = [schema.NoteRecord(*note) for note in journal.notes]
            if result := journal.result:
                seen = [str(percept.formula) for percept in result.percepts]
                agent.result = schema.ResultRecord(
                    bool(result.succeeded), result.cost, result.note, seen
                )
        self._record(self._step)
        if not model.running:
            believed = {name: view.scene() for name, view in self._views.items()}
            summary = cast(schema.Summary, model.summary())
            self._record(
                schema.EndEvent(scene=model.world.scene(), believed=believed, summary=summary)
            )

    def _if_changed(self, agent: str | None, scene: Scene) -> Scene | None:
        """The scene, unless it is the last one logged for this agent (None is the world)."""
        if self._last_scenes.get(agent) == scene:
            return None
        self._last_scenes[agent] = scene
        return scene

    def _agent_step(self, model: HunchModel, report: Report) -> schema.AgentStep:
        """The agent as it decided. `acted` adds `notes`, `result`, `costs` and more to `sent`."""
        state, journal = report.agent.mental_state, report.journal
        scene = self._views[state.name].scene(scored.answer for scored in report.questions)
        grounds = self._grounds.of_action(state)
        checked = self._checked_by_acting.get(state.name, []) + journal.checked
        self._checked_before_acting[state.name] = len(journal.checked)
        second = report.probe_answerer if self._infers else None
        return schema.AgentStep(
            name=state.name,
            scene=self._if_changed(state.name, scene),
            percepts=[
                schema.PerceptRecord(str(one.formula), one.source) for one in journal.percepts
            ],
            lost=[
                schema.LossRecord(*_belief(belief), reason, [str(one.formula) for one in kept])
                for belief, reason, kept, _ in journal.lost
            ],
            gained=[schema.BeliefRecord(*_belief(belief)) for belief in journal.gained],
            false_beliefs=list(map(str, filter(self._is_false, state.beliefs.formulas()))),
            received=self._messages.received(journal),
            readings=[_reading(model, *reading) for reading in journal.readings],
            trust={name: round(level, 3) for name, level in state.trust.levels().items()},
            desires=[
                schema.DesireRecord(str(one), one.priority, one.deadline) for one in state.desires
            ],
            intentions=_intentions(state),
            questions=[_question(state.answerer, scored) for scored in report.questions],
            probes=Tally(report.probes).marks(),
            action=None if journal.action is None else str(journal.action),
            sent=self._messages.sent(journal),
            notes=[],
            result=None,
            rests_on=None if journal.action is None else grounds,
            looking_for=looking_for(state) or (),
            checked=trust_causes(checked) or None,
            probed=[_question(second, scored) for scored in report.probes] if second else (),
        )


def _is_false(world: World, belief: Formula) -> bool:
    """An agent's own notes, which are not about the world, are neither true nor false."""
    return not world.is_true(belief) and world.rules.speaks_of(belief)


def _agent(state: MentalState) -> schema.AgentRecord:
    settings = state.settings
    strategy, reasoner, guesser = map(
        name_of, (settings.strategy, settings.reasoner, settings.guesser)
    )
    return schema.AgentRecord(state.name, strategy, reasoner, guesser, settings.budget)


def _intentions(state: MentalState) -> list[schema.IntentionRecord]:
    return [
        schema.IntentionRecord(
            goal=intention.label,
            acting=intention is state.acting,
            suspended=intention.suspended,
            stack=[schema.FrameRecord(frame.label, frame.plan) for frame in intention.stack],
        )
        for intention in state.intentions
    ]


def _belief(belief: Belief) -> tuple[str, str, int, float]:
    return str(belief.formula), belief.source, belief.step, round(belief.trust, 3)


def _question(answerer: Answerer, scored: Scored) -> schema.QuestionRecord:
    answer, record = scored.answer, schema.QuestionRecord(**vars(scored.decision()))
    if answer.verdict and answer.verdict.proof and answer.verdict.answer is not None:
        record.proof = cast(schema.ProofRecord, answer.verdict.proof.to_json())
    if guess := answer.guess:
        record.guess = schema.GuessRecord(bool(guess.answer), round(guess.confidence, 4))
        record.evidence = [
            schema.EvidenceRecord(str(one.belief), round(one.similarity, 4), round(one.weight, 4))
            for one in answerer.evidence(answer)
        ]
    return record


def _reading(model: HunchModel, message: Message, meaning: Meaning) -> schema.ReadingRecord:
    """A reading is right if it is what was meant or, where that is unknown, if it is true."""
    formula = meaning.formula
    right = truth = None
    if formula is not None and meaning.kind == "statement":
        right = truth = model.world.is_true(formula)
    if message.content in model.meanings:
        right = _equivalent(model.world, formula, model.meanings[message.content])
    return schema.ReadingRecord(
        sender=message.sender,
        sentence=message.content,
        reading=None if formula is None else str(formula),
        kind=meaning.kind,
        score=round(meaning.score, 3),
        note=meaning.note,
        truth=truth,
        right=right,
    )


def _equivalent(world: World, read: Formula | None, meant: Formula | None) -> bool:
    if read is None or meant is None or read is meant:
        return read is meant
    reasoner = REASONERS["sat"](world.rules.laws)
    reasoner.load([])
    return reasoner.ask(Xor(read, meant)).outcome is Outcome.REFUTED
