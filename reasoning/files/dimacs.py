"""Reads clauses in DIMACS, as SATLIB has it. Variable 7 becomes the atom `x7`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ..errors import InputError
from ..logic.formula import Atom, Formula, any_of, labelled

MAX_VARIABLES = 1_000_000

_HEADER = re.compile(r"\s*p\s+cnf\s+(\d{1,18})\s+(\d{1,18})\s*(?:#.*)?", re.IGNORECASE | re.ASCII)
_LITERAL = re.compile(r"[-+]?[0-9]{1,18}")


def is_dimacs(lines: Sequence[str]) -> bool:
    """Whether some line begins as a DIMACS header does, which no formula can."""
    return any(re.match(r"(?i)\s*p\s+w?cnf\b", line) for line in lines)


def variable(number: int) -> Atom:
    """The atom that stands for a DIMACS variable."""
    return Atom(f"x{number}")


def read_dimacs(lines: Sequence[str]) -> tuple[int, list[tuple[int, Formula]]]:
    """The number of variables declared, and each clause with the line on which it begins."""
    content = _content(lines)
    header_line, header = next(content, (1, ""))
    if not (counts := _HEADER.fullmatch(header)):
        cause = f"expected the DIMACS header 'p cnf VARIABLES CLAUSES', found {header[:40]!r}"
        raise InputError(cause, line=header_line)
    variables, promised = map(int, counts.groups())
    if variables > MAX_VARIABLES:
        cause = f"the header declares {variables:,} variables, and the limit is {MAX_VARIABLES:,}"
        raise InputError(cause, line=header_line)
    clauses: list[tuple[int, Formula]] = []
    first_line = header_line
    clause: list[Formula] = []
    for line, literal in _literals(content, variables):
        if not clause:
            first_line = line
        if literal:
            clause.append(labelled(variable(abs(literal)), literal > 0))
        elif clause or len(clauses) != promised:  # Some files end with one 0 too many.
            clauses.append((first_line, any_of(clause)))
            clause = []
    if clause:
        clauses.append((first_line, any_of(clause)))
    if len(clauses) != promised:
        cause = f"the header promises {promised:,} clauses, but the file has {len(clauses):,}"
        raise InputError(f"{cause}: is it cut short, or is a 0 missing?", line=header_line)
    return variables, clauses


def _content(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """The lines that are neither blank, nor comments, nor SATLIB's trailer of `%` and `0`."""
    in_trailer = False
    for number, line in enumerate(map(str.strip, lines), 1):
        if line == "%":
            in_trailer = True
        elif line and not line.startswith(("c", "C", "#", "%")) and (line != "0" or not in_trailer):
            in_trailer = False
            yield number, line


def _literals(content: Iterator[tuple[int, str]], variables: int) -> Iterator[tuple[int, int]]:
    for number, line in content:
        for word in line.split():
            if word in ("c", "#"):
                break
            if not _LITERAL.fullmatch(word):
                raise InputError(f"expected a whole number, found {word[:40]!r}", line=number)
            if abs(int(word)) > variables:
                cause = f"{word} is beyond the {variables:,} variables that the header promises"
                raise InputError(cause, line=number)
            yield number, int(word)
