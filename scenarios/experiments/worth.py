"""Answers a comparison's first question: is guessing worth it here, and where is it not?"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import inf, isnan
from typing import Any

import pandas as pd

from ...agents.strategies.answerer import STRATEGIES
from ...worlds.settings import NONE
from .baselines import EVEN, REASON, full_name
from .bootstrap import ratio_of_sums
from .conclusions import Judge, Worth, times_as_long
from .design import Experiment
from .measures import Measure
from .rows import groups, numbers
from .task_scores import swept_keys

_HEADLINES = {
    "pays": "Yes",
    "trade": "It depends: it solves more tasks, but costs more",
    "loses": "No",
    "same": "No: it makes no difference",
    "unclear": "These runs cannot tell",
}
IN_CELLS = {
    "pays": "pays",
    "trade": "solves more but costs more",
    "loses": "loses",
    "same": "makes no difference",
    "unclear": "cannot be told from its rival",
}
_MOST_NAMED = 8

Values = Mapping[str, Any]


def cell_name(values: Values) -> str:
    return ", ".join(f"{key} = {value}" for key, value in values.items())


def sides(experiment: Experiment, runs: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The strategies that may guess, and the rivals that were run, which need no guesser.

    Those are `reason`, `even` and any strategy of the user's that never guessed.
    """
    names, ran = list(experiment.strategies), set(runs["strategy"])
    even = full_name(str(experiment.baseline_strategy), EVEN)
    rivals = [name for name in (REASON, even) if name in ran]
    rivals += [name for name in names if name not in (*STRATEGIES, *_that_guessed(runs))]
    return [name for name in names if name not in rivals], rivals


def _that_guessed(runs: pd.DataFrame) -> set[str]:
    signs = (numbers(runs, name) > 0 for name in ("guess_work", "guessed_share"))
    return {name for sign in signs for name in runs.loc[sign, "strategy"]}


