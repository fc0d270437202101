"""The beliefs in clause form, after unit propagation together with the laws."""

from __future__ import annotations

from itertools import chain

from ...logic.clauses import Clause, ClauseForm
from ...logic.evaluation import holds
from ...logic.formula import Atom, Formula, Or, atoms_of
from .propagation import LawIndex, Propagator


class Premises:
    """`root` holds the laws and beliefs after unit propagation. Questions never change it.

    `last` is only a cache of clauses: the result is the same without it.
    """

    def __init__(
        self, index: LawIndex, beliefs: tuple[Formula, ...], last: Premises | None = None
    ) -> None:
        self.beliefs = beliefs
        known = index.laws.form.literals
        others = [belief for belief in beliefs if belief not in known]
        if last and list(last._clauses) == others:
            self.form, self._clauses, self._definitions = (
                last.form,
                last._clauses,
                last._definitions,
            )
        else:
            self._encode(index, others, last._clauses if last else {})
        self.sources: dict[Clause, Formula] = {}
        for belief in beliefs:
            for clause in [(known[belief],)] if belief in known else self._clauses[belief]:
                self.sources.setdefault(clause, belief)
        longer = list(self._definitions)

        # Units are propagated first, so that the longer clauses that they satisfy need no watches.
        self.root = root = Propagator(index, self.form.variables)
        for clause in self.sources:
            if len(clause) == 1:
                root.add(clause)
            else:
                longer.append(clause)
        root.propagate_all()
        for clause in longer:
            root.add(clause)
        self.first_law = len(root.clauses)
        for clause in index.others:
            root.add(clause)
        root.propagate_all()

    def _encode(
        self, index: LawIndex, beliefs: list[Formula], cached: dict[Formula, list[Clause]]
    ) -> None:
        """Write the clauses of beliefs that are no literals of the laws."""
        self.form, known = ClauseForm(index.laws.form), index.laws.form.literals
        self._clauses: dict[Formula, list[Clause]] = {}
        for belief in beliefs:
            is_plain = type(belief) is Or and all(map(known.__contains__, belief.parts))
            self._clauses[belief] = (is_plain and cached.get(belief)) or self.form.clauses(belief)
        self._definitions = self.form.definitions()

    def absorb(self, beliefs: tuple[Formula, ...]) -> bool:
        """Take on a longer list of beliefs as it is, if that says nothing new.

        So it is once propagation has settled the whole state, and the news is true in it. Without
        this, an agent that goes on learning would pay ever more for each question.
        """
        count, value, find = len(self.beliefs), self.root.value, self.form.find
        vocabulary = self.root.index.laws.vocabulary
        if len(beliefs) <= count or self.root.contradiction or not vocabulary:
            return False
        state: dict[Atom, bool] = {}
        for atom in chain(vocabulary, atoms_of(beliefs[count:])):
            if (literal := find(atom)) is None or (truth := value[literal]) is None:
                return False
            state[atom] = truth
        true = {atom for atom in state if state[atom]}
        if beliefs[:count] != self.beliefs or not all(holds(one, true) for one in beliefs[count:]):
            return False
        self.beliefs = beliefs
        return True
