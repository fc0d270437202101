"""A program's view of the beliefs about the world, which are kept in the agent's mental state."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ....reasoning.logic.formula import Formula
from ...beliefs.base import NOTE, Belief
from ...state import MentalState
from ..language.program import Program
from ..language.syntax import Atom, bare, is_source, source
from ..language.terms import Bindings, Structure, Term, Var, annotation_set, is_ground, substitute
from ..language.unification import unifiable, unify
from .vocabulary import key_of, predicate_of, respelt, vocabulary_of


class WorldBeliefs:
    """Shows formulas as literals with sources, and makes a program's updates to them."""

    def __init__(self, state: MentalState, program: Program) -> None:
        self._state = state
        self.own_names: set[tuple[str, int]] = set()
        """The predicates that the program has rules for."""
        self.beliefs, self.vocabulary = state.beliefs, vocabulary_of(state.rules, program)
        self._indexes: dict[Any, dict[Any, list[tuple[Structure, Formula]]]] = {}
        self._indexed_at = -1

    def covers(self, literal: Structure) -> bool:
        """Whether its predicate is the world's. A program's own rule wins over an alias."""
        name, arity = predicate_of(literal), len(literal.args)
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
            held = ((respelt(one, pattern), formula) for one, formula in self._fitting(pattern))
        wanted = bare(pattern) if isinstance(pattern, Structure) else Var()
        for literal, formula in held:
            if not unifiable(wanted, literal, {}):
                continue
            if reports := self.beliefs.sources(formula).values():
                sources = annotation_set(map(self.source, reports))
                yield Structure(literal.functor, literal.args, sources), formula

    def _fitting(self, pattern: Structure) -> list[tuple[Structure, Formula]]:
        """The held literals with a pattern's ground arguments, by an index on those."""
        if self._indexed_at != self.beliefs.version:
            self._indexes, self._indexed_at = {}, self.beliefs.version
        places = tuple(place for place, arg in enumerate(pattern.args) if is_ground(arg))
        name = pattern.functor.lower(), len(pattern.args)
        if (index := self._indexes.get((name, places))) is None:
            index = self._indexes[name, places] = {}
            for formula in self._latest():
                for one in self.vocabulary.literals(formula):
                    if (one.functor.lower(), len(one.args)) == name:
                        key = tuple(key_of(one.args[place]) for place in places)
                        index.setdefault(key, []).append((one, formula))
        return index.get(tuple(key_of(pattern.args[place]) for place in places), [])

    def learn_names(self, belief: Belief) -> Iterator[str]:
        """Take the world's spellings from a belief, and yield a warning for each surprise."""
        spelling, is_told = self.vocabulary.spelling, belief.source in self._state.trust
        if belief.source == NOTE or not self._state.rules.speaks_of(belief.formula):
            return
        for word in (word for atom in belief.formula.atoms for word in atom.args):
            if is_told:
                spelling.suggest(word)
            elif assumed := spelling.learn(word):
                yield (
                    f"{assumed} was used before the model had shown that it spells it {word}: "
                    f'write "{word}", or list it in the objects of the Environment'
                )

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
