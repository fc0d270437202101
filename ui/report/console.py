"""Tells a comparison's results in the terminal."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import pandas as pd

from ...scenarios.experiments.model_results import ModelResults
from ...scenarios.experiments.results import Results
from ...scenarios.experiments.store import REPORT
from ..terminal import say, say_json, say_table
from .tables import (
    ASKED,
    baseline_table,
    cell_name,
    guesser_tables,
    model_sweep_table,
    model_table,
    question_tables,
    sweep_table,
    task_table,
)

_MOST_PANELS = 4


def say_results(results: Results | ModelResults, folder: Path) -> None:
    if isinstance(results, Results):
        _say_tables(results)
    else:
        if results.keys:
            say_table(*model_sweep_table(results))
        say_table(*model_table(results))
    say(results.verdict.sentence)
    say(f"The full report is {folder / REPORT}")


def _say_tables(results: Results) -> None:
    asker = "" if results.answers.empty else ASKED[results.answers["asker"].iloc[0]]
    tables = guesser_tables(results) or question_tables(results)
    for table in [table for table in tables if asker in table.title][:_MOST_PANELS]:
        say_table(*table)
    for values, sentence in results.findings[:_MOST_PANELS]:
        say(f"At {cell_name(values)}: {sentence}\n" if values else f"{sentence}\n")
    if results.keys and not results.compares_cells:
        say_table(*sweep_table(results))
    elif not results.keys and results.solver_verdicts:
        say(f"{results.solver_verdicts[0][1]}\n")
    if table := baseline_table(results):
        say_table(*table)
    say_table(*task_table(results))


def say_results_as_json(results: Results | ModelResults, folder: Path) -> None:
    cells = zip(results.experiment.cells, results.cell_verdicts, strict=True)
    findings = results.findings if isinstance(results, Results) else []
    say_json(
        {
            "folder": str(folder),
            **results.verdict._asdict(),
            "runs": len(results.runs),
            "failed": len(results.run_errors),
            "summary": _records(results.summary),
            "overall": _records(results.overall),
            "baselines": _records(results.baselines) if isinstance(results, Results) else [],
            "cells": [{"values": cell.values} | verdict._asdict() for cell, verdict in cells],
            "questions": _records(results.questions),
            "findings": [{"values": one, "sentence": said} for one, said in findings],
        }
    )


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    return json.loads(table.to_json(orient="records") or "[]")
