"""Keeps the guessed chances of a one-valued predicate's values from summing past 1."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ...reasoning.guessers.experience import Experience
from ...reasoning.logic.formula import Atom
from ..beliefs.base import Beliefs
from ..beliefs.relevance import LawGraph, Slot


class ValueTotals:
    """The sum of the guesses about each subject's values.

    No law can bound it: the values are listed nowhere, and each has a regression of its own.
    """

    def __init__(self, beliefs: Beliefs, graph: LawGraph) -> None:
        self._beliefs, self._graph = beliefs, graph
        self._met: dict[tuple[str, tuple[str, ...]], int] = {}
        """Each predicate's values that were asked about, with the step from which they count."""
        self._totals: dict[Slot, float] = {}
        self._step = -1

    def expect(self, atoms: Iterable[Atom]) -> None:
        """Count these atoms' values from now on, for every subject."""
        for atom in atoms:
            if self._meet(atom, self._beliefs.now):
                self.clear()

    def clear(self) -> None:
        """Hear that the guesses have changed."""
        self._totals = {}

    def of(self, atom: Atom, experience: Experience, chance: Callable[[Atom], float]) -> float:
        """The sum over the atom and the rivals that are known, or 0 if it can have none."""
        beliefs, graph = self._beliefs, self._graph
        if (slot := graph.slot(atom)) is None:
            return 0.0
        # Not from now: if the sum grew between questions, the first value would seem the likeliest.
        self._meet(atom, beliefs.now + 1)
        if self._step != beliefs.now:
            self._step, self._totals = beliefs.now, {}
        if slot not in self._totals:
            case = atom.args[: experience.case_width]
            columns = (Atom(one.name, *case, *one.args) for one in experience.atoms)
            named = [atom, *graph.rivals(atom, beliefs)]
            named += [one for one in columns if graph.slot(one) == slot]
            met = self._values_met(slot)
            own = dict.fromkeys([*named, *filter(beliefs.is_stale, met)])
            # Nothing tells the others apart, so one guess serves for them all.
            alike = [one for one in met if one not in own and beliefs.value(one) is None]
            self._totals[slot] = sum(map(chance, own)) + len(alike) * sum(map(chance, alike[:1]))
        return self._totals[slot]

    def _meet(self, atom: Atom, step: int) -> bool:
        """Count the atom's value from this step on. Return whether that is sooner than before."""
        if (slot := self._graph.slot(atom)) is None:
            return False
        value = atom.name, atom.args[len(slot[1]) :]
        if is_sooner := step < self._met.get(value, step + 1):
            self._met[value] = step
        return is_sooner

    def _values_met(self, slot: Slot) -> list[Atom]:
        (name, subject), now = slot, self._beliefs.now
        counted = (value for value, step in self._met.items() if step <= now)
        return [Atom(name, *subject, *value) for predicate, value in counted if predicate == name]
