"""The figures of each episode of a run."""

from __future__ import annotations

from ..log.metrics import Totals, accuracy, ratio
from ..log.schema import EpisodeSummary


class Episodes:
    """The episodes that have ended, and where the present one began."""

    def __init__(self) -> None:
        self.ended: list[EpisodeSummary] = []
        self.began_after = 0
        """The last step of the episode before the present one."""
        self._cost, self._right, self._guesses = 0.0, 0, 0

    def end(self, step: int, totals: Totals, solved: bool | None, fewest_moves: int | None) -> None:
        """Close the present episode after this step. `totals` are those of the whole run."""
        right, guesses = accuracy(totals.questions.marks(), "guess")
        self.ended.append(
            EpisodeSummary(
                episode=len(self.ended) + 1,
                solved=solved,
                steps=step - self.began_after,
                optimal_moves=fewest_moves,
                cost=round(totals.cost - self._cost, 6),
                guesses=guesses - self._guesses,
                guess_accuracy=ratio(right - self._right, guesses - self._guesses),
            )
        )
        self.began_after, self._cost, self._right, self._guesses = step, totals.cost, right, guesses

    def summary(self, running: bool) -> dict[str, object]:
        """The keys of summary.json that are about all the episodes together.

        A run that is still `running` has an episode to go, so it is not yet solved.
        """
        solved = [episode["solved"] for episode in self.ended]
        fewest = [episode["optimal_moves"] for episode in self.ended]
        return {
            "solved": None if None in solved or not solved else all(solved) and not running,
            "optimal_moves": None if None in fewest else sum(filter(None, fewest)),
            "episodes": self.ended,
        }
