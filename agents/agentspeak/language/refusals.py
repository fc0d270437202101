"""Says what is wrong with a program, and names the parts of Jason that are left out."""

from __future__ import annotations

import re
from difflib import get_close_matches

from lark import UnexpectedInput, UnexpectedToken

from ....reasoning.errors import InputError
from .arithmetic import FUNCTIONS
from .internal_actions import ACTIONS

# Each is matched where the parser stopped.
_CAUSES = {
    r"\|&\||\|\|\|": "forks (|&| and |||) are not supported",
    r"<:": "goal conditions (<:) are not supported",
    r"/\*": "this comment is never closed",
    r'"(?![^\n]*")': "this string is never closed",
    r"[“”„‘’]": "this is a typographic quote: use the plain one",
    r"!=|\\=(?!=)": r"'is not equal' is written \==",
    r"[^\x00-\x7f]": "only strings, quoted atoms and comments may have letters outside ASCII",
}


def syntax_error(error: UnexpectedInput, text: str, file: str | None) -> InputError:
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        last = error.token
        cause = "the text ends too soon: is a '.' or a bracket missing?"
        return InputError(cause, file, last.end_line or 1, last.end_column or 1)
    at = error.pos_in_stream or 0
    return InputError(
        _cause(text[max(at - 2000, 0) : at], text[at : at + 200]), file, error.line, error.column
    )


def _cause(before: str, rest: str) -> str:
    if re.match(r"\{\s*(<-|[+-][^;}]*<-)", rest) or re.search(r"\.\s*\{\s*[+-][^}]*$", before):
        return "plans inside a plan are not supported"
    if re.search(r"\n\s*[+-]$", before) and rest.startswith(("!", "?")):
        return "a plan cannot begin here: is a '.' missing before it?"
    for pattern, cause in _CAUSES.items():
        if re.match(pattern, rest):
            return cause
    word = re.match(r"[\w.]{1,40}|.", rest, re.DOTALL)
    found = word[0] if word else ""
    starts_a_line = not before.rpartition("\n")[2].strip()
    hint = ": is a ';' or a '.' missing before it?" if starts_a_line and before.strip() else ""
    return f"{found!r} is not expected here{hint}"


def mistyped(name: str, arity: int) -> str | None:
    """What is wrong with the name of an action that is not defined, if it looks like a slip."""
    functions = sorted({function for function, _ in FUNCTIONS})
    if name in functions:
        return f"{name} cannot take {arity} arguments"
    is_standard = re.fullmatch(r"(math)?\.\w+", name)
    if is_standard and (near := get_close_matches(name, [*ACTIONS, *functions], 1, cutoff=0.85)):
        return f"unknown internal action {name}: did you mean {near[0]}?"
    return None
