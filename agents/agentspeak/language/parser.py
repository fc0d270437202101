"""Reads AgentSpeak text into terms."""

from __future__ import annotations

from functools import cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput
from lark.exceptions import VisitError

from ....reasoning.errors import InputError
from .builder import Sentence, TermBuilder, as_argument
from .namespaces import Namespaces
from .refusals import syntax_error
from .terms import DEFAULT_SPACE, Term

MAX_CHARACTERS = 1_000_000
MAX_NESTING = 200


def parse_program(text: str, file: str | None = None, space: str = DEFAULT_SPACE) -> list[Sentence]:
    return _parse(text, "program", file, space)


def parse_term(text: str) -> Term:
    return as_argument(_parse(text, "formula", None, DEFAULT_SPACE))


@cache
def _grammar() -> Lark:
    options = {"parser": "lalr", "start": ["program", "formula"], "propagate_positions": True}
    return Lark.open("agentspeak.lark", rel_to=__file__, **options)


def _parse(text: str, start: str, file: str | None, space: str) -> Any:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"a program may have at most {MAX_CHARACTERS:,} characters", file)
    try:
        tree = _grammar().parse(text, start)
        _check_nesting(tree, file)
        if "::" in text or "namespace" in text or space != DEFAULT_SPACE:
            Namespaces(space, file).resolve(tree if start == "program" else Tree("program", [tree]))
        return TermBuilder(file).transform(tree)
    except UnexpectedInput as error:
        raise syntax_error(error, text, file) from None
    except VisitError as error:
        raise error.orig_exc from None


def _check_nesting(tree: Tree[Token], file: str | None) -> None:
    level = [tree]
    for _ in range(MAX_NESTING):
        level = [child for node in level for child in node.children if isinstance(child, Tree)]
    if level := [node for node in level if not node.meta.empty]:
        cause = f"terms, operators and blocks are nested more than {MAX_NESTING} deep"
        raise InputError(cause, file, level[0].meta.line, level[0].meta.column)
