"""Gives a program the percepts that its world has no word for, as Jason would give them."""

from __future__ import annotations

from collections.abc import Mapping

from ....reasoning.logic.formula import Formula, as_literal, conjuncts
from ..language.syntax import Atom, source
from ..language.terms import Structure
from .agent import SituatedAgent

_PERCEIVED = (source(Atom("percept")),)


class PlainPercepts:
    """Keeps each such literal among the program's beliefs for as long as the agent holds it."""

    def __init__(self, agent: SituatedAgent, terms: Mapping[Formula, Structure]) -> None:
        self._agent, self._terms = agent, terms
        self._given: dict[Formula, Structure] = {}
        self._literals: set[Structure] = set()

    def __contains__(self, literal: Structure) -> bool:
        return literal in self._literals

    def update(self) -> None:
        """Take away what is gone, and then add what is sensed in this step. Each raises events."""
        agent, state = self._agent, self._agent.state
        parts = (part for one in state.journal.percepts for part in conjuncts(one.formula))
        held = (part for part in parts if as_literal(part) and part in state.beliefs)
        sensed = {formula: literal for formula in held if (literal := self._literal(formula))}
        for formula, literal in list(self._given.items()):
            if formula not in state.beliefs or sensed.get(formula, literal) != literal:
                agent.disbelieve(self._given.pop(formula), {})
        for literal in sensed.values():
            agent.believe(literal)
        self._given |= sensed
        self._literals = set(self._given.values())

    def _literal(self, formula: Formula) -> Structure | None:
        if (literal := self._terms.get(formula)) is None:
            world = self._agent.world
            if self._agent.state.rules.speaks_of(formula):
                return None
            for word in formula.atoms[0].args:
                world.vocabulary.spelling.suggest(word)
            if world.covers(literal := world.vocabulary.literals(formula)[0]):
                return None
        return literal.annotated(_PERCEIVED)
