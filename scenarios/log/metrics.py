"""Every figure about a run, for one step and for the whole run.

Answers are scored against the truth here. An agent never sees any of this.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from ...reasoning.provers.verdicts import Outcome
from ...reasoning.scores import Confusion
from .schema import AnswerSummary, Decision, Marks, Scores, SourceName, logged_fields

if TYPE_CHECKING:
    from ...agents import Answer, Answerer, MentalState
    from ...agents.journal import Journal

SOURCES = ("belief", "proof", "guess")
_ACTIONS = ("moves", "failed_moves", "looks")
_COSTS = (*_ACTIONS, "thinking", "guessing", "upkeep", "waiting", "messages")
_WORK = ("work", "guess_work", "upkeep_work")
_GOAL_ENDINGS = ("achieved", "restored", "given up", "dropped", "set aside")


def ratio(part: float, whole: float) -> float | None:
    """None, not 0, where there is nothing to divide by."""
    return round(part / whole, 6) if whole else None


def accuracy(marks: Marks, source: str | None = None) -> tuple[int, int]:
    """How many answers were right and how many were given, by one source or by all."""
    counts = [marks[name] for name in SOURCES if name in marks and source in (None, name)]
    return sum(right for right, _ in counts), sum(given for _, given in counts)


def coverage(marks: Marks) -> tuple[int, int]:
    """How many questions were answered, and how many were asked."""
    return accuracy(marks)[1], sum(asked for _, asked in marks.values())


class Scored(NamedTuple):
    """An answer, the truth when it was given, and the goal that asked (None for a probe)."""

    answer: Answer
    truth: bool
    intention: str | None = None
    line: str | None = None

    def decision(self) -> Decision:
        """What the log keeps of it."""
        return Decision(
            **self.answer.to_json(),
            truth=self.truth,
            intention=self.intention,
            why=self.answer.why or None,
            line=self.line,
        )

    def to_json(self) -> dict[str, Any]:
        return logged_fields(self.decision())


class Tally:
    """Answers counted against the truth. It takes the same room however many there are."""

    def __init__(self, scored: Iterable[Scored] = ()) -> None:
        self.outcomes: Counter[str | None] = Counter()
        self._counts: Counter[tuple[Any, bool | None, bool]] = Counter()
        self.add(scored)

    def add(self, scored: Iterable[Scored]) -> None:
        kinds = [
            (answer.source, answer.verdict and answer.verdict.outcome, answer.value, truth)
            for answer, truth, _, _ in scored
        ]
        for kind, times in Counter(kinds).items() if kinds else ():
            self.count(*kind, times)

    def count(
        self, source: str, outcome: str | None, answer: bool | None, truth: bool, times: int = 1
    ) -> None:
        self.outcomes[outcome] += times
        self._counts["none" if answer is None else source, answer, truth] += times

    def merge(self, other: Tally) -> None:
        self.outcomes.update(other.outcomes)
        self._counts.update(other._counts)

    def given_by(self, source: SourceName) -> int:
        return self.marks().get(source, (0, 0))[1]

    def marks(self) -> Marks:
        marks: Marks = {}
        for (source, answer, truth), count in self._counts.items():
            right, asked = marks.get(source, (0, 0))
            marks[source] = right + count * bool(answer == truth), asked + count
        return marks

    def confusion(self, source: str | None = None) -> Confusion:
        sources = SOURCES if source is None else [source]
        cells = ((True, True), (True, False), (False, True), (False, False))
        return Confusion(*(sum(self._counts[one, *cell] for one in sources) for cell in cells))

    def to_json(self) -> AnswerSummary:
        answered, asked = coverage(self.marks())
        return {
            "questions": asked,
            "unanswered": self.given_by("none"),
            "coverage": ratio(answered, asked),
            **self._scores(),
            "by_source": {source: self._scores(source) for source in SOURCES},
            "outcomes": {outcome.value: self.outcomes[outcome] for outcome in Outcome},
        }

    def _scores(self, source: str | None = None) -> Scores:
        right, answered = accuracy(self.marks(), source)
        mcc = self.confusion(source).mcc
        return {
            "answered": answered,
            "accuracy": ratio(right, answered),
            "mcc": mcc and round(mcc, 6),
        }


@dataclass
class Report:
    """One agent in one step. The journal gains its result once the agents have acted."""

    step: int
    state: MentalState
    journal: Journal
    is_followed: bool
    beliefs: int
    questions: list[Scored]
    probes: list[Scored]
    probe_answerer: Answerer | None

    @cached_property
    def tally(self) -> Tally:
        return Tally(self.questions)

    @property
    def action_kind(self) -> str | None:
        """moves, failed_moves or looks."""
        action, result = self.journal.action, self.journal.result
        if action is None or result is None:
            return None
        if action.kind == "look":
            return "looks"
        return "moves" if result.succeeded else "failed_moves"

    def costs(self) -> dict[str, float]:
        """What this step cost, by kind. Probes are free."""
        journal, prices, spent = self.journal, self.state.rules.costs, self.journal.spent
        costs = {
            "thinking": spent.work * prices.think,
            "guessing": spent.guess_work * prices.think,
            "upkeep": spent.upkeep_work * prices.think,
            "waiting": prices.wait if journal.thinking else 0.0,
            "messages": len(journal.sent) * prices.message,
        }
        if prices.guess:
            # Blind trying is a rival to guessing, so the fee must not handicap it too.
            guessed = (one.answer for one in self.questions if one.answer.method != "even")
            costs["guessing"] += prices.guess * sum(one.guess is not None for one in guessed)
        if journal.result and (kind := self.action_kind):
            costs[kind] = journal.result.cost or 0.0
        return costs


class Totals:
    """The sums over all steps and agents that summary.json reports."""

    def __init__(self) -> None:
        self.questions, self.probes = Tally(), Tally()
        self.counts: Counter[str] = Counter()
        self.costs: dict[str, float] = dict.fromkeys(_COSTS, 0.0)
        self.agent_costs: defaultdict[str, float] = defaultdict(float)
        self.answer_seconds = 0.0
        self.last_ending: dict[str, str] = {}
        """How each agent's latest goal ended."""

    @property
    def cost(self) -> float:
        return round(sum(self.costs.values()), 6)

    def add(self, reports: Sequence[Report]) -> None:
        self.questions.add(chain.from_iterable([report.questions for report in reports]))
        self.probes.add(chain.from_iterable([report.probes for report in reports]))
        for report in reports:
            name, costs = report.state.name, report.costs()
            for kind, cost in costs.items():
                self.costs[kind] += cost
            self.agent_costs[name] += sum(costs.values())
            for event, _, detail in report.journal.notes:
                if event in _GOAL_ENDINGS:
                    self.counts[event] += 1
                    self.last_ending[name] = f"{event}: {detail}" if detail else event
        journals = [report.journal for report in reports]
        spent = [journal.spent for journal in journals]
        self.counts.update(filter(None, (report.action_kind for report in reports)))
        self.counts.update({kind: sum(map(attrgetter(kind), spent)) for kind in _WORK})
        self.counts["thinking_steps"] += sum(one.thinking is not None for one in journals)
        self.counts["messages"] += sum(len(one.sent) for one in journals)
        self.answer_seconds += sum(one.seconds for one in spent)

    def merge(self, other: Totals) -> None:
        """Add the sums of other turns."""
        self.questions.merge(other.questions)
        self.probes.merge(other.probes)
        self.counts.update(other.counts)
        for own, theirs in ((self.costs, other.costs), (self.agent_costs, other.agent_costs)):
            for key, cost in theirs.items():
                own[key] += cost
        self.answer_seconds += other.answer_seconds
        self.last_ending |= other.last_ending

    def to_json(self) -> dict[str, Any]:
        counted = (*_ACTIONS, "messages", *_WORK, "thinking_steps")
        return {
            "cost": self.cost,
            **{name: self.counts[name] for name in counted},
            "cost_by_kind": {kind: round(cost, 6) for kind, cost in self.costs.items()},
            **self.questions.to_json(),
            "probes": self.probes.to_json(),
            "goals": {name.replace(" ", "_"): self.counts[name] for name in _GOAL_ENDINGS},
        }
