"""First-order terms with annotations.

A number is a `float` and a string is a `str`. Terms never change.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from math import isfinite, isnan
from typing import Any, Self, TypeAlias

import numpy as np

Term: TypeAlias = Any
"""A float, a str, a `Var`, an `AnnotatedVar`, a `ListTerm` or a `Structure`."""


class Var:
    """A variable. It equals only itself, whatever its name."""

    __slots__ = ("name",)
    ground = False

    def __init__(self, name: str = "_") -> None:
        self.name = name

    def __repr__(self) -> str:
        return self.name


Bindings: TypeAlias = dict[Var, Term]

named = cache(Var)
"""The one variable that a name stands for in program text."""


class ListTerm:
    """`[a, b | Tail]`. A list with no tail is closed."""

    __slots__ = ("_all", "_skipped", "ground", "tail")

    def __init__(
        self, items: Iterable[Term] = (), tail: Var | None = None, ground: bool | None = None
    ) -> None:
        self._all, self._skipped, self.tail = tuple(items), 0, tail
        self.ground = ground or (tail is None and all(map(is_ground, self._all)))

    @property
    def items(self) -> tuple[Term, ...]:
        return self._all[self._skipped :] if self._skipped else self._all

    @property
    def size(self) -> int:
        return len(self._all) - self._skipped

    def first(self, count: int) -> tuple[Term, ...]:
        return self._all[self._skipped : self._skipped + count]

    def after(self, count: int) -> Term:
        """What is left without the first items. A ground list's tails share its items."""
        if count == self.size and self.tail is not None:
            return self.tail
        if not self.ground:
            return ListTerm(self.items[count:], self.tail)
        rest = ListTerm(self._all, ground=True)
        rest._skipped = self._skipped + count
        return rest

    def substituted(self, bindings: Bindings) -> Term:
        items = [substitute(item, bindings) for item in self.items]
        tail = self.tail and substitute(self.tail, bindings)
        if type(tail) is ListTerm:
            ground = tail.ground and all(map(is_ground, items))
            return ListTerm((*items, *tail.items), tail.tail, ground)
        return ListTerm(items, tail if type(tail) is Var else self.tail)

    def parts(self) -> tuple[Term, ...]:
        return (*self.items, self.tail) if self.tail else self.items

    def __eq__(self, other: object) -> bool:
        return type(other) is ListTerm and self.items == other.items and self.tail is other.tail

    def __hash__(self) -> int:
        return hash(self.items)

    def __repr__(self) -> str:
        tail = f"|{self.tail}" if self.tail else ""
        return f"[{','.join(map(show, self.items))}{tail}]"


EMPTY = ListTerm(ground=True)


class Structure:
    """An AgentSpeak term of the form `functor(args)[annots]`.

    Args:
        functor: Its name. Strong negation is a `~` at its start, and then comes any `namespace::`.
        args: Its arguments.
        annots: Its annotations, such as `source(percept)`.
    """

    __slots__ = ("annots", "args", "functor", "ground")

    def __init__(self, functor: str, args: tuple[Term, ...] = (), annots: ListTerm = EMPTY) -> None:
        self.functor, self.args, self.annots = functor, args, annots
        self.ground = annots.ground
        for arg in args:
            if type(arg) is not float and type(arg) is not str and not arg.ground:
                self.ground = False

    def rebuilt(self, args: tuple[Term, ...], annots: ListTerm) -> Self:
        """The same kind of structure, with other parts."""
        return type(self)(self.functor, args, annots)

    def annotated(self, annots: Iterable[Term]) -> Self:
        """With these annotations too."""
        return self.rebuilt(
            self.args, annotation_set((*self.annots.items, *annots), self.annots.tail)
        )

    def substituted(self, bindings: Bindings) -> Term:
        """This term with each variable replaced by its value in `bindings`."""
        annots = self.annots if self.annots.ground else _substituted_annots(self.annots, bindings)
        if type(self) is Structure:
            return Structure(self.functor, substitute_all(self.args, bindings), annots)
        return self.rebuilt(substitute_all(self.args, bindings), annots)

    def parts(self) -> tuple[Term, ...]:
        """The terms inside it that may hold variables."""
        return self.args if self.annots.ground else (*self.args, self.annots)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Structure)
            and self.functor == other.functor
            and self.args == other.args
            and (self.annots is other.annots or self.annots == other.annots)
        )

    def __hash__(self) -> int:
        return hash((self.functor, self.args))

    def __repr__(self) -> str:
        args = f"({','.join(map(show, self.args))})" if self.args else ""
        name = self.functor
        if name[:1] == "~" and "::" in name:
            name = "::".join(split_space(name))
        return f"{name}{args}{'' if self.annots == EMPTY else self.annots}"


class Function(Structure):
    """A structure that stands for a value, and gives way to it as soon as that can be computed."""

    __slots__ = ()

    def __init__(self, functor: str, args: tuple[Term, ...] = (), annots: ListTerm = EMPTY) -> None:
        self.functor, self.args, self.annots, self.ground = functor, args, annots, False


DEFAULT_SPACE = "default"


