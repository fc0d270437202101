"""Every field of a run's log, with its type. docs/files.md says what each one means.

A field whose default is None or () is left out of a line until it is set. Give a new field such a
default, so that older logs still open. The reader ignores fields that are not declared here.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from ...worlds.scene import Scene
from .scene_changes import SceneChanges

EVENTS = "events.jsonl"
FORMAT = 1
MODEL_FORMAT = 2
"""The format of a log that follows chosen agents. It has `crowd`, and scenes may be `redrawn`."""

SourceName = Literal["belief", "proof", "guess", "none"]
Marks = dict[SourceName, tuple[int, int]]
"""For each source, how many of its answers were right, and how many questions it took."""
MetricValue = int | float | Literal["inf", "-inf"] | None


@dataclass(kw_only=True)
class Decision:
    """A question and its answer: a line of decisions.jsonl or probes.jsonl.

    A field added here and set in `Scored.decision` reaches those files, events.jsonl,
    `hunch explain`, the replay page and the dashboard.
    """

    formula: str
    answer: bool | None
    source: SourceName
    outcome: str | None
    confidence: float | None
    work: int
    truth: bool
    intention: str | None
    why: str | None
    method: str | None = None
    guess_work: int | None = None
    line: str | None = None
    """The place and text of the AgentSpeak line that asked it."""

    @property
    def right(self) -> bool | None:
        return None if self.answer is None else self.answer == self.truth


ProofLine = TypedDict("ProofLine", {"text": str, "from": list[int | str]})


class ProofRecord(TypedDict):
    claim: str
    beliefs: list[str]
    laws: list[str]
    steps: list[ProofLine]
    left_out: int


@dataclass
class GuessRecord:
    answer: bool
    confidence: float


@dataclass
class EvidenceRecord:
    belief: str
    similarity: float
    weight: float


@dataclass
class ReminderRecord:
    row: int
    share: float
    held: bool | None = None
    """Whether the question was true in that state, if all its atoms were perceived."""


@dataclass
class AccountRecord:
    """With the weights of the question's `evidence`, these add up to the guess's chance."""

    base: float
    rest: float
    remembered: Sequence[ReminderRecord] = ()
    weights: Literal["shapley"] | None = None
    """What a weight is. In older logs it is what the chance would lose without that belief."""


@dataclass
class QuestionRecord(Decision):
    """A decision with its reasons, as events.jsonl holds it."""

    proof: ProofRecord | None = None
    guess: GuessRecord | None = None
    evidence: Sequence[EvidenceRecord] = ()
    account: AccountRecord | None = None


@dataclass
class PerceptRecord:
    formula: str
    source: str


@dataclass
class BeliefRecord:
    formula: str
    source: str
    step: int
    trust: float


@dataclass
class LossRecord(BeliefRecord):
    reason: str
    against: list[str]


Mark = Literal["true", "false", "stale"]
"""Of a claim: it holds, it was false when sent, or it was true when sent and no longer is."""


@dataclass
class MessageRecord:
    sender: str
    receiver: str
    kind: str
    content: str
    step: int
    lost: bool = False
    parts: dict[str, Mark] | None = None
    """Each conjunct of a formula that is told."""


@dataclass
class CheckRecord:
    """One sender's claims that the agent has just been able to check."""

    confirmed: list[str]
    refuted: list[str]


@dataclass
class GroundRecord:
    """An answer that an action rests on. `truth` is that of the step in which it was given."""

    step: int
    formula: str
    answer: bool | None
    source: SourceName
    truth: bool
    likeliest: bool | None = None
    """The plan acts as if it were true, since no other candidate was likelier."""
    chance: float | None = None
    """The chance that it is true, if it was guessed or if the plan asked for that."""
    as_chance: bool | None = None
    """The plan was handed the chance, and not true or false."""


@dataclass
class ReadingRecord:
    sender: str
    sentence: str
    reading: str | None
    kind: str
    score: float
    note: str
    truth: bool | None
    right: bool | None


