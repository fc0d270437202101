"""Sums up a comparison in words that claim only what the intervals support."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import inf, isinf, isnan
from typing import Literal, NamedTuple

import pandas as pd

from .bootstrap import FEWEST_SEEDS, Estimate
from .measures import COST, Measure
from .task_scores import PairedRuns

_LACKS = {"failed": "failed", "infinite": "had an infinite {}", "no_value": "had no value of {}"}


class Conclusion(NamedTuple):
    """What a comparison shows.

    Attributes:
        sentence: That in words.
        winner: The leader, if its lead over every other strategy is beyond doubt.
        leader: The strategy with the best mean, among those that do not clearly solve less.
        rival: The best way of acting that needs no guesser, if the baselines were run.
    """

    sentence: str
    winner: str | None = None
    leader: str | None = None
    rival: str | None = None


Payoff = Literal["pays", "trade", "loses", "same", "unclear"]


class Worth(NamedTuple):
    """How the best strategy that guesses fares against the best rival that needs no guesser.

    Attributes:
        verdict: Guessing "pays" only if it clearly beats every rival. It is a "trade" if it
            solves more tasks, but clearly costs more.
        leader: The better of the two, clearly or not. None if they are level.
        difference: How much better guessing is, in the measure's own unit.
        gap: Its measure less the rival's, in the form that the measure's `gap` names.
    """

    verdict: Payoff
    sentence: str
    guessing: str
    rival: str
    leader: str | None
    difference: Estimate
    gap: Estimate

    @property
    def leads(self) -> bool:
        return self.leader == self.guessing

    @property
    def trails(self) -> bool:
        return self.leader == self.rival


class Judge:
    """Compares the strategies of some runs on one measure."""

    def __init__(self, runs: pd.DataFrame, measure: Measure) -> None:
        self._paired, self._measure = PairedRuns(runs), measure
        self._sign = -1 if measure.minimise else 1
        names = self._paired.strategies
        self._means = {name: self._paired.mean(measure.column, name).value for name in names}
        self._solved = {name: self._paired.mean("solved", name).value for name in names}
        seeds = self._paired.seeds
        self._opening = f"Over {seeds} seed{'s' * (seeds > 1)}"

    def contest(self, names: Sequence[str]) -> Conclusion:
        """Which of these strategies wins."""
        if not self._measured(names):
            return self._nothing(names)
        claim, winner, leader = self._claim(names)
        sentence = f"{self._opening}, {self._with_caveats(claim, leader, names)}."
        return Conclusion(sentence, winner, leader)

    def with_rival(
        self, conclusion: Conclusion, guessing: Sequence[str], rivals: Sequence[str]
    ) -> Conclusion:
        """The conclusion, and then how the best of `guessing` fares against the best rival."""
        if not self._measured(guessing) or not self._measured(rivals):
            return conclusion
        best, rival = pair = self._ranked(guessing)[0], self._ranked(rivals)[0]
        against = self._with_caveats(self._comparison(best, rival), self._ranked(pair)[0], pair)
        news = "" if against in conclusion.sentence else f": {against}"
        said = f"The best rival that needs no guesser is {rival}{news}."
        return conclusion._replace(sentence=f"{conclusion.sentence} {said}", rival=rival)

    def worth(self, guessing: Sequence[str], rivals: Sequence[str]) -> Worth | None:
        """The best of `guessing` against the best rival, or None if a side has no value."""
        if not self._measured(guessing) or not self._measured(rivals):
            return None
        best, (rival, *others) = self._ranked(guessing)[0], self._ranked(self._measured(rivals))
        pair, verdict = (best, rival), self._verdict(best, rival)
        leader = self._ranked(pair)[0]
        told = self._with_caveats(self._comparison(best, rival), leader, pair)
        if self._none_solves(pair):
            told += "; but neither solves the task"
        close = [name for name in others if self._verdict(best, name) != "pays"]
        if verdict == "pays" and close:
            verdict, told = "unclear", f"{told}; but {self._comparison(best, close[0])}"
        which = "The best rival that" if len(rivals) > 1 else "The only rival that was run and"
        sentence = f"{which} needs no guesser is {rival}. {self._opening}, {told}."
        difference = self._gain(best, rival)
        is_level = difference.value == 0 and verdict not in ("pays", "loses")
        gap = self._paired.gap(self._measure.column, best, rival, self._measure.gap)
        return Worth(verdict, sentence, *pair, None if is_level else leader, difference, gap)

    def _verdict(self, name: str, rival: str) -> Payoff:
        if self._none_solves((name, rival)):
            return "unclear"
        if self._solves_less(name, [rival]):
            return "loses"
        if self._solves_less(rival, [name]):
            return "trade" if self._beats(rival, name) else "pays"
        if self._paired.left_out(self._measure.column, name, rival):
            return "unclear"
        if (gain := self._gain(name, rival)) == (0, 0, 0):
            return "same"
        return "pays" if gain.low > 0 else "loses" if gain.high < 0 else "unclear"

    def _none_solves(self, names: Sequence[str]) -> bool:
        return self._measure is COST and all(self._solved[name] == 0 for name in names)

    def span(self) -> Conclusion:
        """The least and the most of the means, where the tasks differ and so nothing can win."""
        names, measure = self._paired.strategies, self._measure
        if not (ranked := sorted(self._measured(names), key=self._means.__getitem__)):
            return self._nothing(names)
        ends = ranked[0], ranked[-1]
        least, most = (f"{self._means[name]:{measure.style}} at {name}" for name in ends)
        claim = f"the mean {measure.words} runs from {least} to {most}"
        return Conclusion(f"{self._opening}, {'; '.join([claim, *self._lacks(names)])}.")

    def _nothing(self, names: Sequence[str]) -> Conclusion:
        return Conclusion(f"There is nothing to compare: {'; '.join(self._lacks(names))}.")

    def _measured(self, names: Sequence[str]) -> list[str]:
        return [name for name in names if not isnan(self._means[name])]

    def _ranked(self, names: Sequence[str]) -> list[str]:
        """Those that could win, best first. Giving up is cheap, so to solve less is to lose."""

        def merit(name: str) -> tuple[float, float]:
            mean = self._sign * self._means[name]
            infinite = self._paired.counts(name)["infinite"]
            return (-inf, -inf) if isnan(mean) else (mean, infinite if mean > 0 else -infinite)

        able = [name for name in names if not self._solves_less(name, names)]
        return sorted(able if self._measured(able) else names, key=merit, reverse=True)

    def _solves_less(self, name: str, others: Sequence[str]) -> bool:
        gaps = (self._paired.difference("solved", name, other) for other in others)
        return self._measure is COST and any(gap.high < 0 for gap in gaps)

    def _claim(self, names: Sequence[str]) -> tuple[str, str | None, str | None]:
        """The main clause, the winner and the leader."""
        leader, *others = self._ranked(names)
        if len(names) == 1:
            return f"{leader} is the only strategy", None, leader
        if self._paired.seeds < FEWEST_SEEDS:
            claim = f"{leader} leads, but it takes {FEWEST_SEEDS} seeds to tell that from noise"
            if others and self._means[leader] == self._means[others[0]]:
                claim = f"{leader} and {others[0]} are level"
            return claim, None, leader
        if self._none_solves(names):
            return "no strategy solves the task, so none wins", None, None
        if any(self._paired.left_out(self._measure.column, leader, one) for one in others):
            claim = f"none wins, since the runs with no finite {self._measure.words} could decide"
            return f"{claim}; on the rest, {self._comparison(leader, others[0])}", None, leader
        beaten = [name for name in others if self._beats(leader, name)]
        if tied := [name for name in others if name not in beaten]:
            claim = f"none wins: {self._comparison(leader, self._named(tied))}"
            lead = f", but {leader} {self._lead_over(leader, beaten)}" if beaten else ""
            return claim + lead, None, leader
        lead = self._lead_over(leader, beaten) if beaten else "solves the most"
        return f"{leader} wins: it {lead}", leader, leader

    def _gain(self, name: str, other: str, gap: str = "difference") -> Estimate:
        """How much better one is than the other."""
        found = self._paired.gap(self._measure.column, name, other, gap)
        return -found if self._measure.minimise else found

    def _beats(self, name: str, other: str) -> bool:
        return self._gain(name, other).low > 0

    def _comparison(self, name: str, other: str) -> str:
        """Which of the two is better, and by how much."""
        gain, words = self._gain(name, other), self._measure.words
        if isnan(gain.value):
            return f"{name} and {other} cannot be compared on {words}"
        if gain.is_level:
            return f"{name} and {other} do not differ in {words}"
        better, worse = (name, other) if gain.value >= 0 else (other, name)
        return f"{better} {self._lead(better, worse)}{noise(gain)}"

    def _named(self, others: Sequence[str]) -> str:
        """The one that a sentence gives figures for: the baseline, or else the nearest."""
        return self._paired.baseline if self._paired.baseline in others else others[0]

    def _lead_over(self, leader: str, beaten: Sequence[str]) -> str:
        other = self._named(beaten)
        rest = " and ".join(name for name in beaten if name != other)
        return self._lead(leader, other) + (f" and also beats {rest}" if rest else "")

    def _lead(self, name: str, other: str) -> str:
        measure = self._measure
        gain, style = self._gain(name, other, measure.gap), measure.gap_style
        # There is no share of a mean of 0, but the plain difference may still have an interval.
        if isnan(gain.low) and not isnan((plain := self._gain(name, other)).low):
            gain, style = plain, measure.style
        size = "infinitely" if isinf(gain.value) else format(gain.value, style)
        lead = measure.lead.format(size=size, other=other, words=measure.words)
        return f"{lead} ({gain.interval(lambda end: format(end, style))})"

    def _with_caveats(self, claim: str, leader: str | None, names: Sequence[str]) -> str:
        solving = self._solving(leader, names) if leader and self._measure is COST else ()
        return "; ".join([claim, *solving, *self._lacks(names)])

    def _solving(self, leader: str, names: Sequence[str]) -> Iterator[str]:
        best = max(names, key=self._solved.__getitem__)

        def solves(name: str) -> str:
            return f"solves {share(self._solved[name])} against {share(self._solved[best])}"

        if self._solved[leader] < self._solved[best]:
            yield f"however, {leader} {solves(leader)} for {best}"
        for name in self._measured(names):
            if self._solves_less(name, names):
                cheaper = "is cheaper but " * (self._means[name] < self._means[leader])
                yield f"{name} {cheaper}{solves(name)}"

    def _lacks(self, names: Sequence[str]) -> Iterator[str]:
        for name in names:
            counts = self._paired.counts(name)
            for kind in filter(counts.get, _LACKS):
                lack = _LACKS[kind].format(self._measure.words)
                yield f"{counts[kind]} of the {counts['runs']} runs of {name} {lack}"


def noise(gain: Estimate) -> str:
    """Said only of an interval that holds 0 and something else."""
    is_noise = gain.low <= 0 <= gain.high and gain.low < gain.high
    return ", which is within the noise" if is_noise else ""


def times_as_long(ratio: Estimate, other: str) -> str:
    """Such as "3.1 times as long as a proof (95% interval 2.5 to 3.8)"."""

    def written(times: float) -> str:
        return f"{times:,.0f}" if times >= 10 else f"{times:.2g}"

    return f"{written(ratio.value)} times as long as {other} ({ratio.interval(written)})"


def share(value: float) -> str:
    """A percentage that is 0% or 100% only if it is exactly so."""
    return f"{min(max(value, 0.001), 0.999):.1%}" if 0 < value < 1 else f"{value:.0%}"
