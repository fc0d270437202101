"""Immutable propositional formulas over plain atoms and ground predicates.

Formulas are interned: equal ones are one object, so comparing and hashing cost the same at any
size. The hash is an address, so no result may depend on the order of a set of formulas.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from numbers import Number
from threading import Lock
from typing import Any, ClassVar, NoReturn, Self
from weakref import WeakValueDictionary

from ..errors import InputError

MAX_NESTING = 200
MAX_SIZE = 1_000_000
# Caching the text of every part of a large formula would take memory by the square of its size.
_LARGEST_TEXT_CACHED = 200
KEYWORDS = ("not", "and", "or", "xor", "implies", "iff", "true", "false")
NAME_PATTERN = r"[^\W\d]\w*"
ARGUMENT_PATTERN = r"\w+(?:-\w+)*"
NUMERAL_PATTERN = r"(?a:[-+]?\d+(?:\.\d+)?e\+\d+|[-+]?\d+\.\d+(?:e-\d+)?|[-+]\d+(?:e-\d+)?)"
"""A number that has a sign or a point, and so is no word."""

_interned: WeakValueDictionary[tuple[object, ...], Any] = WeakValueDictionary()
_intern_lock = Lock()
_set = object.__setattr__


class Formula:
    """A statement that is true or false in a state.

    Build one with `parse`, or from `Atom`s with `~ & | ^ >>` and `iff`. Python binds `>>` tighter
    than `&`, so bracket its sides.

    Attributes:
        parts: The operands of its main connective. An atom or a constant has none.
        size: How many atoms and connectives it has.
        depth: How many levels it has.
        literal: The atom and its sign, if it is an atom or a negated one. Otherwise None.

    Example:
        >>> rain, hose, wet = map(Atom, ["rain", "hose", "wet"])
        >>> (rain | hose) >> wet
        parse('rain | hose -> wet')
    """

    __slots__ = ("__weakref__", "_atoms", "_text", "depth", "is_ground", "literal", "parts", "size")

    parts: tuple[Formula, ...]
    depth: int
    size: int
    literal: tuple[Atom, bool] | None
    is_ground: bool
    """Whether it is free of quantifiers, as all that `parse` returns is."""
    _atoms: tuple[Atom, ...] | None
    _text: str | None
    symbol: ClassVar[str] = ""
    precedence: ClassVar[float] = 6
    flattens: ClassVar[bool] = False

    @classmethod
    def _intern(
        cls, key: tuple[object, ...], operands: tuple[Formula, ...], **fields: object
    ) -> Self:
        formula = _interned.get(key)
        if formula is not None:
            return formula
        depth, size, is_ground = 0, 0, True
        for operand in operands:
            if not isinstance(operand, Formula):
                raise TypeError(f"expected a formula, got {operand!r}; use parse() for text")
            merged = cls.flattens and type(operand) is cls
            size += operand.size - merged
            is_ground &= operand.is_ground
            if operand.depth - merged > depth:
                depth = operand.depth - merged
        if depth >= MAX_NESTING:
            raise InputError(f"the formula is nested more than {MAX_NESTING} levels deep")
        if size >= MAX_SIZE:
            raise InputError(f"the formula has more than {MAX_SIZE:,} atoms and connectives")
        formula = object.__new__(cls)
        _set(formula, "parts", operands)
        _set(formula, "depth", depth + 1)
        _set(formula, "size", size + 1)
        _set(formula, "is_ground", is_ground)
        _set(formula, "_atoms", None)
        _set(formula, "_text", None)
        _set(formula, "literal", None)
        for name, value in fields.items():
            _set(formula, name, value)
        with _intern_lock:
            return _interned.setdefault(key, formula)

    @property
    def atoms(self) -> tuple[Atom, ...]:
        """The distinct atoms, in order of first appearance."""
        atoms = self._atoms
        if atoms is None:
            atoms = atoms_of(self.parts)
            _set(self, "_atoms", atoms)
        return atoms

    def with_parts(self, parts: Sequence[Formula]) -> Formula:
        """The same connective over other parts."""
        return type(self)(*parts) if parts else self

    def iff(self, other: Formula) -> Formula:
        """The formula that this one and `other` have the same truth value."""
        return Iff(self, other)

    def __invert__(self) -> Formula:
        return Not(self)

    def __and__(self, other: Formula) -> Formula:
        return And(self, other)

    def __or__(self, other: Formula) -> Formula:
        return Or(self, other)

    def __xor__(self, other: Formula) -> Formula:
        return Xor(self, other)

    def __rshift__(self, other: Formula) -> Formula:
        return Implies(self, other)

    def __bool__(self) -> NoReturn:
        raise TypeError("a formula has no truth value by itself: use ~ & |, not `not and or`")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("formulas are immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.parts

    def __repr__(self) -> str:
        return f"parse({str(self)!r})"

    def __str__(self) -> str:
        text = self._text
        if text is None:
            text = self._format()
            if self.size <= _LARGEST_TEXT_CACHED:
                _set(self, "_text", text)
        return text

    def _format(self) -> str:
        texts = []
        for part in self.parts:
            # A comprehension or str() would add frames, too many for the deepest formulas.
            text = part.__str__()
            texts.append(f"({text})" if part.precedence <= self.precedence else text)
        return f" {self.symbol} ".join(texts)


class Constant(Formula):
    """`TRUE` or `FALSE`."""

    __slots__ = ("value",)
    value: bool

    def __new__(cls, value: bool) -> Self:
        return cls._intern((cls, bool(value)), (), value=bool(value))

    def __reduce__(self) -> tuple[Any, ...]:
        return Constant, (self.value,)

    def _format(self) -> str:
        return "true" if self.value else "false"


TRUE = Constant(True)
"""The formula that holds in every state."""
FALSE = Constant(False)
"""The formula that holds in no state."""


class Atom(Formula):
    """A proposition, or a predicate with its arguments.

    Args:
        name: A letter or `_`, then letters, digits or `_`. It may not be a connective's word.
        *args: Names or numbers. They are kept as text, in `args`. One that is neither a word nor a
            number is written in quotes.

    Example:
        >>> Atom("on", "A", "Table"), Atom("pit", 1, 2).args
        (parse('on(A,Table)'), ('1', '2'))
        >>> print(Atom("cold", "New York", -2.5))
        cold("New York",-2.5)
    """

    __slots__ = ("_negation", "args", "atoms", "name")  # pyright: ignore
    _negation: Formula | None
    atoms: tuple[Atom, ...]  # pyright: ignore[reportIncompatibleMethodOverride]
    """Just the atom itself."""
    name: str
    args: tuple[str, ...]

    def __new__(cls, name: str, *args: str | float) -> Self:
        known = _interned.get((cls, name, args))
        if known is not None:
            return known
        texts = tuple(map(argument_text, args))
        if not re.fullmatch(NAME_PATTERN, name) or name.lower() in KEYWORDS:
            raise InputError(f"{name!r} cannot name an atom: use a letter, then letters or digits")
        atom = cls._intern((cls, name, texts), (), name=name, args=texts, _negation=None)
        # Attributes, and not methods, since agents read these many times in each step.
        _set(atom, "atoms", (atom,))
        _set(atom, "literal", (atom, True))
        return atom

    def __invert__(self) -> Formula:
        if (negation := self._negation) is None:
            _set(self, "_negation", negation := Not(self))
        return negation

    def __reduce__(self) -> tuple[Any, ...]:
        return Atom, (self.name, *self.args)

    def _format(self) -> str:
        return f"{self.name}({','.join(map(written, self.args))})" if self.args else self.name


def argument_text(argument: object) -> str:
    """An argument as an atom keeps it. 2.0 is the same as 2."""
    if type(argument) is int or isinstance(argument, str):
        return str(argument)
    text = str(argument)
    if isinstance(argument, Number):
        return "0" if text == "-0.0" else text.removesuffix(".0")
    if " at 0x" in text:
        raise InputError(f"a {type(argument).__name__} cannot be an argument: give its name")
    return text


def argument_value(text: str) -> str | float:
    """The number that an argument's text stands for, or else the text, as for "007"."""
    if text[-1:].isdecimal():
        for kind in (int, float):
            with suppress(ValueError):
                if argument_text(number := kind(text)) == text:
                    return number
    return text