@dataclass
class DesireRecord:
    goal: str
    priority: float
    deadline: int | None


@dataclass
class FrameRecord:
    goal: str
    plan: str | None
    line: str | None = None


@dataclass
class IntentionRecord:
    goal: str
    acting: bool
    suspended: bool
    stack: list[FrameRecord]


@dataclass
class NoteRecord:
    event: str
    goal: str
    detail: str


@dataclass
class ResultRecord:
    succeeded: bool
    cost: float | None
    note: str
    percepts: list[str]


@dataclass
class ThoughtRecord:
    """A deliberation of several steps. Its questions are logged in the first."""

    since: int
    until: int
    work: int
    about: list[str]


@dataclass
class AssumptionRecord:
    formula: str
    chance: float
    source: SourceName
    """With "none", the chance is the share of the states that fit the beliefs."""
    truth: bool


@dataclass
class PlanRecord:
    """The general planner's plan, from this step's action on."""

    goal: str
    steps: list[str]
    more: int
    """How many further steps are left out."""
    assumptions: list[AssumptionRecord]
    work: int
    why: str | None = None
    """Set if the plan is new: what was wrong with the last one, or "" for the first."""
    doubt: str | None = None
    """A question that is being settled first, by the steps of `detour`."""
    detour: Sequence[str] = ()


@dataclass(kw_only=True)
class AgentStep:
    """One agent in one step."""

    name: str
    scene: Scene | None = None
    """Logged only when it changes. The reader fills it in."""
    percepts: list[PerceptRecord]
    lost: list[LossRecord]
    gained: list[BeliefRecord]
    false_beliefs: list[str]
    received: list[MessageRecord]
    readings: list[ReadingRecord]
    trust: dict[str, float]
    desires: list[DesireRecord]
    intentions: list[IntentionRecord]
    questions: list[QuestionRecord]
    probes: Marks
    action: str | None
    sent: list[MessageRecord]
    notes: list[NoteRecord]
    result: ResultRecord | None
    rests_on: Sequence[GroundRecord] | None = None
    """The answers behind the action, nearest first. None where there is no action."""
    looking_for: Sequence[str] = ()
    """The open questions of this step that sent a look."""
    thinking: ThoughtRecord | None = None
    """Set in each step that is spent thinking."""
    plan: PlanRecord | None = None
    checked: dict[str, CheckRecord] | None = None
    """Why `trust` has moved since the last step, by sender."""
    costs: dict[str, float] | None = None
    """What the step cost, by kind, without the kinds that cost nothing."""
    memories: dict[str, Scene] | None = None
    """By row, the remembered states that accounts name. Logged once, and kept by the reader."""
    probed: Sequence[QuestionRecord] = ()
    """The probes that `probes` counts. Left out where `scenes_inferred` is false."""
    redrawn: SceneChanges | None = None
    """In place of `scene`: how it differs from the one before."""
    values: dict[str, str] | None = None
    """The numbers and objects that have changed, as text. The reader adds the others."""
    beliefs: Sequence[str] = ()
    """Never logged. The reader works it out from `lost` and `gained`."""

    @property
    def has_failed(self) -> bool:
        return self.result is not None and not self.result.succeeded


@dataclass
class AgentRecord:
    name: str
    strategy: str
    reasoner: str
    guesser: str
    budget: int | None


@dataclass
class CrowdRecord:
    """All the BDI agents in one step, whether they are followed or not."""

    agents: int
    """How many there are after the step."""
    born: int
    died: int
    others: Marks
    """The answers of those that are not followed."""
    costs: dict[str, float]
    """What those spent, by kind."""
    probes: Marks | None = None


@dataclass
class LeavingRecord:
    """An agent that was removed with a reason, such as "escaped"."""

    name: str
    reason: str


class Scores(TypedDict):
    answered: int
    accuracy: float | None
    mcc: float | None


