"""Builds a scenario's world and agents, with their desires and briefings."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

import mesa

from ...agents.agent import BDIAgent
from ...agents.communication.messages import Message, Post
from ...agents.desires import Desire
from ...agents.settings import AgentSettings
from ...reasoning.errors import InputError, about
from ...reasoning.logic.formula import Formula
from ...reasoning.names import importing_from, resolve
from ...worlds.declared.world import DeclaredWorld
from .changes import due_changes
from .kinds import LIBRARIES, plan_library, world_type
from .schema import GoalSpec, NamedAgent, Scenario, Sentence
from .validation import world_settings

BRIEFER = "briefing"


class _AgentSetup(NamedTuple):
    member: NamedAgent
    desires: list[Desire]
    knows: list[Formula]


class Setup:
    """A scenario's world, and all that its agents will be told. It refuses a bad formula."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        with importing_from(scenario.code_folder):
            kind = world_type(scenario.world_kind)
            self.world = kind(world_settings(scenario), scenario.costs, scenario.seed)
        team = scenario.team
        self._post = Post(team.delay, team.loss, team.neighbours, scenario.seed)
        self.meanings: dict[str, Formula | None] = {}
        """What each sentence was meant to say, where that is known. None is "nothing"."""
        self._read_task()

    def _read_task(self) -> None:
        scenario = self.scenario
        members = scenario.members()
        self.agents = [
            self._agent_setup(rank, member, len(members)) for rank, member in enumerate(members)
        ]
        self.changes = list(due_changes(scenario, self.world))
        narrated = self.world.narrate()
        self.meanings.update(narrated)
        self._sentences = [Sentence(text=text) for text, _ in narrated] + scenario.briefing
        for place, sentence in enumerate(scenario.briefing, 1):
            if sentence.means is not None:
                meant = None if sentence.means == "nothing" else sentence.means
                key = f"briefing.{place}.means"
                self.meanings[sentence.text] = None if meant is None else self._read(key, meant)

    @property
    def has_goals(self) -> bool:
        """Whether any agent has something to do."""
        return any(agent.desires for agent in self.agents)

    def create_agents(self, model: mesa.Model) -> list[BDIAgent]:
        scenario, post = self.scenario, self._post
        created: list[BDIAgent] = []
        with importing_from(scenario.code_folder):
            for member, desires, knows in self.agents:
                plans = plan_library(member.plans, scenario.world_kind, scenario.code_folder)
                settings: dict[str, Any] = {
                    key: getattr(member, key) for key in (*AgentSettings.model_fields, "name")
                }
                created.append(
                    BDIAgent(model, self.world, plans, desires, knows=knows, post=post, **settings)
                )
        self._brief(created, 0)
        return created

    def begin_episode(self, team: list[BDIAgent], steps_taken: int) -> None:
        """Give the world a new start, and the agents their goals and briefings for it."""
        with importing_from(self.scenario.code_folder):
            self.world.begin_episode(self.world.episode + 1)
        self._read_task()
        for agent, (_, desires, knows) in zip(team, self.agents, strict=True):
            agent.begin_episode(knows)
            for desire in desires:
                deadline = desire.deadline and desire.deadline + steps_taken
                agent.adopt(replace(desire, deadline=deadline))
        self._brief(team, steps_taken)

    def _brief(self, team: list[BDIAgent], steps_taken: int) -> None:
        for told in self._sentences:
            step = steps_taken + told.step
            for name in [told.to] if told.to else [agent.name for agent in team]:
                self._post.deliver(Message(BRIEFER, name, "tell", told.text, step), step)

    def _agent_setup(self, rank: int, member: NamedAgent, team_size: int) -> _AgentSetup:
        agents = self.scenario.agents
        own = agents[rank] if rank < len(agents) else {}
        goals, knows = (
            f"agents.{rank + 1}.{key}" if key in own else f"agent.{key}"
            for key in ("goals", "knows")
        )
        has_plans = member.plans or self.scenario.world_kind in LIBRARIES
        if not (has_plans or self.world.rules.operators):
            if isinstance(self.world, DeclaredWorld):
                cause = "no action can ever be taken: check the objects, their types and the start"
                raise InputError(f"world: {cause}")
            cause = "a world of your own needs plans, or else operators"
            raise InputError(f"agent.plans: {cause}: give them as module:name or file.asl")
        desires = [self._desire(goals, goal) for goal in member.goals]
        if (goal := self.world.goal) is not None and member.pursues != "nothing":
            if member.pursues == "share":
                goal = self.world.rules.share(goal, rank, team_size)
            desires.insert(0, Desire(goal, maintain=member.maintain))
        return _AgentSetup(member, desires, [self._read(knows, text) for text in member.knows])

    def _desire(self, key: str, goal: GoalSpec) -> Desire:
        text = goal.achieve or goal.maintain or ""
        wanted = self._read(key, text) if goal.goal is None else self._goal_object(key, goal)
        drop_when = None if goal.drop_when is None else self._read(key, goal.drop_when)
        return Desire(wanted, goal.priority, goal.deadline, drop_when, goal.maintain is not None)

    def _goal_object(self, key: str, goal: GoalSpec) -> Any:
        with importing_from(self.scenario.code_folder), about(key):
            kind = resolve("goal", goal.goal, {})
            if not isinstance(kind, type):
                raise InputError(f"{goal.goal!r:.60} is not a class of goal")
            try:
                return kind(**goal.args) if isinstance(goal.args, dict) else kind(*goal.args)
            except Exception as error:
                raise InputError(f"{kind.__name__} does not take these args: {error}") from error

    def _read(self, key: str, text: str) -> Formula:
        with about(f"{key}: {text!r:.60}"):
            return self.world.rules.formula(text)
