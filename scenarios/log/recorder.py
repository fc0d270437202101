"""Turns a run into events: all that is needed to explain or replay it without rerunning it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import cast

import mesa

from ...agents import Answerer, Belief, MentalState, Message
from ...agents.journal import Checked
from ...agents.pacing import Thought
from ...reasoning.errors import InputError
from ...reasoning.logic.evaluation import State
from ...reasoning.logic.formula import Formula, Xor
from ...reasoning.names import name_of
from ...reasoning.provers.verdicts import Outcome
from ...reasoning.reasoners import REASONERS
from ...worlds import Meaning, Scene
from ...worlds.base import BaseWorld
from ...worlds.environment.vocabulary import as_text
from . import schema
from .causes import GroundTruths, MessageTruths, looking_for, plan_of, trust_causes
from .memories import MemoryScenes, reminders
from .metrics import Report, Scored, Tally
from .observer import Observer
from .recording import Recording
from .scene_changes import changes_between
from .scenes import BeliefView, SpaceView, goal_scene, view_of

# Beyond these sizes, inferring every agent's scene at every step costs more than the run itself.
_LARGEST_TEAM_INFERRED, _MOST_ATOMS_INFERRED = 12, 12_000
# The reasons of probes would take a fifth of a long run's time.
_MOST_PROBES_EXPLAINED = 3_000
_LONGEST_VALUE = 200


class Recorder(Observer):
    """Hands each event of a run to `record`."""

    def __init__(self, record: Callable[[schema.Event], None]) -> None:
        self._record, self._episode = record, 1
        self._step: schema.StepEvent | None = None
        self._views: dict[MentalState, BeliefView | SpaceView] = {}
        self._last_scenes: dict[str | None, Scene] = {}
        self._last_values: dict[str, dict[str, str]] = {}
        self._cached_state: State | None = None
        self._probes_logged = 0
        self._checked_by_acting: dict[str, list[Checked]] = {}
        self._checked_before_acting: dict[str, int] = {}

    def started(self, model: mesa.Model) -> None:
        self._run = run = Recording.of(model)
        world, team = run.world, run.following.team
        atoms = world.rules.laws.atoms
        is_small = len(team) <= _LARGEST_TEAM_INFERRED
        self._infers = run.infers and is_small and len(team) * len(atoms) <= _MOST_ATOMS_INFERRED
        self._grounds, self._messages = GroundTruths(world), MessageTruths(world)
        self._memories = MemoryScenes(world)
        start = schema.StartEvent(
            format=schema.MODEL_FORMAT if run.following.has_crowd else schema.FORMAT,
            scenario=run.name,
            description=run.description,
            seed=run.seed,
            changes=run.changes or (),
            agents=list(map(self._follow, team)),
            goal=None if run.goal is None else str(run.goal),
            state=[str(atom) for atom in atoms if atom in world.state],
            scene=world.scene(),
            goal_scene=goal_scene(world, run.goal),
            scenes_inferred=self._infers,
            obstacle=world.obstacle(),
        )
        self._record(start)

    def scored(self, report: Report) -> None:
        step, world = self._present_step(), self._run.world
        self._grounds.note(report)
        if not report.is_followed:
            return
        if self._cached_state is not world.state:
            # A team shares many beliefs, and the world often stays the same between steps.
            self._cached_state = world.state
            self._is_false = lru_cache(1 << 15)(partial(_is_false, world))
        is_new = report.state not in self._views
        if is_new:
            step.born = [*step.born, self._follow(report.state)]
        step.agents.append(self._agent_step(report, is_new))

    def acted(self, model: mesa.Model) -> None:
        run, step = self._run, self._present_step()
        followed = [report for report in run.reports if report.is_followed]
        for record, report in zip(step.agents, followed, strict=True):
            self._add_action(record, report)
        gone = [state for state in self._views if state not in run.following.team]
        step.died = list(map(self._unfollow, gone)) or ()
        step.left, step.metrics = run.leavers or (), run.series.present or None
        step.crowd = _crowd(run) if run.following.has_crowd else None
        self._step = None
        self._record(step)
        if not run.running:
            believed = {state.name: view.scene() for state, view in self._views.items()}
            summary = cast(schema.Summary, run.summary())
            self._record(
                schema.EndEvent(scene=run.world.scene(), believed=believed, summary=summary)
            )

    def _present_step(self) -> schema.StepEvent:
        """The step's event. It shows the world as the first agent to take its turn found it."""
        if self._step is None:
            run, world = self._run, self._run.world
            happenings = list(map(str, run.happenings))
            self._step = schema.StepEvent(step=run.clock, happenings=happenings, agents=[])
            self._draw(self._step, None, world.scene())
            if self._episode != world.episode:
                self._episode = world.episode
                goal = None if run.goal is None else str(run.goal)
                self._step.new_episode = schema.EpisodeRecord(
                    self._episode, goal, goal_scene(world, run.goal), world.obstacle()
                )
        return self._step

    def _add_action(self, record: schema.AgentStep, report: Report) -> None:
        """Add what has happened to the agent since it decided."""
        journal = report.journal
        record.sent += self._messages.sent(journal, first=len(record.sent))
        record.costs = {kind: round(cost, 6) for kind, cost in report.costs().items() if cost}
        # Like its percepts, what an action taught about trust is logged with the next step.
        logged = self._checked_before_acting[record.name]
        self._checked_by_acting[record.name] = journal.checked[logged:]
        record.notes = [schema.NoteRecord(*note) for note in journal.notes]
        if result := journal.result:
            seen = [str(percept.formula) for percept in result.percepts]
            record.result = schema.ResultRecord(
                bool(result.succeeded), result.cost, result.note, seen
            )

    def _follow(self, state: MentalState) -> schema.AgentRecord:
        if state.name in self._last_values:
            raise InputError(f"two agents are named {state.name!r}, and a log needs them apart")
        self._last_values[state.name] = {}
        self._views[state] = view_of(self._run.world, state, infers=self._infers)
        return _agent(state)

    def _unfollow(self, state: MentalState) -> str:
        del self._views[state], self._last_values[state.name]
        for kept in (self._last_scenes, self._checked_by_acting, self._checked_before_acting):
            kept.pop(state.name, None)
        return state.name

    def _draw(
        self, record: schema.StepEvent | schema.AgentStep, agent: str | None, scene: Scene
    ) -> None:
        """Log the scene, unless it is the last one logged for this agent (None is the world)."""
        last, self._last_scenes[agent] = self._last_scenes.get(agent), scene
        if last is not None and last != scene and self._run.following.has_crowd:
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
        return [_question(report.state, answerer, one) for one in report.probes]

    def _agent_step(self, report: Report, is_new: bool) -> schema.AgentStep:
        """The agent as it decided. `_add_action` completes it."""
        state, journal = report.state, report.journal
        scene = self._views[state].scene(scored.answer for scored in report.questions)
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
            readings=[_reading(self._run, *reading) for reading in journal.readings],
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
            plan=plan_of(journal, self._run.world),
            checked=trust_causes(checked) or None,
            probed=self._probed(report),
            values=self._changed_values(state),
        )
        record.memories = self._memories.newly_named(state, [*record.questions, *record.probed])
        self._draw(record, state.name, scene)
        return record


