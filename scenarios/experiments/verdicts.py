"""Sums up a comparison in one sentence that claims only what the intervals support."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import isnan
from typing import NamedTuple

import pandas as pd

from ...worlds.settings import NONE
from .bootstrap import FEWEST_SEEDS, Estimate, ratio_of_sums
from .question_scores import gain_on_undetermined
from .quiz import COMPLETE
from .task_scores import PairedRuns, has_any, numbers


class Verdict(NamedTuple):
    """The outcome of a comparison.

    Attributes:
        sentence: The outcome in words.
        winner: The leader, if its lead over every rival is beyond the noise.
        leader: The strategy with the best mean, among those that do not clearly solve less.
    """

    sentence: str
    winner: str | None = None
    leader: str | None = None


def deciding_measure(runs: pd.DataFrame) -> str:
    """Cost, unless there is no goal and so only the probes tell the strategies apart."""
    on_probes = has_any(runs, "probe_right") and not has_any(runs, "solved")
    return "probe_right" if on_probes else "cost"


def task_verdict(runs: pd.DataFrame) -> Verdict:
    """Which strategy wins on these runs, if any does."""
    return _Judge(PairedRuns(runs), deciding_measure(runs)).verdict()


class _Judge:
    def __init__(self, paired: PairedRuns, measure: str) -> None:
        self.paired, self.measure = paired, measure
        self.sign = 1 if measure == "cost" else -1
        means = {name: paired.mean(measure, name).value for name in paired.strategies}
        self.means = {name: mean for name, mean in means.items() if not isnan(mean)}
        self.solved = {name: paired.mean("solved", name).value for name in self.means}

    def verdict(self) -> Verdict:
        if not self.means:
            return Verdict("Every run failed, so there is nothing to compare.")
        ranked = sorted(self.means, key=lambda name: self.sign * self.means[name])
        # Giving up is cheap, so a strategy that clearly solves less cannot win.
        leader, *rivals = [name for name in ranked if not self._solves_less(name)] or ranked
        tied = [name for name in rivals if not self._beats(leader, name)]
        winner, seeds = None, self.paired.seeds
        if len(ranked) == 1:
            claim = f"{leader} has nothing to be compared with"
        elif seeds < FEWEST_SEEDS:
            claim = f"{leader} leads, but it takes {FEWEST_SEEDS} seeds to tell that from noise"
        elif all(share == 0 for share in self.solved.values()):
            return Verdict(f"Over {seeds} seeds, no strategy solves the task, so none wins.")
        elif tied:
            claim = self._tie(leader, tied, [one for one in rivals if one not in tied])
        else:
            winner, claim = leader, f"{leader} wins: it {self._leads(leader, rivals)}"
        clauses = [claim, *self._caveats(leader, ranked)]
        sentence = f"Over {seeds} seed{'s' * (seeds > 1)}, {'; '.join(clauses)}."
        return Verdict(sentence, winner, leader)

    def _solves_less(self, name: str) -> bool:
        return any(self.paired.difference("solved", name, one).high < 0 for one in self.means)

    def _beats(self, name: str, other: str) -> bool:
        gap = self.paired.difference(self.measure, name, other)
        return gap.high < 0 if self.sign > 0 else gap.low > 0

    def _gap(self, name: str, other: str) -> Estimate:
        compare = self.paired.change if self.measure == "cost" else self.paired.difference
        return compare(self.measure, name, other)

    def _tie(self, leader: str, tied: Sequence[str], beaten: Sequence[str]) -> str:
        nearest, *others = tied
        gap = self._gap(leader, nearest)
        what = "cost" if self.measure == "cost" else "probes answered rightly"
        claim = f"the difference in {what} between {leader} and {nearest} is within the noise"
        if gap.low < gap.high:
            claim += f" ({gap.value:+.1%}, 95% interval {gap.low:+.1%} to {gap.high:+.1%})"
        if others:
            claim += f", as is that between {leader} and {' or '.join(others)}"
        return f"{claim}, and {leader} {self._leads(leader, beaten)}" if beaten else claim

    def _leads(self, leader: str, beaten: Sequence[str]) -> str:
        if not beaten:
            return "solves the most"
        other = self.paired.baseline if self.paired.baseline in beaten else beaten[0]
        value, *ends = (-self.sign * one for one in self._gap(leader, other))
        interval = f"(95% interval {min(ends):.1%} to {max(ends):.1%})"
        if self.measure == "cost":
            lead = f"costs {value:.1%} less than {other} {interval}"
        else:
            lead = f"is right on a further {value:.1%} of the probes over {other} {interval}"
        rest = [name for name in beaten if name != other]
        return f"{lead} and also beats {' and '.join(rest)}" if rest else lead

    def _caveats(self, leader: str, ranked: Sequence[str]) -> Iterator[str]:
        def solves(name: str, other: str) -> str:
            return f"solves {_share(self.solved[name])} against {_share(self.solved[other])}"

        best = max(ranked, key=lambda name: self.solved[name])
        if self.solved[leader] < self.solved[best]:
            yield f"however, {leader} {solves(leader, best)} for {best}"
        for name in filter(self._solves_less, ranked):
            cheaper = "is cheaper but " * (self.means[name] < self.means[leader])
            yield f"{name} {cheaper}{solves(name, best)}"
        for name in self.paired.strategies:
            if failed := self.paired.failed(name):
                yield f"{failed} of the {self.paired.runs(name)} runs of {name} failed"


def solver_verdict(answers: pd.DataFrame, guesser: str) -> str:
    """Whether guessing is still of use beside a complete solver, on one asker's questions."""
    solver = answers.loc[(answers["method"] == COMPLETE[0]) & (answers["budget"] == NONE)]
    guesses = answers.loc[answers["method"] == guesser]
    solving, guessing = (numbers(rows, "microseconds").mean() for rows in (solver, guesses))
    settled = float(numbers(solver, "entailed").mean())
    asker = "plans' questions" if answers["asker"].iloc[0] == "plans" else "probes"
    opening = (
        f"With no budget, sat settles {_share(settled)} of the {asker}, in {solving:,.0f} µs each "
        f"against {guessing:,.0f} µs for the {guesser} guesser"
    )
    delay = numbers(solver, "microseconds") - numbers(guesses, "microseconds")
    slower = solving > guessing and not ratio_of_sums(solver["seed"], delay).low <= 0
    if settled == 1:
        use = "can save time here, and nothing else" if slower else "is pointless here"
        return f"{opening}, so with a complete solver guessing {use}."
    if not slower and settled:
        opening += ", so with a complete solver guessing at those is pointless"
    open_ones = guesses.loc[~guesses["entailed"]]
    right = ratio_of_sums(open_ones["seed"], open_ones["answer"] == open_ones["truth"]).value
    rest = f"{opening}; no solver can settle the rest, where {guesser} is right on {_share(right)}"
    gain = gain_on_undetermined(answers, guesser, "prior")
    if guesser == "prior" or isnan(gain.low):
        return f"{rest}."
    versus = "more than" if gain.low > 0 else "less than" if gain.high < 0 else "within noise of"
    interval = f"95% interval {100 * gain.low:+.1f} to {100 * gain.high:+.1f}"
    return f"{rest}, {versus} the laws alone ({100 * gain.value:+.1f} points, {interval})."


def _share(value: float) -> str:
    """A percentage that is 0% or 100% only if it is exactly so."""
    return f"{min(max(value, 0.001), 0.999):.1%}" if 0 < value < 1 else f"{value:.0%}"
