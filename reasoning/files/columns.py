"""Tells what a column of experience holds: truth values, categories, or the names of the rows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from math import nan

from ..errors import InputError, about
from ..logic.formula import ARGUMENT_PATTERN, KEYWORDS, Atom, Formula, as_literal
from ..logic.parser import parse
from .formula_tables import truth_value

Reader = Callable[[str], Formula]

_GAPS = ("", "?", "-", "na", "<na>", "n/a", "#n/a", "nan", "null", "unknown")
_NUMBER = re.compile(r"(?i)[-+−]?[$£€]? ?(\d{1,3}([ ,.']\d{3})*|\d*)[.,]?\d+(e[-+]?\d+)? ?[%$£€]?")
# What people, pandas and R write above a column that numbers or names the rows.
_UNNAMED = re.compile(r"|#|Unnamed: \d+|\.\.\.\d+")
_IDENTIFIER = re.compile(r"(?i:(.*[\W_])?id|index)|.*[a-z]I[dD]")
# Without these words, age<30 and age>30 would be one atom.
_SIGNS = {"<=": "at_most", "≤": "at_most", ">=": "at_least", "≥": "at_least"}
_SIGNS |= {"<": "under", ">": "over", "+": "plus"}
# With more different values than this, a column is taken to hold no set of categories.
_FEW = 20


class Column:
    """One column of a table of experience.

    Args:
        heading: As it was written.
        cells: The text of each row's cell.
        lines: Each row's line, for errors.
        declared: Its categories, where the table declares them.
    """

    def __init__(
        self, heading: str, cells: Sequence[str], lines: Sequence[int], declared: Sequence[str] = ()
    ) -> None:
        self.heading, self._cells, self._lines, self._declared = heading, cells, lines, declared
        self._counts = Counter(cell for cell in cells if cell.lower() not in _GAPS)
        # "none" is a gap among truth values, and a category beside "low" and "high".
        self._others = [
            value
            for value in dict.fromkeys([*self._counts, *declared])
            if truth_value(value) is None and value.lower() not in ("none", *_GAPS)
        ]

    def __len__(self) -> int:
        return len(self._cells)

    @property
    def is_unnamed(self) -> bool:
        """Whether its heading is empty, or what a program writes for an empty one."""
        return _UNNAMED.fullmatch(self.heading) is not None

    @property
    def holds_categories(self) -> bool:
        """Whether it holds anything but truth values and gaps."""
        return bool(self._others)

    def names_rows(self, is_first: bool) -> bool:
        """Whether it only tells the rows apart, as an index, a date or a name does."""
        rows, different = len(self._cells), len(self._counts)
        if self._declared or not self._others:
            # Up to two rows may be numbered 0 and 1.
            return self.is_unnamed and (not different or (is_first and rows <= 2))
        if self.is_unnamed or _IDENTIFIER.fullmatch(self.heading):
            return True
        if all(map(_NUMBER.fullmatch, self._others)):
            return rows > 1 and _count_up(self._cells)
        if self._holds_numbers:
            return False
        # In a table of a few rows, categories too may happen not to repeat.
        never_repeats = different == self._counts.total() >= (2 if is_first else 5)
        return never_repeats or different > max(_FEW, rows / 2)

    def literal(self, read: Reader) -> tuple[Atom, bool]:
        """The heading's atom, and whether the column is about that or its negation."""
        if self.is_unnamed:
            raise InputError("a column has no heading: head each with its atom")
        with about(f"the heading {self.heading!r:.60} is not an atom"):
            text = self.heading if self.is_literal else _name(self.heading)
            if (literal := as_literal(read(text))) is None:
                raise InputError("write one like wet or on(A,B)")
        return literal

    @cached_property
    def is_literal(self) -> bool:
        """Whether the heading is an atom or its negation just as it stands."""
        with suppress(InputError):
            return as_literal(parse(self.heading)) is not None
        return False

    def truths(self, sign: bool) -> list[float]:
        """1 where the atom is true, 0 where it is false, and NaN where that is unknown."""
        known = {value: truth_value(value) for value in self._counts}
        values = {
            value: float(truth == sign) for value, truth in known.items() if truth is not None
        }
        return [values.get(cell, nan) for cell in self._cells]

    def categories(self, subject: Atom) -> dict[str, Atom]:
        """The atom of each category, such as `sky(grey)` for "grey" under `sky`."""
        self._check_categories()
        spellings: dict[str, str] = {}
        atoms = {}
        for value in self._declared or self._counts:
            if not (word := _word(value)):
                raise self._fault(value, "write yes or no, or name each category by a word")
            if (other := spellings.setdefault(word.casefold(), value)) != value:
                advice = "write both alike, or use different words"
                raise self._fault(value, f"elsewhere it is {other!r:.40}: {advice}")
            atoms[value] = Atom(subject.name, *subject.args, word)
        return atoms

    def indicator(self, category: str) -> list[float]:
        """Like `truths`, for the atom of one category."""
        known = {*self._declared} or self._counts
        return [float(cell == category) if cell in known else nan for cell in self._cells]

    @property
    def _holds_numbers(self) -> bool:
        numbers = sum(_NUMBER.fullmatch(value) is not None for value in self._others)
        return numbers == len(self._others) or numbers > _FEW

    def _check_categories(self) -> None:
        """Refuse what only looks like categories: measurements, slips and ticks."""
        if self._declared:
            return
        odd = self._others[0]
        truths = Counter(truth_value(cell) for cell in self._counts.elements())
        if self._holds_numbers:
            number = next(filter(_NUMBER.fullmatch, self._others))
            raise self._fault(
                number,
                "experience holds no numbers: write yes or no (or 1 or 0) under a heading such as "
                f"'{self.heading:.40} > {number:.20}', or categories such as low and high, or "
                "remove the column",
            )
        is_yes_no = truths[True] and truths[False] and 2 * truths[None] < truths.total()
        if is_yes_no and all(self._counts[value] == 1 for value in self._others):
            raise self._fault(odd, "the other rows say yes or no: write that, or leave it empty")
        if len(self._counts) == 1 and self._counts.total() < len(self._cells):
            cause = "the other rows hold nothing, which may mean no or unknown"
            raise self._fault(odd, f"{cause}: write yes and no, or remove the column")

    def _fault(self, value: str, cause: str) -> InputError:
        line = self._lines[self._cells.index(value)] if value in self._cells else None
        return InputError(f"{self.heading:.60} is {value!r:.40}: {cause}", line=line)


