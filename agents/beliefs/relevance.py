"""Finds the laws and beliefs that are connected to some atoms, so that the rest costs nothing."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from functools import lru_cache
from typing import NamedTuple

from ...reasoning.logic.formula import Atom, Formula, Iff, conjuncts, labelled
from ...reasoning.logic.laws import Law, Laws
from .base import Beliefs

_LAW_SETS_KEPT = 256


class Part(NamedTuple):
    """Some of the laws and beliefs, in their own order, and the atoms that they leave open."""

    laws: Laws
    beliefs: tuple[Formula, ...]
    open_atoms: tuple[Atom, ...]


class LawGraph:
    """The laws by the atoms that they mention. Get it with `laws.shared(LawGraph)`."""

    def __init__(self, laws: Laws) -> None:
        self._laws = [Law(law.name, part) for law in laws for part in conjuncts(law.formula)]
        self._rates = laws.rates
        self._about: defaultdict[Atom, list[int]] = defaultdict(list)
        for number, law in enumerate(self._laws):
            for atom in law.formula.atoms:
                self._about[atom].append(number)
        mentions = Counter({atom: len(numbers) for atom, numbers in self._about.items()})
        self._defines = [_defined_atom(law.formula, mentions) for law in self._laws]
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
        held: set[Formula] = set()
        for atom in waiting:
            value = beliefs.value(atom)
            if value is None:
                open_atoms.append(atom)
            else:
                held.add(labelled(atom, value))
                if value and atom in doubted and ~atom in beliefs:
                    held.add(~atom)
            if distances[atom] == horizon or not (value is None or atom in doubted):
                continue
            links = [formula for formula in beliefs.compounds_about(atom) if formula not in held]
            held.update(links)
            for number in self._about.get(atom, ()):
                if number not in laws and self._matters(number, distances, beliefs):
                    laws.add(number)
                    links.append(self._laws[number].formula)
            for formula in links:
                for other in formula.atoms:
                    if other not in distances:
                        distances[other] = distances[atom] + 1
                        waiting.append(other)
        in_order = tuple(sorted(held, key=beliefs.rank))
        return Part(self._subset(tuple(sorted(laws))), in_order, tuple(open_atoms))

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

    def _new_subset(self, numbers: tuple[int, ...]) -> Laws:
        return Laws([self._laws[number] for number in numbers], rates=self._rates)


def _defined_atom(law: Formula, mentions: Counter[Atom]) -> Atom | None:
    if type(law) is Iff:
        for head, body in (law.parts, law.parts[::-1]):
            if type(head) is Atom and mentions[head] == 1 and head not in body.atoms:
                return head
    return None
