"""Finds formulas and their truth values in a table, however a spreadsheet or a person wrote it."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ..errors import InputError
from ..logic.parser import parse
from .text_files import MAX_FILE_BYTES

_DELIMITERS = ("\t", ";", ",")
_TRUE = re.compile(r"true|t|yes|y|⊤|wahr|vrai|verdadero|vero|1([.,]0+)?(e\+?0+)?", re.IGNORECASE)
_FALSE = re.compile(r"false|f|no|n|⊥|falsch|faux|falso|0([.,]0+)?(e\+?0+)?", re.IGNORECASE)
# In order of preference, for a table that has several such columns.
_FORMULA_NAMES = (
    *("formula", "formulas", "formulae", "formel", "formule", "belief", "question", "sentence"),
    *("statement", "proposition", "expression", "expr", "fact", "text"),
)
_TRUTH_NAMES = ("truth", "truthvalue", "istrue", "holds", "label", "value", "answer", "class")
# Such a column may well hold 0 and 1, and must not be taken for an oddly named column of truths.
_OTHER_NAMES = (
    *("confidence", "probability", "prob", "p", "weight", "trust", "score", "priority", "cost"),
    *("id", "index", "number", "no", "line", "step", "time", "count", "agent", "source", "group"),
)
_COLUMN_NAMES = (_FORMULA_NAMES, _TRUTH_NAMES)
_PADDING = ' \t,;"'
_LINES_SEARCHED = 50


class Row(NamedTuple):
    """A row's cells as they were written. `truth` is None if the table has no such column."""

    line: int
    formula: str
    truth: str | None = None


def truth_value(cell: str) -> bool | None:
    """What a cell such as `True`, `f`, `1` or `no` says, or None if it is no truth value."""
    return True if _TRUE.fullmatch(cell) else False if _FALSE.fullmatch(cell) else None


def table_rows(lines: Sequence[str]) -> Iterator[Row] | None:
    """The rows, or None if these lines are not a table. Comments must be blanked already."""
    filled = ((index, line) for index, line in enumerate(lines) if line.strip(_PADDING))
    opening = list(islice(filled, _LINES_SEARCHED))
    if found := _header(opening):
        index, delimiter = found
        _check_titles([(above, line) for above, line in opening if above < index])
        header = _cells(lines[index], delimiter)
        return _under_header(header, _records(lines, index + 1, delimiter), index + 1)
    counts = {
        delimiter: sum(_is_row(_cells(line, delimiter)) for _, line in opening)
        for delimiter in _DELIMITERS
    }
    delimiter = max(counts, key=counts.__getitem__)
    if 2 * counts[delimiter] < max(len(opening), 1):
        return None
    return _without_header(list(_records(lines, 0, delimiter)))


def _header(opening: list[tuple[int, str]]) -> tuple[int, str] | None:
    """The place and delimiter of the line above the rows that names the most known columns."""
    found, most = None, 0
    for index, line in opening:
        split = {delimiter: _cells(line, delimiter) for delimiter in _DELIMITERS}
        if any(map(_is_row, split.values())):
            break
        if "|" in line and _column(line.split("|"), ["formula"]) is not None:
            raise InputError("separate the columns by commas, semicolons or tabs", line=index + 1)
        for delimiter, cells in split.items():
            named = sum(_column(cells, names) is not None for names in _COLUMN_NAMES)
            if named > most and sum(map(bool, cells)) > 1:
                found, most = (index, delimiter), named
    return found


def _check_titles(titles: list[tuple[int, str]]) -> None:
    """What stands above the header is passed over, so it must not be a belief."""
    for index, line in titles:
        if not _is_name(line.strip(_PADDING)) and _is_formula(line.strip(_PADDING)):
            raise InputError("a formula stands above the table's header", line=index + 1)


def _is_formula(text: str) -> bool:
    try:
        parse(text)
    except InputError:
        return False
    return True


def _cells(line: str, delimiter: str) -> list[str]:
    return next(_records([line], 0, delimiter, strict=False), (0, []))[1]


