"""Reads experience: a table with a row for each earlier state."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from os import PathLike
from typing import Any

import numpy as np

from ..errors import InputError, about
from ..guessers.experience import Experience, check_size, most_states
from ..logic.counts import exactly
from ..logic.formula import Atom, Formula, atoms_of
from ..logic.laws import Law, Laws
from ..names import listed
from .arff import is_arff, read_arff
from .columns import Column, Reader, lacks_header
from .delimited import table_in
from .text_files import read_lines

_MOST_NOTED = 5


@dataclass(frozen=True)
class ExperienceTable:
    """A user's table, as it was understood.

    Attributes:
        experience: A column for each atom.
        categories: For each column of categories, such as `sky`, its atoms, such as `sky(grey)`.
        notes: What a user should be told of how the table was read.
    """

    experience: Experience
    categories: dict[Atom, list[Atom]]
    notes: list[str]

    def check(self, formulas: Iterable[Formula]) -> None:
        """Refuse a formula that takes a column of categories for a yes or no."""
        for atom in atoms_of(formulas):
            if atom in self.categories:
                choices = listed(self.categories[atom])
                raise InputError(
                    f"the experience has categories for {atom}: write one of {choices}"
                )

    def laws_with(self, laws: Laws, beliefs: Sequence[Formula]) -> Laws:
        """The laws, and for each column of categories the law that exactly one holds.

        A category that only the beliefs name counts too. Laws with a prior stay as they are,
        since a prior draws the states of its own laws alone.
        """
        self.check(beliefs)
        if not self.categories or laws.prior:
            return laws
        groups = {(one.name, one.args): [*atoms] for one, atoms in self.categories.items()}
        for atom in atoms_of(beliefs):
            if atom not in (group := groups.get((atom.name, atom.args[:-1]), [atom])):
                group.append(atom)
        counts = [exactly(1, group) for group in groups.values() if len(group) > 1]
        atoms = dict.fromkeys([*laws.atoms, *atoms_of(counts)])
        added = [Law(str(count), count) for count in counts]
        return Laws([*laws, *added], atoms, objects=laws.objects, reader=laws.formula)


def read_experience(path: str | PathLike[str], read: Reader) -> ExperienceTable:
    """The experience in a file. `read` turns a heading into an atom, or its negation."""
    lines, header_line = read_lines(path), None
    try:
        (header, rows), declared = read_arff(lines) if is_arff(lines) else (table_in(lines), None)
        header_line, numbers = header.line, [row.line for row in rows]
        if not rows:
            raise InputError("the table has headings but no state")
        headings = list(map(_unquoted, header.cells))
        cells = [[_unquoted(row.cells[place]) for row in rows] for place in range(len(headings))]
        if declared is None and lacks_header(headings, cells):
            raise InputError("the table has no header: add a first line that names each column")
        described = zip(headings, cells, declared or [()] * len(cells), strict=True)
        return _table([Column(name, own, numbers, known) for name, own, known in described], read)
    except InputError as error:
        raise InputError(error.cause, path, error.line or header_line) from None


def as_experience(table: Any, read: Reader) -> ExperienceTable:
    """The experience in a file, or in anything that `pandas.DataFrame` takes."""
    if isinstance(table, Experience):
        return ExperienceTable(table, {}, [])
    if isinstance(table, str | PathLike):
        return read_experience(table, read)
    if (experience := _plain_numbers(table, read)) is not None:
        return ExperienceTable(experience, {}, [])
    import pandas as pd

    with about("experience"):
        try:
            frame = pd.DataFrame(table)
        except (TypeError, ValueError) as error:
            raise InputError(f"this is not a table: {error}") from None
        if not all(isinstance(heading, str | Formula) for heading in frame.columns):
            raise InputError("each column needs an atom as its heading, as in a DataFrame or dict")
        numbers = range(1, len(frame) + 1)
        columns = [
            Column(
                str(heading),
                [str(cell).strip() for cell in series.astype(object).where(series.notna(), "")],
                numbers,
                [str(one) for one in getattr(series.dtype, "categories", ())],
            )
            for heading, series in frame.items()
        ]
        try:
            return _table(columns, read)
        except InputError as error:
            place = f"row {error.line}: " if error.line else ""
            raise InputError(place + error.cause) from None


def _plain_numbers(table: Any, read: Reader) -> Experience | None:
    """The usual frame or dict, read at once: atoms over columns of only 0, 1 and NaN."""
    try:
        if isinstance(table, dict):
            headings, values = tuple(table), np.array(list(table.values()), float).T
        else:
            headings, values = tuple(table.columns.tolist()), table.to_numpy(float)
        atoms, order = _sorted_atoms(headings, read)
    except (AttributeError, TypeError, ValueError):
        return None
    is_plain = values.ndim == 2 and ((values == 0) | (values == 1) | np.isnan(values)).all()
    if not is_plain or len(atoms) != len(headings) or len(values) > most_states(len(atoms)):
        return None
    return Experience(atoms, values[:, order].astype(np.float32, order="C"))


@lru_cache(maxsize=16)
def _sorted_atoms(headings: tuple[Any, ...], read: Reader) -> tuple[tuple[Atom, ...], list[int]]:
    """The different atoms among the headings, in the order of `_table`, and each one's column."""
    places = {read(heading): place for place, heading in enumerate(headings)}
    atoms = tuple(sorted((one for one in places if type(one) is Atom), key=str))
    return atoms, [places[atom] for atom in atoms]


