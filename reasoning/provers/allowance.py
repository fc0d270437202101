"""One question's budget and deadline, and their fair division between its two sides."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from time import monotonic

from ..errors import InputError

UNLIMITED = sys.maxsize


class Allowance:
    """So many steps and so many seconds, counted from now. None is no limit."""

    def __init__(self, budget: int | None, deadline: float | None) -> None:
        if budget is not None and budget < 0:
            raise InputError(f"a budget is 0 steps or more, not {budget}")
        if deadline is not None and not deadline >= 0:
            raise InputError(f"a deadline is 0 seconds or more, not {deadline}")
        self.left = UNLIMITED if budget is None else int(budget)
        self.spent = 0
        self._end = None if deadline is None else monotonic() + deadline

    def spend(self, steps: int) -> None:
        self.spent += steps
        self.left -= steps

    def late(self) -> bool:
        return self._end is not None and monotonic() >= self._end

    def used_up(self) -> bool:
        return self.left <= 0 or self.late()

    def share(
        self,
        sides: Sequence[int],
        solve: Callable[[int, Allowance, int], bool | None],
        first_turn: int,
    ) -> dict[int, bool]:
        """Whether each side has a model, as far as is found before one is shown to have none.

        The open sides take turns of equal and doubling length, whatever the budget, so a larger
        budget only ever continues the same search.
        """
        found: dict[int, bool] = {}
        turn = first_turn
        while len(found) < len(sides):
            for side in sides:
                if side in found:
                    continue
                if self.used_up():
                    return found
                alone = len(found) + 1 == len(sides)
                possible = solve(side, self, UNLIMITED if alone else turn)
                if possible is not None:
                    found[side] = possible
                    if not possible:
                        return found
            turn *= 2
        return found
