"""Chooses the agents that a log follows in full, and sums up the others."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Container, Iterable
from math import inf
from numbers import Integral
from typing import Any
from warnings import warn

from ...agents import BDIAgent
from ...reasoning.errors import InputError
from ..running.model import HunchModel
from .metrics import Report, Tally
from .schema import CrowdRecord

Follow = int | str | Iterable[str | BDIAgent] | Callable[[Any], bool]


class Following:
    """The followed agents: up to so many at a time, or those that pass a test.

    Attributes:
        team: Those that are followed now, in the order in which they were taken on.
    """

    def __init__(self, follow: Follow) -> None:
        self.team: dict[BDIAgent, None] = {}
        self._most, self._unmet = inf, []
        self._is_wanted: Callable[[BDIAgent], bool] = lambda agent: True
        if isinstance(follow, type):
            self._is_wanted = lambda agent: isinstance(agent, follow)
        elif callable(follow):
            self._is_wanted = follow
        elif isinstance(follow, Integral) and not isinstance(follow, bool) and int(follow) >= 0:
            self._most = int(follow)
        elif not isinstance(follow, Iterable | BDIAgent):
            wanted = 'expected a number, "all", names or a test'
            raise InputError(f"follow: {wanted}; got {follow!r:.60}")
        elif follow != "all":
            chosen = [follow] if isinstance(follow, str | BDIAgent) else follow
            names = [one.name if isinstance(one, BDIAgent) else str(one) for one in chosen]
            self._unmet, self._is_wanted = list(names), lambda agent: agent.name in names

    def follows(self, agent: BDIAgent) -> bool:
        """Whether to log this agent's turn. It is taken on if it is wanted and there is room."""
        if agent not in self.team and len(self.team) < self._most and self._is_wanted(agent):
            self.team[agent] = None
            self._unmet = [name for name in self._unmet if name != agent.name]
        return agent in self.team

    def keep_only(self, living: Container[BDIAgent]) -> list[BDIAgent]:
        """Stop following the agents that have been removed, and return them."""
        gone = [agent for agent in self.team if agent not in living]
        for agent in gone:
            del self.team[agent]
        return gone

    def warn_of_unmet_names(self) -> None:
        """At the end of a run, such a name was probably a slip."""
        if self._unmet:
            warn(f"follow: no agent was named {', '.join(self._unmet)}", RuntimeWarning, 3)


def crowd_record(others: Collection[Report], agents: int, born: int, died: int) -> CrowdRecord:
    """One step's figures, from the reports of the agents that are not followed."""
    costs = Counter[str]()
    for report in others:
        costs.update(report.costs())
    spent: dict[str, float] = {kind: round(cost, 6) for kind, cost in costs.items() if cost}
    asked = Tally(scored for report in others for scored in report.questions).marks()
    probed = Tally(scored for report in others for scored in report.probes).marks()
    return CrowdRecord(agents, born, died, asked, spent, probed or None)


class FollowedPart:
    """A scenario's model as its log sees it: with only the followed agents and their reports."""

    def __init__(self, model: HunchModel, following: Following) -> None:
        self._model, self._following, self._living = model, following, set(model.team)
        self._counts = 0, 0
        for agent in model.team:
            following.follows(agent)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    @property
    def team(self) -> list[BDIAgent]:
        """The followed agents."""
        return list(self._following.team)

    def choose_reports(self) -> None:
        """Call this once the agents have decided."""
        self.reports = [one for one in self._model.reports if self._following.follows(one.agent)]

    def count_crowd(self) -> None:
        """Call this once they have acted."""
        before, self._living = self._living, set(self._model.team)
        self._counts = len(self._living - before), len(before - self._living)
        self._following.keep_only(self._living)

    def crowd(self) -> CrowdRecord:
        """The latest step's figures about all the agents."""
        followed = {report.agent for report in self.reports}
        others = [report for report in self._model.reports if report.agent not in followed]
        return crowd_record(others, len(self._living), *self._counts)
