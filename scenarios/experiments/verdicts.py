"""Says in one plain sentence what the data show, and no more than they show."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import isnan
from typing import NamedTuple

import pandas as pd

from ...worlds.settings import NONE
from .bootstrap import FEWEST_SEEDS, Estimate, ratio_of_sums
from .question_scores import gain_on_undetermined
from .quiz import COMPLETE
from .task_scores import Contest, has_any, numbers


class Verdict(NamedTuple):
    """`leader` has the best mean of those that solve as much as any; `winner` is clearly best."""

    sentence: str
    winner: str | None = None
    leader: str | None = None


def deciding_measure(runs: pd.DataFrame) -> str:
    """Cost, unless there is no goal and so only the probes tell the strategies apart."""
    on_probes = has_any(runs, "probe_right") and not has_any(runs, "solved")
    return "probe_right" if on_probes else "cost"


def task_verdict(runs: pd.DataFrame) -> Verdict:
    return _Judge(Contest(runs), deciding_measure(runs)).verdict()


class _Judge:
    def __init__(self, contest: Contest, measure: str) -> None:
        self.contest, self.measure = contest, measure
        self.sign = 1 if measure == "cost" else -1
        means = {name: contest.mean(measure, name).value for name in contest.strategies}
        self.means = {name: mean for name, mean in means.items() if not isnan(mean)}
        self.solved = {name: contest.mean("solved", name).value for name in self.means}

    def verdict(self) -> Verdict:
        if not self.means:
            return Verdict("Every run failed, so there is nothing to compare.")
        ranked = sorted(self.means, key=lambda name: self.sign * self.means[name])
        # Giving up is cheap, so a strategy that clearly solves less cannot win.
        leader, *rivals = [name for name in ranked if not self._solves_less(name)] or ranked
        level = [name for name in rivals if not self._beats(leader, name)]
        winner, seeds = None, self.contest.seeds
        if len(ranked) == 1:
            claim = f"{leader} has nothing to be compared with"
        elif seeds < FEWEST_SEEDS:
            claim = f"{leader} leads, but it takes {FEWEST_SEEDS} seeds to tell that from noise"
        elif all(share == 0 for share in self.solved.values()):
            return Verdict(f"Over {seeds} seeds, no strategy solves the task, so none wins.")
        elif level:
            claim = self._draw(leader, level, [one for one in rivals if one not in level])
        else:
            winner, claim = leader, f"{leader} wins: it {self._leads(leader, rivals)}"
        clauses = [claim, *self._caveats(leader, ranked)]
        sentence = f"Over {seeds} seed{'s' * (seeds > 1)}, {'; '.join(clauses)}."
        return Verdict(sentence, winner, leader)

    def _solves_less(self, name: str) -> bool:
        return any(self.contest.difference("solved", name, one).high < 0 for one in self.means)

    def _beats(self, name: str, other: str) -> bool:
        gap = self.contest.difference(self.measure, name, other)
        return gap.high < 0 if self.sign > 0 else gap.low > 0

    def _gap(self, name: str, other: str) -> Estimate:
        compare = self.contest.change if self.measure == "cost" else self.contest.difference
        return compare(self.measure, name, other)

    def _draw(self, leader: str, level: Sequence[str], beaten: Sequence[str]) -> str:
        nearest, *others = level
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
        other = self.contest.baseline if self.contest.baseline in beaten else beaten[0]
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
        for name in self.contest.strategies:
            if failed := self.contest.failed(name):
                yield f"{failed} of the {self.contest.runs(name)} runs of {name} failed"


def solver_verdict(answers: pd.DataFrame, guesser: str) -> str:
    """Whether a complete solver leaves this guesser anything to do, on one asker's questions."""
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
