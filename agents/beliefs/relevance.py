"""Finds the laws and beliefs that are connected to some atoms, so that the rest costs nothing."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from ...reasoning.clock import setting_up
from ...reasoning.logic.counts import at_most
from ...reasoning.logic.formula import Atom, Formula, Iff, Not, as_literal, conjuncts, labelled
from ...reasoning.logic.laws import Law, Laws
from ...worlds.environment.vocabulary import EnvironmentRules
from .base import Beliefs

_LAW_SETS_KEPT = 256

Slot = tuple[str, tuple[str, ...]]
"""A one-valued predicate, and its arguments before the value."""


class Part(NamedTuple):
    """Some of the laws and beliefs, in their own order, and the atoms that they leave open."""

    laws: Laws
    beliefs: tuple[Formula, ...]
    open_atoms: tuple[Atom, ...]


class LawGraph:
    """The laws by the atoms that they mention.

    `one_valued` says of some predicates how many of their last arguments are the value. Atoms that
    differ only there are rivals, and a law allows at most one of them.
    """

    def __init__(self, laws: Laws, one_valued: Mapping[str, int] | None = None) -> None:
        self.one_valued = one_valued or {}
        self._laws = [Law(law.name, part) for law in laws for part in conjuncts(law.formula)]
        self._rates = laws.rates
        self._about: defaultdict[Atom, list[int]] = defaultdict(list)
        for number, law in enumerate(self._laws):
            for atom in law.formula.atoms:
                self._about[atom].append(number)
        mentions = Counter({atom: len(numbers) for atom, numbers in self._about.items()})
        self._defines = [_defined_atom(law.formula, mentions) for law in self._laws]
        self._in_slot: defaultdict[Slot | None, list[Atom]] = defaultdict(list)
        for atom in self._about if self.one_valued else ():
            self._in_slot[self.slot(atom)].append(atom)
        self._subset = lru_cache(_LAW_SETS_KEPT)(self._new_subset)

    def part(
        self,
        atoms: Iterable[Atom],
        beliefs: Beliefs,
        horizon: int | None = None,
        doubted: Container[Atom] = (),
    ) -> Part:
        """All that is within `horizon` links of the atoms, where a law or belief is one link.

        The search stops at an atom whose value is believed, unless that is `doubted`: given its
        value, what lies beyond says nothing of this side.
        """
        distances = dict.fromkeys(atoms, 0)
        waiting, open_atoms = list(distances), []
        laws: set[int] = set()
        held: dict[Formula, None] = {}
        for atom in waiting:
            value = beliefs.value(atom)
            if value is None:
                open_atoms.append(atom)
            else:
                held[labelled(atom, value)] = None
                if value and atom in doubted and ~atom in beliefs:
                    held[~atom] = None
            if distances[atom] == horizon or not (value is None or atom in doubted):
                continue
            links = [formula for formula in beliefs.compounds_about(atom) if formula not in held]
            held.update(dict.fromkeys(links))
            for number in self._about.get(atom, ()):
                if number not in laws and self._matters(number, distances, beliefs):
                    laws.add(number)
                    links.append(self._laws[number].formula)
            if self.one_valued:
                links += self.rivals(atom, beliefs)
            for formula in links:
                for other in formula.atoms:
                    if other not in distances:
                        distances[other] = distances[atom] + 1
                        waiting.append(other)
        in_order = tuple(sorted(held, key=beliefs.rank))
        groups = self._rival_groups(distances) if self.one_valued else ()
        return Part(self._subset(tuple(sorted(laws)), groups), in_order, tuple(open_atoms))

    def rivals(self, atom: Atom, beliefs: Beliefs) -> list[Atom]:
        """The other values of a one-valued atom that are believed, or that a law or belief has."""
        if (slot := self.slot(atom)) is None:
            return []
        believed = (
            one for one in beliefs.formulas() if type(one) is not Not or not as_literal(one)
        )
        named = (one for formula in believed for one in formula.atoms if one.name == atom.name)
        found = *self._in_slot.get(slot, ()), *(one for one in named if self.slot(one) == slot)
        return [one for one in dict.fromkeys(found) if one is not atom]

    def slot(self, atom: Atom) -> Slot | None:
        """What the atom is a value of, if its predicate is one-valued."""
        width = self.one_valued.get(atom.name)
        return None if width is None else (atom.name, atom.args[:-width])

    def mentions(self, atom: Atom) -> bool:
        """Whether any law is about this atom."""
        return atom in self._about

    def defines(self, atom: Atom) -> bool:
        """Whether the only law about this atom is its definition."""
        return any(self._defines[number] is atom for number in self._about.get(atom, ()))

    def _matters(self, number: int, asked: Container[Atom], beliefs: Beliefs) -> bool:
        """A law such as `smoke <-> fire | …` rules nothing out until smoke is sensed or asked."""
        atom = self._defines[number]
        if atom is None or atom in asked:
            return True
        return beliefs.value(atom) is not None or bool(beliefs.compounds_about(atom))

    def _rival_groups(self, atoms: Iterable[Atom]) -> tuple[tuple[Atom, ...], ...]:
        groups: defaultdict[Slot | None, list[Atom]] = defaultdict(list)
        for atom in sorted((one for one in atoms if one.name in self.one_valued), key=str):
            groups[self.slot(atom)].append(atom)
        return tuple(tuple(group) for group in groups.values() if len(group) > 1)

    def _new_subset(self, numbers: tuple[int, ...], groups: tuple[tuple[Atom, ...], ...]) -> Laws:
        single = (Law(f"{one[0].name} has one value at a time", at_most(1, one)) for one in groups)
        return Laws([*(self._laws[number] for number in numbers), *single], rates=self._rates)


def law_graph(rules: EnvironmentRules) -> LawGraph:
    """The graph that the agents of an `Environment` share."""
    if "_law_graph" not in vars(rules):
        with setting_up():
            vars(rules)["_law_graph"] = LawGraph(rules.laws, rules.one_valued)
    return vars(rules)["_law_graph"]


def _defined_atom(law: Formula, mentions: Counter[Atom]) -> Atom | None:
    if type(law) is Iff:
        for head, body in (law.parts, law.parts[::-1]):
            if type(head) is Atom and mentions[head] == 1 and head not in body.atoms:
                return head
    return None
