"""The parts of a program. Each is a term, so plans can be matched, stored and sent."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self, TypeAlias, TypeGuard

from .terms import EMPTY, Function, ListTerm, Structure, Term, Var, show


class Place(NamedTuple):
    """Where something stands in a program's text."""

    file: str | None
    line: int | None
    column: int | None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.file else "a plan made while running"


NOWHERE = Place(None, None, None)


class Atom(Structure):
    """A bare name as an argument. Only `.structure` tells it from a structure with no arguments."""

    __slots__ = ()

    def rebuilt(self, args: tuple[Term, ...], annots: ListTerm) -> Any:
        return Structure(self.functor, args, annots)


TRUE, FALSE, SELF = Atom("true"), Atom("false"), Atom("self")
NO_LABEL = Atom("nolabel")


def source(who: Term) -> Structure:
    return Structure("source", (who,))


FROM_SELF = ListTerm([source(SELF)])


def is_source(annot: Term) -> bool:
    return type(annot) is Structure and annot.functor == "source"


def is_literal(term: Term) -> TypeGuard[Structure]:
    return isinstance(term, Structure) and not isinstance(term, Function)


def bare(literal: Structure) -> Structure:
    """Without its annotations."""
    return Structure(literal.functor, literal.args)


def with_source(literal: Structure) -> Structure:
    """A belief or goal that names no source is the agent's own."""
    if type(literal) is Rule:
        return Rule(":-", (with_source(literal.args[0]), literal.args[1]))
    if literal.annots is EMPTY:
        return literal.rebuilt(literal.args, FROM_SELF)
    if any(map(is_source, literal.annots.items)):
        return literal
    return literal.annotated(FROM_SELF.items)


class Operation(Structure):
    """An operator between two terms, or before one."""

    __slots__ = ()

    def __repr__(self) -> str:
        *left, right = map(show, self.args)
        return f"({left[0]} {self.functor} {right})" if left else f"{self.functor} ({right})"


class And(Operation):
    __slots__ = ()


class Or(Operation):
    __slots__ = ()


class Not(Operation):
    __slots__ = ()


class Relation(Operation):
    """A comparison, `=` or `=..`."""

    __slots__ = ()


class InternalAction(Structure):
    """A call such as `.print(X)`. Jason's `if`, `for` and `while` are such calls too."""

    __slots__ = ()


class Rule(Structure):
    """`head :- body`."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"{{ {self.args[0]} :- {show(self.args[1])} }}"


class Trigger(Structure):
    """An event: the functor is `+`, `-`, `+!`, `-!`, `+?`, `-?`, `^!` or `^?`."""

    __slots__ = ()

    @property
    def literal(self) -> Term:
        return self.args[0]

    def __str__(self) -> str:
        return f"{self.functor}{show(self.literal)}"

    def __repr__(self) -> str:
        return f"{{ {self} }}"


class Deed(Structure):
    """One formula of a plan's body. The functor is its operator, and empty for an action."""

    __slots__ = ("place",)

    def __init__(self, operator: str, term: Term, place: Place = NOWHERE) -> None:
        super().__init__(operator, (term,))
        self.place = place

    def rebuilt(self, args: tuple[Term, ...], annots: ListTerm) -> Self:
        return type(self)(self.functor, args[0], self.place)

    def __repr__(self) -> str:
        return f"{self.functor}{show(self.args[0])}"


Steps: TypeAlias = "tuple[Any, Steps] | None"
"""What is left of a body, as a linked list: the next step, and the steps after it."""


class Body(Structure):
    """Deeds in order, as the first and the rest. A variable can stand for either: `{ A; Rest }`."""

    @classmethod
    def of(cls, parts: Sequence[Term]) -> Term:
        """Join deeds, variables and whole bodies into one body."""
        flat = [one for part in parts for one in _unjoined(part)]
        body = flat.pop() if flat and type(flat[-1]) is Var else cls(";")
        for one in reversed(flat):
            body = cls(";", (one if type(one) in (Deed, Var) else Deed("", one), body))
        return body

    def rebuilt(self, args: tuple[Term, ...], annots: ListTerm) -> Any:
        return self.of(args)

    @cached_property
    def deeds(self) -> tuple[Deed, ...]:
        return tuple(one if type(one) is Deed else Deed("", one) for one in _unjoined(self))

    def before(self, steps: Steps) -> Steps:
        """These deeds, and then those steps."""
        for deed in reversed(self.deeds):
            steps = deed, steps
        return steps

    def __str__(self) -> str:
        return "; ".join(map(show, self.deeds))

    def __repr__(self) -> str:
        return f"{{ {self} }}" if self.args else "{ }"


class Block(Body):
    """The body of a plan, an `if` or a loop, which is shown without braces."""

    def __repr__(self) -> str:
        return str(self)


def _unjoined(body: Term) -> list[Term]:
    parts = []
    while isinstance(body, Body) and body.args:
        first, body = body.args
        parts.append(first)
    return parts if isinstance(body, Body) else [*parts, body]


class Plan(Structure):
    """`@label trigger : context <- body`."""

    __slots__ = ("atomic", "body", "context", "label", "place", "steps", "trigger")

    def __init__(
        self, label: Term, trigger: Trigger, context: Term, body: Term, place: Place = NOWHERE
    ) -> None:
        super().__init__("plan", (label, trigger, context, body))
        self.label, self.trigger, self.context, self.body = self.args
        self.place = place
        self.atomic = isinstance(label, Structure) and Atom("atomic") in label.annots.items
        self.steps = body.before(None) if isinstance(body, Body) else (Deed("", body), None)

    def rebuilt(self, args: tuple[Term, ...], annots: ListTerm) -> Self:
        label, trigger, context, body = args
        return type(self)(label, trigger, context, Block.of([body]), self.place)

    def __eq__(self, other: object) -> bool:
        """Labels make no difference."""
        return type(other) is Plan and self.args[1:] == other.args[1:]

    def __hash__(self) -> int:
        return hash(self.args[1:])

    def labelled(self, label: Term) -> Plan:
        return Plan(label, self.trigger, self.context, self.body, self.place)

    def __str__(self) -> str:
        label = "" if self.label == NO_LABEL else f"@{self.label} "
        context = "" if self.context == TRUE else f" : {show(self.context)}"
        return f"{label}{self.trigger}{context}{f' <- {self.body}' if self.steps else ''}"

    def __repr__(self) -> str:
        return f"{{ {self} }}"


def as_trigger(term: Term) -> Trigger | None:
    """The event that a term names. `{ +b }` is read as a body, but can mean the event too."""
    if isinstance(term, Body) and len(term.deeds) == 1 and term.deeds[0].functor in ("+", "-"):
        return Trigger(term.deeds[0].functor, term.deeds[0].args)
    return term if type(term) is Trigger else None