def _records(
    lines: Sequence[str], first: int, delimiter: str, strict: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """Each record that holds anything, with the line on which it begins."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    unpadded = (re.sub(f'" +(?={delimiter}|$)', '"', line) + "\n" for line in lines[first:])
    reader = csv.reader(unpadded, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = first + 1
    try:
        for record in reader:
            cells = [cell.strip() for cell in _rejoined(record, delimiter)]
            if any(cells):
                yield line, cells
            line = first + reader.line_num + 1
    except csv.Error:
        raise InputError("a quotation mark is out of place or never closed", line=line) from None


def _rejoined(record: list[str], delimiter: str) -> list[str]:
    """Mend the cells that an unquoted `on(A,B)` was cut into."""
    cells: list[str] = []
    pieces: list[str] = []
    for cell in record:
        if pieces and not re.match(r"\s*[\w-]+\s*(\)|$)", cell):
            cells, pieces = cells + pieces, []
        pieces.append(cell)
        is_open = re.search(r"\(\s*[\w-]+\s*$", cell) or (len(pieces) > 1 and ")" not in cell)
        if not is_open:
            cells.append(delimiter.join(pieces))
            pieces = []
    return cells + pieces


def _column(cells: Sequence[str], names: Sequence[str]) -> int | None:
    keys = [re.sub(r"[\W_]", "", cell.lower()) if _is_name(cell) else "" for cell in cells]
    return next((keys.index(name) for name in names if name in keys), None)


def _is_name(cell: str) -> bool:
    return re.fullmatch(r"[\w\s?:-]+", cell) is not None


def _is_row(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return len(filled) > 1 and any(truth_value(cell) is not None for cell in filled)


def _under_header(
    header: list[str], records: Iterator[tuple[int, list[str]]], header_line: int
) -> Iterator[Row]:
    formula, truth = _column(header, _FORMULA_NAMES), _column(header, _TRUTH_NAMES)
    others = [index for index, name in enumerate(header) if name and index not in (formula, truth)]
    if formula is None and len(others) > 1 and truth == 0:
        yield from _similarity_table(header[1:], list(records), header_line)
        return
    if len(others) == 1 and None in (formula, truth):
        if formula is None:
            formula = others[0]
        # A column before the formulas is likely to number them.
        elif others[0] > formula and _column(header, _OTHER_NAMES) is None:
            truth = others[0]
    if formula is None:
        raise InputError("name the column of formulas 'formula'", line=header_line)
    if sum(name.lower() == header[formula].lower() for name in header) > 1 or (
        truth is not None and header.count(header[truth]) > 1
    ):
        raise InputError("two columns have the same name", line=header_line)
    for line, cells in records:
        if any(cells[len(header) :]):
            cause = f"the row has {len(cells)} cells, and the header has {len(header)}"
            raise InputError(cause, line=line)
        if cells != header:
            cells += [""] * (len(header) - len(cells))
            yield Row(line, cells[formula], None if truth is None else cells[truth])


def _similarity_table(
    formulas: list[str], records: list[tuple[int, list[str]]], header_line: int
) -> Iterator[Row]:
    """The layout of Ballout et al.: formulas in the header, and a row for each in turn."""
    if len(records) != len(formulas) or not all(
        re.fullmatch(r"[\d.,eE+-]+", cell) for _, cells in records[:1] for cell in cells[1:]
    ):
        cause = "name the column of formulas 'formula', or give a row of similarities for each"
        raise InputError(f"{cause} of the {len(formulas):,} in the header", line=header_line)
    for formula, (line, cells) in zip(formulas, records, strict=True):
        yield Row(line, formula, cells[0])


def _without_header(records: list[tuple[int, list[str]]]) -> Iterator[Row]:
    rows = [(line, [cell for cell in cells if cell]) for line, cells in records]
    pairs = [cells for _, cells in rows if len(cells) == 2]
    first, second = (sum(truth_value(pair[i]) is not None for pair in pairs) for i in (0, 1))
    for line, cells in rows:
        if len(cells) != 2:
            hint = "begin a title with #, or add a header that names 'formula' and 'truth'"
            raise InputError(f"expected a formula and its truth value: {hint}", line=line)
        yield Row(line, *(cells[::-1] if first > second else cells))
