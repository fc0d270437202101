"""Puts together a formula whose commas were taken for the ends of cells."""

from __future__ import annotations

import re
from collections.abc import Iterator

# A bracket, with the words before it if it opens a count.
_BRACKET = re.compile(r"(?i)(\b(?:exactly|most|least)\s+\d+\s+of\s*(?=[(\[]))?([][()])")
_FIRST_VARIABLE = re.compile(r"(?i)(\b(forall|exists)\s|[∀∃])\s*\w+\s*$")
_NEXT_VARIABLE = re.compile(r"\s*\w+\s*(:|$)")


def rejoined(record: list[str], delimiter: str) -> list[str]:
    """Join the cells that an unquoted formula, such as `on(A,B)`, was split into."""
    text = "".join(record)
    if "(" not in text and "[" not in text:
        return record
    record = [*_with_whole_lists(record, delimiter)]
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


def _with_whole_lists(record: list[str], delimiter: str) -> Iterator[str]:
    """The cells, with an unquoted `exactly 1 of (a, b)` or `forall x, y:` joined up again."""
    pieces: list[str] = []
    depth, in_variables = 0, False
    for cell in record:
        if in_variables and not _NEXT_VARIABLE.match(cell):
            yield from pieces
            pieces, depth, in_variables = [], 0, False
        pieces.append(cell)
        for count, bracket in _BRACKET.findall(cell):
            if count or depth:
                depth += 1 if bracket in "([" else -1
        in_variables = bool(_FIRST_VARIABLE.search(cell)) or (in_variables and ":" not in cell)
        if not depth and not in_variables:
            yield delimiter.join(pieces)
            pieces = []
    yield from pieces
