"""Exact chances, where the states that fit the beliefs are few enough to be listed."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property

import numpy as np

from ..kernel.lawful import lawful_states, positions
from ..kernel.models import listed_models
from ..kernel.states import MAX_LISTED, MatrixStates, States, WithFreeAtoms, unpack
from ..logic.formula import Atom, Formula, atoms_of
from ..logic.laws import NO_LAWS, Laws
from .constraints import Constraints, firm_beliefs, firm_literals, law_clauses
from .diagram_vote import counted_on_diagram
from .votes import Vote

# Weighing a state costs far more than counting it.
MOST_WEIGHED = 1 << 14
_MOST_OPEN_ATOMS = MAX_LISTED.bit_length() - 1


class Census:
    """Counts all the states that fit, or else those of the part that a question is about."""

    def __init__(self, laws: Laws, constraints: Constraints) -> None:
        self._laws, self._constraints = laws, constraints
        self.whole = counted(laws, constraints)
        self._parts: dict[frozenset[Formula], Vote | None] = {}

    def vote_on(self, question: Formula) -> Vote | None:
        """The exact vote on this question, or None if there are too many states."""
        if self.whole or (part := self.part_about(question)) is None:
            return self.whole or self.on_diagram
        if (key := frozenset(part)) not in self._parts:
            self._parts[key] = counted(NO_LAWS, part)
        return self._parts[key]

    @cached_property
    def on_diagram(self) -> Vote | None:
        """The exact vote under counts, whose states may be far too many to list."""
        return counted_on_diagram(self._laws, self._all)

    def part_about(self, question: Formula) -> Constraints | None:
        """The beliefs and laws linked to the question by atoms of unknown value, if they are few.

        A prior may link any atom to any other, so with one there are no parts.
        """
        if self._laws.prior:
            return None
        part: Constraints = {}
        reached, waiting, open_atoms = set(question.atoms), list(question.atoms), 0
        while waiting and open_atoms <= _MOST_OPEN_ATOMS:
            links = self._links.get(atom := waiting.pop(), {})
            open_atoms += bool(links) and atom not in self._known
            linked = atoms_of(formula for formula in links if formula not in part)
            part |= links
            waiting += (new := [other for other in linked if other not in reached])
            reached.update(new)
        return part if open_atoms <= _MOST_OPEN_ATOMS else None

    @cached_property
    def _all(self) -> Constraints:
        return self._constraints | self._laws.shared(law_clauses)

    @cached_property
    def _known(self) -> dict[Atom, bool]:
        return firm_literals(self._all)

    @cached_property
    def _links(self) -> dict[Atom, Constraints]:
        """The constraints on each atom. One whose value is known keeps only those on it alone."""
        links: dict[Atom, Constraints] = defaultdict(dict)
        for formula, constraint in self._all.items():
            for atom in formula.atoms:
                if atom not in self._known or len(formula.atoms) == 1:
                    links[atom][formula] = constraint
        return links


def counted(laws: Laws, constraints: Constraints) -> Vote | None:
    """The vote of all the states, if the prior can list those that fit the believed literals."""
    known, lawful_atoms = firm_literals(constraints), laws.shared(positions)
    given = {atom: value for atom, value in known.items() if atom in lawful_atoms}
    states = lawful_states(laws, given, 1, 0)
    if not states.exhaustive:
        return None
    free = [atom for atom in atoms_of(constraints) if atom not in lawful_atoms]
    if not free:
        return _vote(states, lawful_atoms, constraints)
    coins = sum(atom not in known for atom in free)
    if coins and states.count << coins > MAX_LISTED:
        return None
    atoms = lawful_atoms | dict.fromkeys(free, 0)
    return _vote(WithFreeAtoms(states, free, known), atoms, constraints)


def counted_by_solver(laws: Laws, constraints: Constraints) -> Vote | None:
    """Like `counted`, but a SAT solver lists the states. That is slower, but needs no prior."""
    firm = firm_beliefs(constraints)
    atoms = atoms_of([*laws.atoms, *constraints])
    models = listed_models(Laws([*laws, *firm], atoms))
    if models is None or not len(models):
        return None
    columns = {atom: place for place, atom in enumerate(atoms)}
    return _vote(MatrixStates(models, columns, exhaustive=True), columns, constraints)


def _vote(states: States, atoms: dict[Atom, int], constraints: Constraints) -> Vote | None:
    mask = states.everywhere
    for belief in firm_beliefs(constraints):
        # A belief that contradicts the earlier ones is passed over.
        mask = mask & states.where(belief) or mask
    doubted = {belief: one.penalty for belief, one in constraints.items() if one.weight < 1}
    if not doubted:
        return Vote(states, atoms, mask)
    if mask.bit_count() > MOST_WEIGHED:
        return None
    states = states.select(np.flatnonzero(unpack([mask], states.count)[0].view(bool)), True)
    rewards = np.array(list(doubted.values())) @ unpack(
        list(map(states.where, doubted)), states.count
    )
    weights = np.exp(rewards - rewards.max())
    return Vote(states, atoms, weights=weights / weights.sum())
