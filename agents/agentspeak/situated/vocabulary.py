"""Translates between a program's literals and a world's formulas. Case makes no difference."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import islice, product
from typing import Any

from ....reasoning.errors import InputError
from ....reasoning.logic import formula as logic
from ....reasoning.logic.formula import Formula, all_of, any_of, as_literal, negate
from ....worlds.arguments import flattened
from ....worlds.environment.vocabulary import EnvironmentRules
from ....worlds.rules import Rules
from ..language.program import Program
from ..language.syntax import FALSE, TRUE, And, Atom, Not, Or
from ..language.terms import ListTerm, Structure, Term, is_ground
from .spelling import Spelling, unquoted

Key = tuple[str, ...]


def key_of(term: Term) -> str:
    return unquoted(term).lower()


def _lowered(words: Iterable[Any]) -> Key:
    return tuple(str(word).lower() for word in words)


def predicate_of(literal: Structure) -> str:
    return literal.functor.removeprefix("~").lower()


def vocabulary_of(rules: Rules, program: Program) -> Vocabulary:
    """The vocabulary that the agents with this program share."""
    made = vars(rules).setdefault("_vocabularies", {})
    if id(program) not in made:
        kind: Any = _OpenVocabulary if isinstance(rules, EnvironmentRules) else Vocabulary
        made[id(program)] = program, kind(rules, program)
    return made[id(program)][1]


class Vocabulary:
    """The predicates of a world whose atoms are listed, and its aliases such as `clear`."""

    def __init__(self, rules: Rules, program: Program, predicates: Iterable[str] = ()) -> None:
        self._instances: dict[tuple[str, int], dict[Key, Formula]] = {}
        self._aliased: dict[Formula, list[logic.Atom]] = {}
        self._fitting: dict[Any, dict[Key, list[Key]]] = {}
        for atom in rules.laws.atoms:
            self._add(atom, atom)
        proper = set(self._instances)
        for alias, meaning in rules.aliases().items():
            self._add(alias, meaning)
            self._aliased.setdefault(meaning, []).append(alias)
        self.aliases = self._instances.keys() - proper
        self.spelling = Spelling(program, [*predicates, *(name for name, _ in self._instances)])
        words = (word for atom in (*rules.laws.atoms, *rules.aliases()) for word in atom.args)
        for word in dict.fromkeys((*flattened(rules.objects), *words)):
            self.spelling.learn(word)

    def _add(self, atom: logic.Atom, meaning: Formula) -> None:
        instances = self._instances.setdefault((atom.name.lower(), len(atom.args)), {})
        instances[_lowered(atom.args)] = meaning

    def has(self, name: str, arity: int) -> bool:
        return (name, arity) in self._instances

    def meaning(self, literal: Structure) -> Formula | None:
        """What a literal with ground arguments says of the world, if anything."""
        found = self._find(predicate_of(literal), literal.args)
        return negate(found) if found is not None and literal.functor[0] == "~" else found

    def _find(self, name: str, args: tuple[Term, ...]) -> Formula | None:
        return self._instances.get((name, len(args)), {}).get(tuple(map(key_of, args)))

    def _keys(self, name: str, arity: int) -> Iterable[Key]:
        return self._instances.get((name, arity), ())

    def instances(self, pattern: Structure) -> Iterator[tuple[Structure, Formula]]:
        """Each literal about the world that has the pattern's ground arguments, and its meaning."""
        given = {place: key_of(arg) for place, arg in enumerate(pattern.args) if is_ground(arg)}
        is_open = len(given) < len(pattern.args)
        name, arity = predicate_of(pattern), len(pattern.args)
        for key in self._keys_with(name, arity, given) if is_open else [()]:
            args = (
                arg if place in given else self.spelling.term(key[place])
                for place, arg in enumerate(pattern.args)
            )
            instance = Structure(pattern.functor, tuple(args))
            if (meaning := self.meaning(instance)) is not None:
                yield instance, meaning

    def _keys_with(self, name: str, arity: int, given: dict[int, str]) -> list[Key]:
        """The arguments of each instance that has these words at these places."""
        if (index := self._fitting.get((name, arity, *given))) is None:
            index = self._fitting[name, arity, *given] = {}
            for key in self._keys(name, arity):
                index.setdefault(tuple(key[place] for place in given), []).append(key)
        return index.get(tuple(given.values()), [])

    def literals(self, formula: Formula) -> list[Structure]:
        """Each literal that says exactly this: `~covered(a)` and `clear(a)`."""
        found = [(alias, True) for alias in self._aliased.get(formula, ())]
        if literal := as_literal(formula):
            found = [literal, *found, *((one, False) for one in self._aliased.get(~formula, ()))]
        functor, term = self.spelling.functor, self.spelling.term
        return [
            Structure("~" * (not holds) + functor(atom.name), tuple(map(term, atom.args)))
            for atom, holds in found
        ]

    def term(self, formula: Formula) -> Term:
        """A formula as a condition. What a program has no operator for is given as its text."""
        if as_literal(formula):
            return self.literals(formula)[0]
        if isinstance(formula, logic.Constant):
            return TRUE if formula is logic.TRUE else FALSE
        if isinstance(formula, logic.Not):
            return Not("not", (self.term(formula.parts[0]),))
        if not isinstance(formula, logic.And | logic.Or):
            return str(formula)
        kind, sign = (And, "&") if isinstance(formula, logic.And) else (Or, "|")
        parts = map(self.term, reversed(formula.parts))
        return reduce(lambda right, left: kind(sign, (left, right)), parts)

    def formula(self, term: Term) -> Formula | None:
        """What a ground condition, or a list of them, says if it is all about the world."""
        if type(term) in (Structure, Atom):
            return self.meaning(term) if all(map(is_ground, term.args)) else None
        if type(term) not in (And, Or, Not, ListTerm) or not term.ground:
            return None
        parts: list[Any] = list(map(self.formula, term.parts()))
        if not parts or None in parts:
            return None
        if type(term) is Not:
            return negate(parts[0])
        return any_of(parts) if type(term) is Or else all_of(parts)

    def spelt(self, value: Any) -> Any:
        """An argument of an action, with its names as the world spells them."""
        if isinstance(value, list):
            return tuple(map(self.spelt, value))
        return self.spelling.for_action(value) if type(value) is str else value


