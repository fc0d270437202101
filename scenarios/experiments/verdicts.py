"""Sums up a comparison in one sentence that claims only what the intervals support."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import isnan
from typing import NamedTuple

import pandas as pd

from .bootstrap import FEWEST_SEEDS, Estimate
from .task_scores import PairedRuns, has_any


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


def range_verdict(runs: pd.DataFrame) -> Verdict:
    """The least and the most of the means, where the tasks differ and so nothing can win."""
    paired, measure = PairedRuns(runs), deciding_measure(runs)
    means = {name: paired.mean(measure, name).value for name in paired.strategies}
    ranked = sorted((mean, name) for name, mean in means.items() if not isnan(mean))
    if not ranked:
        return Verdict("Every run failed, so there is nothing to compare.")
    what, style = (
        ("cost", ".2f") if measure == "cost" else ("share of probes answered rightly", ".1%")
    )
    least, most = (f"{mean:{style}} at {name}" for mean, name in (ranked[0], ranked[-1]))
    seeds = f"{paired.seeds} seed{'s' * (paired.seeds > 1)}"
    return Verdict(f"Over {seeds}, the mean {what} runs from {least} to {most}.")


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
        elif all(solved == 0 for solved in self.solved.values()):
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
            return f"solves {share(self.solved[name])} against {share(self.solved[other])}"

        best = max(ranked, key=lambda name: self.solved[name])
        if self.solved[leader] < self.solved[best]:
            yield f"however, {leader} {solves(leader, best)} for {best}"
        for name in filter(self._solves_less, ranked):
            cheaper = "is cheaper but " * (self.means[name] < self.means[leader])
            yield f"{name} {cheaper}{solves(name, best)}"
        for name in self.paired.strategies:
            if failed := self.paired.failed(name):
                yield f"{failed} of the {self.paired.runs(name)} runs of {name} failed"


def share(value: float) -> str:
    """A percentage that is 0% or 100% only if it is exactly so."""
    return f"{min(max(value, 0.001), 0.999):.1%}" if 0 < value < 1 else f"{value:.0%}"
