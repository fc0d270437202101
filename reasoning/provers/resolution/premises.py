"""The beliefs in clause form, after unit propagation together with the laws."""

from __future__ import annotations

from ...logic.clauses import Clause, ClauseForm
from ...logic.formula import Formula, Or
from .propagation import LawIndex, Propagator


class Premises:
    """`root` holds the laws and beliefs after unit propagation. Questions never change it.

    `last` is only a cache of clauses: the result is the same without it.
    """

    def __init__(
        self, index: LawIndex, beliefs: tuple[Formula, ...], last: Premises | None = None
    ) -> None:
        self.beliefs = beliefs
        self.form = form = ClauseForm(index.laws.form)
        self.sources: dict[Clause, Formula] = {}
        self._clause_cache: dict[Formula, list[Clause]] = {}
        known, cached = index.laws.form.literals, last._clause_cache if last else {}
        for belief in beliefs:
            if belief in known:
                self.sources.setdefault((known[belief],), belief)
                continue
            clauses = cached.get(belief) or form.clauses(belief)
            if type(belief) is Or and all(map(known.__contains__, belief.parts)):
                self._clause_cache[belief] = clauses
            for clause in clauses:
                self.sources.setdefault(clause, belief)
        longer = form.definitions()

        # Units are propagated first, so that the longer clauses that they satisfy need no watches.
        self.root = root = Propagator(index, form.variables)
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
