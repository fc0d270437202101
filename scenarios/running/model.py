"""The Mesa model: a world, its agents, and the scoring of every answer against the truth."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import mesa

from ...agents.agent import BDIAgent
from ...agents.roster import roster_of
from ...reasoning.logic.formula import Formula, all_of
from ...worlds.checks import checked_happenings
from ...worlds.scene import Scene, notebook_display
from ..loading.files import DEFAULT_SCENARIO, ScenarioSource, load_scenario
from ..loading.kinds import importing_from
from ..loading.setup import Setup
from ..log.metrics import Report, Scored, Totals, ratio
from ..log.reader import pick_agent
from ..log.scenes import BeliefView
from .conventions import collector, with_seed
from .episodes import Episodes
from .observer import Observer
from .probes import Prober
from .replayable import Replayable


class HunchModel(Replayable, mesa.Model):
    """One run of a scenario, as a Mesa model.

    Agents may be made and removed at any time. Those that are not BDI agents are stepped after
    the others have acted.

    Args:
        source: The scenario, as for `load_scenario`.
        observers: Called at the start and twice in each step.
        collect: Whether `datacollector` keeps a row for each step and agent.
        rng: Mesa's name for the seed. None leaves the scenario's own.
        **kwargs: Settings, as for `load_scenario`.

    Attributes:
        spec: The `Scenario`, with the settings applied.
        world: The true world.
        post: The team's post, which an agent made later joins too.
        clock: The number of the latest step, or 0 before the first.
        running: False once the agents are done or the step limit is reached.
        reports: For each agent, the latest step's `questions` and `probes` with their truth.
        happenings: What the world did by itself just before the latest step.
        meanings: What each sentence of the briefing was meant to say, where that is known.
        totals: The running sums behind `summary`.
        episodes: Where the scenario has several, its `ended` has the figures of each so far.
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
        self.world, self.meanings = setup.world, setup.meanings
        self._founders = setup.create_agents(self)
        self.post = roster_of(self).post = self._founders[0].mental_state.post
        self._everyone = {agent.name: agent for agent in self._founders}
        self._changes = setup.changes
        self.clock = 0
        self.reports: list[Report] = []
        self.happenings: list[str] = []
        self.totals = Totals()
        self.episodes = Episodes()
        self.datacollector = collector()
        self._collect = collect
        self._observers = list(observers)
        self._steps_held = 0
        self._note_own_goals()
        with importing_from(spec.code_folder):
            self._prober = Prober(self.world, spec.probes)
            for observer in self._observers:
                observer.started(self)
                for agent in self._founders:
                    observer.joined(agent)

    def step(self) -> None:
        """Let all agents decide on the same state, then settle their actions together."""
        if not self.running:
            self.steps = self.clock  # Mesa has already counted this call as a step.
            return
        is_first = self.clock == self.episodes.began_after
        if is_first and self.clock:
            self._setup.begin_episode(self._founders, self.clock)
            self._note_own_goals()
        self.clock += 1
        for change in self._changes:
            if change.step == self.clock:
                change.apply(self.world, self._founders)
        self.happenings = [] if is_first else checked_happenings(self.world)
        self._decide()
        for observer in self._observers:
            observer.decided(self)
        self._act()
        self._step_others()
        self._count()
        if self._finished() or self.clock - self.episodes.began_after >= self.spec.steps:
            self._end_episode()
        if self._collect:
            self.datacollector.collect(self)
        for observer in self._observers:
            observer.acted(self)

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
    def goal(self) -> Formula | None:
        """The world's goal or, if it has none, what the agents were set to do."""
        if self.world.goal is not None or not self._has_own_goals:
            return self.world.goal
        return all_of(desire.goal.condition for desire in self._unreached)

    @property
    def solved(self) -> bool | None:
        """Whether `goal` is true in the world, whatever the agents believe. None with no goal."""
        return None if (goal := self.goal) is None else self.world.is_true(goal)

    def summary(self) -> dict[str, Any]:
        """Sum up the run so far.

        Returns:
            The keys and values of summary.json.
        """
        everyone = self._everyone | {agent.name: agent for agent in self.team}
        desires = [desire for agent in self.team for desire in agent.mental_state.desires]
        could_end = self._has_had_goals() and (
            self.spec.stop == "idle" or not all(desire.maintain for desire in desires)
        )
        return {
            "format": self.spec.format,
            "scenario": self.spec.name,
            "seed": self.spec.seed,
            "solved": self.solved,
            "steps": self.clock,
            "hit_step_limit": could_end and not self.running and not self._finished(),
            "goal_held": None if self.goal is None else ratio(self._steps_held, self.clock),
            "optimal_moves": self.world.fewest_moves(),
            **self.totals.to_json(),
            "agents": {name: agent_summary(one, self.totals) for name, one in everyone.items()},
            **(self.episodes.summary(self.running) if self.spec.agent.episodes > 1 else {}),
        }

    def believed_scene(self, agent: str | None = None) -> Scene:
        """Describe the world as an agent now believes it.

        Args:
            agent: Its name. By default, the first agent.

        Returns:
            A scene whose shapes are marked known, guessed, unknown or wrong.
        """
        states = {one.name: one.mental_state for one in self.team}
        with importing_from(self.spec.code_folder):
            return BeliefView(self.world, states[pick_agent(agent, list(states))]).scene()

    def _repr_html_(self) -> str:
        return notebook_display().model_html(self)

    def _note_own_goals(self) -> None:
        own = self._setup.agents if self.world.goal is None else []
        self._unreached = [
            desire for one in own for desire in one.desires if desire.condition is not None
        ]
        self._has_own_goals = bool(self._unreached)

    def _end_episode(self) -> None:
        wanted = self.spec.agent.episodes
        self.running = self.world.episode < wanted
        if wanted > 1:
            self.episodes.end(self.clock, self.totals, self.solved, self.world.fewest_moves())

    def _has_had_goals(self) -> bool:
        return any(agent.mental_state.has_had_goals for agent in self._everyone.values())

    def _finished(self) -> bool:
        """With no goals at all, the agents only learn, and that goes on to the step limit."""
        idle_will_do = self.spec.stop == "idle"
        return self._has_had_goals() and all(
            agent.idle if idle_will_do else agent.done for agent in self.team
        )

    def _decide(self) -> None:
        probes, is_true = self._prober.draw(), self.world.is_true
        self.reports = []
        for agent in self.team:
            self._everyone[agent.name] = agent
            agent.decide()
            journal = agent.journal
            asked = [
                Scored(one, is_true(one.formula), goal) for one, goal in journal.asked.values()
            ]
            probed = self._prober.put(probes, agent)
            second = self._prober.answerers.get(agent.name)
            self.reports.append(Report(agent, journal, len(agent.beliefs), asked, probed, second))
            for observer in self._observers:
                observer.scored(self.reports[-1])

    def _act(self) -> None:
        actions = {
            agent.name: agent.journal.action
            for agent in self.team
            if agent.journal.action is not None
        }
        results = self.world.settle(actions)
        for name in actions:
            self._everyone[name].observe(results[name])

    def _step_others(self) -> None:
        if len(self.agents) > len(roster_of(self).agents):
            for agent in [one for one in self.agents if not isinstance(one, BDIAgent)]:
                if agent in self.agents:
                    agent.step()

    def _count(self) -> None:
        for report in self.reports:
            self.totals.add(report)
        self._unreached = [
            desire
            for desire in self._unreached
            if desire.maintain or not self.world.is_true(desire.goal.condition)
        ]
        self._steps_held += bool(self.solved)
        if self._collect:
            self._rows = {report.agent: report.row() for report in self.reports}


def name_of(choice: Any) -> str:
    return choice if isinstance(choice, str) else getattr(choice, "__name__", type(choice).__name__)


def agent_summary(agent: BDIAgent, totals: Totals) -> dict[str, Any]:
    """One agent's entry in summary.json."""
    return {
        "strategy": name_of(agent.mental_state.settings.strategy),
        "cost": round(totals.agent_costs[agent.name], 6),
        "beliefs": len(agent.beliefs),
        "last_goal": totals.last_ending.get(agent.name),
        "trust": {name: round(level, 6) for name, level in agent.trust.items()},
    }
