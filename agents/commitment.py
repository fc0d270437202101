"""When an agent takes up a desire, and how long it stays committed to it."""

from __future__ import annotations

from abc import ABC, abstractmethod

from ..reasoning.logic.formula import conjuncts
from .desires import Desire
from .inquiry import Inquiry
from .state import MentalState
from .strategies.answers import Question


class Commitments(ABC):
    """Reviews desires by the settings `commitment` and `reconsider_every`.

    A subclass runs the intentions, in its own language of plans.
    """

    def __init__(self, state: MentalState, desires: list[Desire]) -> None:
        self._state, self.desires = state, desires
        self._just_ended: set[str] = set()
        self._reviewed_at: dict[Desire, int] = {}
        self._period = -1

    @abstractmethod
    def _is_intended(self, desire: Desire) -> bool: ...

    @abstractmethod
    def _commit(self, desire: Desire) -> None:
        """Begin an intention for the desire."""

    @abstractmethod
    def _stop(self, desire: Desire) -> None:
        """Remove the desire's intention, if it has one."""

    def review(self, step: int) -> None:
        """Drop what is overdue, and reconsider the rest if that is due or nothing is under way."""
        self._just_ended.clear()
        settings = self._state.settings
        for desire in list(self.desires) if settings.commitment != "blind" else ():
            if desire.deadline is None or step <= desire.deadline:
                continue
            if step == desire.deadline + 1 and not desire.maintain and self._met_deadline(desire):
                self._achieve(desire)
            else:
                self._end(desire, "given up", f"its deadline, step {desire.deadline}, has passed")
        period = (step - 1) // settings.reconsider_every
        if period != self._period or not self._state.intentions:
            self._period = period
            self._reconsider()

    def give_up_all(self, reason: str) -> None:
        """End every desire, and log the reason."""
        for desire in list(self.desires):
            self._end(desire, "given up", reason)

    def _met_deadline(self, desire: Desire) -> bool:
        """Whether the goal was reached in its deadline's step, which shows only a step later."""
        return self._is_reached(desire)

    def _is_reached(self, desire: Desire) -> bool:
        condition = desire.condition
        return condition is not None and Inquiry(self._state, desire).is_reached(condition)

    def _reconsider(self) -> None:
        # One requester's goals are taken in order, so only its first is reviewed.
        served: list[str] = []
        for desire in list(self.desires):
            if desire.requester in served:
                continue
            # A goal that ended and adopted itself again waits a step, or it would loop for ever.
            if not (self._just_ended and str(desire) in self._just_ended):
                self._review(desire)
            if desire.requester is not None and not desire.maintain and desire in self.desires:
                served.append(desire.requester)

    def _review(self, desire: Desire) -> None:
        """Drop, close or commit to one desire, unless no belief has changed since its review."""
        state, drop_when, condition = self._state, desire.drop_when, desire.condition
        if self._reviewed_at.get(desire) == state.beliefs.version:
            return
        self._reviewed_at[desire] = state.beliefs.version
        may_drop = state.settings.commitment == "open-minded"
        if may_drop and drop_when is not None and state.answer(Question(drop_when), desire).value:
            self._end(desire, "dropped", f"{drop_when} holds")
        elif self._is_intended(desire):
            if condition is not None and all(one in state.beliefs for one in conjuncts(condition)):
                self._notice_reached(desire)
        elif not (desire.maintain and self._is_reached(desire)):
            self._commit(desire)

    def _notice_reached(self, desire: Desire) -> None:
        self._achieve(desire)

    def _achieve(self, desire: Desire) -> None:
        if desire.maintain:
            self._rest(desire, "restored")
        else:
            self._end(desire, "achieved")

    def _despair(self, desire: Desire, reason: str) -> None:
        """The desire seems impossible. A blind agent goes on trying."""
        if desire.maintain:
            self._rest(desire, "set aside", reason)
        elif self._state.settings.commitment == "blind":
            self._reviewed_at.pop(desire, None)
        else:
            self._end(desire, "given up", reason)

    def _rest(self, desire: Desire, event: str, reason: str = "") -> None:
        """What is maintained stays desired, and is taken up again when the beliefs change."""
        self._stop(desire)
        self._reviewed_at[desire] = self._state.beliefs.version
        self._state.note(event, str(desire), reason)

    def _end(self, desire: Desire, event: str, reason: str = "") -> None:
        self._stop(desire)
        self.desires.remove(desire)
        self._reviewed_at.pop(desire, None)
        self._just_ended.add(str(desire))
        self._state.note(event, str(desire), reason)
