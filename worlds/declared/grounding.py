"""Fills in the variables of operators, in each way that the facts which never change allow."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from math import inf, prod
from numbers import Real
from typing import Any

from ...reasoning.errors import InputError, about
from ...reasoning.logic.evaluation import substitute
from ...reasoning.logic.formula import (
    FALSE,
    TRUE,
    And,
    Atom,
    Formula,
    Implies,
    as_literal,
    atoms_of,
    conjuncts,
)
from ...reasoning.logic.parser import parse_as_written
from ...reasoning.logic.quantifiers import Arguments, grounded_size, instance
from ..arguments import spelt
from .operators import Effect, GroundOperator, Operator, Operators

MAX_ACTIONS = 200_000
MAX_SIZE = 5_000_000
"""The limit on the atoms and connectives of all the ground operators."""
_MOST_CHOICES_TESTED = 5_000_000

Binding = dict[str, Arguments]


class Statics:
    """The values that are known at the start, of predicates that no operator changes."""

    def __init__(
        self, changed: Iterable[str], true: Iterable[Atom], unknown: Iterable[Atom]
    ) -> None:
        self._changed = set(changed)
        self._values: dict[Atom, Formula] = {atom: atom for atom in unknown}
        self._values |= dict.fromkeys(true, TRUE)

    def covers(self, formula: Formula) -> bool:
        return type(formula) is Atom and formula.name not in self._changed

    def get(self, atom: Atom, default: Formula) -> Formula:
        return default if atom.name in self._changed else self._values.get(atom, FALSE)

    def candidates(self, pattern: Atom) -> list[Atom]:
        """The atoms of the pattern's predicate that may be true."""
        shape = pattern.name, len(pattern.args)
        return [atom for atom in self._values if (atom.name, len(atom.args)) == shape]


class Schema:
    """An operator, with its formulas read and the objects of each variable listed."""

    def __init__(self, operator: Operator, objects: Sequence[Any]) -> None:
        if not isinstance(operator, Operator):
            raise InputError(f"operators: expected an Operator; got {operator!r:.60}")
        self.operator, self.variables = operator, operator.variables
        self._domain = list(map(spelt, objects))
        with about(f"the operator {operator.name}"):
            self.needs, self.effect, self.observes = (
                self._read(part) for part in ("needs", "effect", "observes")
            )
            if stray := [name for name in operator.among if name not in self.variables]:
                raise InputError(f"among: {stray[0]!r} is not one of its variables")
            if len(set(self.variables)) < len(self.variables):
                raise InputError("a variable is listed twice")
            if self.variables and not objects and not operator.among:
                raise InputError("its variables need objects to stand for, and none are given")
        self.choices = {
            name: {spelt(one): one for one in operator.among.get(name, objects)}
            for name in self.variables
        }
        parts = (self.needs, self.effect, self.observes)
        self.size = sum(grounded_size(part, len(objects)) for part in parts)

    def changed(self) -> Iterator[str]:
        """The predicates that it has an effect on."""
        pending = [self.effect]
        while pending:
            part = pending.pop()
            pending += part.parts[-1:] if type(part) is Implies else part.parts
            if type(part) is Atom:
                yield part.name

    def bindings(self, statics: Statics | None) -> list[Binding]:
        """Each choice of objects that `where` and its static needs do not rule out."""
        rows, where = self._joined(statics), self.operator.where
        free = [name for name in self.variables if rows and name not in rows[0]]
        count = len(rows) * prod(len(self.choices[name]) for name in free)
        self._check(count, _MOST_CHOICES_TESTED if where else MAX_ACTIONS)
        rests = product(*(self.choices[name] for name in free))
        whole = (row | dict(zip(free, rest, strict=True)) for rest in rests for row in rows)
        return [one for one in whole if where is None or where(*self._objects(one))]

    def ground(self, binding: Binding, constants: Any) -> GroundOperator | None:
        """The operator for these objects, unless its needs can never hold."""
        needs = substitute(instance(self.needs, binding, self._domain), constants)
        if needs is FALSE:
            return None
        effects = _effects(instance(self.effect, binding, self._domain), TRUE, constants)
        observes = instance(self.observes, binding, self._domain)
        if any(type(one) is not Atom and one is not TRUE for one in conjuncts(observes)):
            raise InputError(f"observes: expected atoms joined by &; got {observes}")
        objects, cost = self._objects(binding), self.operator.cost
        cost = cost(*objects) if callable(cost) else cost
        if not (cost is None or (isinstance(cost, Real) and 0 <= cost < inf)):
            raise InputError(f"cost: expected a number, 0 or more; got {cost!r:.60}")
        words = sum(map(binding.__getitem__, self.variables), ())
        parts = needs, tuple(effects), observes.atoms, cost and float(cost)
        return GroundOperator(self.operator.name, objects, words, *parts)

    def _objects(self, binding: Binding) -> tuple[Any, ...]:
        return tuple(self.choices[name][binding[name]] for name in self.variables)

    def _read(self, part: str) -> Formula:
        given = getattr(self.operator, part)
        if isinstance(given, Formula):
            return given
        with about(part):
            if not isinstance(given, str):
                raise InputError(f"expected a formula or its text; got {given!r:.60}")
            return parse_as_written(given, self.variables)

    def _joined(self, statics: Statics | None) -> list[Binding]:
        """A relational join of its static needs, which is far smaller than every choice."""
        rows: list[Binding] = [{}]
        if statics is None or any(len(one) > 1 for some in self.choices.values() for one in some):
            return rows
        patterns = list(atoms_of(filter(statics.covers, conjuncts(self.needs))))
        while patterns and rows:
            bound = rows[0].keys()
            pattern = max(patterns, key=lambda one: (len(bound & one.args), len(one.args)))
            patterns.remove(pattern)
            shared = [name for name in pattern.args if name in bound]
            matches = defaultdict(list)
            for match in self._matches(pattern, statics):
                matches[tuple(match[name] for name in shared)].append(match)
            found = [(row, matches[tuple(row[name] for name in shared)]) for row in rows]
            self._check(sum(len(some) for _, some in found), 5 * MAX_ACTIONS)
            rows = [row | match for row, some in found for match in some]
        return rows

    def _matches(self, pattern: Atom, statics: Statics) -> Iterator[Binding]:
        """The objects for the pattern's variables with which it may be true."""
        for fact in statics.candidates(pattern):
            pairs = list(zip(pattern.args, fact.args, strict=True))
            match = {name: (word,) for name, word in pairs if name in self.choices}
            fits = all(match.get(name, (name,)) == (word,) for name, word in pairs)
            if fits and all(match[name] in self.choices[name] for name in match):
                yield match

    def _check(self, count: int, limit: int) -> None:
        if count > limit:
            raise InputError(
                f"the operator {self.operator.name} has {count:,} choices of objects, and a "
                f"world may have {MAX_ACTIONS:,} actions"
            )


