"""Prints a run in the terminal: each step as it happens, then the summary."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Any, Self

from ...scenarios.log.columns import step_row
from ...scenarios.log.metrics import Report
from ...scenarios.log.observer import Observer
from ...scenarios.log.recording import Recording
from ..terminal import plain, progress_bar, say, say_table
from .wording import effort, ending, outcome

# After this many lines, only the progress bar goes on.
_MOST_LINES = 60


class StepPrinter(Observer):
    """Writes to standard error. Use it in a `with` block."""

    def __init__(self, tells_steps: bool = True) -> None:
        self._lines_left = _MOST_LINES if tells_steps else 0
        self._bar = progress_bar()
        self._bar.live.transient = True
        self._bar.disable = not self._bar.console.is_terminal

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def started(self, model: Any) -> None:
        self._run = run = Recording.of(model)
        self._task = self._bar.add_task(plain(run.name), total=run.step_limit)
        self._tell(f"{run.name}, seed {run.seed}. {run.description}")
        if obstacle := run.world.obstacle():
            self._tell(f"The goal is out of reach: {obstacle}.")

    def acted(self, model: Any) -> None:
        run = self._run
        self._bar.advance(self._task)
        for happening in run.happenings:
            self._tell(f"{run.clock:>4}  {happening}")
        for report in run.reports if self._lines_left else ():
            journal = report.journal
            if report.is_followed and (journal.action or report.questions or journal.gained):
                name = f"{report.state.name:<7} " if len(run.reports) > 1 else ""
                self._tell(f"{run.clock:>4}  {name}{_step_line(report)}")

    def _tell(self, line: str) -> None:
        if self._lines_left:
            self._lines_left -= 1
            text = line if self._lines_left else "      ... and so on"
            self._bar.console.print(plain(text), soft_wrap=True)


def _step_line(report: Report) -> str:
    row = step_row(report)
    action = (row["action"] or "-") + (" failed" if row["succeeded"] is False else "")
    line = f"{action:<27} {row['beliefs']:>3} beliefs"
    if report.questions:
        line += f" {row['proved']:>3} proved {row['guessed']:>3} guessed"
        return line + ("" if row["accuracy"] is None else f"  {row['accuracy']:>4.0%} right")
    return line + ("" if row["probe_accuracy"] is None else f"  probes {row['probe_accuracy']:.0%}")


def say_summary(summary: dict[str, Any], folder: Path | None) -> None:
    say(f"\n{ending(summary)}.")
    if summary["solved"] is not None:
        say(f"{effort(summary)}.")
    if people := summary.get("population"):
        say("BDI agents: {at_start} at the start, {born} born, {died} removed.".format(**people))
    if told := outcome(summary):
        say(told)
    for name, agent in list(summary["agents"].items())[:10]:
        if (agent["last_goal"] or "").startswith(("given up", "dropped", "set aside")):
            say(f"{name}: {agent['last_goal']}")
    for title, tally in (("Questions from plans", summary), ("Probes", summary["probes"])):
        if tally["questions"]:
            _say_tally(title, tally)
    if folder:
        say(f"Logs:    {folder}")
        say(f"Replay:  hunch view {shlex.quote(str(folder))}")
        say(f"Reasons: hunch explain {shlex.quote(str(folder))} --step 1")


def _say_tally(title: str, tally: dict[str, Any]) -> None:
    outcomes = tally["outcomes"]
    say()
    say_table(
        ("source", "answered", "accuracy", "MCC"),
        [(source, *scores.values()) for source, scores in tally["by_source"].items()],
        f"{title}: {tally['questions']}, coverage {tally['coverage']:.0%}. "
        f"Timeouts: {outcomes['timeout']}. Undetermined: {outcomes['undetermined']}.",
    )
