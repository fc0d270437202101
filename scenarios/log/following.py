"""Chooses the agents that a log follows in full."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import inf
from numbers import Integral
from typing import Any
from warnings import warn

from ...agents import BDIAgent, MentalState
from ...reasoning.errors import InputError

Follow = int | str | Iterable[str | BDIAgent] | Callable[[Any], bool]


class Following:
    """The followed agents: up to so many at a time, or those that pass a test.

    Attributes:
        team: The minds of those that are followed now, in the order in which they were taken on.
        choice: The number or the word that chose them, if one did.
        has_crowd: Whether a choice was made, so that the log also sums up the others.
    """

    def __init__(self, follow: Follow | None) -> None:
        self.team: dict[MentalState, None] = {}
        self._leaving: list[MentalState] = []
        self.has_crowd = follow is not None
        self.choice = follow if isinstance(follow, int | str) else None
        self._most, self._unmet = inf, []
        self._is_wanted: Callable[[BDIAgent], bool] = lambda agent: True
        if isinstance(follow, type):
            self._is_wanted = lambda agent: isinstance(agent, follow)
        elif callable(follow):
            self._is_wanted = follow
        elif isinstance(follow, Integral) and not isinstance(follow, bool) and int(follow) >= 0:
            self._most = int(follow)
        elif not isinstance(follow, Iterable | BDIAgent | None):
            wanted = 'expected a number, "all", names or a test'
            raise InputError(f"follow: {wanted}; got {follow!r:.60}")
        elif follow is not None and follow != "all":
            chosen = [follow] if isinstance(follow, str | BDIAgent) else follow
            names = list(map(_name, chosen))
            self._unmet, self._is_wanted = list(names), lambda agent: _name(agent) in names

    def follows(self, agent: BDIAgent) -> bool:
        """Whether to log this agent's turn. It is taken on if it is wanted and there is room."""
        state = agent.mental_state
        if state not in self.team and len(self.team) < self._most and self._is_wanted(agent):
            self.team[state] = None
            self._unmet = [name for name in self._unmet if name != state.name]
        return state in self.team

    def left(self, agent: BDIAgent) -> None:
        """Note that an agent has been removed. It keeps its place until the step is over."""
        if agent.mental_state in self.team:
            self._leaving.append(agent.mental_state)

    def end_step(self) -> list[MentalState]:
        """Stop following the agents that have been removed, and return their minds."""
        gone, self._leaving = self._leaving, []
        for state in gone:
            del self.team[state]
        return gone

    def warn_of_unmet_names(self) -> None:
        """At the end of a run, such a name was probably a slip."""
        if self._unmet:
            warn(f"follow: no agent was named {', '.join(self._unmet)}", RuntimeWarning, 2)


def _name(agent: Any) -> str:
    return agent.mental_state.name if isinstance(agent, BDIAgent) else str(agent)
