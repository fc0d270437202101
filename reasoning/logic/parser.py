"""Reads a formula from text, in any of the usual spellings."""

from __future__ import annotations

import re
from collections import deque
from dataclasses import dataclass
from functools import cache, reduce
from itertools import accumulate

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken

from ..errors import InputError
from .formula import (
    ARGUMENT_PATTERN,
    FALSE,
    KEYWORDS,
    MAX_NESTING,
    NAME_PATTERN,
    TRUE,
    And,
    Atom,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Xor,
)

MAX_CHARACTERS = 1_000_000
# Programs print a long chain as (((a & b) & c) & d), so brackets may go far deeper than formulas.
MAX_BRACKETS = 50_000

_GRAMMAR = rf"""
    ?iff: implies (_IFF implies)*
    ?implies: any (_IMPLIES any)*
    ?any: xor (_OR xor)*
    ?xor: all (_XOR all)*
    ?all: unary (_AND unary)*
    ?unary: _NOT unary -> negation
        | _TRUE -> true
        | _FALSE -> false
        | NAME ("(" ARGUMENT ("," ARGUMENT)* ")")? -> atom
        | "(" iff ")"
        | "[" iff "]"

    _IFF: /<--?>|<==?>|[↔⇔≡⟷⟺]|(?ai:iff)\b/
    _IMPLIES: /--?>|==?>|[→⊃⇒⟶⟹]|(?ai:implies)\b/
    _OR: /\|\|?|\\\/|[∨⋁]|(?ai:or)\b/
    _XOR: /[⊕⊻^]|(?ai:xor)\b/
    _AND: /&&?|\/\\|[∧⋀]|(?ai:and)\b/
    _NOT: /[¬~!∼]|(?ai:not)\b/
    _TRUE: /⊤|(?ai:true)\b/
    _FALSE: /⊥|(?ai:false)\b/
    NAME: /(?!(?ai:{"|".join(KEYWORDS)})\b){NAME_PATTERN}/
    ARGUMENT: /{ARGUMENT_PATTERN}/
    %ignore /\s+/
"""


@dataclass
class _OpenChain:
    """A chain that may yet be joined to one outside its brackets, without being copied."""

    connective: type[And | Or | Xor]
    parts: deque[Formula]


_Part = Formula | _OpenChain


def _closed(part: _Part) -> Formula:
    return part.connective(*part.parts) if isinstance(part, _OpenChain) else part


def _chain(connective: type[And | Or | Xor], parts: list[_Part]) -> _OpenChain:
    joined: deque[Formula] = deque()
    for part in parts:
        if not isinstance(part, _OpenChain) or part.connective is not connective:
            joined.append(_closed(part))
        elif len(part.parts) > len(joined):
            part.parts.extendleft(reversed(joined))
            joined = part.parts
        else:
            joined += part.parts
    return _OpenChain(connective, joined)


def _to_the_right(connective: type[Implies | Iff], parts: list[_Part]) -> Formula:
    return reduce(lambda right, left: connective(left, right), map(_closed, reversed(parts)))


class _Build(Transformer[Token, _Part]):
    def iff(self, parts: list[_Part]) -> Formula:
        return _to_the_right(Iff, parts)

    def implies(self, parts: list[_Part]) -> Formula:
        return _to_the_right(Implies, parts)

    def any(self, parts: list[_Part]) -> _OpenChain:
        return _chain(Or, parts)

    def xor(self, parts: list[_Part]) -> _OpenChain:
        return _chain(Xor, parts)

    def all(self, parts: list[_Part]) -> _OpenChain:
        return _chain(And, parts)

    def negation(self, parts: list[_Part]) -> Formula:
        return Not(_closed(parts[0]))

    def true(self, _: list[Token]) -> Formula:
        return TRUE

    def false(self, _: list[Token]) -> Formula:
        return FALSE

    def atom(self, tokens: list[Token]) -> Formula:
        return Atom(*map(str, tokens))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="iff", parser="lalr", transformer=_Build())


def _wanted(expected: set[str]) -> str:
    if "ARGUMENT" in expected:
        return "an argument"
    if "NAME" in expected:
        return "a formula"
    if "COMMA" in expected:
        return "',' or ')'"
    if "RSQB" in expected:
        return "a connective or ']'"
    return "a connective or ')'" if "RPAR" in expected else "a connective"


def _check_limits(text: str) -> None:
    """Refuse at a glance what the parser would take seconds to refuse."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the formula is longer than {MAX_CHARACTERS:,} characters")
    if re.search(rf"[¬~!∼]{{{MAX_NESTING}}}", text):
        raise InputError(f"the formula is nested more than {MAX_NESTING} levels deep")
    depths = accumulate(1 if bracket in "([" else -1 for bracket in re.findall(r"[][()]", text))
    if max(depths, default=0) > MAX_BRACKETS:
        raise InputError(f"brackets are nested more than {MAX_BRACKETS:,} deep")


def parse(text: str) -> Formula:
    """The formula that the text spells. From tightest to loosest: `~ & ^ | -> <->`.

    >>> parse("¬p AND q => r")
    parse('~p & q -> r')
    """
    if len(text) > MAX_NESTING:
        _check_limits(text)
    if not text.strip():
        raise InputError("the formula is empty")
    try:
        formula = _parser().parse(text)
    except UnexpectedCharacters as error:
        cause = f"{error.char!r} is not part of any formula"
        raise InputError(cause, column=(error.pos_in_stream or 0) + 1) from None
    except UnexpectedToken as error:
        wanted = _wanted(error.accepts or error.expected)
        if error.token.type == "$END":
            cause, column = f"the formula ends where {wanted} is needed", len(text.rstrip()) + 1
        else:
            cause = f"expected {wanted}, found {str(error.token)[:40]!r}"
            column = (error.token.start_pos or 0) + 1
        raise InputError(cause, column=column) from None
    assert isinstance(formula, _Part)
    return _closed(formula)


def as_formula(formula: Formula | str) -> Formula:
    """A formula from either a formula or its text."""
    if isinstance(formula, Formula):
        return formula
    if not isinstance(formula, str):
        raise InputError(f"expected a formula or its text, got {formula!r}")
    return parse(formula)
