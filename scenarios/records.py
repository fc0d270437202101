"""The lines of events.jsonl as they are read back. Fields that are not named here are ignored."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from typing_extensions import TypedDict

from ..worlds.scene import Scene

Source = Literal["belief", "proof", "guess", "none"]
Marks = dict[Source, tuple[int, int]]
"""For each source, how many of its answers were right, and how many it gave."""

ProofStep = TypedDict("ProofStep", {"text": str, "from": list[int | str]})


class Proof(TypedDict):
    claim: str
    beliefs: list[str]
    laws: list[str]
    steps: list[ProofStep]
    left_out: int


@dataclass(slots=True)
class Guess:
    answer: bool
    confidence: float


@dataclass(slots=True)
class Evidence:
    belief: str
    similarity: float
    weight: float


@dataclass(slots=True)
class Question:
    formula: str
    answer: bool | None
    source: Source
    outcome: str | None
    confidence: float | None
    work: int
    truth: bool
    intention: str | None = None
    why: str | None = None
    proof: Proof | None = None
    guess: Guess | None = None
    evidence: list[Evidence] = field(default_factory=list)

    @property
    def right(self) -> bool | None:
        return None if self.answer is None else self.answer == self.truth


@dataclass(slots=True)
class Percept:
    formula: str
    source: str


@dataclass(slots=True)
class Belief:
    formula: str
    source: str
    step: int
    trust: float


@dataclass(slots=True)
class Loss(Belief):
    reason: str
    against: list[str]


@dataclass(slots=True)
class Message:
    sender: str
    receiver: str
    kind: str
    content: str
    lost: bool = False


@dataclass(slots=True)
class Reading:
    sender: str
    sentence: str
    reading: str | None
    kind: str
    score: float
    note: str
    right: bool | None


@dataclass(slots=True)
class Desire:
    goal: str
    priority: float
    deadline: int | None


@dataclass(slots=True)
class Frame:
    goal: str
    plan: str | None


@dataclass(slots=True)
class Intention:
    goal: str
    acting: bool
    suspended: bool
    stack: list[Frame]


@dataclass(slots=True)
class Note:
    event: str
    goal: str
    detail: str


@dataclass(slots=True)
class Result:
    succeeded: bool
    cost: float | None
    note: str
    percepts: list[str]


@dataclass(slots=True)
class Mind:
    """One agent in one step."""

    name: str
    percepts: list[Percept]
    lost: list[Loss]
    gained: list[Belief]
    false_beliefs: list[str]
    received: list[Message]
    readings: list[Reading]
    trust: dict[str, float]
    desires: list[Desire]
    intentions: list[Intention]
    questions: list[Question]
    probes: Marks
    action: str | None
    sent: list[Message]
    notes: list[Note]
    result: Result | None
    scene: Scene | None = None
    """Logged only when it changes. The reader fills it in."""
    beliefs: list[str] = field(default_factory=list)
    """All that is held. The reader adds it up from `lost` and `gained`."""


@dataclass(slots=True)
class Member:
    name: str
    strategy: str
    reasoner: str
    guesser: str
    budget: int | None


@dataclass(slots=True)
class Start:
    type: Literal["start"]
    scenario: str
    description: str
    seed: int
    agents: list[Member]
    goal: str | None
    state: list[str]
    scene: Scene
    goal_scene: Scene | None
    scenes_inferred: bool = True
    """Whether an agent's scene also shows what it would say to questions not asked."""


@dataclass(slots=True)
class Step:
    """The world as it was when the agents decided, and what came of their actions."""

    type: Literal["step"]
    step: int
    happenings: list[str]
    agents: list[Mind]
    scene: Scene | None = None
    """Logged only when it changes. The reader fills it in."""


class Summary(TypedDict):
    solved: bool | None
    steps: int
    hit_step_limit: bool
    cost: float
    moves: int
    failed_moves: int
    looks: int
    optimal_moves: int | None
    agents: dict[str, dict[str, Any]]


@dataclass(slots=True)
class End:
    type: Literal["end"]
    scene: Scene
    believed: dict[str, Scene]
    summary: Summary
