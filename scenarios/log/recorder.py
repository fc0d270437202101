"""Turns a run into events: all that is needed to explain or replay it without rerunning it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, ClassVar, Protocol, cast

from ...agents import Answerer, BDIAgent, Belief, MentalState, Message
from ...agents.journal import Checked
from ...agents.pacing import Thought
from ...reasoning.errors import InputError
from ...reasoning.logic.evaluation import State
from ...reasoning.logic.formula import Formula, Xor
from ...reasoning.provers.verdicts import Outcome
from ...reasoning.reasoners import REASONERS
from ...worlds import Meaning, Scene, World
from ...worlds.environment.vocabulary import as_text
from ..running.model import HunchModel, Observer, name_of
from . import schema
from .causes import GroundTruths, MessageTruths, looking_for, trust_causes
from .memories import MemoryScenes, reminders
from .metrics import Report, Scored, Tally
from .scene_changes import changes_between
from .scenes import BeliefView, SpaceView, goal_scene, view_of

# Beyond these sizes, inferring every agent's scene at every step costs more than the run itself.
_LARGEST_TEAM_INFERRED, _MOST_ATOMS_INFERRED = 12, 12_000
# The reasons of probes would take a fifth of a long run's time.
_MOST_PROBES_EXPLAINED = 3_000
_LONGEST_VALUE = 200


class Logged(Protocol):
    """What a log reads of a run: a `HunchModel`, or the `Recording` of a user's own model."""

    world: World
    clock: int
    running: bool
    reports: list[Report]
    happenings: list[str]
    meanings: dict[str, Formula | None]

    @property
    def team(self) -> list[BDIAgent]: ...

    @property
    def goal(self) -> Formula | None: ...

    def summary(self) -> dict[str, Any]: ...