def respelt(literal: Structure, pattern: Structure) -> Structure:
    """A literal that fits a pattern, with each name spelt as there, so that the two unify."""
    pairs = zip(literal.args, pattern.args, strict=True)
    args = (given if is_ground(given) else own for own, given in pairs)
    return Structure(pattern.functor, tuple(args), literal.annots)


class _OpenVocabulary(Vocabulary):
    """The predicates of a Mesa model. A variable ranges over the cells, or else the objects."""

    def __init__(self, rules: EnvironmentRules, program: Program) -> None:
        super().__init__(rules, program, rules.predicates)
        self._rules = rules
        self._names = {name.lower(): name for name in rules.predicates}

    def has(self, name: str, arity: int) -> bool:
        if name not in self._names:
            return False
        counts, places, _ = self._rules.predicates[self._names[name]]
        return arity == len(next(iter(places))) if places else arity in counts

    def _find(self, name: str, args: tuple[Term, ...]) -> Formula | None:
        if not self.has(name, len(args)):
            return None
        try:
            atom = logic.Atom(self._names[name], *map(self.spelling.in_world, map(unquoted, args)))
        except InputError:
            return None
        return atom if self._rules.speaks_of(atom) else None

    def _keys(self, name: str, arity: int) -> Iterable[Key]:
        places = self._rules.predicates[self._names[name]].places
        if places is not None:
            return sorted(
                filter(places.get, places), key=lambda place: [(len(word), word) for word in place]
            )
        things = [_lowered(flattened([one])) for one in self._rules.objects]
        width = len(things[0]) if things else 1
        joined = (sum(some, ()) for some in product(things, repeat=arity // width))
        return (key for key in islice(joined, 100_000) if len(key) == arity)
