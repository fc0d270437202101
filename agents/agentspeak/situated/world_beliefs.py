"""A program's view of the beliefs about the world, which are kept in the agent's mental state."""

from __future__ import annotations

from collections.abc import Iterator

from ....reasoning.logic.formula import Formula
from ....reasoning.logic.terms import (
    Bindings,
    Structure,
    Term,
    Var,
    annotation_set,
    is_ground,
    substitute,
)
from ....reasoning.logic.unification import unifiable, unify
from ...beliefs.base import NOTE, Belief
from ...state import MentalState
from ..language.syntax import Atom, bare, is_source, source
from .vocabulary import name_of, respelt, vocabulary_of


class WorldBeliefs:
    """Shows formulas as literals with sources, and makes a program's updates to them."""

    def __init__(self, state: MentalState) -> None:
        self._state = state
        self.own_names: set[tuple[str, int]] = set()
        """The predicates that the program has rules for."""
        self.beliefs, self.vocabulary = state.beliefs, vocabulary_of(state.rules)

    def covers(self, literal: Structure) -> bool:
        """Whether its predicate is the world's. A program's own rule wins over an alias."""
        name, arity = name_of(literal), len(literal.args)
        if (name, arity) in self.vocabulary.aliases:
            return (literal.functor, arity) not in self.own_names
        return self.vocabulary.has(name, arity)

    def meaning(self, term: Term) -> Formula | None:
        """What a literal says of the world, if it is a ground one about that."""
        covered = type(term) in (Structure, Atom) and self.covers(term)
        return self.vocabulary.formula(term) if covered else None

    def source(self, belief: Belief) -> Structure:
        """Every sense counts as `percept`, and background knowledge as `self`."""
        name = belief.source
        if name in (NOTE, "background", self._state.name):
            return source(Atom("self"))
        return source(Atom(name if name in self._state.trust else "percept"))

    def literals(self, formula: Formula) -> list[Structure]:
        return [one for one in self.vocabulary.literals(formula) if self.covers(one)]

    def stored(self, pattern: Term) -> Iterator[tuple[Structure, Formula]]:
        """The held literals that fit a pattern's arguments, latest first, with their meanings."""
        if not isinstance(pattern, Structure):
            held = [(one, formula) for formula in self._latest() for one in self.literals(formula)]
        elif not self.covers(pattern):
            return
        elif all(map(is_ground, pattern.args)):
            held = list(self.vocabulary.instances(pattern))
        else:
            name = pattern.functor.lower(), len(pattern.args)
            held = [
                (respelt(literal, pattern), formula)
                for formula in self._latest()
                for literal in self.vocabulary.literals(formula)
                if (literal.functor, len(literal.args)) == name
            ]
        wanted = bare(pattern) if isinstance(pattern, Structure) else Var()
        for literal, formula in held:
            if not unifiable(wanted, literal, {}):
                continue
            if reports := self.beliefs.sources(formula).values():
                sources = annotation_set(map(self.source, reports))
                yield Structure(literal.functor, literal.args, sources), formula

    def _latest(self) -> list[Formula]:
        return self.beliefs.formulas()[::-1]

    def add(self, literal: Structure, formula: Formula) -> bool:
        """Believe it, as a note or on a teammate's word. Return whether it is news."""
        state, was_held = self._state, formula in self.beliefs
        named = (
            str(one.args[0]).partition("[")[0] for one in literal.annots.items if is_source(one)
        )
        sender = next((name for name in named if name in state.trust), None)
        trust = state.trust[sender] if sender else 1.0
        state.reviser.take_in([Belief(formula, sender or NOTE, state.clock, trust)])
        return not was_held and formula in self.beliefs

    def remove(self, pattern: Structure, bindings: Bindings) -> tuple[Structure, Formula] | None:
        """Drop the first belief that matches, sources and all."""
        for literal, formula in self.stored(pattern):
            if unify(pattern, literal, bindings):
                self._state.reviser.retract(formula)
                return substitute(pattern, bindings), formula
        return None
