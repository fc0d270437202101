"""Reads sentence pairs and their scores, as SemEval gave them or as a spreadsheet saves them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, placed
from ..files.delimited import PADDING, Record, records, split
from ..files.text_files import read_lines
from .words.parsing import tidy

Pair = tuple[str, str]
ScoredPair = tuple[str, str, float]

TOP_SCORE = 5

_SEPARATORS = {"\t": "a tab", ";": "a semicolon", ",": "a comma"}
_NOUN = r"(?:s|sent|sentence|text|string|phrase|question|q|col|column)?"
_HEADING = re.compile(
    rf"{_NOUN}(?:[12ab]|one|two)|(?:[12]|first|second|left|right){_NOUN}"
    "|sentence|text|premise|hypothesis|source|target|original|paraphrase|reference|candidate"
)
_COMMENT = re.compile(r"\s*(#(\s|#|$)|#[^\t;,]*$|sep=.\s*$)")
_NUMBER = re.compile(r"[-+]?\d+([.,]\d*)?([eE][-+]?\d+)?|[.,]\d+")
_INPUT_FILE = re.compile(r"(.*\.)input(\.(.+)\.txt)", re.IGNORECASE)
_NAME_COLUMNS = "if other columns stand beside the sentences, name the two with --columns"


class _Layout(NamedTuple):
    rows: list[Record]
    sentences: list[int]
    ignored: set[int]
    header: Record | None = None


def read_pairs(path: str | PathLike[str], columns: Sequence[str | int] | None = None) -> list[Pair]:
    """Read a file of two sentences a line, with a tab, a semicolon or a comma between.

    Args:
        path: The file. The layouts of the STS Benchmark, MRPC and SNLI are read too.
        columns: The two columns of sentences, as headings or as numbers from 1. They are needed
            only where the file leaves them in doubt.

    Returns:
        The pairs, in the file's order.
    """
    if columns is not None and (isinstance(columns, str) or len(set(columns)) != 2):
        raise InputError("columns: give two different headings or numbers, such as 2,3")
    return list(_pairs_by_line(path, columns).values())


def read_scored_sets(folder: str | PathLike[str]) -> dict[str, list[ScoredPair]]:
    """Read a folder of scored pairs in SemEval's layout.

    Args:
        folder: Holds pairs in `STS.input.NAME.txt`, and their scores in `STS.gs.NAME.txt`.

    Returns:
        For each NAME, a list of (sentence, sentence, score).
    """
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
    return len(lines := read_lines(path)) - (lines[-1] == "")


def _scores_by_line(path: Path) -> dict[int, float]:
    scores = {}
    for line, text in enumerate(read_lines(path), 1):
        cell = text.strip(PADDING)
        is_heading = not scores and re.fullmatch(r"(?i)(gold|gs|score|similarity|label|\W)+", cell)
        if not cell or is_heading or cell.startswith("#"):
            continue
        if not _NUMBER.fullmatch(cell) or not 0 <= float(cell.replace(",", ".")) <= TOP_SCORE:
            raise InputError(f"expected a score from 0 to {TOP_SCORE}: {cell[:40]!r}", path, line)
        scores[line] = float(cell.replace(",", "."))
    return scores


def _pairs_by_line(
    path: str | PathLike[str], columns: Sequence[str | int] | None = None
) -> dict[int, Pair]:
    lines = read_lines(path)
    plain = [line for line in lines if not _is_comment(line)]
    if not any(line.strip(PADDING) for line in plain):
        raise InputError("there are no sentence pairs in this file", path)
    # Sentences hold commas and semicolons but no tabs, so a tab inside a line settles it.
    separators = "\t" if any("\t" in line.strip() for line in plain) else ";,"
    readings, errors = [], []
    for separator in separators:
        try:
            rows = list(records(lines, 1, separator, _is_comment, prose=True))
            layout = _layout(rows, separator, columns)
            readings.append(_pairs(_with_marked_rows(layout, lines, separator), separator))
        except InputError as error:
            errors.append((sum(separator in line for line in plain), error))
    if not readings:
        count, error = max(errors, key=lambda entry: entry[0])
        cause = error.cause if count else "expected two sentences with a tab between"
        raise InputError(cause, path, error.line)
    if readings[0] != readings[-1]:
        raise InputError("either ';' or ',' could part the sentences: put a tab between", path)
    return readings[0]


def _is_comment(line: str) -> bool:
    """A sentence may begin with `%` or `#1`, which in a table of formulas begin a comment."""
    return _COMMENT.match(line) is not None


def _with_marked_rows(layout: _Layout, lines: list[str], separator: str) -> _Layout:
    """Add the lines that start like a comment and yet fit the table, such as `# 2<tab>...`."""
    if layout.header is None and separator != "\t":
        return layout  # Nothing tells such a row from a comment with a comma in it.
    header, rows = layout.header or Record(0, []), list(layout.rows)
    for number, line in enumerate(lines[header.line :], header.line + 1):
        if _is_comment(line):
            cells = split(line, separator, prose=True)
            both = [cell for place, cell in enumerate(cells) if cell and place in layout.sentences]
            fits = separator == "\t" or len(cells) == len(header.cells)
            if fits and len(both) == 2 and len(_sentence_headings(both)) < 2:
                rows.append(Record(number, cells))
    return layout._replace(rows=sorted(rows))


def _pairs(layout: _Layout, separator: str) -> dict[int, Pair]:
    rows, columns, others, _ = layout
    pairs = {}
    for line, cells in rows:
        filled = [place for place, cell in enumerate(cells) if cell and place not in others]
        if line == rows[0].line and len(filled) == 1 and len(rows) > 1:
            raise InputError(
                "a sentence is missing or, if this is a title, put a # and a space before it",
                line=line,
            )
        if len(cells) <= max(columns) or not set(filled) <= set(columns):
            raise InputError(
                f"expected two sentences with {_SEPARATORS[separator]} between, "
                f"and found {'them in other columns' if len(filled) == 2 else len(filled)}"
                + f": {_NAME_COLUMNS}"
                * (len(filled) > 2),
                line=line,
            )
        pairs[line] = cells[columns[0]], cells[columns[1]]
        with placed(None, line):
            for sentence in pairs[line]:
                tidy(sentence)
    if not pairs:
        raise InputError("there is a header, but no sentence pairs")
    return pairs


def _layout(rows: list[Record], separator: str, chosen: Sequence[str | int] | None) -> _Layout:
    """Find the header, if there is one, and the two columns of sentences."""
    if chosen is not None:
        return _chosen_layout(rows, separator, [str(one).strip() for one in chosen])
    for index, (line, cells) in enumerate(rows):
        columns = _sentence_headings(cells)
        if len(columns) == 2:
            return _under_header(rows[index:], columns, separator)
        if sum(map(bool, cells)) > 1:
            if len(columns) == 1 and {"score", "id"} & set(map(_key, cells)):
                raise InputError("the header names only one column of sentences", line=line)
            break  # Only a title, which fills one cell, may stand above the header.
    every = _all_columns(rows)
    if separator == "\t" and all(map(_is_sts_benchmark, rows)):
        return _Layout(rows, [5, 6], every - {5, 6})
    # With no header, the columns to ignore are those of numbers alone: ids and scores.
    cells = [(place, cell) for row in rows for place, cell in enumerate(row.cells) if cell]
    text = sorted({place for place, cell in cells if not _NUMBER.fullmatch(cell)})
    if len(text) >= 2:
        return _Layout(rows, text[:2], every - set(text))
    if any(_NUMBER.fullmatch(cell) for _, cell in cells):
        raise InputError("expected two columns of sentences, and found one of numbers")
    return _Layout(rows, [0, 1], set())


def _chosen_layout(rows: list[Record], separator: str, chosen: list[str]) -> _Layout:
    if not all(re.fullmatch("[1-9][0-9]{0,5}", one) for one in chosen):
        names = [one.casefold() for one in chosen]
        for index, row in enumerate(rows):
            headings = [cell.casefold() for cell in row.cells]
            if all(headings.count(name) == 1 for name in names):
                return _under_header(rows[index:], list(map(headings.index, names)), separator)
        raise InputError(f"no header has the columns {chosen[0]!r} and {chosen[1]!r}, once each")
    columns = [int(one) - 1 for one in chosen]
    if rows and set(columns) <= set(_sentence_headings(rows[0].cells)):
        return _under_header(rows, columns, separator)
    # A comma in an unquoted sentence makes its row longer than the others.
    known = _all_columns(
        rows if separator == "\t" else sorted(rows, key=lambda r: len(r.cells))[:1]
    )
    return _Layout(rows, columns, known - set(columns))


def _under_header(rows: list[Record], columns: list[int], separator: str) -> _Layout:
    header, last = rows[0], max(columns)
    below = [row for row in rows if row.cells != header.cells]
    known = {place for place, cell in enumerate(header.cells) if cell or place < last}
    # SNLI adds labels beyond its header. A sentence that a stray tab pushed along has spaces.
    labels = (cell for row in below for cell in row.cells[last + 1 :])
    if separator == "\t" and max(known) > last and not any(" " in cell for cell in labels):
        known |= _all_columns(below)
    return _Layout(below, columns, known - set(columns), header)


def _is_sts_benchmark(row: Record) -> bool:
    """Genre, file, year, id, score and two sentences, then perhaps their sources."""
    cells = row.cells
    return (
        len(cells) >= 7
        and " " not in "".join(cells[:4])
        and all(_NUMBER.fullmatch(cell) for cell in cells[3:5])
        and all(cell and not _NUMBER.fullmatch(cell) for cell in (cells[0], *cells[5:7]))
    )


def _all_columns(rows: list[Record]) -> set[int]:
    return set(range(max((len(row.cells) for row in rows), default=0)))


def _sentence_headings(cells: list[str]) -> list[int]:
    return [place for place, cell in enumerate(cells) if _HEADING.fullmatch(_key(cell))]


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).lower()