def _table(columns: list[Column], read: Reader) -> ExperienceTable:
    labels = [column for column in columns if column.names_rows(column is columns[0])]
    kept = {column: column.literal(read) for column in columns if column not in labels}
    if columns and not kept:
        raise InputError("every column only names the rows: add one of yes and no")
    categories = {
        column: column.categories(atom)
        for column, (atom, _) in kept.items()
        if column.holds_categories
    }
    _check_distinct(kept, categories)
    rows = len(columns[0]) if columns else 0
    check_size(rows, len(kept) - len(categories) + sum(map(len, categories.values())))

    values: dict[Atom, list[float]] = {}
    for column, (atom, sign) in kept.items():
        if column in categories:
            values |= {one: column.indicator(value) for value, one in categories[column].items()}
        else:
            values[atom] = column.truths(sign)
    # In one order, so that the same table with its columns moved gives the same guesses.
    atoms = sorted(values, key=str)
    table = np.array([values[atom] for atom in atoms], np.float32).reshape(len(atoms), rows)
    groups = {kept[column][0]: sorted(own.values(), key=str) for column, own in categories.items()}
    return ExperienceTable(
        Experience(tuple(atoms), np.ascontiguousarray(table.T)),
        {atom: groups[atom] for atom in sorted(groups, key=str)},
        _notes(labels, kept, groups),
    )


def _check_distinct(
    kept: dict[Column, tuple[Atom, bool]], categories: dict[Column, dict[str, Atom]]
) -> None:
    owners: dict[Atom, Column] = {}
    for column, (subject, sign) in kept.items():
        if column in categories and not sign:
            raise InputError(f"the column {column.heading!r} holds categories: it has no negation")
        for atom in (subject, *categories.get(column, {}).values()):
            if (other := owners.setdefault(atom, column)) is not column:
                both = f"{other.heading!r} and {column.heading!r}"
                raise InputError(f"the columns {both} are both about {atom}")


def _notes(
    labels: list[Column], kept: dict[Column, tuple[Atom, bool]], groups: dict[Atom, list[Atom]]
) -> list[str]:
    notes = [
        f"the column {column.heading!r:.60} names the rows, and is passed over"
        for column in labels
        if not column.is_unnamed
    ]
    renamed = [str(atom) for column, (atom, _) in kept.items() if not column.is_literal]
    if renamed:
        notes.append(f"headings with spaces or signs are read as {listed(renamed)}")
    for atoms in list(groups.values())[:_MOST_NOTED]:
        notes.append(f"in each state, exactly one holds of {listed(atoms)}")
    if len(groups) > _MOST_NOTED:
        notes.append(f"so it is with the categories of {listed([*groups][_MOST_NOTED:])}")
    return notes


def _unquoted(cell: str) -> str:
    """Weka writes CSV with single quotes."""
    return cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == "'" else cell