def written(argument: str) -> str:
    """An argument's text, in quotes if it would not parse back without."""
    if re.fullmatch(ARGUMENT_PATTERN, argument) or argument_value(argument) != argument:
        return argument
    return json.dumps(argument, ensure_ascii=False)


class Not(Formula):
    __slots__ = ()
    precedence = 5

    def __new__(cls, operand: Formula) -> Self:
        literal = (operand, False) if type(operand) is Atom else None
        return cls._intern((cls, operand), (operand,), literal=literal)

    def _format(self) -> str:
        (operand,) = self.parts
        text = operand.__str__()
        return f"~({text})" if operand.precedence < self.precedence else f"~{text}"


class _Chain(Formula):
    """An associative connective. Nested uses are flattened, so a long chain is never deep."""

    __slots__ = ()
    flattens = True

    def __new__(cls, first: Formula, second: Formula, *more: Formula) -> Self:
        operands = (first, second, *more)
        flat: list[Formula] = []
        for part in operands:
            if type(part) is cls:
                flat += part.parts
            else:
                flat.append(part)
        parts = tuple(flat)
        return cls._intern((cls, parts), operands, parts=parts)


class And(_Chain):
    __slots__ = ()
    symbol, precedence = "&", 4


class Xor(_Chain):
    """True when an odd number of its parts are."""

    __slots__ = ()
    symbol, precedence = "^", 3


