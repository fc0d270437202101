"""The learning curve of a user's model. An agent's episode ends when it remembers a state."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable

from .metrics import Report, ratio
from .schema import EpisodeSummary


class Learning:
    """Sums up each agent's first episode, its second, and so on, over all the agents."""

    def __init__(self) -> None:
        self._open: defaultdict[str, list[float]] = defaultdict(lambda: [0, 0.0, 0, 0, 0])
        """By agent: its episode's steps, cost, guesses and right guesses, and its number."""
        self._sums: defaultdict[int, list[float]] = defaultdict(lambda: [0, 0.0, 0, 0])
        self._agents = Counter[int]()

    def add(self, reports: Iterable[Report]) -> None:
        """Count a step's turns."""
        for report in reports:
            name, ended = report.state.name, report.state.history.episodes
            if report.journal.began_afresh and self._open[name][4] != ended:
                self._close(name, ended)
            figures = self._open[name]
            figures[0] += 1
            figures[1] += sum(report.costs().values())
            for answer, truth, *_ in report.questions:
                if answer.source == "guess":
                    figures[2] += 1
                    figures[3] += answer.value == truth
            if figures[4] != ended:
                self._close(name, ended)
            if not report.state.alive:
                del self._open[name]

    def episodes(self) -> list[EpisodeSummary]:
        """For each episode, the mean steps and cost of the agents that finished it."""
        return [
            EpisodeSummary(
                episode=number,
                solved=None,
                steps=round(steps / self._agents[number]),
                optimal_moves=None,
                cost=round(cost / self._agents[number], 6),
                guesses=int(guesses),
                guess_accuracy=ratio(right, guesses),
            )
            for number, (steps, cost, guesses, right) in sorted(self._sums.items())
        ]

    def _close(self, name: str, ended: int) -> None:
        *figures, _ = self._open[name]
        if figures[0]:
            self._sums[ended] = [a + b for a, b in zip(self._sums[ended], figures, strict=True)]
            self._agents[ended] += 1
        self._open[name] = [0, 0.0, 0, 0, ended]
