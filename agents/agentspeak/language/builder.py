"""Turns the grammar's trees into terms, and refuses what the grammar alone lets through."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any, NamedTuple

from lark import Token, Transformer_NonRecursive, v_args
from lark.tree import Meta

from ....reasoning.errors import InputError
from ....reasoning.logic.terms import (
    EMPTY,
    AnnotatedVar,
    Function,
    ListTerm,
    Structure,
    Term,
    Var,
    annotation_set,
    named,
    show,
)
from .arithmetic import FUNCTIONS, Arithmetic, Call
from .internal_actions import ACTIONS, load_actions
from .refusals import unknown_action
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

_GOAL_EVENTS = ("+!", "-!", "+?", "-?", "^!", "^?")
_PLAN_UPDATES = {
    "+": (".add_plan", SELF, Atom("begin")),
    "+>": (".add_plan", SELF, Atom("end")),
    "-": (".remove_plan",),
}


class Include(NamedTuple):
    file: str
    place: Place


Sentence = Plan | Rule | Deed | Include
"""A belief is a deed with no operator, and a goal is one with `!`."""


def as_argument(term: Term) -> Term:
    plain = type(term) is Structure and not term.args and term.annots is EMPTY
    return Atom(term.functor) if plain and term.functor[0] != "~" else term


def _is_plain(term: Term) -> bool:
    return type(term) in (Structure, Atom)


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

    def _place(self, meta: Meta | Token) -> Place:
        return Place(self._file, meta.line, meta.column)

    def program(self, meta: Meta, *sentences: Sentence) -> list[Sentence]:
        return list(sentences)

    def sentence(self, meta: Meta, label: Term, head: Deed, context: Term, body: Term) -> Sentence:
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

    def directive(self, meta: Meta, name: Token, *parts: Any) -> Include:
        if name != "include" or len(parts) != 1:
            cause = f"the directive {name} is not supported: only include is"
            raise InputError(cause, *self._place(meta))
        file, *namespace = parts[-1] or (None,)
        if namespace:
            raise InputError("namespaces are not supported", *self._place(meta))
        if type(file) is not str:
            raise InputError("include needs a file name in double quotes", *self._place(meta))
        return Include(file, self._place(meta))

    def label(self, meta: Meta, name: Token | None, annots: ListTerm | None) -> Term:
        if name is not None and name.type == "VARIABLE":
            return self.variable(meta, None, name, annots)
        return Structure(str(name or NO_LABEL), (), annotation_set(annots.items if annots else ()))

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

    def body(self, meta: Meta, *deeds: Deed) -> tuple[Deed, ...]:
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
        return Deed(operator, term, self._place(meta))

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
        if not isinstance(term, Operation | InternalAction | Var | AnnotatedVar) and not _is_plain(
            term
        ):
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
            raise InputError(f"{operator} needs numbers, not {show(term)}", *self._place(operator))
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

    def literal(self, meta: Meta, tilde: Any, name: Token, args: Any, annots: Any) -> Structure:
        functor, args = str(name), args or ()
        if "." not in functor or functor[0] == "'":
            annots = annotation_set(annots.items, annots.tail) if annots else EMPTY
            return Structure("~" * bool(tilde) + functor, args, annots)
        if tilde or annots:
            raise InputError(f"{functor} cannot be negated or annotated", *self._place(name))
        if (functor, len(args)) in FUNCTIONS:
            return Call(functor, args)
        if self._file is not None:
            load_actions(functor, Path(self._file).parent)
        if functor not in ACTIONS:
            raise InputError(unknown_action(functor, len(args)), *self._place(name))
        return InternalAction(functor, args)

    def variable(self, meta: Meta, tilde: Any, name: Token, annots: Any) -> Term:
        """Each `_` or `_Name` is a new variable."""
        var = Var(str(name)) if re.match(r"_(?!\d)", name) else named(str(name))
        annots = annotation_set(annots.items, annots.tail) if annots else EMPTY
        return AnnotatedVar(var, annots, bool(tilde)) if tilde or annots is not EMPTY else var

    def arguments(self, meta: Meta, *terms: Term) -> tuple[Term, ...]:
        return tuple(map(as_argument, terms))

    items = arguments

    def list_term(self, meta: Meta, items: tuple[Term, ...] | None, tail: Term) -> ListTerm:
        if type(tail) is AnnotatedVar:
            raise InputError(f"{tail} cannot be the tail of a list", *self._place(meta))
        if type(tail) is ListTerm:
            return ListTerm((*(items or ()), *tail.items), tail.tail)
        return ListTerm(items or (), tail)
