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
    r"::": "namespaces (::) are not supported",
    r"\|&\||\|\|\|": "forks (|&| and |||) are not supported",
    r"<:": "goal conditions (<:) are not supported",
    r"/\*": "this comment is never closed",
    r'"(?![^\n]*")': "this string is never closed",
    r"[“”„‘’]": "this is a typographic quote: use the plain one",
    r"!=|\\=(?!=)": r"'is not equal' is written \==",
    r"[^\x00-\x7f]": "only strings, quoted atoms and comments may have letters outside ASCII",
}
_LEFT_OUT = {
    r"\.(set|map|queue)\..*": "Java's sets, maps and queues are not supported",
    r"\.namespace.*": "namespaces are not supported",
    r"\.(fork|join)": "forks are not supported",
    r"\.(clone|save_agent|list_files|version|done|get_src_info)": "this action is not supported",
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
    for pattern, cause in _CAUSES.items():
        if re.match(pattern, rest):
            return cause
    word = re.match(r"[\w.]{1,40}|.", rest, re.DOTALL)
    found = word[0] if word else ""
    starts_a_line = not before.rpartition("\n")[2].strip()
    hint = ": is a ';' or a '.' missing before it?" if starts_a_line and before.strip() else ""
    return f"{found!r} is not expected here{hint}"


def unknown_action(name: str, arity: int) -> str:
    for pattern, cause in _LEFT_OUT.items():
        if re.fullmatch(pattern, name):
            return f"{name}: {cause}"
    functions = sorted({function for function, _ in FUNCTIONS})
    if name in functions:
        return f"{name} cannot take {arity} arguments"
    if name.startswith((".", "math.")):
        near = get_close_matches(name, [*ACTIONS, *functions], n=1)
        return f"unknown internal action {name}" + (f": did you mean {near[0]}?" if near else "")
    file = name.rpartition(".")[0].replace(".", "/") + ".py"
    hint = f"define it with @internal_action in {file}, beside this file"
    return f"{name} would be a Java class, and those are not supported: {hint}"