def _is_false(world: BaseWorld, belief: Formula) -> bool:
    """An agent's own notes, which are not about the world, are neither true nor false."""
    return world.truth_of(belief) is False


def _crowd(run: Recording) -> schema.CrowdRecord:
    """The step's figures about the agents that are not followed."""
    spent = {kind: round(cost, 6) for kind, cost in run.crowd.costs.items() if cost}
    asked, probed = run.crowd.questions.marks(), run.crowd.probes.marks()
    born, died = run.turnover["born"], run.turnover["died"]
    return schema.CrowdRecord(run.population, born, died, asked, spent, probed or None)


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


def _reading(run: Recording, message: Message, meaning: Meaning) -> schema.ReadingRecord:
    """A reading is right if it is what was meant or, where that is unknown, if it is true."""
    formula = meaning.formula
    right = truth = None
    if formula is not None and meaning.kind == "statement":
        right = truth = run.world.is_true(formula)
    if message.content in run.meanings:
        right = _equivalent(run.world, formula, run.meanings[message.content])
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


def _equivalent(world: BaseWorld, read: Formula | None, meant: Formula | None) -> bool:
    if read is None or meant is None or read is meant:
        return read is meant
    reasoner = REASONERS["sat"](world.rules.laws)
    reasoner.load([])
    return reasoner.ask(Xor(read, meant)).outcome is Outcome.REFUTED