class AnswerSummary(Scores):
    questions: int
    unanswered: int
    coverage: float | None
    by_source: dict[str, Scores]
    outcomes: dict[str, int]


class AgentSummary(TypedDict):
    strategy: str
    cost: float
    beliefs: int
    last_goal: str | None
    trust: dict[str, float]
    left: NotRequired[str]


class EpisodeSummary(TypedDict):
    episode: int
    solved: bool | None
    steps: int
    optimal_moves: int | None
    cost: float
    guesses: int
    guess_accuracy: float | None


class Summary(AnswerSummary):
    """summary.json. The inherited fields are about the questions that plans asked."""

    format: int
    scenario: str
    seed: int
    solved: bool | None
    steps: int
    hit_step_limit: bool
    goal_held: float | None
    optimal_moves: int | None
    cost: float
    moves: int
    failed_moves: int
    looks: int
    messages: int
    work: int
    guess_work: NotRequired[int]
    upkeep_work: int
    thinking_steps: NotRequired[int]
    cost_by_kind: dict[str, float]
    probes: AnswerSummary
    goals: dict[str, int]
    agents: dict[str, AgentSummary]
    population: NotRequired[dict[str, int]]
    left: NotRequired[dict[str, int]]
    metrics: NotRequired[dict[str, MetricValue]]
    episodes: NotRequired[list[EpisodeSummary]]


@dataclass
class ChangeRecord:
    """A forced action or a change of settings, in words, and the step at which it is made."""

    step: int
    what: str


@dataclass(kw_only=True)
class StartEvent:
    """The first line of events.jsonl."""

    type: Literal["start"] = "start"
    format: int
    scenario: str
    description: str
    seed: int
    agents: list[AgentRecord]
    goal: str | None
    state: list[str]
    scene: Scene
    goal_scene: Scene | None
    scenes_inferred: bool = True
    """Whether an agent's scene also shows what it would answer to questions not asked."""
    obstacle: str | None = None
    """Why no agent could reach the goal, if the world knows of a reason."""
    changes: Sequence[ChangeRecord] = ()


@dataclass
class EpisodeRecord:
    number: int
    goal: str | None
    goal_scene: Scene | None
    obstacle: str | None = None


@dataclass(kw_only=True)
class StepEvent:
    """The world as it was when the agents decided, and what came of their actions."""

    type: Literal["step"] = "step"
    step: int
    happenings: list[str]
    scene: Scene | None = None
    """Logged only when it changes. The reader fills it in."""
    agents: list[AgentStep]
    """The agents that are followed, and that took a turn."""
    born: Sequence[AgentRecord] = ()
    """The agents that are followed from this step on."""
    died: Sequence[str] = ()
    """The followed agents that were removed in this step."""
    left: Sequence[LeavingRecord] = ()
    """All the agents that gave a reason for that, whether they are followed or not."""
    metrics: dict[str, MetricValue] | None = None
    """The model's own figures, after the step."""
    crowd: CrowdRecord | None = None
    redrawn: SceneChanges | None = None
    new_episode: EpisodeRecord | None = None
    """Set in the first step of each episode but the first."""


@dataclass(kw_only=True)
class EndEvent:
    """The last line of events.jsonl, unless the run was cut short."""

    type: Literal["end"] = "end"
    scene: Scene
    believed: dict[str, Scene]
    summary: Summary


Event = StartEvent | StepEvent | EndEvent


def to_line(record: object) -> str:
    """A record as one line of JSON."""
    return json.dumps(record, default=logged_fields, allow_nan=False) + "\n"


def logged_fields(record: Any) -> dict[str, Any]:
    """A record's fields, without the optional ones that are not set."""
    if isinstance(record, Scene):
        return record.to_json()
    values = dict(vars(record))
    for name, default in _optional_fields(type(record)):
        if values[name] is default:
            del values[name]
    return values


@cache
def _optional_fields(kind: Any) -> list[tuple[str, object]]:
    return [(field.name, field.default) for field in fields(kind) if field.default in (None, ())]
