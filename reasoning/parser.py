"""Reads a formula from text, in any of the usual spellings."""

from __future__ import annotations

from functools import cache, reduce

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken

from .errors import InputError
from .formula import (
    ARGUMENT_PATTERN,
    FALSE,
    KEYWORDS,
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

MAX_CHARACTERS = 5_000_000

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

    _IFF: /<->|<=>|[↔⇔≡]|(?ai:iff)\b/
    _IMPLIES: /->|=>|[→⊃⇒]|(?ai:implies)\b/
    _OR: /\|\|?|∨|(?ai:or)\b/
    _XOR: /[⊕⊻^]|(?ai:xor)\b/
    _AND: /&&?|∧|(?ai:and)\b/
    _NOT: /[¬~!]|(?ai:not)\b/
    _TRUE: /⊤|(?ai:true)\b/
    _FALSE: /⊥|(?ai:false)\b/
    NAME: /(?!(?ai:{"|".join(KEYWORDS)})\b){NAME_PATTERN}/
    ARGUMENT: /{ARGUMENT_PATTERN}/
    %ignore /\s+/
"""


class _Build(Transformer[Token, Formula]):
    def iff(self, parts: list[Formula]) -> Formula:
        return reduce(lambda right, left: Iff(left, right), reversed(parts))

    def implies(self, parts: list[Formula]) -> Formula:
        return reduce(lambda right, left: Implies(left, right), reversed(parts))

    def any(self, parts: list[Formula]) -> Formula:
        return Or(*parts)

    def xor(self, parts: list[Formula]) -> Formula:
        return Xor(*parts)

    def all(self, parts: list[Formula]) -> Formula:
        return And(*parts)

    def negation(self, parts: list[Formula]) -> Formula:
        return Not(parts[0])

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
    return "a connective or ')'" if "RPAR" in expected else "a connective"


def parse(text: str) -> Formula:
    """The formula that the text spells. From tightest to loosest: `~ & ^ | -> <->`.

    >>> parse("¬p AND q => r")
    parse('~p & q -> r')
    """
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the formula is longer than {MAX_CHARACTERS:,} characters")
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
    assert isinstance(formula, Formula)
    return formula


def as_formula(formula: Formula | str) -> Formula:
    """A formula from either a formula or its text."""
    if isinstance(formula, Formula):
        return formula
    if not isinstance(formula, str):
        raise InputError(f"expected a formula or its text, got {formula!r}")
    return parse(formula)
