"""What an agent keeps of the past besides its beliefs. None of it is ever a premise of a proof."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from ..reasoning.errors import InputError
from ..reasoning.guessers.experience import NO_EXPERIENCE, Experience
from ..reasoning.logic.formula import And, Atom, Formula, atoms_of, conjuncts
from ..worlds.arguments import Place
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
            new, self._new = self._new, []
            self._table = self._completed(self._table.with_states(new), len(new))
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

    def add(self, state: Mapping[Atom, Any], rules: Rules, case_width: int = 0) -> None:
        """Add a state of the whole world, or of one case. An agent's history calls this."""
        if case_width != self._table.case_width:
            if self._new or self._table.atoms:
                had, new = (_kind_of_row(one) for one in (self._table.case_width, case_width))
                raise InputError(f"remember: the experience is of {had}, and this is of {new}")
            self._table = Experience((), self._table.values, case_width)
        self._rules = rules
        self._new.append(state)

    def _completed(self, table: Experience, new: int) -> Experience:
        """Where the rules say that an atom which was not perceived is false, so does the table."""
        self._own_states = min(self._own_states + new, len(table))
        own, rules = table.values[len(table) - self._own_states :], self._rules
        if not isinstance(rules, EnvironmentRules):
            return table
        slots: defaultdict[Any, list[int]] = defaultdict(list)
        for place, atom in enumerate(table.atoms):
            if atom.name in rules.closed:
                np.nan_to_num(own[:, place], copy=False)
            elif width := rules.one_valued.get(atom.name):
                slots[atom.name, atom.args[:-width]].append(place)
        for places in slots.values():
            values = own[:, places]
            own[:, places] = np.where((values == 1).any(axis=1)[:, None], values == 1, values)
        return table


def _about(case: Place, atoms: Iterable[Atom]) -> list[Atom]:
    return [atom for atom in atoms if atom.args[: len(case)] == case]


def _kind_of_row(case_width: int) -> str:
    return f"cases that {case_width} argument(s) name" if case_width else "whole states"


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
        if not isinstance(experience, SharedExperience):
            experience = SharedExperience(experience)
        self._memory = experience
        self._later: dict[Atom, tuple[bool, int]] = {}
        """The closed atoms that the episode's first step lacks: each one's first value and step."""
        self._steps = 0
        self._shown: tuple[tuple[Atom, ...], int] = (), 0
        """The atoms that an action last showed, and its step."""
        self._just_remembered: tuple[Place, ...] = ()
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
        self.present, self._just_remembered = percepts, ()
        self._steps += 1
        self._note(percepts, closed if self.has_begun else ())
        self.has_begun = True

    def revealed(self, percepts: Sequence[Formula]) -> None:
        """Note what an action showed. That held together with what was sensed in its step."""
        if not percepts:
            return
        self._shown = atoms_of(percepts), self._steps
        if not self.has_begun:
            self._note(self.present)
        for case in filter(self._was_shown, self._just_remembered):
            # The same thing has come round again, so this step's percepts begin its next row.
            parts = (part for percept in self.present for part in conjuncts(percept))
            self._note(one for one in parts if _about(case, one.atoms))
        self._note(percepts)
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
        self._add_start(() if isinstance(rules, EnvironmentRules) else rules.laws.atoms, rules)

    def remember_case(self, case: Place, rules: Rules) -> None:
        """Add a row of what has been perceived about this one thing, if anything has."""
        # A closed atom that came only after the action's outcome was false at the time.
        last_step = self._shown[1] if self._was_shown(case) else self._steps
        later = {atom: self._later.pop(atom) for atom in _about(case, self._later)}
        known = {atom: value for atom, (value, step) in later.items() if step <= last_step}
        known |= {atom: self.start.pop(atom) for atom in _about(case, self.start)}
        self._just_remembered += (case,)
        if known:
            width = len(case)
            row = {Atom(atom.name, *atom.args[width:]): value for atom, value in known.items()}
            self._memory.add(row, rules, width)
            self.changes = [one for one in self.changes if not _about(case, one)]
            self.episodes += 1

    def has_case(self, case: Place) -> bool:
        """Whether anything has been perceived about this thing since it was last remembered."""
        return bool(_about(case, self.start) or _about(case, self._later))

    def _was_shown(self, case: Place) -> bool:
        return bool(_about(case, self._shown[0]))

    def _add_start(self, columns: Sequence[Atom], rules: Rules) -> None:
        """If there are `columns`, the state has those and no others."""
        self._memory.add({atom: self.start.get(atom, nan) for atom in columns} or self.start, rules)
        self.episodes += 1
        self.changes, self.start, self._later, self.has_begun = [], {}, {}, False

    def _note(self, percepts: Iterable[Formula], too_late: Container[str] = ()) -> None:
        for percept in percepts:
            if literal := percept.literal:
                atom, value = literal
                if atom.name in too_late:
                    self._later.setdefault(atom, (value, self._steps))
                else:
                    self.start.setdefault(atom, value)
            elif type(percept) is And:
                self._note(percept.parts, too_late)
