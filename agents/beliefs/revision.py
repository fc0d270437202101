"""Keeps beliefs consistent with the laws as news comes in and actions change the world."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ...reasoning.logic.evaluation import substitute
from ...reasoning.logic.formula import FALSE, TRUE, Atom, Formula, conjuncts, labelled
from ...reasoning.provers.consistency import ConsistencyChecker, Witness
from .base import Belief, Beliefs

# Certain beliefs are almost surely consistent, so the solver gets this many times its usual limit.
_EFFORT_WHEN_CERTAIN = 1_000


class Loss(NamedTuple):
    """A belief that was dropped, and why: conflict, doubt, changed, retracted, memory or age."""

    belief: Belief
    reason: str
    against: tuple[Belief, ...] = ()
    """For a conflict, the beliefs that were kept instead."""
    was_news: bool = False
    """It was dropped in the step that it arrived in, so it is not listed as gained."""


class Reviser:
    """Revises a belief base, and records what is gained and lost until `changes` is called."""

    def __init__(self, beliefs: Beliefs, checker: ConsistencyChecker) -> None:
        self.beliefs = beliefs
        self.upkeep_work = 0
        self._checker = checker
        self._witness: Witness | None = None
        self._unchecked: list[Formula] = []
        self._gained: dict[Formula, Belief] = {}
        self._lost: list[Loss] = []

    def changes(self) -> tuple[list[Belief], list[Loss]]:
        """What was gained and lost since the last call. Losses come first in time."""
        gained, lost = list(self._gained.values()), self._lost
        self._gained, self._lost = {}, []
        return gained, lost

    def take_in(self, news: Iterable[Belief]) -> list[Loss]:
        """Add the news, then drop as little as will restore consistency, the lightest first.

        Returns:
            What was dropped, which may include the news itself.
        """
        before = self.beliefs.version
        for belief in news:
            self._add(belief)
        if self.beliefs.version == before or self._fits_last_model() or self._is_one_observation():
            return []
        work = self._checker.work
        by_weight = self.beliefs.heaviest_first()
        effort = _EFFORT_WHEN_CERTAIN if self.beliefs.weight(by_weight[-1]) == 1 else 1
        dropped = self._checker.give_up([belief.formula for belief in by_weight], effort)
        self.upkeep_work += self._checker.work - work
        self._witness = self._checker.witness
        return [
            self._drop(formula, "doubt" if kept is None else "conflict", kept or ())
            for formula, kept in dropped
        ]

    def progress(self, changes: Mapping[Atom, bool]) -> None:
        """Progress the beliefs through an action that gave these atoms new values.

        A belief that mentions one was about its old value, so that value is substituted and the
        rest of the belief is kept.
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
        """Drop each conjunct of the formula that is held."""
        for part in conjuncts(formula):
            if part in self.beliefs:
                self._drop(part, "retracted")

    def forget(self, memory: int | None, max_age: int | None) -> None:
        """Drop the beliefs older than `max_age` steps, then all but the `memory` heaviest."""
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
                        self._unchecked.append(formula)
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

    def _fits_last_model(self) -> bool:
        """Whether the news holds in the last model found. Most does, and then needs no solver."""
        if self._witness and not self._witness.vouches_for(self._unchecked):
            self._witness = None
        self._unchecked = []
        return self._witness is not None

    def _is_one_observation(self) -> bool:
        """Whether every belief was seen for certain in this step, so that they cannot conflict."""
        now = self.beliefs.now
        return all(
            held.source == "sight" and held.step == now and held.trust == 1 for held in self.beliefs
        )
