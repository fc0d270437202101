"""Actions that test a term's type, or change its annotations or variables."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from ....reasoning.errors import InputError
from ..language.internal_actions import Failure, action, computes
from ..language.parser import parse_term
from ..language.syntax import Atom, Body, InternalAction, Rule, is_literal
from ..language.terms import (
    EMPTY,
    AnnotatedVar,
    Bindings,
    ListTerm,
    Structure,
    Term,
    Var,
    is_ground,
    renamed,
    show,
)
from ..language.unification import unify
from ..runtime.messages import from_sender, without_sources
from .printing import text_of


def is_atom(term: Term) -> bool:
    bare = type(term) in (Atom, Structure) and not term.args and term.annots is EMPTY
    return bare and not term.functor.startswith("~")


def _is_structure(term: Term) -> bool:
    return type(term) is ListTerm or (isinstance(term, Structure) and type(term) is not Atom)


_TYPES: dict[str, Callable[[Term], bool]] = {
    "number": lambda term: type(term) is float,
    "atom": is_atom,
    "literal": is_literal,
    "string": lambda term: type(term) is str,
    "list": lambda term: type(term) is ListTerm,
    "structure": _is_structure,
    "rule": lambda term: type(term) is Rule,
    "plan": lambda term: isinstance(term, Body),
    "ground": is_ground,
    "free": lambda term: type(term) in (Var, AnnotatedVar),
}


def _define_test(name: str, test: Callable[[Term], bool]) -> None:
    @action(f".{name}")
    def run(agent: Any, bindings: Bindings, term: Term) -> bool:
        return test(term)


for _name in ("number", "atom", "literal", "string", "list", "structure", "ground"):
    _define_test(_name, _TYPES[_name])
_define_test("internal_action", lambda term: type(term) is InternalAction)


@computes(".type")
def types(term: Term) -> Iterator[Term]:
    return (Atom(name) for name, test in _TYPES.items() if test(term))


@computes(".add_annot")
def add_annot(term: Term, annot: Term) -> Term:
    if type(term) is ListTerm:
        return ListTerm(add_annot(item, annot) for item in term.items)
    return term.annotated([annot]) if is_literal(term) else term


@computes(".add_nested_source")
def add_nested_source(term: Term, sender: Term) -> Term:
    return from_sender(term, text_of(sender))


computes(".remove_source_annot")(without_sources)
computes(".copy_term")(renamed)
computes(".rename_apart")(renamed)


@action(".term2string")
def term2string(agent: Any, bindings: Bindings, term: Term, text: Term) -> bool:
    if type(term) is not Var:
        if type(text) not in (str, Var):
            raise Failure("internal_action", f"{show(text)} is not a string")
        return unify(text, show(term), bindings)
    try:
        return unify(term, parse_term(text_of(text)), bindings)
    except InputError:
        return unify(term, Atom(text_of(text)), bindings)