def ground(schemas: Sequence[Schema], statics: Statics | None = None) -> Operators:
    """Every ground operator. Too many are refused before any is made."""
    names = [schema.operator.name for schema in schemas]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"two operators are named {twice[0]}")
    bindings = {schema: schema.bindings(statics) for schema in schemas}
    count = sum(map(len, bindings.values()))
    if count > MAX_ACTIONS:
        raise InputError(f"the operators make {count:,} actions, and the limit is {MAX_ACTIONS:,}")
    if (size := sum(schema.size * len(some) for schema, some in bindings.items())) > MAX_SIZE:
        raise InputError(
            f"the actions have {size:,} atoms and connectives, and the limit is {MAX_SIZE:,}"
        )
    made: list[GroundOperator] = []
    for schema, some in bindings.items():
        with about(f"the operator {schema.operator.name}"):
            made += filter(None, (schema.ground(one, statics or {}) for one in some))
    return Operators(made, names)


def ground_within(
    operators: Iterable[Operator], objects: Sequence[Any], check: Callable[[Formula], Any]
) -> Operators:
    """The ground operators whose atoms pass a world's `check`, as on(A,A) may not."""
    schemas = [Schema(one, objects) for one in operators]
    kept: list[GroundOperator] = []
    faults: dict[str, str] = {}
    for operator in ground(schemas):
        try:
            for atom in operator.atoms:
                check(atom)
            kept.append(operator)
        except InputError as error:
            faults.setdefault(operator.name, error.cause)
    used = {operator.name for operator in kept}
    for name in (name for name in faults if name not in used):
        raise InputError(f"the operator {name}: {faults[name]}")
    return Operators(kept, (schema.operator.name for schema in schemas))


def _effects(
    effect: Formula, condition: Formula, constants: Mapping[Atom, Formula]
) -> Iterator[Effect]:
    if literal := as_literal(effect):
        yield Effect(condition, *literal)
    elif type(effect) is And:
        for part in effect.parts:
            yield from _effects(part, condition, constants)
    elif type(effect) is Implies:
        if (both := substitute(condition & effect.parts[0], constants)) is not FALSE:
            yield from _effects(effect.parts[1], both, constants)
    elif effect is not TRUE:
        raise InputError(f"effect: expected literals, &, -> and forall; got {effect}")
