"""A world that needs no code but its declaration."""

from __future__ import annotations

from abc import abstractmethod
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from ...reasoning.errors import InputError
from ...reasoning.guessers.experience import NO_EXPERIENCE, Experience, check_size
from ...reasoning.logic.evaluation import State, holds, substitute
from ...reasoning.logic.formula import FALSE, Atom, Formula
from ...reasoning.logic.parser import as_formula
from ..actions import Action, Percept, Result
from ..facts import facts_scene
from ..rules import Rules
from ..scene import Opinions, Scene
from ..settings import Costs, Settings
from ..world import World
from .operators import GroundOperator
from .problem import GroundProblem, Problem

START = "start"
"""The source of what a problem says of its start."""
USUAL_HABITS = 3
REDRAWN = 0.2
"""The chance that an independent part of the start does not follow the habit."""


class DeclaredSettings(Settings):
    """The `[world]` table of a declared world."""

    habits: bool | Annotated[int, Field(ge=0, le=1_000)] = 0
    """How many typical starts there are; true is 3. With 0, all starts are equally likely."""
    failure: Literal["harmless", "fatal"] = "harmless"
    """An action whose needs are false changes nothing ("harmless"), or ends the run ("fatal")."""


class DeclaredRules(Rules):
    """All of a problem, but for which of its starts is the true one."""

    def __init__(self, problem: GroundProblem, costs: Costs, failure_is_fatal: bool) -> None:
        super().__init__(problem.laws, costs, problem.objects)
        self.problem, self.operators = problem, problem.operators
        self.failure_is_fatal = failure_is_fatal

    def checked(self, formula: Formula | str) -> Formula:
        """A fact that the problem could state, and never does, is false."""
        formula = as_formula(formula, self.laws.objects)
        if self.speaks_of(formula):
            return formula
        shapes = {(atom.name, len(atom.args)) for atom in self.laws.atoms}
        words = {word for place in self.laws.objects for word in place}
        unstated = (atom for atom in formula.atoms if not self.speaks_of(atom))
        false = [a for a in unstated if (a.name, len(a.args)) in shapes and words >= set(a.args)]
        return super().checked(substitute(formula, dict.fromkeys(false, FALSE)))

    def picture(self, opinions: Opinions) -> Scene:
        """The facts that are unknown at the start, or that actions change."""
        return facts_scene(list(self.problem.changing), opinions, shows_open=True)

    def _domain(self) -> tuple[object, ...]:
        return self.laws.objects


class DeclaredWorld(World):
    """A world that is given by a `Problem`. Subclass it, and write `declare`.

    Its one agent needs no plans. The true start is drawn by the seed from those that the problem
    allows, and the keys `habits` and `failure` work as they do for PDDL.
    """

    settings_type = DeclaredSettings
    max_agents = 1
    checks_start = False

    @abstractmethod
    def declare(self) -> Problem:
        """The operators, the start and the goal. It is called once."""

    @cached_property
    def _problem(self) -> GroundProblem:
        if not isinstance(declared := self.declare(), Problem):
            raise InputError(f"{type(self).__name__}.declare must return a Problem")
        return declared.grounded

    def setup(self) -> None:
        """Draw the true start."""
        problem = self._problem
        if not hasattr(self, "rules"):
            self.rules = DeclaredRules(problem, self.costs, self.settings.failure == "fatal")
        self.state = self._hidden_start().union(filter(problem.known.get, problem.known))
        self.goal, self._told = problem.goal, set[str]()

    def sense(self, agent: str) -> list[Percept]:
        """What the problem says of the start, in the first step. After that, nothing."""
        is_new = agent not in self._told
        self._told.add(agent)
        return [Percept(formula, START) for formula in self._problem.told()] if is_new else []

    def perform(self, agent: str, action: Action) -> Result:
        """Bring about the effects of an operator whose needs hold."""
        if not isinstance(action, GroundOperator):
            raise InputError(f"{action} is not an action of this world")
        after = {atom: holds(cause, self.state) for atom, cause in action.successors.items()}
        changes = {atom: value for atom, value in after.items() if value != (atom in self.state)}
        self.state = self.state.symmetric_difference(changes)
        return Result(changes=changes)

    def experience(self, count: int) -> Experience:
        """The unknown parts of the starts of `count` episodes before the first."""
        atoms: tuple[Atom, ...] = self._problem.start.atoms
        if not (count and atoms):
            return NO_EXPERIENCE
        check_size(count, len(atoms))
        starts = map(self._hidden_start, range(0, -count, -1))
        rows = [[atom in start for atom in atoms] for start in starts]
        return Experience(atoms, np.array(rows, np.float32))

    def _hidden_start(self, episode: int | None = None) -> State:
        rng = self.lasting_stream("start", self.episode if episode is None else episode)
        fresh = self._draw(rng)
        if not self._typical:
            return fresh
        return self._varied(self._typical[rng.integers(len(self._typical))], fresh, rng)

    @cached_property
    def _typical(self) -> list[State]:
        habits, rng = self.settings.habits, self.lasting_stream("habits")
        return [self._draw(rng) for _ in range(USUAL_HABITS if habits is True else habits)]

    def _draw(self, rng: np.random.Generator) -> State:
        return self._problem.draw(rng)

    def _varied(self, typical: State, fresh: State, rng: np.random.Generator) -> State:
        parts = (part.atoms for part in self._problem.parts if rng.random() < REDRAWN)
        redrawn = {atom for atoms in parts for atom in atoms}
        return typical - redrawn | fresh & redrawn
