"""Reads a run's tables as DataFrames."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from dataclasses import fields
from io import StringIO
from typing import Any

import pandas as pd

from ...reasoning.errors import InputError
from .schema import Decision

FileText = Callable[[str], str]
"""Gives the text of one of a run's files, which is empty if the run has no such file."""

_TEXTS = ("agent", "action")
_STEP_TYPES: Any = dict.fromkeys(_TEXTS, "object") | {"thinking": "boolean", "succeeded": "boolean"}
_GUARD = re.compile(r"^'(?=[\t\r]|\s*[=+\-@])")
_DECISION_TYPES = {
    **{"step": "int64", "work": "int64", "guess_work": "Int64", "confidence": "float64"},
    **{"answer": "boolean", "truth": "bool"},
}


def steps_frame(source: FileText) -> pd.DataFrame:
    """steps.csv, with the columns of times.csv."""
    steps, times = _table(source, "steps.csv"), _table(source, "times.csv")
    # The two have the same rows, and an agent may take several turns in a step.
    return steps.join(times.drop(columns=["step", "agent"], errors="ignore"))


def metrics_frame(source: FileText) -> pd.DataFrame:
    """metrics.csv, by step."""
    return _table(source, "metrics.csv", typed=False).set_index("step")


def decisions_frame(source: FileText, name: str) -> pd.DataFrame:
    """decisions.jsonl or probes.jsonl, with a column that says whether each answer was `right`."""
    columns = ["step", "agent", *(field.name for field in fields(Decision))]
    try:
        rows = [json.loads(line) for line in _whole_lines(source(name)).split("\n") if line.strip()]
        frame = pd.DataFrame(rows, columns=columns).astype(_DECISION_TYPES)
    except (ValueError, TypeError) as error:
        raise InputError(f"the log is damaged: {error!s:.200}", name) from None
    return frame.assign(right=frame["answer"] == frame["truth"])


def _table(source: FileText, name: str, typed: bool = True) -> pd.DataFrame:
    types = _STEP_TYPES if typed else {}
    text = StringIO(_whole_lines(source(name)) or "step\n")
    try:
        frame = pd.read_csv(text, dtype=types, keep_default_na=False, na_values=[""])
    except ValueError as error:
        raise InputError(f"the log is damaged: {error!s:.200}", name) from None
    for column in frame.columns.intersection(_TEXTS if typed else ()):
        frame[column] = frame[column].map(_unguarded, na_action="ignore")
    return frame.rename(columns=_unguarded)


def _whole_lines(text: str) -> str:
    """A run that was killed may have left half a line."""
    return text[: text.rfind("\n") + 1]


def _unguarded(text: str) -> str:
    return _GUARD.sub("", text)
