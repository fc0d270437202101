"""Actions on strings. Any other term counts as the text that it is written with."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ..language.arithmetic import whole
from ..language.internal_actions import Failure, action, computes, each
from ..language.terms import Bindings, ListTerm, Term, Var
from ..language.unification import unify
from .printing import text_of


@computes(".upper_case")
def upper_case(term: Term) -> str:
    return text_of(term).upper()


@computes(".lower_case")
def lower_case(term: Term) -> str:
    return text_of(term).lower()


@computes(".replace")
def replace(term: Term, pattern: str, replacement: str) -> str:
    """Each match of a regular expression. In the replacement, `$1` is the first group."""

    def fill(match: re.Match[str]) -> str:
        return re.sub(
            r"\\(.)|\$(\d)", lambda part: part[1] or match[int(part[2])] or "", replacement
        )

    try:
        return re.sub(pattern, fill, text_of(term))
    except (re.error, IndexError) as error:
        raise Failure("unknown", f'"{pattern}" cannot be replaced: {error}') from None


@action(".substring")
def substring(agent: Any, bindings: Bindings, part: Term, text: Term, *span: Term) -> Any:
    """Find where a part stands or, given an unbound part and a start, cut it out."""
    if not span:
        return text_of(part) in text_of(text)
    if type(span[0]) is not float or Var not in (type(part), type(text)):
        return each(ListTerm(span), _spans(text_of(part), text_of(text), len(span)), bindings)
    result, source = (part, text_of(text)) if type(part) is Var else (text, text_of(part))
    start = whole(span[0])
    end = whole(span[1]) if span[1:] and type(span[1]) is float else len(source)
    if not 0 <= start <= end <= len(source):
        raise Failure("unknown", f'"{source}" has no part from {start} to {end}')
    return unify(result, source[start:end], bindings)


def _spans(part: str, text: str, size: int) -> Iterator[ListTerm]:
    for start in range(len(text)):
        if text.startswith(part, start):
            yield ListTerm([float(start), start + len(part) - 1.0][:size])
