"""Shrinks an unsatisfiable core, within a limit, so that a person can see what is wrong."""

from __future__ import annotations

from collections.abc import Sequence

from ..logic.formula import Formula
from ..logic.laws import Laws
from .sat import SatReasoner

NARROWING_BUDGET = 20_000


def narrow_conflict(
    conflict: Sequence[Formula], laws: Laws, budget: int = NARROWING_BUDGET
) -> list[Formula]:
    """A subset of these beliefs that still conflicts. It is minimal if the budget lasts."""
    reasoner = SatReasoner(laws)
    kept = dict.fromkeys(conflict)
    for belief in reversed(conflict):
        if budget <= 0:
            break
        if belief in kept:
            budget -= reasoner.load([other for other in kept if other is not belief])
            found = reasoner.check(max(budget, 0))
            budget -= found.work
            if found.consistent is False:
                kept = dict.fromkeys(found.conflict)
    return list(kept)
