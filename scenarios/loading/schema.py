"""The keys of a scenario, as a file writes them."""

from __future__ import annotations

from dataclasses import fields, is_dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from ...agents.settings import AgentSettings, Count
from ...worlds.settings import Chance, Costs, Settings

FORMAT = 1
MAX_AGENTS = 1_000
CODE_KEYS = ("strategy", "reasoner", "guesser", "plans")
"""The keys of an agent that may name a user's own code."""


class GoalSpec(Settings):
    """One desire of an agent's own."""

    achieve: str | None = None
    maintain: str | None = None
    goal: str | type | None = None
    """module:Class of a goal that the agent's plans are registered for."""
    args: list[Any] | dict[str, Any] = Field(default_factory=list)
    """The arguments of that class, in order or by name."""
    priority: float = 0
    deadline: Count | None = None
    drop_when: str | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(one is not None for one in (self.achieve, self.maintain, self.goal)) != 1:
            raise ValueError("a goal has either `achieve` or `maintain`, or a class as its `goal`")
        if self.args and self.goal is None:
            raise ValueError("`args` are for the class that `goal` names")
        return self

    @model_validator(mode="before")
    @classmethod
    def _allow_objects(cls, given: Any) -> Any:
        """From Python, a dataclass or named tuple stands for its class and arguments."""
        if is_dataclass(given) and not isinstance(given, type):
            names = [field.name for field in fields(given) if field.init]
            return {"goal": type(given), "args": {name: getattr(given, name) for name in names}}
        if isinstance(given, tuple) and hasattr(given, "_fields"):
            return {"goal": type(given), "args": list(given)}
        return given


class AgentSpec(AgentSettings):
    plans: str | None = None
    """module:name of a plan library; "none" is the world's own."""
    pursues: Literal["share", "all", "nothing"] = "share"
    """How much of the world's goal the agent takes on: its "share", "all", or "nothing"."""
    maintain: bool = False
    """Keep that goal true until the step limit, rather than reach it once."""
    episodes: Annotated[int, Field(ge=1, le=10_000)] = 1
    """How many tasks in a row. The agent remembers what it perceived of each start."""
    goals: list[GoalSpec] = Field(default_factory=list)
    """More goals, such as {achieve = "on(A,B)", priority = 1, deadline = 20}."""
    knows: list[str] = Field(default_factory=list)
    """Background knowledge, as formulas or English."""


class NamedAgent(AgentSpec):
    name: str

    @field_validator("name")
    @classmethod
    def _is_fit_to_show(cls, name: str) -> str:
        if not name.strip() or len(name) > 40 or not name.isprintable():
            raise ValueError("a name is 1 to 40 printable characters")
        if name in ("sight", "look", "clue", "action", "background", "briefing", "self"):
            raise ValueError(f"{name!r} already names a source of beliefs")
        return name


class Team(Settings):
    size: Annotated[int, Field(ge=1, le=MAX_AGENTS)] | None = None
    """How many agents; "none" is one for each [[agents]] table, or one."""
    delay: Annotated[int, Field(ge=0)] = 0
    """Extra steps that a message takes."""
    loss: Chance = 0.0
    """The chance that a message is lost."""
    neighbours: Count | None = 4
    """How many teammates hear an agent's news; "none" is all of them."""


class Sentence(Settings):
    """Something that the agents are told in words."""

    text: str
    step: Count = 1
    to: str | None = None
    means: str | None = None
    """The formula meant, or "nothing". Only the log sees it, to score the reading."""


class Change(Settings):
    """Something that is changed in the middle of a run. `hunch fork` writes these."""

    step: Count
    """The first step that is taken with the change."""
    agent: str | None = None
    """Whose action is forced, and whose settings alone are changed."""
    do: str | None = None
    """An action that takes the place of the agent's own in that step, such as "look(C)"."""
    set: dict[str, Any] = Field(default_factory=dict)
    """Scenario keys, with their values from that step on."""

    def __str__(self) -> str:
        parts = [f"{self.agent or 'the agent'} is made to {self.do}"] if self.do else []
        settings = ", ".join(f"{key} = {value}" for key, value in self.set.items())
        parts += [settings + (f" for {self.agent}" if self.agent else "")] if settings else []
        return "; ".join(parts)


class Scenario(Settings):
    """Everything that decides a run. Get one from `load_scenario`."""

    format: Literal[1] = FORMAT
    """The version of the file format."""
    name: Annotated[str, Field(min_length=1, max_length=100)] = "scenario"
    """By default, the name of the file."""
    description: str = ""
    """The point that the scenario makes."""
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0
    """All randomness comes from this."""
    steps: Count = 200
    """The step limit of each episode."""
    stop: Literal["done", "idle"] = "done"
    """Stop when every goal has ended ("done"), or when no goal calls for action ("idle")."""
    probes: Annotated[int, Field(ge=0, le=10_000)] = 5
    """Random questions put to each agent in each step, only to measure it."""
    code_folder: str | None = None
    """Where import paths are looked up, besides the working folder; "none" is beside this file."""
    world: dict[str, Any] = Field(default_factory=dict)
    """The world's `kind`, and that kind's own settings."""
    costs: Costs = Costs()
    """The prices of actions, thinking, guessing and messages."""
    agent: AgentSpec = AgentSpec()
    """The settings of every agent."""
    team: Team = Team()
    """The number of agents, and how messages travel between them."""
    agents: list[dict[str, Any]] = Field(default_factory=list, max_length=MAX_AGENTS)
    """Each agent's name, and the settings in which it differs from `agent`."""
    briefing: list[Sentence] = Field(default_factory=list)
    """Sentences that the agents are told."""
    changes: list[Change] = Field(default_factory=list)
    """Forced actions and changes of settings, each at its step."""
    versions: dict[str, str] = Field(default_factory=dict)
    """The versions of Python and of the packages with which a saved scenario ran."""

    @model_validator(mode="before")
    @classmethod
    def _allow_episodes_at_the_top(cls, data: Any) -> Any:
        """`episodes` is about the whole run, so it may also stand beside `steps`."""
        if not isinstance(data, dict) or "episodes" not in data:
            return data
        data, agent = dict(data), data.get("agent", {})
        episodes = {"episodes": data.pop("episodes")}
        return data | {"agent": episodes | agent} if isinstance(agent, dict) else data

    @field_validator("briefing", mode="before")
    @classmethod
    def _allow_bare_text(cls, sentences: Any) -> Any:
        if not isinstance(sentences, list):
            return sentences
        return [{"text": one} if isinstance(one, str) else one for one in sentences]

    @property
    def world_kind(self) -> str:
        """The name or import path of the world."""
        return self.world.get("kind", "blocks")

    def member(self, rank: int) -> NamedAgent:
        """Combine `[agent]` with one agent's own `[[agents]]` table.

        Args:
            rank: The agent's place in the team, from 0.

        Returns:
            Its name and settings.
        """
        own = self.agents[rank] if rank < len(self.agents) else {}
        return NamedAgent(**{"name": f"agent{rank + 1}", **dict(self.agent), **own})

    def named_code(self) -> list[Any]:
        """Each choice that may be a user's own code: a name, an import path or a class."""
        tables = [dict(self.agent), *self.agents]
        named = [table.get(key) for table in tables for key in CODE_KEYS]
        members = [self.agent, *map(self.member, range(len(self.agents)))]
        return [self.world_kind, *named, *(one.goal for member in members for one in member.goals)]

    def members(self) -> list[NamedAgent]:
        """The name and settings of each agent, in order."""
        return [self.member(rank) for rank in range(self.team.size or len(self.agents) or 1)]
