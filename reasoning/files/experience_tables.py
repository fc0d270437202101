"""Reads experience: a table with a column for each atom and a row for each state."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from numbers import Real
from os import PathLike
from typing import Any

import numpy as np

from ..errors import InputError, about
from ..guessers.experience import Experience, check_size
from ..logic.formula import Atom, Formula, as_literal
from .delimited import Record, read_table
from .formula_tables import truth_value

_UNKNOWN = ("", "?", "-", "na", "n/a", "#n/a", "nan", "none", "null", "unknown")
# What people and pandas write above a first column that numbers or names the rows.
_INDEX_HEADINGS = ("", "#", "Unnamed: 0")

Reader = Callable[[str], Formula]


def read_experience(path: str | PathLike[str], read: Reader) -> Experience:
    """The experience in a file. `read` turns a heading into an atom, or its negation."""
    header, rows = read_table(path)
    # A spreadsheet may leave empty columns.
    kept = [
        place
        for place, heading in enumerate(header.cells)
        if heading or any(row.cells[place] for row in rows)
    ]
    if kept[0] == 0 and len(kept) > 1 and _starts_with_index(header, rows):
        del kept[0]
    try:
        literals = _literals([header.cells[place] for place in kept], read)
        check_size(len(rows), len(kept))
    except InputError as error:
        raise InputError(error.cause, path, header.line) from None
    if not rows:
        raise InputError("the table has headings but no state", path, header.line)
    values = []
    for line, cells in rows:
        try:
            values.append(_values([cells[place] for place in kept], literals))
        except InputError as error:
            raise error.at(path, line) from None
    return _experience(literals, values)


def as_experience(table: Any, read: Reader) -> Experience:
    """The experience in a file, or in anything that `pandas.DataFrame` takes."""
    if isinstance(table, Experience):
        return table
    if isinstance(table, str | PathLike):
        return read_experience(table, read)
    import pandas as pd

    with about("experience"):
        try:
            frame = pd.DataFrame(table)
        except (TypeError, ValueError) as error:
            raise InputError(f"this is not a table: {error}") from None
        if not all(isinstance(heading, str | Formula) for heading in frame.columns):
            raise InputError("each column needs an atom as its heading, as in a DataFrame or dict")
        literals = _literals(list(map(str, frame.columns)), read)
        check_size(*frame.shape)
        values = []
        for number, row in enumerate(frame.to_numpy(object, na_value=None), 1):
            with about(f"row {number}"):
                values.append(_values(row, literals))
    return _experience(literals, values)


def _starts_with_index(header: Record, rows: Sequence[Record]) -> bool:
    """Whether the first column only labels the rows. Up to two rows may be labelled 0 and 1."""
    has_labels = len(rows) <= 2 or any(_value(row.cells[0]) is None for row in rows)
    return header.cells[0] in _INDEX_HEADINGS and has_labels


def _literals(headings: Sequence[str], read: Reader) -> dict[Atom, tuple[str, bool]]:
    """Each column's atom, with its heading and whether that is the atom or its negation."""
    found: dict[Atom, tuple[str, bool]] = {}
    for heading in headings:
        if not heading:
            raise InputError("a column has no heading: head each with its atom")
        with about(f"the heading {heading!r:.60} is not an atom"):
            literal = as_literal(read(heading))
            if literal is None:
                raise InputError("write one like wet or on(A,B)")
        atom, sign = literal
        if atom in found:
            raise InputError(
                f"the columns {found[atom][0]!r} and {heading!r} are both about {atom}"
            )
        found[atom] = heading, sign
    return found


def _values(cells: Sequence[Any], literals: dict[Atom, tuple[str, bool]]) -> list[float]:
    values = []
    for cell, (heading, sign) in zip(cells, literals.values(), strict=True):
        value = _value(f"{cell:g}" if isinstance(cell, Real) else str(cell))
        if value is None:
            cause = "write true or false, 1 or 0, or leave the cell empty if it is unknown"
            other = "a column that is not an atom must be removed"
            raise InputError(f"{heading} is {str(cell)!r:.40}: {cause}; {other}")
        values.append(value if sign else 1 - value)
    return values


@lru_cache
def _value(cell: str) -> float | None:
    truth = truth_value(cell.strip())
    return np.nan if cell.strip().lower() in _UNKNOWN else None if truth is None else float(truth)


def _experience(literals: dict[Atom, Any], values: list[list[float]]) -> Experience:
    table = np.array(values, np.float32).reshape(len(values), len(literals))
    # In one order, so that the same table with its columns moved gives the same guesses.
    atoms = list(literals)
    order = sorted(range(len(atoms)), key=lambda place: str(atoms[place]))
    return Experience(tuple(atoms[place] for place in order), table[:, order])
