"""Keeps beliefs consistent with the laws as news comes in and actions change the world."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ...reasoning.logic.evaluation import substitute
from ...reasoning.logic.formula import FALSE, TRUE, Atom, Formula, conjuncts, labelled
from ...reasoning.provers.consistency import ConsistencyChecker, Witness
from .base import Belief, Beliefs

# Beliefs that are all certain should not conflict, so a model of them is worth a long search.
_PATIENCE_WHEN_CERTAIN = 1_000


class Loss(NamedTuple):
    """A belief that went, and why: conflict, doubt, changed, retracted, memory or age."""

    belief: Belief
    reason: str
    against: tuple[Belief, ...] = ()
    """For a conflict, the beliefs that were kept instead."""
    was_news: bool = False
    """It went as soon as it came, so it was never listed as gained."""


class Reviser:
    """Changes a store of beliefs, and lists what was gained and lost until `changes` is called."""

    def __init__(self, beliefs: Beliefs, checker: ConsistencyChecker) -> None:
        self.beliefs = beliefs
        self.upkeep_work = 0
        self._checker = checker
        self._witness: Witness | None = None
        self._unvouched: list[Formula] = []
        self._gained: dict[Formula, Belief] = {}
        self._lost: list[Loss] = []

    def changes(self) -> tuple[list[Belief], list[Loss]]:
        """What was gained and lost since the last call. Losses come first in time."""
        gained, lost = list(self._gained.values()), self._lost
        self._gained, self._lost = {}, []
        return gained, lost

    def take_in(self, news: Iterable[Belief]) -> list[Loss]:
        """Add the news, then give up as little as will restore consistency, the lightest first.

        The news itself may be what is given up.
        """
        before = self.beliefs.version
        for belief in news:
            self._add(belief)
        if self.beliefs.version == before or self._vouched_for() or self._seen_at_a_glance():
            return []
        work = self._checker.work
        by_worth = self.beliefs.heaviest_first()
        patience = _PATIENCE_WHEN_CERTAIN if self.beliefs.weight(by_worth[-1]) == 1 else 1
        dropped = self._checker.give_up([belief.formula for belief in by_worth], patience)
        self.upkeep_work += self._checker.work - work
        self._witness = self._checker.witness
        return [
            self._drop(formula, "doubt" if kept is None else "conflict", kept or ())
            for formula, kept in dropped
        ]

    def progress(self, changes: Mapping[Atom, bool]) -> None:
        """Follow an action that flipped these atoms, without throwing any clue away.

        Each belief was about the old values, so with those written in it is still true.
        """
        old_values = {atom: FALSE if new else TRUE for atom, new in changes.items()}
        touched = old_values.keys()
        outdated = [held for held in self.beliefs if not touched.isdisjoint(held.formula.atoms)]
        for belief in outdated:
            self._drop(belief.formula, "changed")
        for belief in outdated:
            rest = substitute(belief.formula, old_values)
            if rest is not FALSE:
                self._add(belief._replace(formula=rest))
        for atom, value in changes.items():
            self._add(Belief(labelled(atom, value), "action", self.beliefs.now))

    def retract(self, formula: Formula) -> None:
        for part in conjuncts(formula):
            if part in self.beliefs:
                self._drop(part, "retracted")

    def forget(self, memory: int | None, max_age: int | None) -> None:
        """Drop what is too old, then the lightest of what does not fit."""
        if max_age is not None:
            for belief in list(self.beliefs):
                if self.beliefs.now - belief.step > max_age:
                    self._drop(belief.formula, "age")
        if memory is not None and len(self.beliefs) > memory:
            for belief in self.beliefs.heaviest_first()[memory:]:
                self._drop(belief.formula, "memory")

    def _add(self, belief: Belief) -> None:
        for formula in conjuncts(belief.formula):
            part = belief if formula is belief.formula else belief._replace(formula=formula)
            held = self.beliefs.get(formula)
            if held is None:
                if formula is not TRUE:
                    self.beliefs.put(part)
                    self._gained[formula] = part
                    if self._witness:
                        self._unvouched.append(formula)
            elif self.beliefs.weight(part) >= self.beliefs.weight(held):
                self.beliefs.put(part)

    def _drop(self, formula: Formula, reason: str, against: Iterable[Formula] = ()) -> Loss:
        belief = self.beliefs.get(formula)
        assert belief is not None
        kept = tuple(filter(None, map(self.beliefs.get, against)))
        loss = Loss(belief, reason, kept, self._gained.pop(formula, None) is not None)
        self.beliefs.remove(formula)
        self._lost.append(loss)
        return loss

    def _vouched_for(self) -> bool:
        """Most news fits the state that showed the earlier beliefs to be consistent."""
        if self._witness and not self._witness.vouches_for(self._unvouched):
            self._witness = None
        self._unvouched = []
        return self._witness is not None

    def _seen_at_a_glance(self) -> bool:
        """What a faultless eye sees at one moment is one state, so it needs no solver."""
        now = self.beliefs.now
        return all(
            held.source == "sight" and held.step == now and held.trust == 1 for held in self.beliefs
        )
