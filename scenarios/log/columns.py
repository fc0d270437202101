"""The columns of a run's tables. One that is added here reaches every kind of run."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...reasoning.provers.verdicts import Outcome
from .metrics import Report, Tally, accuracy, coverage, ratio

ANSWER_COLUMNS: dict[str, Callable[[Tally], Any]] = {
    "questions": lambda tally: tally.outcomes.total(),
    "believed": lambda tally: tally.given_by("belief"),
    "proved": lambda tally: tally.given_by("proof"),
    "guessed": lambda tally: tally.given_by("guess"),
    "unanswered": lambda tally: tally.given_by("none"),
    "timeouts": lambda tally: tally.outcomes[Outcome.TIMEOUT],
    "undetermined": lambda tally: tally.outcomes[Outcome.UNDETERMINED],
    "coverage": lambda tally: ratio(*coverage(tally.marks())),
    "accuracy": lambda tally: ratio(*accuracy(tally.marks())),
    "proof_accuracy": lambda tally: ratio(*accuracy(tally.marks(), "proof")),
    "guess_accuracy": lambda tally: ratio(*accuracy(tally.marks(), "guess")),
}
"""About one step's questions: one agent's in steps.csv, and all agents' in crowd.csv."""


def _of_questions(column: Callable[[Tally], Any]) -> Callable[[Report], Any]:
    return lambda report: column(report.tally)


STEP_COLUMNS: dict[str, Callable[[Report], Any]] = {
    "step": lambda report: report.step,
    "agent": lambda report: report.state.name,
    "beliefs": lambda report: report.beliefs,
    **{name: _of_questions(column) for name, column in ANSWER_COLUMNS.items()},
    "probes": lambda report: len(report.probes),
    "probe_coverage": lambda report: ratio(*coverage(Tally(report.probes).marks())),
    "probe_accuracy": lambda report: ratio(*accuracy(Tally(report.probes).marks())),
    "work": lambda report: report.journal.spent.work,
    "guess_work": lambda report: report.journal.spent.guess_work,
    "upkeep_work": lambda report: report.journal.spent.upkeep_work,
    "thinking": lambda report: report.journal.thinking is not None,
    "action": lambda report: None if report.journal.action is None else str(report.journal.action),
    "succeeded": lambda report: report.journal.result and report.journal.result.succeeded,
    "messages": lambda report: len(report.journal.sent),
    "cost": lambda report: round(sum(report.costs().values()), 6),
}
"""The columns of steps.csv, which a scenario's `datacollector` has too."""


def step_row(report: Report) -> dict[str, Any]:
    """One agent's row of steps.csv."""
    return {name: column(report) for name, column in STEP_COLUMNS.items()}