def lacks_header(headings: Sequence[str], columns: Sequence[Sequence[str]]) -> bool:
    """Whether most of the headings are values, as in a first row of data."""
    values = sum(
        heading in cells
        or heading == "?"
        or _NUMBER.fullmatch(heading) is not None
        # One letter, such as t or y, makes a good atom.
        or (len(heading) > 1 and truth_value(heading) is not None)
        for heading, cells in zip(headings, columns, strict=True)
        if heading
    )
    return 2 * values > len(headings)


def _count_up(cells: Sequence[str]) -> bool:
    if not all(cell.isdecimal() and len(cell) < 20 for cell in cells):
        return False
    return all(int(cell) == int(cells[0]) + place for place, cell in enumerate(cells))


def _word(text: str) -> str:
    """The text as an argument of an atom: `light rain` is `light_rain`."""
    for sign, word in _SIGNS.items():
        text = text.replace(sign, f" {word} ")
    text = re.sub(r"(?<![\w ])-(?=\w)|(?<=\w)-$", " minus ", text)
    return "_".join(re.findall(ARGUMENT_PATTERN, text))


def _name(heading: str) -> str:
    """The heading as the name of an atom. As in R, an X goes before one that could not be."""
    name = _word(heading).replace("-", "_")
    return f"X{name}" if name[:1].isdigit() or name.lower() in KEYWORDS else name
