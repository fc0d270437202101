"""Reads beliefs and questions from a file: a formula a line, a table, or DIMACS."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, placed
from ..logic.formula import Formula, labelled
from ..logic.parser import parse
from .columns import Reader
from .dimacs import is_dimacs, read_dimacs
from .formula_tables import FORMULA_HEADINGS, Row, table_rows, truth_value, without_comment
from .text_files import read_lines


class Entry(NamedTuple):
    """A formula from a file, and the line on which it begins."""

    line: int
    formula: Formula


class Knowledge(NamedTuple):
    """A file's beliefs and, for DIMACS, how many variables its header declares."""

    entries: list[Entry]
    variables: int = 0


def read_knowledge_file(path: str | PathLike[str], read: Reader = parse) -> Knowledge:
    """Read a file of beliefs.

    Args:
        path: A formula a line, a table of formulas and truth values, or DIMACS.
        read: Turns the text of one formula into that formula.

    Returns:
        A formula that a table marks false is negated.
    """
    lines = read_lines(path)
    with placed(path):
        if is_dimacs(lines) or Path(path).suffix.lower() in (".cnf", ".dimacs"):
            variables, clauses = read_dimacs(lines)
            return Knowledge([Entry(*clause) for clause in clauses], variables)
        found = _formulas(lines, read, needs_truth=True)
        return Knowledge([Entry(row.line, labelled(one, _truth(row))) for row, one in found])


def read_questions(path: str | PathLike[str], read: Reader = parse) -> list[Entry]:
    """The formulas in a file. A table's truth values are ignored."""
    lines = read_lines(path)
    with placed(path):
        return [Entry(row.line, one) for row, one in _formulas(lines, read, needs_truth=False)]


def _formulas(lines: list[str], read: Reader, needs_truth: bool) -> Iterator[tuple[Row, Formula]]:
    rows = table_rows(lines, needs_truth) or _list_rows(lines)
    for row in rows:
        try:
            yield row, read(row.formula)
        except InputError as error:
            offset = lines[row.line - 1].find(row.formula)
            column = error.column + offset if error.column and offset >= 0 else None
            is_title = row.line == 1 and _is_title(row, rows, read)
            hint = " (if this is a title, begin it with #)" if is_title else ""
            raise InputError(error.cause + hint, line=row.line, column=column) from None


def _is_title(row: Row, later: Iterator[Row], read: Reader) -> bool:
    """Whether a row that is no formula is plain words, and a formula follows it."""
    if not re.fullmatch(r"[\w:-]+( [\w:-]+)+", row.formula):
        return False
    try:
        read(next(later).formula)
    except (InputError, StopIteration):
        return False
    return True


def _list_rows(lines: Sequence[str]) -> Iterator[Row]:
    rows = []
    for number, line in enumerate(lines, 1):
        # A spreadsheet adds quotes and empty cells, and a logician may end with a full stop.
        text = without_comment(line).strip().rstrip(" \t,;").removesuffix(".")
        if text.startswith('"') and text.endswith('"'):
            text = text[1:-1].strip()
        if text and not line.lstrip().startswith(";"):
            rows.append(Row(number, text))
    first = rows[0].formula if rows else ""
    others = [row for row in rows if row.formula != first]
    word = first.lower()
    is_heading = word == "truth" or {word, word.removesuffix("s")} & {*FORMULA_HEADINGS}
    # A word that another formula uses is an atom.
    if not is_heading or any(re.search(rf"\b{first}\b", row.formula) for row in others):
        return iter(rows)
    if word == "truth":
        raise InputError("the table needs a column named 'formula'", line=rows[0].line)
    return iter(others)


def _truth(row: Row) -> bool:
    truth = truth_value(row.truth)
    if truth is None:
        cause = f"expected a truth value such as true, F, 1 or no, found {row.truth[:40]!r}"
        raise InputError(cause, line=row.line)
    return truth