def split_space(functor: str) -> tuple[str, str]:
    """A functor's namespace, and the functor without that."""
    name = functor.removeprefix("~")
    if "::" not in name or name[0] == "'":
        return DEFAULT_SPACE, functor
    space, _, plain = name.partition("::")
    return space, "~" * (name != functor) + plain


def in_space(space: str, functor: str) -> str:
    """The functor in this namespace, whichever it was in."""
    functor = split_space(functor)[1]
    name = functor.removeprefix("~")
    return functor if space == DEFAULT_SPACE else f"{'~' * (name != functor)}{space}::{name}"


class AnnotatedVar:
    """`X[annots]`, `~X` or `Space::X`: a structure of any name, with X for the rest of it.

    In `Space::p(1)` only the namespace is open, and `var` is the structure `p(1)`.
    """

    __slots__ = ("annots", "negated", "space", "var")
    ground = False

    def __init__(
        self, var: Term, annots: ListTerm = EMPTY, negated: bool = False, space: Term = None
    ) -> None:
        self.var, self.annots, self.negated, self.space = var, annots, negated, space

    def substituted(self, bindings: Bindings) -> Term:
        value, annots = substitute(self.var, bindings), _substituted_annots(self.annots, bindings)
        space = self.space and substitute(self.space, bindings)
        if type(value) is Var or type(space) is Var:
            return AnnotatedVar(value, annots, self.negated, space)
        if not isinstance(value, Structure):
            return value
        annots = annotation_set((*value.annots.items, *annots.items), annots.tail)
        value = value.rebuilt(value.args, annots)
        if type(value) is not Structure:
            return value
        functor = "~" + value.functor.removeprefix("~") if self.negated else value.functor
        functor = functor if space is None else in_space(show(space).strip('"'), functor)
        return Structure(functor, value.args, annots)

    def parts(self) -> tuple[Term, ...]:
        return (
            (self.var, self.annots) if self.space is None else (self.space, self.var, self.annots)
        )

    def __repr__(self) -> str:
        space = "" if self.space is None else f"{self.space}::"
        return f"{space}{'~' * self.negated}{self.var}{'' if self.annots == EMPTY else self.annots}"


def is_ground(term: Term) -> bool:
    return type(term) is float or type(term) is str or term.ground


def annotation_set(items: Iterable[Term], tail: Var | None = None) -> ListTerm:
    """Annotations are a set, kept in order."""
    unique = sorted(dict.fromkeys(items), key=order)
    return ListTerm(unique, tail) if unique or tail else EMPTY


def _substituted_annots(annots: ListTerm, bindings: Bindings) -> ListTerm:
    filled = substitute(annots, bindings)
    return annotation_set(filled.items, filled.tail)


def substitute(term: Term, bindings: Bindings) -> Term:
    """The term with its variables' values put in, and its functions computed."""
    kind = type(term)
    while kind is Var:
        value = bindings.get(term)
        if value is None:
            return term
        term, kind = value, type(value)
    if kind is float or kind is str or term.ground:
        return term
    return term.substituted(bindings)


def substitute_all(terms: tuple[Term, ...], bindings: Bindings) -> tuple[Term, ...]:
    # A loop, since this is the hottest path and a comprehension costs a call.
    values = []
    for term in terms:
        values.append(substitute(term, bindings))
    return tuple(values)


def variables(term: Term) -> Iterator[Var]:
    """Each variable, from left to right, as often as it occurs."""
    if type(term) is Var:
        yield term
    elif not is_ground(term):
        for part in term.parts():
            yield from variables(part)


def renaming(term: Term) -> Bindings:
    """A new variable for each of the term's."""
    return {var: Var("_" + var.name.lstrip("_")) for var in variables(term)}


def renamed(term: Term) -> Term:
    """The term with new variables, so that it shares none with any other."""
    return term if is_ground(term) else substitute(term, renaming(term))


def order(term: Term) -> tuple[Any, ...]:
    """A sort key: numbers, then strings, lists, structures and variables."""
    if type(term) is float:
        return 0, term
    if type(term) is str:
        return 1, show(term)
    if type(term) is ListTerm:
        return 2, *map(order, term.parts())
    if isinstance(term, Structure):
        name, args = term.functor.removeprefix("~"), tuple(map(order, term.args))
        return 3, name, name != term.functor, args, tuple(map(order, term.annots.items))
    return 4, repr(term)


def show(term: Term) -> str:
    """A term as it is written. Numbers are spelt as Java spells them.

    Example:
        >>> show(ListTerm([3.0, 0.5, 1e-5, "a"]))
        '[3,0.5,1.0E-5,"a"]'
    """
    if type(term) is str:
        return f'"{term}"'
    if type(term) is not float:
        return repr(term)
    if not isfinite(term):
        return "NaN" if isnan(term) else "Infinity" if term > 0 else "-Infinity"
    if term.is_integer() and abs(term) < 2**63:
        return str(int(term))
    if 1e-3 <= abs(term) < 1e7:
        return repr(term)
    digits, power = np.format_float_scientific(term, trim="0").split("e")
    return f"{digits}E{int(power)}"
