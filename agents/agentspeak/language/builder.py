"""Turns the grammar's trees into terms, and refuses what the grammar alone lets through."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any, NamedTuple

from lark import Token, Transformer_NonRecursive, v_args
from lark.tree import Meta

from ....reasoning.errors import InputError
from .arithmetic import FUNCTIONS, Arithmetic, Call
from .internal_actions import ACTIONS, load_actions
from .refusals import mistyped
from .syntax import (
    NO_LABEL,
    SELF,
    TRUE,
    And,
    Atom,
    Block,
    Body,
    Deed,
    InternalAction,
    Not,
    Operation,
    Or,
    Place,
    Plan,
    Relation,
    Rule,
    Trigger,
)
from .terms import (
    DEFAULT_SPACE,
    EMPTY,
    AnnotatedVar,
    Function,
    ListTerm,
    Structure,
    Term,
    Var,
    annotation_set,
    in_space,
    named,
    show,
)

_GOAL_EVENTS = ("+!", "-!", "+?", "-?", "^!", "^?")
_CONDITIONS = (Operation, InternalAction, Var, AnnotatedVar)
_PLAN_UPDATES = {
    "+": (".add_plan", SELF, Atom("begin")),
    "+>": (".add_plan", SELF, Atom("end")),
    "-": (".remove_plan",),
}


class Include(NamedTuple):
    file: str
    space: str
    place: Place


class Registration(NamedTuple):
    """`register_function`: a function whose value is the last argument of a predicate."""

    function: str
    predicate: str


class Missing(NamedTuple):
    """The first use of an action or function that is not defined here."""

    name: str
    place: Place


Sentence = Plan | Rule | Deed | Include | Registration | Missing
"""A belief is a deed with no operator, and a goal is one with `!`."""


def as_argument(term: Term) -> Term:
    plain = type(term) is Structure and not term.args and term.annots is EMPTY
    return Atom(term.functor) if plain and term.functor[0] != "~" else term


def _is_plain(term: Term) -> bool:
    return type(term) in (Structure, Atom)


def _variable(name: str) -> Var:
    """Each `_` or `_Name` is a new variable."""
    return Var(name) if re.match(r"_(?!\d)", name) else named(name)


def _space(name: str) -> Term:
    return _variable(name) if re.match("[A-Z_]", name) else Atom(name)


def _as_call(term: Term) -> Term:
    """A name that is not defined may be a function, but not as a step or a condition."""
    is_missing = type(term) is Call and (term.functor, len(term.args)) not in FUNCTIONS
    return InternalAction(term.functor, term.args) if is_missing else term


def _calls(formula: Term) -> list[str]:
    if type(formula) in (And, Or, Not):
        return [name for part in formula.args for name in _calls(part)]
    return [formula.functor] if type(formula) is InternalAction else []


@v_args(meta=True, inline=True)
class TermBuilder(Transformer_NonRecursive[Token, Any]):
    """One method for each rule of the grammar."""

    def __init__(self, file: str | None) -> None:
        super().__init__(visit_tokens=False)
        self._file = file
        self._missing: dict[str, Missing] = {}
        self._last_end = -1

    def _place(self, meta: Meta | Token) -> Place:
        return Place(self._file, meta.line, meta.column)

    def program(self, meta: Meta, *sentences: Sentence | None) -> list[Sentence]:
        return [*(one for one in sentences if one is not None), *self._missing.values()]

    def sentence(self, meta: Meta, label: Term, head: Deed, context: Term, body: Term) -> Sentence:
        name = "." + getattr(head.args[0], "functor", "")
        if meta.start_pos == self._last_end and not head.functor and name in ACTIONS:
            raise InputError(f"is a ';' missing before {name}, or a space after '.'?", *head.place)
        self._last_end = meta.end_pos
        bare = label is None and context is None and body is None
        if not bare or head.functor not in ("", "!"):
            return self.plan_term(meta, label, head, context, body)
        if not _is_plain(head.args[0]):
            what = "a goal" if head.functor else "a belief"
            raise InputError(f"{show(head.args[0])} cannot be {what}", *head.place)
        return head

    def rule_sentence(self, meta: Meta, head: Deed, body: Term) -> Rule:
        if head.functor or not _is_plain(head.args[0]):
            raise InputError(f"{head} cannot be the head of a rule", *head.place)
        if head.args[0].functor == "select__option":
            raise InputError("the rule select__option is not supported", *head.place)
        return Rule(":-", (head.args[0], self._condition(meta, body)))

    rule_term = rule_sentence

    def directive(
        self, meta: Meta, word: Token, name: Token | None, args: Any, space: str = DEFAULT_SPACE
    ) -> Sentence | None:
        match str(name or word), args:
            case "include", (str(file),):
                return Include(file, space, self._place(meta))
            case "include", (str(file), Atom(functor=space)):
                return Include(file, space, self._place(meta))
            case "include", _:
                cause = "include needs a file name in double quotes"
            case "register_function", (str(function), float(), str(predicate)):
                return Registration(function, predicate)
            case "register_function", (str(),):
                return None  # A Java class. Its function is reported where it is used.
            case "register_function", _:
                cause = 'write register_function("my.function", arity, "predicate")'
            case _:
                cause = f"the directive {word}{f' {name}' if name else ''} is not supported"
        raise InputError(cause, *self._place(meta))

    def label(self, meta: Meta, space: Any, name: Token | None, args: Any, annots: Any) -> Term:
        if name is not None and name.type == "VARIABLE":
            return self.variable(meta, None, None, name, annots)
        text = str(Structure(in_space(space or DEFAULT_SPACE, str(name or NO_LABEL)), args or ()))
        return Structure(text, (), annotation_set(annots.items if annots else ()))

    def plan_term(self, meta: Meta, label: Term, head: Deed, context: Term, body: Term) -> Plan:
        trigger, deeds = self._trigger(head), self._checked(body or ())
        if deeds and deeds[0] == Deed("", TRUE):
            deeds = deeds[1:]
        context = TRUE if context is None else self._condition(meta, context)
        for name in _calls(context):
            if not ACTIONS[name].in_context:
                raise InputError(f"{name} cannot be used in a context", *head.place)
        block = Block.of(deeds) if deeds[1:] else Block.of(self._placeholders(deeds))
        return Plan(label or NO_LABEL, trigger, context, block, self._place(meta))

    def guarded_plan_term(self, meta: Meta, head: Deed, context: Term, body: Term) -> Plan:
        return self.plan_term(meta, None, head, context, body)

    def bare_plan_term(self, meta: Meta, head: Deed, body: Term) -> Plan:
        return self.plan_term(meta, None, head, None, body)

    def _trigger(self, head: Deed) -> Trigger:
        if head.functor not in ("+", "-", *_GOAL_EVENTS):
            cause = f"a plan begins with +, -, +!, -!, +? or ^!, and this one with {head}"
            raise InputError(cause, *head.place)
        if type(head.args[0]) not in (Structure, Var, AnnotatedVar):
            raise InputError(f"{show(head.args[0])} cannot trigger a plan", *head.place)
        return Trigger(head.functor, head.args)

    def body(self, meta: Meta, *steps: Any) -> tuple[Deed, ...]:
        return tuple(deed for step in steps for deed in (step if type(step) is tuple else [step]))

    def bracketed(self, meta: Meta, deeds: tuple[Deed, ...]) -> tuple[Deed, ...]:
        return deeds

    def block(self, meta: Meta, deeds: tuple[Deed, ...] | None) -> Block:
        return Block.of(self._checked(deeds or ()))

    def body_term(self, meta: Meta, deeds: tuple[Deed, ...] | None) -> Term:
        if deeds and len(deeds) == 1 and deeds[0].functor in _GOAL_EVENTS:
            return self._trigger(deeds[0])
        return Body.of(self._placeholders(self._checked(deeds or ())))

    def _placeholders(self, deeds: tuple[Deed, ...]) -> list[Term]:
        """In a pattern, a variable on its own stands for a whole deed or body."""
        return [
            one.args[0] if not one.functor and type(one.args[0]) is Var else one for one in deeds
        ]

    def _checked(self, deeds: tuple[Deed, ...]) -> tuple[Deed, ...]:
        for deed in deeds:
            term = deed.args[0]
            if deed.functor in _GOAL_EVENTS:
                cause = f"{deed} can only begin a plan: is a '.' missing before it?"
                raise InputError(cause, *deed.place)
            allowed: Any = (Structure, Var, AnnotatedVar)
            if deed.functor == "?":
                allowed = (*allowed, And, Or, Not, Relation)
            elif deed.functor and "!" not in deed.functor:
                allowed = (*allowed, Rule)
            if type(term) not in allowed and (deed.functor or not isinstance(term, Structure)):
                raise InputError(f"{deed} cannot be a step of a plan", *deed.place)
        return deeds

    def deed(self, meta: Meta, token: Token | None, term: Term) -> Deed:
        operator = "".join((token or "").split()).replace("+<", "+")
        if type(term) is Plan and operator in _PLAN_UPDATES:
            name, *more = _PLAN_UPDATES[operator]
            operator, term = "", InternalAction(name, (term, *more))
        return Deed(operator, _as_call(term), self._place(meta))

    def _statement(self, meta: Meta, name: str, test: Term, *blocks: Term) -> Deed:
        call = InternalAction(name, (self._condition(meta, test), *blocks))
        return Deed("", call, self._place(meta))

    def branches(self, meta: Meta, test: Term, then: Block, otherwise: Term) -> Deed:
        rest = () if otherwise is None else (Block.of([otherwise]),)
        return self._statement(meta, ".if_then_else", test, then, *rest)

    def for_loop(self, meta: Meta, test: Term, block: Block) -> Deed:
        return self._statement(meta, ".foreach", test, block)

    def while_loop(self, meta: Meta, test: Term, block: Block) -> Deed:
        return self._statement(meta, ".loop", test, block)

    def _condition(self, meta: Meta, term: Term) -> Term:
        term = _as_call(term)
        if not (isinstance(term, _CONDITIONS) or _is_plain(term)):
            raise InputError(f"{show(term)} is not a condition", *self._place(meta))
        return term

    def either(self, meta: Meta, *parts: Term) -> Or:
        return Or("|", tuple(self._condition(meta, part) for part in parts))

    def both(self, meta: Meta, *parts: Term) -> And:
        return And("&", tuple(self._condition(meta, part) for part in parts))

    def negated(self, meta: Meta, part: Term) -> Not:
        return Not("not", (self._condition(meta, part),))

    def relation(self, meta: Meta, left: Term, operator: Token, right: Term) -> Relation:
        return Relation(str(operator), (left, right))

    def _numeric(self, operator: Token, term: Term) -> Term:
        if not isinstance(term, float | Var | Function):
            hint = f": is a ';' or a '.' missing before the {operator}?" * (operator in ("+", "-"))
            cause = f"{operator} needs numbers, not {show(term)}{hint}"
            raise InputError(cause, *self._place(operator))
        return term

    def arithmetic(self, meta: Meta, left: Term, operator: Token, right: Term) -> Arithmetic:
        operands = self._numeric(operator, left), self._numeric(operator, right)
        return Arithmetic(str(operator), operands)

    def signed(self, meta: Meta, sign: Token, term: Term) -> Term:
        if type(term) is float:
            return -term if sign == "-" else term
        return Arithmetic(str(sign), (self._numeric(sign, term),))

    def number(self, meta: Meta, token: Token) -> float:
        return float(token)

    def string(self, meta: Meta, token: Token) -> str:
        """Jason reads only these two escapes, which leaves regular expressions as written."""
        return token[1:-1].replace("\\n", "\n").replace('\\"', '"')

    def literal(
        self, meta: Meta, space: Any, tilde: Any, name: Token, args: Any, annots: Any
    ) -> Term:
        functor, args = str(name), args or ()
        if "." in functor and functor[0] != "'":
            if tilde or annots:
                raise InputError(f"{functor} cannot be negated or annotated", *self._place(name))
            return self._call(functor.removeprefix("jason.stdlib"), args, self._place(name))
        annots = annotation_set(annots.items, annots.tail) if annots else EMPTY
        functor, space = "~" * bool(tilde) + functor, _space(space or DEFAULT_SPACE)
        if type(space) is Var:
            return AnnotatedVar(Structure(functor, args), annots, space=space)
        return Structure(in_space(space.functor, functor), args, annots)

    def _call(self, name: str, args: tuple[Term, ...], place: Place) -> Structure:
        if (name, len(args)) in FUNCTIONS:
            return Call(name, args)
        if self._file is not None:
            load_actions(name, Path(self._file).parent)
        if name in ACTIONS:
            return InternalAction(name, args)
        if cause := mistyped(name, len(args)):
            raise InputError(cause, *place)
        self._missing.setdefault(name, Missing(name, place))
        return Call(name, args)

    def variable(self, meta: Meta, space: Any, tilde: Any, name: Token, annots: Any) -> Term:
        var = _variable(str(name))
        annots = annotation_set(annots.items, annots.tail) if annots else EMPTY
        if space or tilde or annots is not EMPTY:
            return AnnotatedVar(var, annots, bool(tilde), space and _space(space))
        return var

    def arguments(self, meta: Meta, *terms: Term) -> tuple[Term, ...]:
        return tuple(map(as_argument, terms))

    items = arguments

    def list_term(self, meta: Meta, items: tuple[Term, ...] | None, tail: Term) -> ListTerm:
        if type(tail) is AnnotatedVar:
            raise InputError(f"{tail} cannot be the tail of a list", *self._place(meta))
        if type(tail) is ListTerm:
            return ListTerm((*(items or ()), *tail.items), tail.tail)
        return ListTerm(items or (), tail)