class Or(_Chain):
    __slots__ = ()
    symbol, precedence = "|", 2


class Implies(Formula):
    __slots__ = ()
    symbol, precedence = "->", 1

    def __new__(cls, premise: Formula, conclusion: Formula) -> Self:
        return cls._intern((cls, premise, conclusion), (premise, conclusion))


class Iff(Formula):
    __slots__ = ()
    symbol, precedence = "<->", 0

    def __new__(cls, left: Formula, right: Formula) -> Self:
        return cls._intern((cls, left, right), (left, right))


def all_of(formulas: Iterable[Formula]) -> Formula:
    """The conjunction of any number of formulas.

    Args:
        formulas: The conjuncts.

    Returns:
        Of one formula, that formula; of none, `TRUE`.

    Example:
        >>> all_of(map(Atom, "pqr"))
        parse('p & q & r')
    """
    parts = tuple(formulas)
    return And(*parts) if len(parts) > 1 else parts[0] if parts else TRUE


def any_of(formulas: Iterable[Formula]) -> Formula:
    """The disjunction of any number of formulas.

    Args:
        formulas: The disjuncts.

    Returns:
        Of one formula, that formula; of none, `FALSE`.

    Example:
        >>> any_of(map(Atom, "pqr"))
        parse('p | q | r')
    """
    parts = tuple(formulas)
    return Or(*parts) if len(parts) > 1 else parts[0] if parts else FALSE


def negate(formula: Formula) -> Formula:
    """The opposite of a formula, without stacking a second `~`."""
    if type(formula) is Not:
        return formula.parts[0]
    return Constant(not formula.value) if isinstance(formula, Constant) else ~formula


def labelled(formula: Formula, truth: bool) -> Formula:
    """The formula itself if `truth` is true, and otherwise its negation."""
    return formula if truth else negate(formula)


def as_literal(formula: Formula) -> tuple[Atom, bool] | None:
    """The atom and its sign, if the formula is an atom or a negated one."""
    return formula.literal


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    """The parts of a conjunction; any other formula is its own single part."""
    return formula.parts if type(formula) is And else (formula,)


def atoms_of(formulas: Iterable[Formula]) -> tuple[Atom, ...]:
    """The distinct atoms of several formulas, in order of first appearance."""
    found: dict[Atom, None] = {}
    pending = list(formulas)[::-1]
    while pending:
        formula = pending.pop()
        if type(formula) is Atom:
            found[formula] = None
        else:
            pending += formula.parts[::-1]
    return tuple(found)
