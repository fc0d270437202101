"""Sums up the comparison on the questions, and claims only what the intervals support."""

from __future__ import annotations

from collections.abc import Sequence
from math import isnan
from typing import Any

import pandas as pd

from ....worlds.settings import NONE
from ..bootstrap import Estimate, ratio_of_sums
from ..conclusions import noise, share, times_as_long
from ..rows import numbers
from .budget_study import SameQuestions
from .methods import BASELINE_GUESSERS
from .quiz import COMPLETE

_ASKED = {"plans": "plans' questions", "probes": "probes"}


def guessing_finding(
    answers: pd.DataFrame, reasoner: str, budget: Any, guessers: Sequence[str]
) -> str:
    """How the first guesser does on what the reasoner leaves open, beside the baselines."""
    same, own = SameQuestions(answers), guessers[0]
    left, asked = same.left_open(reasoner, budget), _ASKED[answers["asker"].iloc[0]]
    limit = "no budget" if budget == NONE else f"a budget of {budget:,}"
    opening = f"With {limit}, {reasoner} leaves {left.sum():,} of {len(left):,} {asked} open"
    if not left.any() or not same.budgets(own):
        return f"{opening}."
    right = {name: same.right(name) for name in filter(same.budgets, guessers)}
    balanced = {name: same.balanced(right[name], left).value for name in right}

    def scores(name: str) -> str:
        even = "" if isnan(balanced[name]) else f" (balanced {share(balanced[name])})"
        return share(same.mean(right[name], left).value) + even

    baselines = [name for name in BASELINE_GUESSERS if name in right and name != own]
    others = "".join(f", {name} on {scores(name)}" for name in baselines)
    told = [f"{opening}.", f"Of those, {own} is right on {scores(own)}{others}."]
    rivals = [name for name in right if name != own and not isnan(balanced[name])]
    if rival := max(rivals, key=balanced.__getitem__, default=None):
        lead = same.balanced(right[own] - right[rival], left)
        told.append(f"Balanced, {own} is {_versus(lead, f'{rival}, the best other')}.")
    return " ".join(told)


def _versus(gain: Estimate, other: str) -> str:
    """Such as "3.0 points ahead of prior (95% interval 1.0 to 5.0)"."""
    if gain.is_level:
        return f"level with {other}"
    way, lead = ("ahead of", gain) if gain.value >= 0 else ("behind", -gain)
    interval = lead.interval(lambda end: f"{100 * end:.1f}")
    return f"{100 * lead.value:.1f} points {way} {other} ({interval}){noise(gain)}"


def _answers_of(answers: pd.DataFrame, method: str, budget: Any = NONE) -> pd.DataFrame:
    return answers.loc[(answers["method"] == method) & (answers["budget"] == budget)]


def speed_finding(answers: pd.DataFrame, reasoner: str, budget: Any, guesser: str) -> str:
    """Whether a guess was faster than a proof, on one asker's questions."""

    guesses, told, verdicts = _answers_of(answers, guesser), [], []
    for method, limit in dict.fromkeys([(reasoner, budget), (COMPLETE[0], NONE)]):
        if len(proofs := _answers_of(answers, method, limit)) == len(guesses) > 0:
            taken = [numbers(rows, "microseconds") for rows in (guesses, proofs)]
            verdicts.append(ratio := ratio_of_sums(guesses["seed"], *taken))
            within = "no budget" if limit == NONE else f"a budget of {limit:,}"
            if limit == NONE and numbers(proofs, "too_hard").any():
                within = "the hardest questions cut short"
            told.append(times_as_long(ratio, f"{method} with {within}"))
    if not told:
        return ""
    own = verdicts[0]
    was = "was slower than" if own.low > 1 else "was faster than" if own.high < 1 else ""
    was = was or "was not clearly faster or slower than"
    mean = numbers(guesses, "microseconds").mean()
    return (
        f"A guess {was} the agents' own proof. On the {_ASKED[answers['asker'].iloc[0]]} it took "
        f"{mean:,.0f} µs, which is {', and '.join(told)}."
    )


def solver_finding(answers: pd.DataFrame, guesser: str) -> str:
    """Whether guessing is still of use beside a complete solver, on one asker's questions."""
    solver, guesses = _answers_of(answers, COMPLETE[0]), _answers_of(answers, guesser)
    solving, guessing = (numbers(rows, "microseconds").mean() for rows in (solver, guesses))
    settled = float(numbers(solver, "entailed").mean())
    asker = _ASKED[answers["asker"].iloc[0]]
    if too_hard := numbers(solver, "too_hard").mean():
        return (
            f"The complete solver settles {share(settled)} of the {asker}, and was stopped on "
            f"{share(too_hard)} that were too hard. It took {solving:,.0f} "
            f"µs each, against {guessing:,.0f} µs for the {guesser} guesser."
        )
    opening = (
        f"With no budget, sat settles {share(settled)} of the {asker}, in {solving:,.0f} µs each "
        f"against {guessing:,.0f} µs for the {guesser} guesser"
    )
    delay = numbers(solver, "microseconds") - numbers(guesses, "microseconds")
    is_pointless = solving <= guessing and not ratio_of_sums(solver["seed"], delay).high > 0
    if settled == 1:
        use = "is pointless here" if is_pointless else "can save time here, and nothing else"
        return f"{opening}, so with a complete solver guessing {use}."
    if is_pointless and settled:
        opening += ", so with a complete solver guessing at those is pointless"
    same = SameQuestions(answers)
    left, right = same.left_open(COMPLETE[0], NONE), same.right(guesser)
    rest = f"{opening}; no solver can settle the rest, where {guesser} is right on "
    rest += share(same.mean(right, left).value)
    if guesser == "prior":
        return f"{rest}."
    return f"{rest}, {_versus(same.mean(right - same.right('prior'), left), 'the laws alone')}."
