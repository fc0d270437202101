"""What an agent keeps of the past besides its beliefs. None of it is ever a premise of a proof."""

from __future__ import annotations

from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from math import nan
from typing import Any

import pandas as pd

from ..reasoning.errors import InputError
from ..reasoning.guessers.experience import NO_EXPERIENCE, Experience
from ..reasoning.logic.formula import Atom, Formula, as_literal, conjuncts
from ..worlds.base import BaseWorld, read_table
from ..worlds.environment.vocabulary import EnvironmentRules
from ..worlds.rules import Rules


class SharedExperience:
    """One table for several agents of a model. What any of them remembers, all can use.

    Args:
        table: The states to begin with, as a file's path or a DataFrame. By default, none.

    Example:
        >>> shared = SharedExperience({"rain": [True, False], "wet": [True, None]})
        >>> shared.to_frame()["wet"].tolist()
        [True, <NA>]
    """

    def __init__(self, table: Any = None) -> None:
        self._rules: Rules | None = None
        self._table = NO_EXPERIENCE if table is None else read_table(table)
        self._new: list[Mapping[Atom, bool]] = []
        self._own_states = 0

    @property
    def table(self) -> Experience:
        """The states so far."""
        if self._new:
            self._table, self._new = self._table.with_states(self._new), []
        return self._table

    def to_frame(self) -> pd.DataFrame:
        """The states so far, as a table that can be saved and given as `experience`.

        Returns:
            A column for each atom, and a row for each state. What was not perceived is missing.
        """
        table = self.table
        return pd.DataFrame(table.values, columns=list(map(str, table.atoms))).astype("boolean")

    def opened(self, world: BaseWorld, most: int | None) -> SharedExperience:
        """Check the table against its world. `BDIAgent` calls this."""
        if self._rules is None:
            self._rules = world.rules
            self._table = world.experience_in(self._table, most)
        elif self._rules is not world.rules:
            # It would carry one run's states into the next, whose seed could not repeat them.
            raise InputError("a SharedExperience serves one model: make it in the model's __init__")
        return self

    def add(self, state: Mapping[Atom, Any], closed: Collection[str]) -> None:
        """Add a state. An atom of a closed predicate is false in each state that leaves it out."""
        if not closed:
            return self._new.append(state)
        before = self.table
        unsensed = {atom: False for atom in before.atoms if atom.name in closed}
        self._table = after = before.with_states([unsensed | dict(state)])
        self._own_states += 1
        for place in range(len(before.atoms), len(after.atoms)):
            if after.atoms[place].name in closed:
                after.values[-self._own_states : -1, place] = 0


class History:
    """Earlier states of the world, and what the agent has seen and done in this episode.

    Attributes:
        changes: For each of its own actions in this episode, the atoms that changed and their new
            values.
        start: What it has perceived of this episode's start: the first value that each atom had.
        present: What it has sensed in this step.
        has_begun: Whether this episode has had a step.
        episodes: How many states it has remembered itself.
    """

    def __init__(self, experience: Experience | SharedExperience = NO_EXPERIENCE) -> None:
        is_shared = isinstance(experience, SharedExperience)
        self._memory = experience if is_shared else SharedExperience(experience)
        self.changes: list[Mapping[Atom, bool]] = []
        self.start: dict[Atom, bool] = {}
        self.present: Sequence[Formula] = ()
        self.episodes = 0
        self.has_begun = False

    @property
    def experience(self) -> Experience:
        """The earlier states, as far as they were perceived."""
        return self._memory.table

    def sensed(self, percepts: Sequence[Formula], closed: Container[str]) -> None:
        """Note a step's percepts. A closed atom that the first step lacks starts false."""
        self.present = percepts
        self._note(percepts, closed if self.has_begun else ())
        self.has_begun = True

    def revealed(self, percepts: Sequence[Formula]) -> None:
        """Note what an action showed. That held together with what was sensed in its step."""
        if percepts:
            self._note([*(() if self.has_begun else self.present), *percepts])
            self.has_begun = True

    def perceived(self, percepts: Iterable[Formula]) -> None:
        """Hear which percepts were news. Only a subclass needs to know."""

    def acted(self, changes: Mapping[Atom, bool]) -> None:
        """Note an action of the agent's own. Each atom that it changed had the other value."""
        self.changes.append(changes)
        for atom, value in changes.items():
            self.start.setdefault(atom, not value)

    def begin_episode(self, rules: Rules) -> None:
        """Remember the last episode, now that the world has been set up again."""
        self.remember(rules)

    def remember(self, rules: Rules) -> None:
        """Add this episode's start to the experience, and begin another."""
        if isinstance(rules, EnvironmentRules):
            self._add_start((), rules.closed)
        else:
            self._add_start(rules.laws.atoms)

    def _add_start(self, columns: Sequence[Atom], closed: Collection[str] = ()) -> None:
        """If there are `columns`, the state has those and no others."""
        state = {atom: self.start.get(atom, nan) for atom in columns} or self.start
        self._memory.add(state, closed)
        self.episodes += 1
        self.changes, self.start, self.has_begun = [], {}, False

    def _note(self, percepts: Iterable[Formula], left_out: Container[str] = ()) -> None:
        start = self.start
        for percept in percepts:
            for part in conjuncts(percept):
                if (literal := as_literal(part)) and literal[0].name not in left_out:
                    start.setdefault(*literal)
