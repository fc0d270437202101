"""Finds formulas and their truth values in a table."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..errors import InputError
from ..logic.parser import parse_as_written
from . import delimited
from .delimited import DELIMITERS, PADDING, Record, is_comment, split

# In order of preference, for a table that has several such columns.
FORMULA_HEADINGS = (
    *("formula", "formulas", "formulae", "formel", "formule", "belief", "question", "sentence"),
    *("statement", "proposition", "expression", "expr", "fact", "text"),
)
_TRUTH_HEADINGS = ("truth", "truthvalue", "istrue", "holds", "label", "value", "answer", "class")
_TRUE = re.compile(r"true|t|yes|y|⊤|wahr|vrai|verdadero|vero|1([.,]0+)?(e\+?0+)?", re.IGNORECASE)
_FALSE = re.compile(r"false|f|no|n|⊥|falsch|faux|falso|0([.,]0+)?(e\+?0+)?", re.IGNORECASE)
_QUOTED_OR_COMMENT = re.compile(r'"[^"]*"|([#%]|//)')


class Row(NamedTuple):
    """A formula and its truth value, as they were written."""

    line: int
    formula: str
    truth: str = "true"


def truth_value(cell: str) -> bool | None:
    """What a cell such as `True`, `f`, `1` or `no` says, or None if it is no truth value."""
    return True if _TRUE.fullmatch(cell) else False if _FALSE.fullmatch(cell) else None


def without_comment(line: str) -> str:
    """The line up to the first `#`, `%` or `//` that is outside quotation marks."""
    marks = (found.start() for found in _QUOTED_OR_COMMENT.finditer(line) if found[1])
    return line[: next(marks, None)]


def table_rows(lines: Sequence[str], needs_truth: bool) -> Iterator[Row] | None:
    """The rows, or None if these lines are not a table."""
    opening = delimited.opening_lines(lines)
    plain = [(number, without_comment(line)) for number, line in opening if not is_comment(line)]
    if found := _find_header(opening):
        header, delimiter = found
        _check_titles([(number, line) for number, line in plain if number < header.line])
        return _under_header(header, lines, delimiter, needs_truth)
    counts = {one: sum(_is_row(split(line, one)) for _, line in plain) for one in DELIMITERS}
    delimiter = max(counts, key=counts.__getitem__)
    if 2 * counts[delimiter] < max(len(plain), 1):
        return None
    content = [line if line.lstrip()[:1] == "#" else without_comment(line) for line in lines]
    return _without_header(list(delimited.records(content, plain[0][0], delimiter, is_comment)))


def _find_header(opening: list[tuple[int, str]]) -> tuple[Record, str] | None:
    """The line above the rows that names the most known columns, and its delimiter."""
    found, best = None, (0, True)
    for place, (number, line) in enumerate(opening):
        marked = is_comment(line)
        if not marked and any(_is_row(split(without_comment(line), one)) for one in DELIMITERS):
            break
        if not marked and "|" in line and _column(line.split("|"), ["formula"]) is not None:
            raise InputError("separate the columns by commas, semicolons or tabs", line=number)
        for delimiter in DELIMITERS:
            cells = delimited.headings(line, delimiter)
            named = sum(
                _column(cells, one) is not None for one in (FORMULA_HEADINGS, _TRUTH_HEADINGS)
            )
            if (named, not marked) <= best or sum(map(bool, cells)) < 2:
                continue
            # "#,formula,truth" is a header, and no comment, if the next line fits it.
            below = (split(text, delimiter) for _, text in opening[place + 1 :])
            below = (row for row in below if any(row[1:]) or not is_comment("".join(row)))
            if not marked or len(next(below, ())) == len(cells):
                found, best = (Record(number, cells), delimiter), (named, not marked)
    return found


def _check_titles(titles: list[tuple[int, str]]) -> None:
    """Lines above the header are skipped, so none may be a belief."""
    for number, line in titles:
        try:
            parse_as_written(text := line.strip(PADDING))
        except InputError:
            continue
        if not _is_name(text):
            raise InputError("a formula stands above the table's header", line=number)


def _column(cells: Sequence[str], names: Sequence[str]) -> int | None:
    keys = [re.sub(r"[\W_]", "", cell.lower()) if _is_name(cell) else "" for cell in cells]
    return next((keys.index(name) for name in names if name in keys), None)


def _is_name(cell: str) -> bool:
    return re.fullmatch(r"[\w\s?:-]+", cell) is not None


def _is_row(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return len(filled) > 1 and any(truth_value(cell) is not None for cell in filled)


def _under_header(
    header: Record, lines: Sequence[str], delimiter: str, needs_truth: bool
) -> Iterator[Row]:
    names = header.cells
    formula, truth = _column(names, FORMULA_HEADINGS), _column(names, _TRUTH_HEADINGS)
    others = [place for place, name in enumerate(names) if name and place not in (formula, truth)]
    if formula is None and len(others) > 1 and truth == 0:
        rows = list(delimited.records(lines, header.line + 1, delimiter, is_comment))
        yield from _similarity_table(header, rows)
        return
    if formula is None and len(others) != 1:
        raise InputError("name the column of formulas 'formula'", line=header.line)
    formula = others[0] if formula is None else formula
    if truth is None and needs_truth:
        listed = ", ".join(repr(names[place][:40]) for place in others[:5])
        cause = f"the table needs a column named 'truth': if that is {listed}, rename it"
        raise InputError(cause, line=header.line)
    lowered = [name.lower() for name in names]
    if any(lowered.count(lowered[place]) > 1 for place in (formula, truth) if place is not None):
        raise InputError("two columns have the same name", line=header.line)
    # No formula or truth value starts with a comment mark, so there the mark is a comment.
    for line, cells in delimited.rows_under(header, lines, delimiter, 0 not in (formula, truth)):
        yield Row(line, cells[formula], "" if truth is None else cells[truth])


def _similarity_table(header: Record, rows: list[Record]) -> Iterator[Row]:
    """The layout of Ballout et al.: formulas in the header, and a row for each in turn."""
    formulas = [cell for cell in header.cells[1:] if cell]
    if len(rows) != len(formulas) or not all(
        re.fullmatch(r"[\d.,eE+-]+", cell) for cell in rows[0].cells[1 : len(formulas) + 1]
    ):
        cause = "name the column of formulas 'formula', or give a row of similarities for each"
        raise InputError(f"{cause} of the {len(formulas):,} in the header", line=header.line)
    for formula, (line, cells) in zip(formulas, rows, strict=True):
        yield Row(line, formula, cells[0])


def _without_header(records: list[Record]) -> Iterator[Row]:
    rows = [(line, [cell for cell in cells if cell]) for line, cells in records]
    pairs = [cells for _, cells in rows if len(cells) == 2]
    first, second = (sum(truth_value(pair[i]) is not None for pair in pairs) for i in (0, 1))
    for line, cells in rows:
        if len(cells) != 2:
            hint = "begin a title with #, or add a header that names 'formula' and 'truth'"
            raise InputError(f"expected a formula and its truth value: {hint}", line=line)
        yield Row(line, *(cells[::-1] if first > second else cells))
