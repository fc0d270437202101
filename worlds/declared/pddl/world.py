"""The world of `kind = "pddl"`."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ....reasoning.logic.evaluation import State
from ..problem import Problem
from ..world import REDRAWN, DeclaredSettings, DeclaredWorld
from .files import Files, Source, read_files

FILE_KEYS = ("domain", "problem", "hidden")


class PddlSettings(DeclaredSettings):
    """The `[world]` table of a PDDL scenario."""

    domain: str
    """The path of the domain's file, or its text."""
    problem: str
    """The same for the problem."""
    hidden: str | None = None
    """A file whose (:hidden ...) sections list true starts. With "none", any start may be drawn."""


class PddlWorld(DeclaredWorld):
    """A world that is declared in PDDL."""

    settings_type = PddlSettings

    def declare(self) -> Problem:
        return self._files.problem

    @cached_property
    def _files(self) -> Files:
        domain, problem = self.settings.domain, self.settings.problem
        return read_files(Source.of(domain, "domain"), Source.of(problem, "problem"))

    @cached_property
    def _listed(self) -> list[State]:
        hidden = self.settings.hidden
        return [] if hidden is None else self._files.hidden(Source.of(hidden, "hidden"))

    def _draw(self, rng: np.random.Generator) -> State:
        listed = self._listed
        return listed[rng.integers(len(listed))] if listed else super()._draw(rng)

    def _varied(self, typical: State, fresh: State, rng: np.random.Generator) -> State:
        """A mixture of two listed starts may not be listed itself."""
        if self._listed:
            return fresh if rng.random() < REDRAWN else typical
        return super()._varied(typical, fresh, rng)
