"""A scenario as a Mesa model: a world, and agents that decide at once and then act together."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import mesa

from ...agents.agent import BDIAgent
from ...agents.roster import roster_of
from ...reasoning.logic.formula import Formula
from ...reasoning.names import importing_from
from ...worlds.checks import checked_happenings
from ...worlds.scene import Scene, notebook_display
from ..loading.files import DEFAULT_SCENARIO, ScenarioSource, load_scenario
from ..loading.setup import Setup
from ..log.metrics import Report
from ..log.observer import Observer
from ..log.reader import pick_agent
from ..log.scenes import BeliefView
from .conventions import Collecting, collector, with_seed
from .replayable import Replayable
from .scenario_recording import ScenarioRecording


class HunchModel(Replayable, mesa.Model):
    """One run of a scenario, as a Mesa model.

    Agents may be made and removed at any time. Those that are not BDI agents are stepped after
    the others have acted.

    Args:
        source: The scenario, as for `load_scenario`.
        observers: Called as the run goes on.
        collect: Whether `datacollector` keeps a row for each step and agent.
        rng: Mesa's name for the seed. None leaves the scenario's own.
        **kwargs: Settings, as for `load_scenario`.

    Attributes:
        spec: The `Scenario`, with the settings applied.
        world: The true world.
        post: The team's post, which an agent made later joins too.
        running: False once the agents are done or the step limit is reached.
        recording: Scores every answer against the truth.
        datacollector: The columns of steps.csv for agents, and totals for the model.

    Example:
        >>> model = HunchModel("sussman", strategy="reason")
        >>> model.run_model()
        >>> model.solved
        True
    """

    def __init__(
        self,
        source: ScenarioSource = DEFAULT_SCENARIO,
        *,
        observers: Iterable[Observer] = (),
        collect: bool = True,
        rng: Any = None,
        **kwargs: Any,  # SolaraViz accepts any control only if this is named kwargs.
    ) -> None:
        given = kwargs.pop("scenario", source)
        # Mesa 3.5 has a `scenario` of its own, in which SolaraViz passes `rng` on Reset.
        if type(given).__module__.startswith("mesa."):
            given, rng = source, given.rng if rng is None else rng
        spec = load_scenario(given, **with_seed(kwargs, rng))
        super().__init__(rng=spec.seed)
        self.agent_id_counter = 1
        # A copy has no observers, and does not read the scenario's file again.
        if type(self).__init__ is HunchModel.__init__:
            self._recipe = self._recipe._replace(arguments=(spec,), keywords={"collect": collect})
        self._recipe.keywords.pop("observers", None)
        self.spec = spec
        self._setup = setup = Setup(spec)
        self.world, self._changes = setup.world, setup.changes
        self._founders = setup.create_agents(self)
        self.post = roster_of(self).post = self._founders[0].mental_state.post
        self.datacollector = collector()
        self.recording = ScenarioRecording(self, setup)
        with importing_from(spec.code_folder):
            self.recording.watch([Collecting(), *observers] if collect else observers)

    def step(self) -> None:
        """Let all agents decide on the same state, then settle their actions together."""
        if not self.running:
            self.steps = self.clock  # Mesa has already counted this call as a step.
            return
        recording = self.recording
        is_first = self.clock == 0 or recording.is_between_episodes
        if recording.is_between_episodes:
            self._setup.begin_episode(self._founders, self.clock)
            recording.begin_episode()
        recording.begin_step()
        for change in self._changes:
            if change.step == self.clock:
                change.apply(self.world, self._founders)
        recording.happenings = [] if is_first else checked_happenings(self.world)
        for agent in self.team:
            BDIAgent.decide(agent)
        for observer in recording.observers:
            observer.decided(self)
        self._act()
        self._step_others()
        if self.world.episode == self.spec.agent.episodes and recording.episode_is_over():
            self.running = False
        recording.end_step()

    def register_agent(self, agent: mesa.Agent) -> None:
        """Add an agent, and number it as Mesa 3.5 does. Mesa calls this."""
        number = self.agent_id_counter
        super().register_agent(agent)
        agent.unique_id, self.agent_id_counter = number, number + 1

    @property
    def team(self) -> list[BDIAgent]:
        """The BDI agents that have not been removed: the scenario's, then any made since."""
        return list(roster_of(self).agents)

    @property
    def clock(self) -> int:
        """The number of the latest step, or 0 before the first."""
        return self.recording.clock

    @property
    def reports(self) -> list[Report]:
        """For each agent, the latest step's `questions` and `probes` with their truth."""
        return self.recording.reports

    @property
    def goal(self) -> Formula | None:
        """The world's goal or, if it has none, what the agents were set to do."""
        return self.recording.goal

    @property
    def solved(self) -> bool | None:
        """Whether `goal` is true in the world, whatever the agents believe. None with no goal."""
        return self.recording.solved

    def summary(self) -> dict[str, Any]:
        """Sum up the run so far.

        Returns:
            The keys and values of summary.json.
        """
        return self.recording.summary()

    def believed_scene(self, agent: str | None = None) -> Scene:
        """Describe the world as an agent now believes it.

        Args:
            agent: Its name. By default, the first agent.

        Returns:
            A scene whose shapes are marked known, guessed, unknown or wrong.
        """
        states = {one.mental_state.name: one.mental_state for one in self.team}
        with importing_from(self.spec.code_folder):
            return BeliefView(self.world, states[pick_agent(agent, list(states))]).scene()

    def _repr_html_(self) -> str:
        return notebook_display().model_html(self)

    def _act(self) -> None:
        team = {agent.mental_state.name: agent for agent in self.team}
        chosen = {name: agent.mental_state.journal.action for name, agent in team.items()}
        actions = {name: action for name, action in chosen.items() if action is not None}
        results = self.world.settle(actions)
        for name in actions:
            BDIAgent.observe(team[name], results[name])

    def _step_others(self) -> None:
        if len(self.agents) > len(roster_of(self).agents):
            for agent in [one for one in self.agents if not isinstance(one, BDIAgent)]:
                if agent in self.agents:
                    agent.step()