class WorthOfGuessing:
    """The best strategy that guesses against the best rival, over all cells and in each.

    Attributes:
        pooled: Over all cells. None if either side was not run, or if the cells differ in their
            guesser, since the mean of several guessers is no guesser's.
        cells: The values of each cell of a sweep that has both sides, with its outcome.
    """

    def __init__(self, experiment: Experiment, runs: pd.DataFrame, measure: Measure) -> None:
        self._experiment, self._runs, self._measure = experiment, runs, measure
        self._on_probes = measure.column.startswith("probe")
        self.pooled = None if "agent.guesser" in experiment.keys.values() else self._worth(runs)
        cells = zip(experiment.cells, groups(runs, list(experiment.keys)), strict=True)
        found = ((cell.values, self._worth(rows)) for cell, (_, rows) in cells if cell.values)
        self.cells = [(values, worth) for values, worth in found if worth]

    @property
    def headline(self) -> str:
        """The answer in a few words. In a sweep it counts the cells, which a mean could hide."""
        counts = Counter(worth.verdict for _, worth in self.cells)
        if len(counts) > 1:
            told = (f"{said} in {counts[one]}" for one, said in IN_CELLS.items() if counts[one])
            opening = "Nowhere clearly" if not counts["pays"] else "In places"
            opening = "It depends" if counts["pays"] and counts["loses"] else opening
            return f"{opening}. Of {len(self.cells)} cells, guessing {_listed(list(told))}."
        if counts:
            verdict = next(iter(counts))
            return f"{_HEADLINES[verdict]}, in {'any' if verdict == 'unclear' else 'every'} cell."
        return f"{_HEADLINES[self.pooled.verdict if self.pooled else 'unclear']}."

    @property
    def against_rival(self) -> str:
        """The figure that the answer rests on, and what was not tried."""
        guessing, rivals = sides(self._experiment, self._runs)
        if not guessing:
            return "None of these strategies guesses."
        if not rivals:
            return "No rival that needs no guesser was run: add reason, or the baselines."
        told = []
        if self.pooled:
            said = self.pooled.sentence
            told.append(f"With the cells pooled, t{said[1:]}" if self.cells else said)
        strategy = self._experiment.baseline_strategy
        if strategy and full_name(strategy, EVEN) not in rivals:
            told.append("The baselines were not run, and simply trying things may do as well.")
        return " ".join(told)

    @property
    def losses(self) -> list[str]:
        """The cells in which guessing lost, and those in which it is behind but not clearly."""
        lost = [values for values, worth in self.cells if worth.verdict == "loses"]
        behind = [one for one, worth in self.cells if worth.verdict == "unclear" and worth.trails]
        told = [f"Guessing lost at {self._named(lost)}."] if lost else []
        if behind:
            told.append(f"It is behind, though not clearly, at {self._named(behind)}.")
        return told or ["Guessing lost in no cell."] * bool(self.cells)

    @property
    def turns(self) -> list[str]:
        """Each place along a swept number at which the lead changes sides."""
        return [turn for key in self._experiment.keys for turn in self._turns_along(key)]

    @property
    def speed(self) -> str:
        """The time that whole runs spent on answers, for where single questions were not timed."""
        guessing, rivals = sides(self._experiment, self._runs)
        name = self.pooled.guessing if self.pooled else next(iter(guessing), None)
        if name is None or REASON not in rivals:
            return ""
        pairs = [*swept_keys(self._runs), "seed"]
        ours, theirs = (self._runs.loc[self._runs["strategy"] == one] for one in (name, REASON))
        both = ours.merge(theirs, on=pairs, suffixes=("", "_reason"))
        times = numbers(both, "answer_seconds"), numbers(both, "answer_seconds_reason")
        if isnan((ratio := ratio_of_sums(both["seed"], *times)).value):
            return ""
        return (
            f"No single guess was timed. Over a whole run, the proofs, guesses and upkeep of {name}"
            f" took {times_as_long(ratio, 'those of reason')}."
        )

    def _worth(self, runs: pd.DataFrame) -> Worth | None:
        guessing, rivals = sides(self._experiment, runs)
        # A strategy that never guessed owes nothing to the guesser, however well it did.
        guessed = [name for name in guessing if self._on_probes or name in _that_guessed(runs)]
        worth = Judge(runs, self._measure).worth(guessed or guessing, rivals)
        if worth is None or guessed:
            return worth
        return worth._replace(verdict="same", sentence=f"No plan got a guess. {worth.sentence}")

    def _named(self, cells: Sequence[Values]) -> str:
        """The cells. One value of a key stands for all its cells, if all are among these."""
        wholes: list[Values] = [
            {key: value}
            for key in self._experiment.keys
            for value in dict.fromkeys(cell[key] for cell in cells)
            if all(one in cells for one, _ in self.cells if one[key] == value)
        ]
        rest = [cell for cell in cells if not any(one.items() <= cell.items() for one in wholes)]
        names = list(map(cell_name, wholes + rest))
        more = len(names) - _MOST_NAMED
        return "; ".join(names[:_MOST_NAMED]) + f"; and {more} more" * (more > 0)

    def _turns_along(self, key: str) -> Iterator[str]:
        lines: dict[str, list[tuple[float, Any, Worth]]] = {}
        for values, worth in self.cells:
            if (place := _as_number(values[key])) is not None and (worth.leads or worth.trails):
                others = cell_name({one: value for one, value in values.items() if one != key})
                lines.setdefault(others, []).append((place, values[key], worth))
        for others, line in lines.items():
            for (x, low, before), (y, high, after) in pairwise(sorted(line, key=lambda at: at[0])):
                unclear = [before.verdict, after.verdict].count("unclear")
                # Between two cells that are both in doubt, a change may be mere noise.
                if before.leads != after.leads and unclear < 2:
                    where = f"At {others}, the" if others else "The"
                    passes = f"from {before.leader} to {after.leader}"
                    span = f"between {key} = {low} and {high}{_crossing(x, y, before, after)}"
                    doubt = ", though it is clear on one side only" * unclear
                    yield f"{where} lead passes {passes} {span}{doubt}."


def _as_number(value: Any) -> float | None:
    """A limit of "none" lies beyond every other."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    return inf if value == NONE else None


def _crossing(left: float, right: float, before: Worth, after: Worth) -> str:
    first, second = before.difference.value, after.difference.value
    if not (-inf < first * second < 0 and right < inf):
        return ""
    return f" (near {left + (right - left) * first / (first - second):.2g}, on a straight line)"


def _listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}"
