"""Actions that print."""

from __future__ import annotations

import re
from decimal import ROUND_HALF_UP, Decimal, localcontext
from math import isfinite
from typing import Any

from ..language.arithmetic import AGENT
from ..language.internal_actions import Failure, action, to_term
from ..language.syntax import FALSE
from ..language.terms import Bindings, Structure, Term, Var, named, show, substitute
from ..language.unification import unify

_SPECIFIER = re.compile(r"%(?:(\d{1,3})\$)?([-+ 0,]*)(\d{0,4})(?:\.(\d{1,3}))?(.?)")


def text_of(term: Term) -> str:
    """A string without its quotes, and any other term as it is written."""
    return term if type(term) is str else show(term)


def _line(terms: tuple[Term, ...], bindings: Bindings) -> str:
    """An unbound variable keeps the name that it is written with."""
    pairs = ((term, substitute(term, bindings)) for term in terms)
    return "".join(f"{term}<no-value>" if type(one) is Var else text_of(one) for term, one in pairs)


@action(".print", ".println", raw=True)
def print_(agent: Any, bindings: Bindings, *terms: Term) -> bool:
    agent.host.say(agent.name, _line(terms, bindings))
    return True


@action(".log")
def log(agent: Any, bindings: Bindings, level: Structure, *terms: Term) -> bool:
    if level.functor in ("severe", "warning"):
        agent.warn(_line(terms, bindings))
    elif level.functor not in ("fine", "finer", "finest"):
        agent.host.say(agent.name, _line(terms, bindings))
    return True


@action(".printf")
def printf(agent: Any, bindings: Bindings, template: str, *terms: Term) -> bool:
    """Java's format, for %s, %b, %f, %e, %n and %%. Every number is a double, so %d is an error."""
    in_order = iter(range(len(template)))

    def fill(match: re.Match[str]) -> str:
        position, flags, width, precision, kind = match.groups()
        capitals, kind = kind.isupper(), kind.lower()
        if kind in ("%", "n"):
            return "%" if kind == "%" else "\n"
        place = int(position) - 1 if position else next(in_order)
        term: Term = terms[place] if 0 <= place < len(terms) else None
        if kind == "b" and term is not None:
            term, kind = to_term(term != FALSE), "s"
        if term is None or not (kind == "s" or (kind in ("f", "e") and type(term) is float)):
            raise Failure("unknown", f"{match[0]} cannot format {show(term or 'nothing')}")
        if kind == "s" or not isfinite(term):
            text = _as_double(term)[: int(precision) if precision and kind == "s" else None]
        else:
            text = _rounded(term, flags, int(precision or 6), kind)
        text = text.upper() if capitals else text
        if "0" in flags:
            return text.zfill(int(width or 0))
        return text.ljust(int(width or 0)) if "-" in flags else text.rjust(int(width or 0))

    agent.host.say(agent.name, _SPECIFIER.sub(fill, template))
    return True


def _as_double(term: Term) -> str:
    return text_of(term) + ".0" * (type(term) is float and term.is_integer())


def _rounded(number: float, flags: str, digits: int, kind: str) -> str:
    sign = "+" if "+" in flags else " " if " " in flags else ""
    if kind == "e":
        return format(number, f"{sign}.{digits}e")
    with localcontext(rounding=ROUND_HALF_UP):
        return format(Decimal(repr(number)), f"{sign}{',' * (',' in flags)}.{digits}f")


@action(".puts")
def puts(agent: Any, bindings: Bindings, template: str, result: Var | None = None) -> bool:
    """`#{X}` in the text stands for the value of X."""
    text = re.sub(
        r"#\{([A-Z]\w*)\}", lambda match: text_of(substitute(named(match[1]), bindings)), template
    )
    return print_(agent, bindings, text) if result is None else unify(result, text, bindings)


@action(".print_unifier")
def print_unifier(agent: Any, bindings: Bindings) -> bool:
    for var in bindings:
        if var is not AGENT and not var.name.startswith("_"):
            print_(agent, bindings, f"{var}={show(substitute(var, bindings))}")
    return print_(agent, bindings, "done")


@action(".verbose")
def verbose(agent: Any, bindings: Bindings, level: float) -> bool:
    """Jason's log level, which changes nothing here."""
    return True
