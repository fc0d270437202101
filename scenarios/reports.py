"""An agent's step, scored against the truth. The agent never sees any of this."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..agents.agent import BDIAgent
from ..agents.journal import Journal
from ..agents.strategies.answers import Answer, Source
from ..reasoning.provers.verdicts import Outcome

STEP_COLUMNS = (
    *("step", "agent", "beliefs", "questions", "believed", "proved", "guessed", "unanswered"),
    *("timeouts", "undetermined", "coverage", "accuracy", "proof_accuracy", "guess_accuracy"),
    *("probes", "probe_coverage", "probe_accuracy", "work", "upkeep_work"),
    *("action", "succeeded", "messages", "cost"),
)


class Scored(NamedTuple):
    """An answer, the truth when it was given, and the goal that asked (None for a probe)."""

    answer: Answer
    truth: bool
    intention: str | None = None

    def to_json(self) -> dict[str, Any]:
        line = self.answer.to_json() | {"truth": self.truth, "intention": self.intention}
        return line | {"why": self.answer.why or None}


def ratio(part: float, whole: float) -> float | None:
    """None, not 0, where there is nothing to divide by."""
    return round(part / whole, 6) if whole else None


def _accuracy(scored: Iterable[Scored], source: Source | None = None) -> float | None:
    marks = [
        one.answer.value == one.truth
        for one in scored
        if one.answer.value is not None and source in (None, one.answer.source)
    ]
    return ratio(sum(marks), len(marks))


def _coverage(scored: list[Scored]) -> float | None:
    return ratio(sum(one.answer.value is not None for one in scored), len(scored))


@dataclass(slots=True)
class Report:
    """One agent in one step. The journal gains its result once the agents have acted."""

    agent: BDIAgent
    journal: Journal
    beliefs: int
    questions: list[Scored]
    probes: list[Scored]

    @property
    def work(self) -> int:
        return sum(one.answer.work for one in self.questions)

    def costs(self) -> dict[str, float]:
        """What this step cost, by kind. Probes and upkeep are free."""
        journal, prices = self.journal, self.agent.rules.costs
        guesses = sum(one.answer.guess is not None for one in self.questions)
        costs = {
            "thinking": self.work * prices.think,
            "guessing": guesses * prices.guess,
            "messages": len(journal.sent) * prices.message,
        }
        if journal.result and (kind := self.action_kind):
            costs[kind] = journal.result.cost or 0.0
        return costs

    @property
    def action_kind(self) -> str | None:
        """moves, failed_moves or looks."""
        action, result = self.journal.action, self.journal.result
        if action is None or result is None:
            return None
        if action.kind == "look":
            return "looks"
        return "moves" if result.succeeded else "failed_moves"

    def row(self) -> dict[str, Any]:
        """This step's line of steps.csv."""
        journal, questions = self.journal, self.questions
        sources = Counter(one.answer.source for one in questions)
        outcomes = Counter(one.answer.outcome for one in questions)
        return {
            "step": journal.step,
            "agent": self.agent.name,
            "beliefs": self.beliefs,
            "questions": len(questions),
            "believed": sources[Source.BELIEF],
            "proved": sources[Source.PROOF],
            "guessed": sources[Source.GUESS],
            "unanswered": sources[Source.NONE],
            "timeouts": outcomes[Outcome.TIMEOUT],
            "undetermined": outcomes[Outcome.UNDETERMINED],
            "coverage": _coverage(questions),
            "accuracy": _accuracy(questions),
            "proof_accuracy": _accuracy(questions, Source.PROOF),
            "guess_accuracy": _accuracy(questions, Source.GUESS),
            "probes": len(self.probes),
            "probe_coverage": _coverage(self.probes),
            "probe_accuracy": _accuracy(self.probes),
            "work": self.work,
            "upkeep_work": journal.upkeep_work,
            "action": None if journal.action is None else str(journal.action),
            "succeeded": journal.result and journal.result.succeeded,
            "messages": len(journal.sent),
            "cost": round(sum(self.costs().values()), 6),
        }
