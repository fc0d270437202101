"""Scores the BDI agents of a Mesa model against the truth, step by step."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import mesa

from ...agents import BDIAgent, MentalState
from ...agents.roster import roster_of
from ...reasoning.errors import InputError
from ...reasoning.logic.formula import Formula
from ...reasoning.names import name_of
from ...worlds.base import BaseWorld
from .following import Follow, Following
from .metrics import Report, Scored, Totals, ratio
from .observer import Observer
from .probes import Prober
from .schema import ChangeRecord, LeavingRecord
from .series import Series


class Recording(ABC):
    """One run of a Mesa model. It hears of each agent's turn, however the model schedules them.

    It keeps agents' minds but no agent, since Mesa goes on stepping a removed agent that something
    refers to.

    Attributes:
        clock: The number of the latest step, or 0 before the first.
        step_limit: The most steps.
        running: False once the last step has been taken.
        following: Chooses the agents that are logged in full.
        reports: One for each turn that an agent took in the latest step.
        totals: The sums over all steps and agents.
        crowd: The sums of the latest step, over the agents that are not followed.
        turnover: How many agents were `born` and `died` since the step before.
        leavers: Those of the dead that gave a reason.
        series: The model's own metrics.
        infers: Whether a picture of beliefs may show what the agent would answer if it were asked.
        happenings: What the world did by itself just before the latest step.
        meanings: What each sentence that agents are told was meant to say, where that is known.
        changes: What is changed in the middle of the run.
    """

    name: str
    description: str
    seed: int
    infers = False
    happenings: Sequence[str] = ()
    meanings: Mapping[str, Formula | None] = {}
    changes: Sequence[ChangeRecord] = ()

    def __init__(self, model: mesa.Model, world: BaseWorld, steps: int, probes: int = 0) -> None:
        self.model, self.world, self.step_limit = model, world, steps
        self.clock, self.running = 0, True
        self.totals, self.crowd = Totals(), Totals()
        self.reports: list[Report] = []
        self.turnover, self._uncounted = Counter[str](), Counter[str]()
        self.leavers: list[LeavingRecord] = []
        self._leaving: list[LeavingRecord] = []
        self._reasons = Counter[str]()
        self.series = Series(model, ())
        self.observers: list[Observer] = []
        self._prober = Prober(world, probes)
        self._steps_held, self._is_in_step = 0, False
        self._departed: dict[str, Any] = {}
        self._roster = roster_of(model)
        for agent in self._roster.agents:
            self.joined(agent)
        self._uncounted.clear()
        self.follow(None)

    @classmethod
    def of(cls, model: mesa.Model) -> Recording:
        """The recording of a model that is being recorded, such as an observer is given."""
        return next(one for one in roster_of(model).watchers if isinstance(one, Recording))

    @abstractmethod
    def step(self) -> None:
        """Have the model take a step, between `begin_step` and `end_step`."""

    @abstractmethod
    def origin(self) -> tuple[str, str]:
        """The name and text of a file that says how the model was made."""

    @property
    @abstractmethod
    def hit_step_limit(self) -> bool:
        """Whether the limit cut the agents short."""

    @property
    def goal(self) -> Formula | None:
        """What the run is to bring about, if anything."""
        return self.world.goal

    @property
    def solved(self) -> bool | None:
        """Whether `goal` is true in the world, whatever the agents believe. None with no goal."""
        return None if (goal := self.goal) is None else self.world.is_true(goal)

    @property
    def population(self) -> int:
        """How many BDI agents there are now."""
        return len(self._roster.agents)

    def follow(self, follow: Follow | None) -> None:
        """Choose the agents to log in full, before the first step. None is all, with no crowd."""
        self.following = Following(follow)
        for agent in self._roster.agents:
            self.following.follows(agent)

    def watch(self, observers: Iterable[Observer]) -> None:
        """Add observers, before the first step."""
        for observer in observers:
            self.observers.append(observer)
            founders = list(self._roster.agents)
            observer.started(self.model)
            for agent in founders:
                observer.joined(agent)

    def run(self, observers: Iterable[Observer] = ()) -> None:
        """Take all the steps, with these observers too."""
        lasting = list(self.observers)
        try:
            self.watch(observers)
            while self.running and self.model.running:  # An observer may stop the model.
                self.step()
        finally:
            self.observers = lasting
        self.following.warn_of_unmet_names()

    def begin_step(self) -> None:
        self.clock += 1
        self.reports, self._is_in_step = [], True
        self._prober.draw()

    def end_step(self) -> None:
        self.running = bool(self.model.running) and self.clock < self.step_limit
        self._is_in_step = False
        self.turnover, self._uncounted = self._uncounted, Counter[str]()
        self.leavers, self._leaving = self._leaving, []
        self.series.read()
        self._count()
        for observer in self.observers:
            observer.acted(self.model)

    def joined(self, agent: BDIAgent) -> None:
        """Count a birth."""
        if self._roster.agents[agent] is not self.world:
            name = agent.mental_state.name
            raise InputError(f"{name} has a world of its own: give all the agents one world")
        self._uncounted["born"] += 1
        for observer in self.observers:
            observer.joined(agent)

    def decided(self, agent: BDIAgent) -> None:
        """Score an agent's answers now, before its action or another's changes the world."""
        if not self._is_in_step:
            return
        state, truth_of = agent.mental_state, self.world.truth_of
        questions = [
            Scored(answer, truth, intention, line)
            for answer, intention, line in state.journal.asked.values()
            if (truth := truth_of(answer.formula)) is not None
        ]
        report = Report(
            step=self.clock,
            state=state,
            journal=state.journal,
            is_followed=self.following.follows(agent),
            beliefs=len(state.beliefs),
            questions=questions,
            probes=self._prober.put(state),
            probe_answerer=self._prober.answerers.get(state.name),
        )
        self.reports.append(report)
        for observer in self.observers:
            observer.scored(report)

    def left(self, agent: BDIAgent) -> None:
        """Count a death."""
        self._uncounted["died"] += 1
        state = agent.mental_state
        if state.left_because:
            self._leaving.append(LeavingRecord(state.name, state.left_because))
            self._reasons[state.left_because] += 1
        self.following.left(agent)

    def summary(self) -> dict[str, Any]:
        """The keys of summary.json that every run has, but for `format` and `agents`."""
        return {
            "scenario": self.name,
            "seed": self.seed,
            "solved": self.solved,
            "steps": self.clock,
            "hit_step_limit": self.hit_step_limit,
            "goal_held": None if self.goal is None else ratio(self._steps_held, self.clock),
            "optimal_moves": self.world.fewest_moves(),
            **self.totals.to_json(),
            **({"metrics": dict(self.series.last)} if self.series.last else {}),
            **({"left": dict(self._reasons)} if self._reasons else {}),
        }

    def _count(self) -> None:
        """Add up the step that has just been taken."""
        self.crowd = Totals()
        self.crowd.add([report for report in self.reports if not report.is_followed])
        self.totals.add([report for report in self.reports if report.is_followed])
        self.totals.merge(self.crowd)
        self._steps_held += bool(self.solved)
        for state in self.following.end_step():
            self._departed[state.name] = self._agent_summary(state)

    def _agent_summary(self, state: MentalState) -> dict[str, Any]:
        return {
            "strategy": name_of(state.settings.strategy),
            "cost": round(self.totals.agent_costs[state.name], 6),
            "beliefs": len(state.beliefs),
            "last_goal": self.totals.last_ending.get(state.name),
            "trust": {name: round(level, 6) for name, level in state.trust.levels().items()},
            **({"left": state.left_because} if state.left_because else {}),
        }