class Recorder(Observer):
    """Hands each event of a run to `record`."""

    _FORMAT: ClassVar[int | None] = None

    def __init__(self, record: Callable[[schema.Event], None]) -> None:
        self._record, self._episode = record, 1

    def started(self, model: HunchModel) -> None:
        spec, world = model.spec, model.world
        atoms = len(model.team) * len(world.rules.laws.atoms)
        infers = len(model.team) <= _LARGEST_TEAM_INFERRED and atoms <= _MOST_ATOMS_INFERRED
        changes = [schema.ChangeRecord(one.step, str(one)) for one in spec.changes] or ()
        heading = {"scenario": spec.name, "description": spec.description, "seed": spec.seed}
        self._start(model, infers, format=self._FORMAT or spec.format, changes=changes, **heading)

    def decided(self, model: HunchModel) -> None:
        self.begin_step(model)
        for report in model.reports:
            self.add(model, report)

    def begin_step(self, model: Logged) -> None:
        """Note the world as it is, unless that has been done in this step."""
        if self._step is None:
            happenings = list(map(str, model.happenings))
            self._step = schema.StepEvent(step=model.clock, happenings=happenings, agents=[])
            self._draw(self._step, None, model.world.scene())
            if self._episode != model.world.episode:
                self._episode = model.world.episode
                goal = None if model.goal is None else str(model.goal)
                scene = goal_scene(model.world, model.goal)
                self._step.new_episode = schema.EpisodeRecord(
                    self._episode, goal, scene, model.world.obstacle()
                )

    def add(self, model: Logged, report: Report) -> None:
        """Note an agent that has just decided."""
        assert self._step is not None
        if self._cached_state is not model.world.state:
            # A team shares many beliefs, and the world often stays the same between steps.
            self._cached_state = model.world.state
            self._is_false = lru_cache(1 << 15)(partial(_is_false, model.world))
        is_new = report.agent not in self._views
        if is_new:
            self._step.born = [*self._step.born, self._follow(model.world, report.agent)]
        self._step.agents.append(self._agent_step(model, report, is_new))

    def acted(self, model: Logged) -> None:
        step, self._step = self._step, None
        assert step is not None
        for agent, report in zip(step.agents, model.reports, strict=True):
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
        team = set(model.team)
        step.died = [self._unfollow(one) for one in list(self._views) if one not in team] or ()
        self._record(step)
        if not model.running:
            believed = {agent.name: view.scene() for agent, view in self._views.items()}
            summary = cast(schema.Summary, model.summary())
            self._record(
                schema.EndEvent(scene=model.world.scene(), believed=believed, summary=summary)
            )

    def _start(self, model: Logged, infers: bool, **heading: Any) -> None:
        world = model.world
        self._views: dict[BDIAgent, BeliefView | SpaceView] = {}
        self._last_scenes: dict[str | None, Scene] = {}
        self._last_values: dict[str, dict[str, str]] = {}
        self._cached_state: State | None = None
        self._step: schema.StepEvent | None = None
        self._infers, self._redraws = infers, heading["format"] == schema.MODEL_FORMAT
        self._grounds, self._messages = GroundTruths(world), MessageTruths(world)
        self._probes_logged = 0
        self._memories = MemoryScenes()
        self._checked_by_acting: dict[str, list[Checked]] = {}
        self._checked_before_acting: dict[str, int] = {}
        start = schema.StartEvent(
            agents=[self._follow(world, agent) for agent in model.team],
            goal=None if model.goal is None else str(model.goal),
            state=[str(atom) for atom in world.rules.laws.atoms if atom in world.state],
            scene=world.scene(),
            goal_scene=goal_scene(world, model.goal),
            scenes_inferred=infers,
            obstacle=world.obstacle(),
            **heading,
        )
        self._record(start)

    def _follow(self, world: World, agent: BDIAgent) -> schema.AgentRecord:
        if agent.name in self._last_values:
            raise InputError(f"two agents are named {agent.name!r}, and a log needs them apart")
        self._last_values[agent.name] = {}
        self._views[agent] = view_of(world, agent, infers=self._infers)
        return _agent(agent.mental_state)

    def _unfollow(self, agent: BDIAgent) -> str:
        del self._views[agent], self._last_values[agent.name]
        for kept in (self._last_scenes, self._checked_by_acting, self._checked_before_acting):
            kept.pop(agent.name, None)
        return agent.name

    def _draw(
        self, record: schema.StepEvent | schema.AgentStep, agent: str | None, scene: Scene
    ) -> None:
        """Log the scene, unless it is the last one logged for this agent (None is the world)."""
        last, self._last_scenes[agent] = self._last_scenes.get(agent), scene
        if last is not None and last != scene and self._redraws:
            record.redrawn = changes_between(last, scene)
        elif last != scene:
            record.scene = scene

    def _changed_values(self, state: MentalState) -> dict[str, str] | None:
        last = self._last_values[state.name]
        now = {str(name): as_text(value)[:_LONGEST_VALUE] for name, value in state.values.items()}
        self._last_values[state.name] = now
        return {name: text for name, text in now.items() if last.get(name) != text} or None

    def _probed(self, report: Report) -> Sequence[schema.QuestionRecord]:
        if not self._infers or (answerer := report.probe_answerer) is None:
            return ()
        self._probes_logged += len(report.probes)
        if self._probes_logged > _MOST_PROBES_EXPLAINED:
            return [schema.QuestionRecord(**vars(one.decision())) for one in report.probes]
        return [_question(report.agent.mental_state, answerer, one) for one in report.probes]

    def _agent_step(self, model: Logged, report: Report, is_new: bool) -> schema.AgentStep:
        """The agent as it decided. `acted` adds `notes`, `result`, `costs` and more to `sent`."""
        state, journal = report.agent.mental_state, report.journal
        scene = self._views[report.agent].scene(scored.answer for scored in report.questions)
        grounds = self._grounds.of_action(state)
        checked = self._checked_by_acting.get(state.name, []) + journal.checked
        self._checked_before_acting[state.name] = len(journal.checked)
        # An agent that is followed from the middle of its life arrives with all that it believes.
        gained = state.beliefs if is_new else journal.gained
        record = schema.AgentStep(
            name=state.name,
            percepts=[
                schema.PerceptRecord(str(one.formula), one.source) for one in journal.percepts
            ],
            lost=[
                schema.LossRecord(*_belief(belief), reason, [str(one.formula) for one in kept])
                for belief, reason, kept, _ in journal.lost
            ],
            gained=[schema.BeliefRecord(*_belief(belief)) for belief in gained],
            false_beliefs=list(map(str, filter(self._is_false, state.beliefs.formulas()))),
            received=self._messages.received(journal),
            readings=[_reading(model, *reading) for reading in journal.readings],
            trust={name: round(level, 3) for name, level in state.trust.levels().items()},
            desires=[
                schema.DesireRecord(str(one), one.priority, one.deadline) for one in state.desires
            ],
            intentions=_intentions(state),
            questions=[_question(state, state.answerer, scored) for scored in report.questions],
            probes=Tally(report.probes).marks(),
            action=None if journal.action is None else str(journal.action),
            sent=self._messages.sent(journal),
            notes=[],
            result=None,
            rests_on=None if journal.action is None else grounds,
            looking_for=looking_for(state) or (),
            thinking=journal.thinking and _thought(journal.thinking),
            checked=trust_causes(checked) or None,
            probed=self._probed(report),
            values=self._changed_values(state),
        )
        record.memories = self._memories.newly_named(state, [*record.questions, *record.probed])
        self._draw(record, state.name, scene)
        return record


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
            stack=[
                schema.FrameRecord(frame.label, frame.plan, frame.line) for frame in intention.stack
            ],
        )
        for intention in state.intentions
    ]


def _thought(thought: Thought) -> schema.ThoughtRecord:
    return schema.ThoughtRecord(*thought[:3], about=list(map(str, thought.about)))


def _belief(belief: Belief) -> tuple[str, str, int, float]:
    return str(belief.formula), belief.source, belief.step, round(belief.trust, 3)


def _question(state: MentalState, answerer: Answerer, scored: Scored) -> schema.QuestionRecord:
    answer, record = scored.answer, schema.QuestionRecord(**vars(scored.decision()))
    if answer.verdict and answer.verdict.proof and answer.verdict.answer is not None:
        record.proof = cast(schema.ProofRecord, answer.verdict.proof.to_json())
    if (guess := answer.guess) and (account := answerer.account(answer)):
        record.guess = schema.GuessRecord(bool(guess.answer), round(guess.confidence, 4))
        record.evidence = [
            schema.EvidenceRecord(str(one.belief), round(one.similarity, 4), round(one.weight, 4))
            for one in account.beliefs
        ]
        remembered = reminders(state, answer.formula, account)
        record.account = schema.AccountRecord(
            round(account.base, 4), round(account.rest, 4), remembered or (), "shapley"
        )
    return record


def _reading(model: Logged, message: Message, meaning: Meaning) -> schema.ReadingRecord:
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
