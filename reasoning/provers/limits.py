"""The limits on one proof or guess: a budget of steps, and a deadline."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import ceil

from ..clock import now
from ..errors import InputError

UNLIMITED = sys.maxsize


class Limits:
    """A budget of steps and a deadline in seconds, counted from now. None is no limit."""

    def __init__(self, budget: float | None, deadline: float | None) -> None:
        if budget is not None and budget < 0:
            raise InputError(f"a budget is 0 steps or more, not {budget}")
        if deadline is not None and not deadline >= 0:
            raise InputError(f"a deadline is 0 seconds or more, not {deadline}")
        self.left = UNLIMITED if budget is None else int(budget)
        self.spent = 0
        self._end = None if deadline is None else now() + deadline

    def spend(self, steps: int) -> None:
        self.spent += steps
        self.left -= steps

    def take(self, work: float) -> bool:
        """Spend this much work if the limits allow it, and say whether they did."""
        allowed = work <= self.left and not self.past_deadline()
        if allowed:
            self.spend(ceil(work))
        return allowed

    @contextmanager
    def at_most(self, work: float) -> Iterator[None]:
        """Within this, allow no more than so much work."""
        withheld = self.left - int(min(work, self.left))
        self.left -= withheld
        try:
            yield
        finally:
            self.left += withheld

    def past_deadline(self) -> bool:
        return self._end is not None and now() >= self._end

    def exhausted(self) -> bool:
        return self.left <= 0 or self.past_deadline()

    def interleave(
        self,
        sides: Sequence[int],
        solve: Callable[[int, Limits, int], bool | None],
        first_turn: int,
    ) -> dict[int, bool]:
        """Search for a model of each side of a question, until one side is shown to have none.

        The sides take turns of equal and doubling length. The turns do not depend on the budget,
        so a larger budget continues the same search. A side that is missing from the result was
        not decided.
        """
        found: dict[int, bool] = {}
        turn = first_turn
        while len(found) < len(sides):
            for side in sides:
                if side in found:
                    continue
                if self.exhausted():
                    return found
                alone = len(found) + 1 == len(sides)
                possible = solve(side, self, UNLIMITED if alone else turn)
                if possible is not None:
                    found[side] = possible
                    if not possible:
                        return found
            turn *= 2
        return found
