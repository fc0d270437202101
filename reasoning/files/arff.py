"""Reads Weka's ARFF. SciPy's reader refuses sparse rows, string attributes and accents."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..errors import InputError
from .delimited import Record, Table

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?i)\s*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)")
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^\s,{{}}%]+")
_WEIGHT = re.compile(r",\s*\{[\d.]+\}\s*$")


def is_arff(lines: Sequence[str]) -> bool:
    """Whether the first line that is no comment begins an ARFF header."""
    first = next((line for line in map(str.strip, lines) if line and line[0] != "%"), "")
    return first.lower().startswith(("@relation", "@attribute"))


def read_arff(lines: Sequence[str]) -> tuple[Table, list[list[str]]]:
    """The table, and for each column the categories that its header declares, if any."""
    numbered = enumerate(lines, 1)
    headings: list[str] = []
    declared: list[list[str]] = []
    for _, line in numbered:
        if line.strip().lower().startswith("@data"):
            break
        if attribute := _ATTRIBUTE.match(line):
            headings += _values(attribute[1])
            declared.append(_values(attribute[2]) if attribute[2].startswith("{") else [])
    else:
        raise InputError("the file has no @data line")
    rows = [
        Record(number, _cells(line, declared, number))
        for number, line in numbered
        if _has_row(line)
    ]
    first = next((number for number, line in enumerate(lines, 1) if _ATTRIBUTE.match(line)), 1)
    return Table(Record(first, headings), rows), declared


def _has_row(line: str) -> bool:
    return line.strip()[:1] not in ("", "%")


def _cells(line: str, declared: list[list[str]], number: int) -> list[str]:
    if _WEIGHT.search(line):
        raise InputError("the row has a weight, and experience counts all rows alike", line=number)
    cells = _values(line)
    if line.lstrip().startswith("{"):
        cells = _dense(cells, declared, number)
    if len(cells) != len(declared):
        cause = f"the row has {len(cells)} values, and the header has {len(declared)} attributes"
        raise InputError(cause, line=number)
    for cell, categories in zip(cells, declared, strict=True):
        if categories and cell != "?" and cell not in categories:
            raise InputError(f"{cell!r:.40} is not among its attribute's values", line=number)
    return cells


def _dense(sparse: list[str], declared: list[list[str]], number: int) -> list[str]:
    """A row such as `{0 yes, 3 red}`. A value that it leaves out is 0, or the first category."""
    cells = {str(place): (known or ["0"])[0] for place, known in enumerate(declared)}
    given = dict(zip(sparse[::2], sparse[1::2], strict=False))
    if len(sparse) % 2 or given.keys() - cells.keys():
        raise InputError("expected attributes' numbers, from 0, each with a value", line=number)
    return list((cells | given).values())


def _values(text: str) -> list[str]:
    found = [value for value in _VALUE.findall(text) if value[0] != "%"]
    return [re.sub(r"\\(.)", r"\1", one[1:-1]) if one[0] in "'\"" else one for one in found]
