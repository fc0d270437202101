"""`forall` and `exists` over a finite list of objects, and their grounding.

A quantified formula is only a way of writing. `ground` turns it into a conjunction or disjunction
of its instances, and that is all that the reasoners and guessers ever see.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, Self

from ..errors import InputError
from .evaluation import substitute
from .formula import MAX_SIZE, Atom, Constant, Formula, Not, all_of, any_of, argument_text, written

Arguments = tuple[str, ...]
"""What an object puts in a variable's place: its name, or several, as for the cell (2, 3)."""


class Quantified(Formula):
    """`forall x, y: body` or `exists x, y: body`."""

    __slots__ = ("universal", "variables")
    precedence = -1
    universal: bool
    variables: tuple[str, ...]

    def __new__(cls, universal: bool, variables: tuple[str, ...], body: Formula) -> Self:
        key = (cls, universal, variables, body)
        return cls._intern(key, (body,), universal=universal, variables=variables, is_ground=False)

    def _format(self) -> str:
        word = "forall" if self.universal else "exists"
        return f"{word} {', '.join(self.variables)}: {self.parts[0].__str__()}"


class Comparison(Formula):
    """`x = y` or `x != y`, between variables or objects."""

    __slots__ = ("args", "equal")
    precedence = Not.precedence - 0.5
    args: tuple[str, str]
    equal: bool

    def __new__(cls, left: str, right: str, equal: bool) -> Self:
        key = (cls, left, right, equal)
        return cls._intern(key, (), args=(left, right), equal=equal, is_ground=False)

    def _format(self) -> str:
        return (" = " if self.equal else " != ").join(map(written, self.args))


def check_variables(formula: Formula, bound: frozenset[str] = frozenset()) -> set[str]:
    """Refuse what is surely a slip, and return the arguments that the formula leaves unbound."""
    if isinstance(formula, Comparison) and bound.isdisjoint(formula.args):
        raise InputError(
            f"{formula} compares no variable of a forall or exists: between formulas, write "
            f"{'<->' if formula.equal else '^'}"
        )
    if isinstance(formula, Atom | Comparison):
        return set(formula.args)
    variables = formula.variables if isinstance(formula, Quantified) else ()
    free: set[str] = set()
    for part in formula.parts:
        free |= check_variables(part, bound.union(variables))
    for variable in variables:
        if variables.count(variable) > 1:
            raise InputError(f"the variable {variable} is listed twice")
        if variable not in free:
            raise InputError(f"the variable {variable} is never used as an argument")
    return free.difference(variables)


def objects_named(formulas: Iterable[Formula]) -> list[str]:
    """The arguments that are not variables, in order of first appearance."""
    return list(dict.fromkeys(name for formula in formulas for name in _names(formula, set())))


def _names(formula: Formula, bound: set[str]) -> Iterator[str]:
    if isinstance(formula, Atom | Comparison):
        yield from (name for name in formula.args if name not in bound)
    if isinstance(formula, Quantified):
        bound = bound.union(formula.variables)
    for part in formula.parts:
        yield from _names(part, bound)


def grounded_size(formula: Formula, objects: int) -> int:
    """How many atoms and connectives `ground` writes, given so many objects."""
    if formula.is_ground:
        return formula.size
    size = 0
    for part in formula.parts:
        size += grounded_size(part, objects)
    return 1 + size * objects ** len(formula.variables if isinstance(formula, Quantified) else ())


def ground(formula: Formula, objects: Iterable[Any]) -> Formula:
    """The formula with each quantifier replaced by its instances, and constants folded away.

    An object stands in an atom as its `str`. A tuple stands for several arguments.
    """
    if formula.is_ground:
        return formula
    if isinstance(objects, str):
        raise InputError(f"expected a list of objects, not the one text {objects[:40]!r}")
    domain = dict.fromkeys(
        tuple(map(argument_text, one if isinstance(one, tuple) else (one,))) for one in objects
    )
    if not domain:
        raise InputError("forall and exists need objects to range over, and none are given")
    if grounded_size(formula, len(domain)) > MAX_SIZE:
        raise InputError(
            f"over {len(domain):,} objects, the formula has more than {MAX_SIZE:,} atoms and "
            "connectives"
        )
    return substitute(instance(formula, {}, list(domain)), {})


def instance(
    formula: Formula, values: Mapping[str, Arguments], domain: Sequence[Arguments]
) -> Formula:
    """The formula with these values for its free variables, and its quantifiers written out."""
    if isinstance(formula, Atom):
        arguments = (each for name in formula.args for each in values.get(name, (name,)))
        return Atom(formula.name, *arguments)
    if isinstance(formula, Comparison):
        for name in formula.args:
            if name not in values and (name,) not in domain:
                raise InputError(f"in {formula}, {name} is neither a variable nor an object")
        left, right = (values.get(name, (name,)) for name in formula.args)
        return Constant((left == right) == formula.equal)
    parts = []
    if isinstance(formula, Quantified):
        for choice in product(domain, repeat=len(formula.variables)):
            chosen = dict(zip(formula.variables, choice, strict=True))
            parts.append(instance(formula.parts[0], {**values, **chosen}, domain))
        return all_of(parts) if formula.universal else any_of(parts)
    for part in formula.parts:
        parts.append(instance(part, values, domain))
    return formula.with_parts(parts)
