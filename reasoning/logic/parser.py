"""Reads a formula from text, in any of the usual spellings."""

from __future__ import annotations

import json
import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, reduce
from itertools import accumulate
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken

from ..errors import InputError
from .counts import Count
from .formula import (
    ARGUMENT_PATTERN,
    FALSE,
    KEYWORDS,
    MAX_NESTING,
    NAME_PATTERN,
    NUMERAL_PATTERN,
    TRUE,
    And,
    Atom,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Xor,
    argument_text,
)
from .quantifiers import Comparison, Quantified, check_variables, ground

MAX_CHARACTERS = 1_000_000
# Programs print a long chain as (((a & b) & c) & d), so brackets may go far deeper than formulas.
MAX_BRACKETS = 50_000

_QUOTED = r""""(?:[^"\\]|\\.)*"|'[^']*'|“[^”]*”|‘[^’]*’"""
_NO_KEYWORD = rf"(?!(?ai:{'|'.join(KEYWORDS)})\b)"

# "exactly", "forall" and the like are no keywords: they name atoms unless another word follows.
# A quantifier reaches as far right as it can, since Lark shifts where it could also reduce.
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
        | RELATION NUMBER _OF ("(" _list ")" | "[" _list "]") -> count
        | QUANTIFIER VARIABLE ("," VARIABLE)* ":" iff -> quantified
        | NAME EQUALITY ARGUMENT -> comparison
    _list: iff ("," iff)*

    _IFF: /<--?>|<==?>|[↔⇔≡⟷⟺]|(?ai:iff)\b/
    _IMPLIES: /--?>|==?>|[→⊃⇒⟶⟹]|(?ai:implies)\b/
    _OR: /\|\|?|\\\/|[∨⋁]|(?ai:or)\b/
    _XOR: /[⊕⊻^]|(?ai:xor)\b/
    _AND: /&&?|\/\\|[∧⋀]|(?ai:and)\b/
    _NOT: /[¬~!∼]|(?ai:not)\b/
    _TRUE: /⊤|(?ai:true)\b/
    _FALSE: /⊥|(?ai:false)\b/
    _OF: /(?ai:of)\b/
    RELATION.2: /(?ai:exactly|at\s+most|at\s+least)(?=\s+{_NO_KEYWORD}-?\w)/
    QUANTIFIER.2: /[∀∃]|(?ai:forall|exists)(?=\s+{_NO_KEYWORD}\w)/
    EQUALITY: /==?(?![=>])|!=|≠/
    NUMBER: /[0-9]{{1,9}}\b/
    NAME: /{_NO_KEYWORD}{NAME_PATTERN}/
    VARIABLE: /{NAME_PATTERN}/
    ARGUMENT: /{NUMERAL_PATTERN}|{ARGUMENT_PATTERN}|{_QUOTED}/
    %ignore /\s+/
"""

_TERMINALS_IN_WORDS = {
    "ARGUMENT": "an argument",
    "NAME": "a formula",
    "NUMBER": "a whole number in digits",
    "VARIABLE": "a variable",
    "_OF": "'of'",
    "COLON": "',' or ':'",
    "LSQB": "a list of formulas in brackets",
}


@dataclass
class _OpenChain:
    """The parts of a chain so far. Joining `(a & b) & c` extends it in place, in linear time."""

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
        return Atom(str(tokens[0]), *map(_argument, tokens[1:]))

    def count(self, children: list[Any]) -> Formula:
        words, bound, *parts = children
        relation: Any = " ".join(words.lower().split())
        return Count(relation, int(bound), [*map(_closed, parts)])

    def quantified(self, children: list[Any]) -> Formula:
        word, *variables, body = children
        universal = word.lower() in ("forall", "∀")
        return Quantified(universal, tuple(map(str, variables)), _closed(body))

    def comparison(self, tokens: list[Token]) -> Formula:
        left, sign, right = tokens
        return Comparison(str(left), _argument(right), sign.startswith("="))


def _argument(token: Token) -> str:
    """The text of a word, of a number in its usual spelling, or of what is in quotes."""
    if token[0] == '"':
        try:
            return json.loads(token, strict=False)
        except ValueError:
            cause = "in double quotes, a backslash is written twice"
            raise InputError(cause, column=(token.start_pos or 0) + 1) from None
    if token[0] in "'“‘":
        return token[1:-1]
    if re.fullmatch(ARGUMENT_PATTERN, token) or len(token) > 300:
        return str(token)
    return argument_text(int(token) if token[1:].isdecimal() else float(token))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="iff", parser="lalr", transformer=_Build())


def _wanted(expected: set[str]) -> str:
    for terminal, words in _TERMINALS_IN_WORDS.items():
        if terminal in expected:
            return words
    closing = "']'" if "RSQB" in expected else "')'" if "RPAR" in expected else None
    if "COMMA" in expected:
        return f"',' or {closing}"
    return f"a connective or {closing}" if closing else "a connective"


def _check_limits(text: str) -> None:
    """Refuse quickly what the parser would take seconds to refuse."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the formula is longer than {MAX_CHARACTERS:,} characters")
    if re.search(rf"[¬~!∼]{{{MAX_NESTING}}}", text):
        raise InputError(f"the formula is nested more than {MAX_NESTING} levels deep")
    depths = accumulate(1 if bracket in "([" else -1 for bracket in re.findall(r"[][()]", text))
    if max(depths, default=0) > MAX_BRACKETS:
        raise InputError(f"brackets are nested more than {MAX_BRACKETS:,} deep")


def parse(text: str, objects: Iterable[Any] = ()) -> Formula:
    """Read a formula.

    Args:
        text: From tightest to loosest, the connectives are `~ & ^ | -> <->`. A count is written
            `exactly 2 of (a, b, c)`, or with `at most` or `at least`. `forall x: ...` and `exists
            x, y: ...` reach as far right as they can.
        objects: What `forall` and `exists` range over. A tuple stands for several arguments.

    Returns:
        With each quantifier replaced by the conjunction or disjunction of its instances.

    Raises:
        InputError: The text is no formula, or is past a limit.

    Example:
        >>> parse("¬p AND q => r")
        parse('~p & q -> r')
        >>> parse("exists x: pit(x)", objects=[(1, 2), (2, 1)])
        parse('pit(1,2) | pit(2,1)')
    """
    return ground(parse_as_written(text), objects)


def parse_as_written(text: str, variables: Iterable[str] = ()) -> Formula:
    """Like `parse`, but quantifiers and free `variables` are left for the caller to fill in."""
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
    formula = _closed(formula)
    if not formula.is_ground:
        check_variables(formula, frozenset(variables))
    return formula


def as_formula(formula: Formula | str, objects: Iterable[Any] = ()) -> Formula:
    """A formula from either a formula or its text."""
    if isinstance(formula, Formula):
        return formula
    if not isinstance(formula, str):
        raise InputError(f"expected a formula or its text, got {formula!r}")
    return parse(formula, objects)
