"""The recording of a scenario, which also has episodes, and goals of its agents' own."""

from __future__ import annotations

from typing import Any

import mesa

from ...agents import BDIAgent, MentalState
from ...reasoning.logic.formula import Formula, all_of
from ..loading.files import scenario_toml
from ..loading.setup import Setup
from ..log.metrics import accuracy, ratio
from ..log.recording import Recording
from ..log.schema import ChangeRecord, EpisodeSummary


class ScenarioRecording(Recording):
    """A scenario's model has one from the start, so that Mesa's tools find it scored.

    Attributes:
        episodes: The figures of each episode that has ended.
    """

    infers = True

    def __init__(self, model: mesa.Model, setup: Setup) -> None:
        self._setup, self._spec = setup, (spec := setup.scenario)
        self._everyone: dict[str, MentalState] = {}
        longest = max([spec.steps, *(change.scenario.steps for change in setup.changes)])
        super().__init__(model, setup.world, longest * spec.agent.episodes, spec.probes)
        self.name, self.description, self.seed = spec.name, spec.description, spec.seed
        self.meanings = setup.meanings
        self.changes = [ChangeRecord(one.step, str(one)) for one in spec.changes]
        self.episodes: list[EpisodeSummary] = []
        self._an_episode_was_cut = False
        self.begin_episode()
        self._roster.watchers.append(self)

    def step(self) -> None:
        self.model.step()

    def origin(self) -> tuple[str, str]:
        return "scenario.toml", scenario_toml(self._spec)

    @property
    def hit_step_limit(self) -> bool:
        # `record` may set a limit of its own, which can fall inside an episode.
        cut_from_outside = not self.running and bool(self.model.running)
        return self._an_episode_was_cut or (cut_from_outside and self._could_end())

    @property
    def goal(self) -> Formula | None:
        """The world's goal or, if it has none, what the agents were set to do."""
        if not self._has_own_goals:
            return self.world.goal
        return all_of(desire.goal.condition for desire in self._unreached)

    @property
    def is_between_episodes(self) -> bool:
        """Whether the latest step ended an episode, and another is to come."""
        return len(self.episodes) == self.world.episode < self._spec.agent.episodes

    def episode_is_over(self) -> bool:
        """Whether the agents are done, or have had all the steps of one episode."""
        made = [change.scenario for change in self._setup.changes if change.step <= self.clock]
        limit = [self._spec, *made][-1].steps
        return self._agents_have_finished() or self.clock - self._began_after >= limit

    def begin_episode(self) -> None:
        """Call this once the world and the agents have been set up for it."""
        own = self._setup.agents if self.world.goal is None else []
        self._unreached = [
            desire for one in own for desire in one.desires if desire.condition is not None
        ]
        self._has_own_goals = bool(self._unreached)
        self._began_after, self._cost_before = self.clock, self.totals.cost
        self._guesses_before = accuracy(self.totals.questions.marks(), "guess")

    def joined(self, agent: BDIAgent) -> None:
        super().joined(agent)
        self._everyone[agent.mental_state.name] = agent.mental_state

    def summary(self) -> dict[str, Any]:
        summary = {
            "format": self._spec.format,
            **super().summary(),
            "agents": {name: self._agent_summary(one) for name, one in self._everyone.items()},
        }
        if self._spec.agent.episodes == 1:
            return summary
        solved = [episode["solved"] for episode in self.episodes]
        is_whole = len(self.episodes) == self._spec.agent.episodes
        fewest = [episode["optimal_moves"] for episode in self.episodes]
        return summary | {
            "solved": None if None in solved or not solved else all(solved) and is_whole,
            "optimal_moves": None if None in fewest else sum(filter(None, fewest)),
            "episodes": self.episodes,
        }

    def _count(self) -> None:
        self._unreached = [
            desire
            for desire in self._unreached
            if desire.maintain or not self.world.is_true(desire.goal.condition)
        ]
        super()._count()
        if self.episode_is_over():
            self.episodes.append(self._episode_summary())
            self._an_episode_was_cut |= self._could_end() and not self._agents_have_finished()

    def _episode_summary(self) -> EpisodeSummary:
        right, guesses = accuracy(self.totals.questions.marks(), "guess")
        right_before, guesses_before = self._guesses_before
        return EpisodeSummary(
            episode=self.world.episode,
            solved=self.solved,
            steps=self.clock - self._began_after,
            optimal_moves=self.world.fewest_moves(),
            cost=round(self.totals.cost - self._cost_before, 6),
            guesses=guesses - guesses_before,
            guess_accuracy=ratio(right - right_before, guesses - guesses_before),
        )

    def _could_end(self) -> bool:
        """Whether the agents could finish at all. Goals that are only maintained never end."""
        desires = [desire for agent in self._roster.agents for desire in agent.mental_state.desires]
        only_maintain = bool(desires) and all(desire.maintain for desire in desires)
        return self._has_had_goals() and (self._spec.stop == "idle" or not only_maintain)

    def _has_had_goals(self) -> bool:
        return any(state.has_had_goals for state in self._everyone.values())

    def _agents_have_finished(self) -> bool:
        """With no goals at all, the agents only learn, and that goes on to the step limit."""
        idle_will_do = self._spec.stop == "idle"
        return self._has_had_goals() and all(
            agent.mental_state.is_idle if idle_will_do else agent.mental_state.is_done
            for agent in self._roster.agents
        )
