"""Upkeep: one list of beliefs in clause form, propagated together with the laws."""

from __future__ import annotations

from ...logic.clauses import Clause, ClauseForm
from ...logic.formula import Formula, Or
from .propagation import LawIndex, Propagator


class Premises:
    """The laws and beliefs after unit propagation, in `root`. Questions never change it.

    `last` only saves writing the same clauses again: the result is the same without it.
    """

    def __init__(
        self, index: LawIndex, beliefs: tuple[Formula, ...], last: Premises | None = None
    ) -> None:
        self.beliefs = beliefs
        self.form = form = ClauseForm(index.laws.form)
        self.sources: dict[Clause, Formula] = {}
        self._clues: dict[Formula, list[Clause]] = {}
        known, old_clues = index.laws.form.literals, last._clues if last else {}
        for belief in beliefs:
            if belief in known:
                self.sources.setdefault((known[belief],), belief)
                continue
            clauses = old_clues.get(belief) or form.clauses(belief)
            if type(belief) is Or and all(map(known.__contains__, belief.parts)):
                self._clues[belief] = clauses
            for clause in clauses:
                self.sources.setdefault(clause, belief)
        longer = form.definitions()

        # The longer clauses come late, when most are satisfied and need no watches.
        self.root = root = Propagator(index, form.variables)
        for clause in self.sources:
            if len(clause) == 1:
                root.add(clause)
            else:
                longer.append(clause)
        root.saturate()
        for clause in longer:
            root.add(clause)
        self.first_law = len(root.clauses)
        for clause in index.others:
            root.add(clause)
        root.saturate()
