"""Tells a comparison's results in the terminal."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import pandas as pd

from ...scenarios.experiments.measures import COUNTS
from ...scenarios.experiments.results import Results
from ...scenarios.experiments.store import REPORT
from ..terminal import say, say_json, say_table
from . import tables
from .opening import speed, where

_MOST_PANELS = 4


def say_results(results: Results, folder: Path) -> None:
    questions = results.questions
    asker = "" if questions.answers.empty else tables.ASKED[questions.answers["asker"].iloc[0]]
    shown = list(tables.guesser_tables(questions)) or tables.question_tables(questions)
    for table in [table for table in shown if asker in table.title][:_MOST_PANELS]:
        say_table(*table)
    for values, sentence in questions.findings[:_MOST_PANELS]:
        say(f"At {tables.cell_name(values)}: {sentence}\n" if values else f"{sentence}\n")
    if results.keys and not results.compares_cells:
        say_table(*tables.sweep_table(results))
    elif not results.keys and questions.solver_findings:
        say(f"{questions.solver_findings[0][1]}\n")
    for other in results.others:
        say(f"On {other.measure.words}: {other.conclusion.sentence}\n")
    if len(results.baselines):
        say_table(*tables.baseline_table(results))
    header, rows, title = tables.task_table(results)
    # A long heading takes two lines, so that the intervals need only one.
    say_table([name.replace(" right", "\nright") for name in header], rows, title)
    say(results.conclusion.sentence)
    answer = results.answer
    say(f"Is guessing worth it? {answer.headline}")
    # The conclusion has the best rival, if the baselines were run.
    against = [] if results.conclusion.rival else [answer.against_rival]
    for line in filter(None, [*against, *where(results), *speed(results)]):
        say(line)
    say(f"The full report is {folder / REPORT}")


def say_results_as_json(results: Results, folder: Path) -> None:
    cells = zip(results.experiment.cells, results.cell_conclusions, strict=True)
    findings = results.questions.findings
    answer = results.answer.headline, results.answer.against_rival, *where(results), *speed(results)
    say_json(
        {
            "folder": str(folder),
            **results.conclusion._asdict(),
            "others": {one.measure.column: one.conclusion._asdict() for one in results.others},
            "answer": list(filter(None, answer)),
            **{name: sum(results.overall[name]) for name in COUNTS},
            "summary": _records(results.summary),
            "overall": _records(results.overall),
            "baselines": _records(results.baselines),
            "cells": [{"values": cell.values} | said._asdict() for cell, said in cells],
            "questions": _records(results.questions.scores),
            "findings": [{"values": one, "sentence": said} for one, said in findings],
        }
    )


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    return json.loads(table.to_json(orient="records") or "[]")
