"""What the charts show of a run over its steps: cost, trust, episodes and a model's own figures."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from math import ceil
from statistics import fmean
from typing import NamedTuple

from ...scenarios.log.schema import CheckRecord, EndEvent, StepEvent

_MOST_BARS = 200
_MOST_SENDERS = 6
_RECENT = 5


class Standing(NamedTuple):
    """The trust in a sender from one step on, and how many of its claims were checked by then."""

    step: int
    level: float
    confirmed: int
    refuted: int


@dataclass
class Sender:
    """One agent's trust in another, with the claims that moved it."""

    name: str
    standings: list[Standing] = field(default_factory=list)
    refuted: list[tuple[int, float, list[str]]] = field(default_factory=list)
    """Each step at which claims were found false, with the level and those claims."""

    @property
    def levels(self) -> list[tuple[int, float]]:
        return [one[:2] for one in self.standings]

    def add(self, step: int, level: float, checked: CheckRecord | None) -> None:
        last = self.standings[-1] if self.standings else Standing(0, -1, 0, 0)
        confirmed, refuted = (checked.confirmed, checked.refuted) if checked else ([], [])
        if checked or level != last.level:
            counts = last.confirmed + len(confirmed), last.refuted + len(refuted)
            self.standings.append(Standing(step, level, *counts))
        if refuted:
            self.refuted.append((step, level, refuted))


@dataclass
class Episode:
    """One episode's figures so far, over all agents."""

    number: int
    first_step: int
    steps: int = 0
    cost: float = 0.0
    guesses: int = 0
    right: int = 0

    @property
    def accuracy(self) -> float | None:
        return self.right / self.guesses if self.guesses else None

    def add(self, step: StepEvent) -> None:
        guesses = [one for mind in step.agents for one in mind.questions if one.source == "guess"]
        self.steps += 1
        self.cost += sum(sum((mind.costs or {}).values()) for mind in step.agents)
        self.guesses += len(guesses)
        self.right += sum(one.answer == one.truth for one in guesses)


class MetricLine:
    """One of a model's own figures. Its line breaks where it has no finite value."""

    def __init__(self) -> None:
        self.stretches: list[list[tuple[int, float]]] = []

    def add(self, step: int, value: object) -> None:
        if isinstance(value, int | float):
            if not self.stretches or self.stretches[-1][-1][0] != step - 1:
                self.stretches.append([])
            self.stretches[-1].append((step, value))

    @property
    def range(self) -> tuple[float, float]:
        """The ends of its axis, which takes in 0 so that a small change does not look large."""
        values = [0, *(value for stretch in self.stretches for _, value in stretch)]
        return min(values), max(values) if any(values) else 1

    def scaled(self) -> list[list[tuple[int, float]]]:
        low, high = self.range
        return [[(x, (y - low) / (high - low)) for x, y in one] for one in self.stretches]


def trend(
    episodes: list[Episode], values: list[float | None], top: float = 1
) -> list[tuple[float, float]]:
    """At each episode's middle step, the mean of the last few values, as a share of `top`."""
    points = []
    for end, episode in enumerate(episodes, 1):
        if recent := [one for one in values[max(end - _RECENT, 0) : end] if one is not None]:
            points.append((episode.first_step + (episode.steps - 1) / 2, fmean(recent) / top))
    return points


class Timeline:
    """Gathers its figures from one step after another."""

    def __init__(self) -> None:
        self.costs: list[Counter[str]] = []
        """For each step, what all the agents spent, by kind."""
        self.spent: Counter[str] = Counter()
        self.episodes: list[Episode] = []
        self.series: defaultdict[str, MetricLine] = defaultdict(MetricLine)
        self._senders: defaultdict[str, dict[str, Sender]] = defaultdict(dict)

    def add(self, step: StepEvent) -> None:
        if step.new_episode or not self.episodes:
            self.episodes.append(Episode(len(self.episodes) + 1, step.step))
        self.episodes[-1].add(step)
        for name, value in (step.metrics or {}).items():
            self.series[name].add(step.step, value)
        self.costs.append(Counter(step.crowd.costs if step.crowd else ()))
        for mind in step.agents:
            self.costs[-1].update(mind.costs)
            for name, level in mind.trust.items():
                sender = self._senders[mind.name].setdefault(name, Sender(name))
                sender.add(step.step, level, (mind.checked or {}).get(name))
        self.spent.update(self.costs[-1])

    def learning(self, end: EndEvent | None) -> list[Episode]:
        """The world's episodes or, in a user's model, the means of its agents' own."""
        if len(self.episodes) > 1 or end is None:
            return self.episodes
        episodes, step = [], 1
        for number, one in enumerate(end.summary.get("episodes", ()), 1):
            right = round((one["guess_accuracy"] or 0) * one["guesses"])
            episodes.append(Episode(number, step, one["steps"], one["cost"], one["guesses"], right))
            step += one["steps"]
        return episodes

    @property
    def has_trust(self) -> bool:
        return any(self._senders.values())

    def bars(self, span: int) -> tuple[int, list[Counter[str]]]:
        """How many steps a bar stands for, and each bar's costs."""
        size = ceil(span / _MOST_BARS)
        starts = range(0, len(self.costs), size)
        return size, [sum(self.costs[start : start + size], Counter[str]()) for start in starts]

    def senders(self, agent: str) -> list[Sender]:
        """Those whom the agent has heard from or, of many, those that it now trusts least."""
        heard = list(self._senders[agent].values())
        least = sorted(heard, key=lambda sender: sender.standings[-1].level)[:_MOST_SENDERS]
        return [sender for sender in heard if sender in least]
