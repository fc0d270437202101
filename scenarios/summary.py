"""Running totals of a run, which take the same room however long it lasts."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from ..agents.strategies.answers import Source
from ..reasoning.provers.verdicts import Outcome
from ..reasoning.scores import Confusion
from .reports import Report, Scored, ratio

_ACTIONS = ("moves", "failed_moves", "looks")
_COSTS = (*_ACTIONS, "thinking", "guessing", "messages")
_ENDINGS = ("achieved", "restored", "given up", "dropped")


class AnswerTally:
    """Answers counted by source and outcome, against the truth."""

    def __init__(self) -> None:
        self.unanswered = 0
        self._outcomes: Counter[Outcome | None] = Counter()
        self._cells: Counter[tuple[Source, bool, bool]] = Counter()

    def add(self, scored: Iterable[Scored]) -> None:
        for answer, truth, _ in scored:
            self._outcomes[answer.outcome] += 1
            if answer.value is None:
                self.unanswered += 1
            else:
                self._cells[answer.source, answer.value, truth] += 1

    def confusion(self, source: Source | None = None) -> Confusion:
        sources = list(Source) if source is None else [source]
        cells = ((True, True), (True, False), (False, True), (False, False))
        return Confusion(*(sum(self._cells[one, *cell] for one in sources) for cell in cells))

    def to_json(self) -> dict[str, Any]:
        answered = self.confusion()
        asked = answered.total + self.unanswered
        sources = (Source.BELIEF, Source.PROOF, Source.GUESS)
        return {
            "questions": asked,
            "unanswered": self.unanswered,
            "coverage": ratio(answered.total, asked),
            **_scores(answered),
            "by_source": {one.value: _scores(self.confusion(one)) for one in sources},
            "outcomes": {outcome.value: self._outcomes[outcome] for outcome in Outcome},
        }


def _scores(counts: Confusion) -> dict[str, Any]:
    mcc = None if counts.mcc is None else round(counts.mcc, 6)
    return {"answered": counts.total, "accuracy": ratio(counts.right, counts.total), "mcc": mcc}


class Totals:
    """All that summary.json counts."""

    def __init__(self) -> None:
        self.questions, self.probes = AnswerTally(), AnswerTally()
        self.counts: Counter[str] = Counter()
        self.costs: dict[str, float] = dict.fromkeys(_COSTS, 0.0)
        self.agent_costs: defaultdict[str, float] = defaultdict(float)
        self.last_ending: dict[str, str] = {}

    @property
    def cost(self) -> float:
        return round(sum(self.costs.values()), 6)

    def add(self, report: Report) -> None:
        journal, name, counts = report.journal, report.agent.name, self.counts
        self.questions.add(report.questions)
        self.probes.add(report.probes)
        for kind, cost in report.costs().items():
            self.costs[kind] += cost
            self.agent_costs[name] += cost
        if kind := report.action_kind:
            counts[kind] += 1
        counts["work"] += report.work
        counts["upkeep_work"] += journal.upkeep_work
        counts["messages"] += len(journal.sent)
        for event, _, detail in journal.notes:
            if event in _ENDINGS:
                counts[event] += 1
                self.last_ending[name] = f"{event}: {detail}" if detail else event

    def to_json(self) -> dict[str, Any]:
        counted = (*_ACTIONS, "messages", "work", "upkeep_work")
        return {
            "cost": self.cost,
            **{name: self.counts[name] for name in counted},
            "cost_by_kind": {kind: round(cost, 6) for kind, cost in self.costs.items()},
            **self.questions.to_json(),
            "probes": self.probes.to_json(),
            "goals": {name.replace(" ", "_"): self.counts[name] for name in _ENDINGS},
        }
