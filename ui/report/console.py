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
from .tables import model_sweep_table, model_table, question_tables, sweep_table, task_table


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
    for table in question_tables(results)[:1]:
        say_table(*table)
    if results.keys:
        say_table(*sweep_table(results))
    elif results.solver_verdicts:
        say(f"{results.solver_verdicts[0][1]}\n")
    say_table(*task_table(results))


def say_results_as_json(results: Results | ModelResults, folder: Path) -> None:
    cells = zip(results.experiment.cells, results.cell_verdicts, strict=True)
    say_json(
        {
            "folder": str(folder),
            **results.verdict._asdict(),
            "runs": len(results.runs),
            "failed": len(results.run_errors),
            "summary": _records(results.summary),
            "overall": _records(results.overall),
            "cells": [{"values": cell.values} | verdict._asdict() for cell, verdict in cells],
            "questions": _records(results.questions),
        }
    )


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    return json.loads(table.to_json(orient="records") or "[]")
