"""Thinking takes time: work beyond a step's share keeps an agent busy in the steps that follow.

An agent deliberates on the beliefs of one step. What comes of it, an action or a message, takes
effect only in the step by which that work could have been done. The agent senses meanwhile, and
the world and the other agents go on.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ..reasoning.logic.formula import Formula
from ..reasoning.work import Spent
from .strategies.answers import Answer

_MOST_QUESTIONS_NAMED = 3
_NOTHING = Spent()


class Thought(NamedTuple):
    """A deliberation that takes more than one step.

    Attributes:
        since: The step in which it began.
        until: The step in which it ends, and the agent acts.
        work: What it takes, with any upkeep that was still owed.
        about: The questions that take most of that, the dearest first.
    """

    since: int
    until: int
    work: int
    about: tuple[Formula, ...]


class Pacing:
    """Sets an agent's work against its steps. A share that is not used in its step is lost."""

    def __init__(self) -> None:
        self.thought: Thought | None = None
        self._covered = 0
        """The work that earlier steps have had time for."""
        self._before_step = Spent()

    def owed(self, spent: Spent) -> int:
        """The work that this step and later ones must find time for."""
        return spent.total - self._covered

    def steps_behind(self, spent: Spent, pace: int | None) -> int:
        """How many steps after this one the work so far takes."""
        return 0 if pace is None else max(self.owed(spent) - 1, 0) // pace

    def spare(self, spent: Spent, pace: int | None) -> int:
        """The work that would still fit into the last of those steps."""
        return 0 if pace is None else (self.steps_behind(spent, pace) + 1) * pace - self.owed(spent)

    def begin_thought(self, step: int, until: int, answers: Iterable[Answer], spent: Spent) -> None:
        """Note the deliberation of this step, which ends in a later one."""
        dearest = sorted(answers, key=lambda one: -one.work - one.guess_work)
        about = dict.fromkeys(one.formula for one in dearest if one.work or one.guess_work)
        self.thought = Thought(step, until, self.owed(spent), tuple(about)[:_MOST_QUESTIONS_NAMED])

    def holds(self, step: int) -> Thought | None:
        """The thought that fills this step, if there is one."""
        return self.thought if self.thought and step < self.thought.until else None

    def end_step(self, spent: Spent, pace: int | None) -> Spent:
        """Cover a step's share of the work. Return what was spent since the last step ended."""
        self._covered = spent.total if pace is None else min(self._covered + pace, spent.total)
        before, self._before_step = self._before_step, spent - _NOTHING
        return spent - before
