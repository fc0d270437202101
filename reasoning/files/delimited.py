"""Reads a table whose cells are separated by commas, semicolons, tabs or spaces."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ..errors import InputError
from .text_files import MAX_FILE_BYTES
from .unquoted_formulas import rejoined

DELIMITERS = ("\t", ";", ",")
PADDING = ' \t,;"'

_LINES_SEARCHED = 50
# A spreadsheet's error value, such as #N/A or #NAME?, is no comment.
_COMMENT = re.compile(r"\s*(#(?!N/A\b|[A-Z/0]+[!?])|%|//)")
_TRAILING_COMMENT = re.compile(r"\s(#|%|//).*")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


class Record(NamedTuple):
    """A row's cells without the spaces around them, and the line on which it begins."""

    line: int
    cells: list[str]


class Table(NamedTuple):
    """A header, and rows that each have as many cells."""

    header: Record
    rows: list[Record]


def table_in(lines: Sequence[str]) -> Table:
    """The table in these lines, however a program or a person saved it.

    The header is the first line that fills two cells or more; if none does, it is the first line.
    Titles above it, empty rows, repeated headers and comments are skipped. A line that starts with
    `#`, `%` or `//` is a row if it has as many cells as the header, and otherwise a comment.
    `on(A,B)` needs no quotes. A heading may be empty or repeated: the caller judges that.
    A short row is filled up with empty cells.
    """
    # A heading of just "#" numbers the rows.
    opening = [
        (number, line)
        for number, line in opening_lines(lines)
        if not is_comment(line) or re.match(rf"#[\t;,]+[^{PADDING}]", line)
    ]
    if not opening:
        raise InputError("the file holds no table")
    delimiter = _delimiter([line for _, line in opening])
    wide = (pair for pair in opening if sum(map(bool, split(pair[1], delimiter))) > 1)
    number, line = next(wide, opening[0])
    names = headings(line, delimiter)
    if _have_row_names([split(line, delimiter) for at, line in opening if at > number], len(names)):
        names.insert(0, "")
    header = Record(number, names)
    return Table(header, list(rows_under(header, lines, delimiter)))


def _delimiter(lines: list[str]) -> str:
    """The one that splits the most lines. Spaces, which R writes, count only where none will do."""
    splits = {one: sum(len(split(line, one)) > 1 for line in lines) for one in (*DELIMITERS, " ")}
    best = max(DELIMITERS, key=splits.__getitem__)
    return " " if splits[best] <= len(lines) / 2 < splits[" "] else best


def _have_row_names(rows: list[list[str]], width: int) -> bool:
    """Whether each row begins with a name that has no heading, as R's `write.table` has it."""
    names = {row[0] for row in rows if len(row) == width + 1}
    return len(names) == len(rows) and bool(names - {"0", "1"}) and any(row[-1] for row in rows)


def is_comment(line: str) -> bool:
    """Whether the line starts as a comment does."""
    return _COMMENT.match(line) is not None


def opening_lines(lines: Sequence[str]) -> list[tuple[int, str]]:
    """The numbered lines that may hold a header: all up to the 50th that is not a comment."""
    filled = [
        (number, line)
        for number, line in enumerate(lines, 1)
        # Excel may put a hint at the delimiter on the first line.
        if line.strip(PADDING) and not (number == 1 and line.startswith("sep="))
    ]
    plain = (place for place, (_, line) in enumerate(filled) if not is_comment(line))
    return filled[: next(islice(plain, _LINES_SEARCHED, None), None)]


def split(line: str, delimiter: str, prose: bool = False) -> list[str]:
    """The cells of one line, read leniently."""
    return next(records([line], 1, delimiter, strict=False, prose=prose), Record(1, [])).cells


def headings(line: str, delimiter: str) -> list[str]:
    """The cells of a header, without a comment after the last."""
    cells = split(line, delimiter)
    return [*cells[:-1], *map(_without_comment, cells[-1:])]


def rows_under(
    header: Record, lines: Sequence[str], delimiter: str, marked_rows: bool = True
) -> Iterator[Record]:
    """The rows below a header, each with as many cells as it has.

    With `marked_rows`, a line that starts like a comment is a row if it fits the header.
    """
    width = len(header.cells)
    named = max((place for place, cell in enumerate(header.cells, 1) if cell), default=0)

    def skip(line: str) -> bool:
        if not is_comment(line):
            return False
        cells = _fitted(split(line, delimiter), width)
        fits = len(cells) >= named and not any(cells[width:]) and any(cells[1:])
        return not (marked_rows and fits)

    for line, written in records(lines, header.line + 1, delimiter, skip):
        cells = _fitted(written, width)
        if any(cells[width:]):
            cause = f"the row has {len(cells)} cells, and the header on line {header.line}"
            raise InputError(f"{cause} has {width}", line=line)
        if cells != header.cells:
            yield Record(line, (cells + [""] * (width - len(cells)))[:width])


def _fitted(cells: list[str], width: int) -> list[str]:
    """The cells without a comment that begins in the last column or just after it."""
    last = min(len(cells), width) - 1
    if last >= 0 and _TRAILING_COMMENT.search(cells[last]):
        return [*cells[:last], _without_comment(cells[last])]
    return cells[:width] if any(map(is_comment, cells[width : width + 1])) else cells


def _without_comment(cell: str) -> str:
    return _TRAILING_COMMENT.sub("", cell).strip()


def records(
    lines: Sequence[str],
    first_line: int,
    delimiter: str,
    skip: Callable[[str], bool] = lambda _: False,
    *,
    strict: bool = True,
    prose: bool = False,
) -> Iterator[Record]:
    """Each record that holds anything.

    `skip` drops lines, but never from inside a quoted cell. With `prose`, the cells are sentences
    rather than formulas.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    start = first_line

    def texts() -> Iterator[str]:
        for number, line in enumerate(lines[first_line - 1 :], first_line):
            skipped = number == start and skip(line)
            yield "\n" if skipped else re.sub(f'" +(?={delimiter}|$)', '"', line) + "\n"

    # A sentence may open with a quotation, and between tabs nobody quotes it again.
    quoting = csv.QUOTE_NONE if prose and delimiter == "\t" else csv.QUOTE_MINIMAL
    reader = csv.reader(
        texts(), delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=strict
    )
    try:
        for record in reader:
            if quoting == csv.QUOTE_NONE:
                record = list(map(_unquoted, record))
            cells = [cell.strip() for cell in (record if prose else rejoined(record, delimiter))]
            if any(cells):
                yield Record(start, cells)
            start = first_line + reader.line_num
    except csv.Error:
        raise InputError("a quotation mark is out of place or never closed", line=start) from None


def _unquoted(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell.strip())
    return quoted[1].replace('""', '"') if quoted else cell
