"""Reads beliefs and questions from a file: a formula a line, a table, or DIMACS."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..logic.formula import Formula, labelled
from ..logic.parser import parse
from .dimacs import is_dimacs, read_clauses
from .formula_tables import Row, table_rows, truth_value
from .text_files import read_text

MAX_LINES = 1_000_000

_QUOTED_OR_COMMENT = re.compile(r'"[^"]*"|([#%]|//)')
_LIST_HEADERS = ("formula", "formulas", "questions", "beliefs")


class Entry(NamedTuple):
    """A formula from a file, and the line on which it begins."""

    line: int
    formula: Formula


def read_knowledge(
    path: str | PathLike[str], read: Callable[[str], Formula] = parse
) -> list[Entry]:
    """The beliefs in a file. A formula that a table marks false is returned negated.

    `read` turns the text of one formula into that formula.
    """
    lines = _lines(path)
    try:
        if is_dimacs(lines) or Path(path).suffix.lower() in (".cnf", ".dimacs"):
            return [Entry(*clause) for clause in read_clauses(lines)]
        rows, is_table = _rows(lines)
        return [
            Entry(row.line, labelled(_formula(row, lines, read), not is_table or _truth(row)))
            for row in rows
        ]
    except InputError as error:
        raise error.at(path) from None


def read_questions(
    path: str | PathLike[str], read: Callable[[str], Formula] = parse
) -> list[Entry]:
    """The formulas in a file. A table's truth values are passed over."""
    lines = _lines(path)
    try:
        return [Entry(row.line, _formula(row, lines, read)) for row in _rows(lines)[0]]
    except InputError as error:
        raise error.at(path) from None


def _lines(path: str | PathLike[str]) -> list[str]:
    text = read_text(path)
    if text.count("\n") > MAX_LINES:
        raise InputError(f"the file has more than {MAX_LINES:,} lines", path)
    return text.split("\n")


def _rows(lines: Sequence[str]) -> tuple[Iterator[Row], bool]:
    """The rows, and whether they are those of a table."""
    content = [_without_comment(line, in_table=True) for line in lines]
    if content[0].startswith("sep="):  # Excel's hint at the delimiter.
        content[0] = ""
    table = table_rows(content)
    return (_list_rows(lines), False) if table is None else (table, True)


def _without_comment(line: str, in_table: bool = False) -> str:
    marks = (found.start() for found in _QUOTED_OR_COMMENT.finditer(line) if found[1])
    before = line[: next(marks, None)]
    # In a table, "50%" and "row#3" are more likely notes than comments.
    return line if in_table and before[-1:].strip() else before


def _list_rows(lines: Sequence[str]) -> Iterator[Row]:
    may_be_header = True
    for number, line in enumerate(lines, 1):
        # A spreadsheet adds quotes and empty cells, and a logician may end with a full stop.
        text = _without_comment(line).strip().rstrip(" \t,;").removesuffix(".")
        if text.startswith('"') and text.endswith('"'):
            text = text[1:-1].strip()
        if text and not line.lstrip().startswith(";"):
            if may_be_header and text.lower() == "truth":
                raise InputError("the table needs a column named 'formula'", line=number)
            if not (may_be_header and text.lower() in _LIST_HEADERS):
                yield Row(number, text)
            may_be_header = False


def _formula(row: Row, lines: Sequence[str], read: Callable[[str], Formula]) -> Formula:
    try:
        return read(row.formula)
    except InputError as error:
        offset = lines[row.line - 1].find(row.formula)
        column = error.column + offset if error.column and offset >= 0 else None
        is_title = row.line == 1 and re.fullmatch(r"[\w:-]+( [\w:-]+)+", row.formula)
        hint = " (if this is a title, begin it with #)" if is_title else ""
        raise InputError(error.cause + hint, line=row.line, column=column) from None


def _truth(row: Row) -> bool:
    if row.truth is None:
        raise InputError("the table needs a column named 'truth'", line=row.line)
    truth = truth_value(row.truth)
    if truth is None:
        cause = f"expected a truth value such as true, F, 1 or no, found {row.truth[:40]!r}"
        raise InputError(cause, line=row.line)
    return truth
