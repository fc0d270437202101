"""Reads sentence pairs and their scores, as SemEval gave them or as a spreadsheet saves them."""

from __future__ import annotations

import csv
import re
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..files.text_files import read_text
from .parsing import tidy

Pair = tuple[str, str]
ScoredPair = tuple[str, str, float]

TOP_SCORE = 5

_SEPARATORS = {"\t": "a tab", ";": "a semicolon", ",": "a comma"}
_NOUN = r"(?:s|sent|sentence|text|string|phrase|question|q|col|column)?"
_HEADING = re.compile(
    rf"{_NOUN}(?:[12ab]|one|two)|(?:first|second|left|right){_NOUN}"
    "|sentence|text|premise|hypothesis|source|target|original|paraphrase|reference|candidate"
)
_COMMENT = re.compile(r"\s*(#(\s|#|$)|#[^\t;,]*$|sep=.\s*$)")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_NUMBER = re.compile(r"[-+]?\d+([.,]\d*)?([eE][-+]?\d+)?|[.,]\d+")
_INPUT_FILE = re.compile(r"(.*\.)input(\.(.+)\.txt)", re.IGNORECASE)


class _Row(NamedTuple):
    line: int
    cells: list[str]


def read_pairs(path: str | PathLike[str]) -> list[Pair]:
    """The file's pairs: two sentences a line, with a tab, a semicolon or a comma between."""
    return list(_pairs_by_line(path).values())


def read_scored_sets(folder: str | PathLike[str]) -> dict[str, list[ScoredPair]]:
    """The pairs of each `STS.input.NAME.txt`, with the scores in `STS.gs.NAME.txt`, by NAME."""
    if not Path(folder).is_dir():
        raise InputError("there is no such folder", folder)
    sets: dict[str, list[ScoredPair]] = {}
    for path in sorted(Path(folder).iterdir()):
        if not path.name.startswith(".") and (name := _INPUT_FILE.fullmatch(path.name)):
            scored = _scored(path, path.with_name(f"{name[1]}gs{name[2]}"))
            sets.setdefault(name[3], []).extend(scored)
    if not sets:
        raise InputError(
            "expected pairs in STS.input.NAME.txt and their scores in STS.gs.NAME.txt", folder
        )
    return sets


def _scored(pair_file: Path, score_file: Path) -> list[ScoredPair]:
    pairs, scores = _pairs_by_line(pair_file), _scores_by_line(score_file)
    if len(pairs) == len(scores):
        return [(*pair, score) for pair, score in zip(pairs.values(), scores.values(), strict=True)]
    # Later years of the task leave a blank line for each pair that was not scored.
    if scores and scores.keys() <= pairs.keys() and _length(score_file) == _length(pair_file):
        return [(*pairs[line], score) for line, score in scores.items()]
    raise InputError(
        f"{len(scores)} scores, for {len(pairs)} pairs in {pair_file.name}", score_file
    )


def _length(path: Path) -> int:
    return read_text(path).removesuffix("\n").count("\n")


def _scores_by_line(path: Path) -> dict[int, float]:
    scores = {}
    for line, text in enumerate(read_text(path).split("\n"), 1):
        cell = text.strip(' \t;,"')
        is_heading = not scores and re.fullmatch(r"(?i)(gold|gs|score|similarity|label|\W)+", cell)
        if not cell or is_heading or cell.startswith("#"):
            continue
        if not _NUMBER.fullmatch(cell) or not 0 <= float(cell.replace(",", ".")) <= TOP_SCORE:
            raise InputError(f"expected a score from 0 to {TOP_SCORE}: {cell[:40]!r}", path, line)
        scores[line] = float(cell.replace(",", "."))
    return scores


def _pairs_by_line(path: str | PathLike[str]) -> dict[int, Pair]:
    lines = ["" if _COMMENT.match(line) else line for line in read_text(path).split("\n")]
    if not any(line.strip(' \t;,"') for line in lines):
        raise InputError("there are no sentence pairs in this file", path)
    # Sentences hold commas and semicolons but no tabs, so a tab inside a line settles it.
    separators = "\t" if any("\t" in line.strip() for line in lines) else ";,"
    readings, errors = [], []
    for separator in separators:
        try:
            readings.append(_pairs(_rows(lines, separator), separator))
        except InputError as error:
            errors.append((sum(separator in line for line in lines), error))
    if not readings:
        count, error = max(errors, key=lambda entry: entry[0])
        cause = error.cause if count else "expected two sentences with a tab between"
        raise InputError(cause, path, error.line)
    if readings[0] != readings[-1]:
        raise InputError("either ';' or ',' could part the sentences: put a tab between", path)
    return readings[0]


def _rows(lines: list[str], separator: str) -> list[_Row]:
    if separator == "\t":
        # Here a sentence may open with a quotation, so only a wholly quoted cell is unquoted.
        rows = [_Row(n, list(map(_unquoted, line.split("\t")))) for n, line in enumerate(lines, 1)]
    else:
        ended = (f"{line.rstrip()}\n" for line in lines)
        reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            rows = [_Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
        except csv.Error as error:
            raise InputError(f"cannot read the row: {error}", line=reader.line_num) from None
    return [row for row in rows if any(row.cells)]


def _unquoted(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell.strip())
    return (quoted[1].replace('""', '"') if quoted else cell).strip()


def _pairs(rows: list[_Row], separator: str) -> dict[int, Pair]:
    rows, columns, others = _layout(rows)
    pairs = {}
    for line, cells in rows:
        filled = [place for place, cell in enumerate(cells) if cell and place not in others]
        if line == rows[0].line and len(filled) == 1 and len(rows) > 1:
            raise InputError(
                "a sentence is missing or, if this is a title, put a # and a space before it",
                line=line,
            )
        if len(cells) <= columns[1] or not set(filled) <= set(columns):
            raise InputError(
                f"expected two sentences with {_SEPARATORS[separator]} between, "
                f"and found {'them in other columns' if len(filled) == 2 else len(filled)}",
                line=line,
            )
        pairs[line] = cells[columns[0]], cells[columns[1]]
        try:
            for sentence in pairs[line]:
                tidy(sentence)
        except InputError as error:
            raise error.at(None, line) from None
    if not pairs:
        raise InputError("there is a header, but no sentence pairs")
    return pairs


def _layout(rows: list[_Row]) -> tuple[list[_Row], list[int], set[int]]:
    """The rows of data, the two columns of sentences, and the columns to ignore."""
    for index, (line, cells) in enumerate(rows):
        names = [re.sub(r"[\W_]", "", cell).lower() for cell in cells]
        columns = [place for place, name in enumerate(names) if _HEADING.fullmatch(name)]
        if len(columns) == 2:
            below = [row for row in rows[index + 1 :] if row.cells != cells]
            named = {place for place, cell in enumerate(cells) if cell or place < columns[1]}
            return below, columns, named - set(columns)
        if sum(map(bool, cells)) > 1:
            if len(columns) == 1 and {"score", "id"} & set(names):
                raise InputError("the header names only one column of sentences", line=line)
            break  # Only a title, which fills one cell, may stand above the header.
    # With no header, the columns to ignore are those of numbers alone: ids and scores.
    text = sorted(
        {
            n
            for row in rows
            for n, cell in enumerate(row.cells)
            if cell and not _NUMBER.fullmatch(cell)
        }
    )
    if len(text) < 2:
        if any(_NUMBER.fullmatch(cell) for row in rows for cell in row.cells):
            raise InputError("expected two columns of sentences, and found one of numbers")
        return rows, [0, 1], set()
    return rows, text[:2], set(range(max(len(row.cells) for row in rows))) - set(text)
