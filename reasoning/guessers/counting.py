"""Exact chances, where the states that fit the beliefs can be counted within the effort."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from functools import cached_property
from math import inf

import numpy as np

from .. import work
from ..kernel.lawful import lawful_states, positions
from ..kernel.models import listed_models
from ..kernel.states import MAX_LISTED, MatrixStates, States, WithFreeAtoms, unpack
from ..logic.counts import has_count
from ..logic.formula import Atom, Formula, atoms_of
from ..logic.laws import NO_LAWS, Laws
from ..provers.limits import Limits
from .constraints import Constraints, firm_beliefs, firm_literals, law_clauses
from .diagram_counting import counted_on_diagram
from .distributions import Distribution

# Weighing a state costs far more than counting it.
MOST_WEIGHED = 1 << 14
_MOST_OPEN_ATOMS = MAX_LISTED.bit_length() - 1
# Without a count among the beliefs, a diagram that is larger than this seldom gets finished.
_SHORT_DIAGRAM = 1_500

_Counter = Callable[[Laws, Constraints, Limits], Distribution | None]


class Counts:
    """Counts all the states that fit, or else those of the part that a question is about.

    A count that the limits did not allow is tried again once they are twice as wide.
    """

    def __init__(self, laws: Laws, constraints: Constraints) -> None:
        self._laws, self._constraints = laws, constraints
        self._distributions: dict[object, Distribution] = {}
        self._refused_at: dict[object, float] = {}

    def exact_for(self, question: Formula | None, limits: Limits) -> Distribution | None:
        """The exact distribution for this question or, for None, for any, within the limits."""
        laws = self._laws
        # Laws with rates come in many small sets, which are not worth listing one by one.
        is_listed = not (laws.rates and laws.atoms)
        if is_listed and (whole := self._tried("whole", counted, laws, self._constraints, limits)):
            return whole
        if laws.prior:
            return None  # It may link any atom to any other, and weigh states in any way.
        part = None if question is None else self._part_about(question)
        near = part is not None and self._tried(frozenset(part), counted, NO_LAWS, part, limits)
        return near or self._tried("diagram", _on_diagram, laws, self._all, limits)

    def _tried(
        self, key: object, count: _Counter, laws: Laws, given: Constraints, limits: Limits
    ) -> Distribution | None:
        if key not in self._distributions and limits.left > 2 * self._refused_at.get(key, 0):
            self._refused_at[key] = limits.left
            if not limits.exhausted() and (distribution := count(laws, given, limits)):
                self._distributions[key] = distribution
        return self._distributions.get(key)

    def _part_about(self, question: Formula) -> Constraints | None:
        """The beliefs and laws linked to the question by unknown atoms, if they are few."""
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
        for formula, penalty in self._all.items():
            for atom in formula.atoms:
                if atom not in self._known or len(formula.atoms) == 1:
                    links[atom][formula] = penalty
        return links


def listed_states(
    laws: Laws, known: dict[Atom, bool], formulas: Iterable[Formula]
) -> tuple[States, Container[Atom]] | None:
    """All lawful states that may fit the known literals, if they are few, and their atoms.

    Those are the atoms of the laws and of the formulas.
    """
    lawful = laws.shared(positions)
    states = lawful_states(laws, {atom: known[atom] for atom in known if atom in lawful}, 1, 0)
    if not states.exhaustive:
        return None
    free = [atom for atom in atoms_of(formulas) if atom not in lawful]
    coins = sum(atom not in known for atom in free)
    if coins and states.count << coins > MAX_LISTED:
        return None
    return (WithFreeAtoms(states, free, known), {*lawful, *free}) if free else (states, lawful)


def counted(laws: Laws, constraints: Constraints, limits: Limits) -> Distribution | None:
    """All the states, if the prior can list those that fit the believed literals."""
    if not limits.take(work.COUNT + len(constraints) * work.COUNTED_BELIEF):
        return None
    listed = listed_states(laws, firm_literals(constraints), constraints)
    return listed and _weighed(*listed, constraints, limits)


def counted_by_solver(laws: Laws, constraints: Constraints, limits: Limits) -> Distribution | None:
    """Like `counted`, but a SAT solver lists the states. That is slower, but needs no prior."""
    firm = firm_beliefs(constraints)
    atoms = atoms_of([*laws.atoms, *constraints])
    models = listed_models(Laws([*laws, *firm], atoms), limits)
    if models is None or not len(models):
        return None
    columns = {atom: place for place, atom in enumerate(atoms)}
    return _weighed(MatrixStates(models, columns, exhaustive=True), columns, constraints, limits)


def _on_diagram(laws: Laws, constraints: Constraints, limits: Limits) -> Distribution | None:
    with limits.at_most(inf if any(map(has_count, constraints)) else _SHORT_DIAGRAM):
        return counted_on_diagram(laws, constraints, limits)


def _weighed(
    states: States, atoms: Container[Atom], constraints: Constraints, limits: Limits
) -> Distribution | None:
    if not limits.take(work.evaluating(sum(one.size + 1 for one in constraints), states.count)):
        return None
    mask = states.everywhere
    for belief in firm_beliefs(constraints):
        # A belief that contradicts the earlier ones is passed over.
        mask = mask & states.where(belief) or mask
    doubted = {belief: penalty for belief, penalty in constraints.items() if penalty < inf}
    if not doubted:
        return Distribution(states, atoms, mask)
    fitting = mask.bit_count()
    selecting = len(atoms_of(doubted)) * (work.SELECTED_ATOM + fitting * work.WEIGHED_STATE)
    weighing = work.COUNT + states.count * work.WEIGHED_STATE + selecting
    if fitting > MOST_WEIGHED or not limits.take(weighing):
        return None
    states = states.select(np.flatnonzero(unpack([mask], states.count)[0].view(bool)), True)
    rewards = np.array(list(doubted.values())) @ unpack(
        list(map(states.where, doubted)), states.count
    )
    weights = np.exp(rewards - rewards.max())
    return Distribution(states, atoms, weights=weights / weights.sum())
