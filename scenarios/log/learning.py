"""The learning curve of a user's model. An agent's episode ends when it remembers a state."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from .metrics import Report, ratio
from .schema import EpisodeSummary


@dataclass(slots=True)
class _Episode:
    """One agent's, so far."""

    number: int = 0
    steps: int = 0
    guesses: int = 0
    right: int = 0
    cost_before: float = 0.0
    cost_so_far: float = 0.0


class Learning:
    """Sums up each agent's first episode, its second, and so on, over all the agents."""

    def __init__(self) -> None:
        self._open: defaultdict[str, _Episode] = defaultdict(_Episode)
        self._ended: defaultdict[int, list[_Episode]] = defaultdict(list)

    def add(self, reports: Iterable[Report], costs: Mapping[str, float]) -> None:
        """Count a step's turns. `costs` has each agent's, up to the end of the step."""
        for report in reports:
            state = report.state
            episode, remembered = self._open[state.name], state.history.episodes
            if remembered != episode.number and report.journal.began_afresh:
                episode = self._end(state.name, remembered)
            episode.steps, episode.cost_so_far = episode.steps + 1, costs[state.name]
            for scored in report.questions if report.journal.spent.guess_work else ():
                if scored.answer.source == "guess":
                    episode.guesses += 1
                    episode.right += scored.answer.value == scored.truth
            if remembered != episode.number:
                self._end(state.name, remembered)
            if not state.alive:
                del self._open[state.name]

    def episodes(self) -> list[EpisodeSummary]:
        """For each episode, the mean steps and cost of the agents that finished it."""
        return [_summary(number, ended) for number, ended in sorted(self._ended.items())]

    def _end(self, name: str, remembered: int) -> _Episode:
        if (ended := self._open[name]).steps:
            self._ended[remembered].append(ended)
        cost = ended.cost_so_far
        self._open[name] = _Episode(remembered, cost_before=cost, cost_so_far=cost)
        return self._open[name]


def _summary(number: int, ended: list[_Episode]) -> EpisodeSummary:
    guesses = sum(one.guesses for one in ended)
    return EpisodeSummary(
        episode=number,
        solved=None,
        steps=round(sum(one.steps for one in ended) / len(ended)),
        optimal_moves=None,
        cost=round(sum(one.cost_so_far - one.cost_before for one in ended) / len(ended), 6),
        guesses=guesses,
        guess_accuracy=ratio(sum(one.right for one in ended), guesses),
    )
