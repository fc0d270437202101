"""Chooses among desires, and decides how long to stay committed to an intention."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from ..worlds.actions import Action
from .answers import Question
from .desires import Desire
from .intentions import Intention
from .mind import Mind
from .plans import PlanFailure, Plans, Reaction
from .settings import AgentSettings

MAX_TURNS_PER_STEP = 1_000


class Agenda:
    """An agent's desires, and an intention for each that calls for action now."""

    def __init__(
        self, plans: Plans, settings: AgentSettings, make_mind: Callable[[], Mind]
    ) -> None:
        self.desires: list[Desire] = []
        self.intentions: list[Intention] = []
        """In the order in which they next get a turn."""
        self.acting: Intention | None = None
        self.has_had_goals = False
        self._just_ended: set[str] = set()
        self._plans, self._settings, self._make_mind = plans, settings, make_mind
        self._mind = make_mind()
        self._reviewed_at: dict[Desire, int] = {}

    def add(self, desire: Desire) -> None:
        self.desires.append(desire)
        self.has_had_goals |= not isinstance(desire.goal, Reaction)

    def deliberate(self, step: int) -> Action | None:
        """Review the desires if that is due, then take one step of the most urgent intention."""
        self._just_ended.clear()
        if self._settings.commitment != "blind":
            self._drop_overdue(step)
        if (step - 1) % self._settings.reconsider_every == 0 or not self.intentions:
            self._reconsider()
        return self._take_turn()

    def _drop_overdue(self, step: int) -> None:
        for desire in list(self.desires):
            if desire.deadline is None or step <= desire.deadline:
                continue
            if step == desire.deadline + 1 and not desire.maintain and self._made_it(desire):
                self._achieve(desire)
            else:
                self._end(desire, "given up", f"its deadline, step {desire.deadline}, has passed")

    def _made_it(self, desire: Desire) -> bool:
        """What came of an action in the deadline's own step is known only in the next."""
        if desire.condition is not None:
            self._mind.asker = str(desire)
            return self._mind.is_reached(desire.condition)
        if self.acting is not None and self.acting.desire is desire:
            try:
                self.acting.advance()
            except StopIteration:
                return True
            except PlanFailure:
                pass
        return False

    def _reconsider(self) -> None:
        waiting_on: list[str] = []
        for desire in list(self.desires):
            if desire.requester in waiting_on:
                continue
            # A goal that adopts itself again is polling, and waits for the next step.
            if not (self._just_ended and str(desire) in self._just_ended):
                self._review(desire)
            if desire.requester is not None and not desire.maintain and desire in self.desires:
                waiting_on.append(desire.requester)

    def _review(self, desire: Desire) -> None:
        """Drop, close or commit to one desire. The same beliefs are not asked twice."""
        mind, intention = self._mind, self._intention_for(desire)
        if self._reviewed_at.get(desire) == mind.beliefs.version:
            return
        self._reviewed_at[desire] = mind.beliefs.version
        mind.asker = intention.label if intention else str(desire)
        open_minded = self._settings.commitment == "open-minded"
        drop_when, condition = desire.drop_when, desire.condition
        if open_minded and drop_when is not None and mind.answer(Question(drop_when)).value:
            self._end(desire, "dropped", f"{drop_when} holds")
        elif intention is not None:
            if condition is not None and mind.believes(condition):
                self._achieve(desire)
        elif not (desire.maintain and condition is not None and mind.is_reached(condition)):
            self.intentions.append(Intention(desire, self._plans, self._make_mind))
            mind.note("committed")

    def _take_turn(self) -> Action | None:
        """An intention that ends or fails without acting does not use up the step."""
        stalled: list[Intention] = []
        for _ in range(MAX_TURNS_PER_STEP):
            if not (ready := [one for one in self.intentions if one not in stalled]):
                break
            intention = max(ready, key=lambda one: one.desire.priority)
            self._suspend_below(intention)
            self.intentions.remove(intention)
            self.intentions.append(intention)
            try:
                action = intention.advance()
            except StopIteration:
                self._achieve(intention.desire)
                self._reconsider()
            except PlanFailure as failure:
                if not self._try_again(intention, failure):
                    stalled.append(intention)
            else:
                if action is not None:
                    self.acting = intention
                    return action
                stalled.append(intention)
        self.acting = None
        return None

    def _suspend_below(self, chosen: Intention) -> None:
        for intention in self.intentions:
            outranked = intention.desire.priority < chosen.desire.priority
            if outranked != intention.suspended and (outranked or intention is chosen):
                intention.suspended = outranked
                detail = f"for {chosen.label}" if outranked else ""
                intention.mind.note("suspended" if outranked else "resumed", detail)

    def _try_again(self, intention: Intention, failure: PlanFailure) -> bool:
        """Whether another attempt is worth making in this same step."""
        desire = intention.desire
        hopeless = intention.fruitless_failures >= self._settings.attempts
        if isinstance(desire.goal, Reaction):
            self._end(desire, "dropped", str(failure))
        elif not hopeless:
            intention.mind.note("trying again", str(failure))
            return True
        elif desire.maintain:
            # It stays desired, and is taken up again when the beliefs change.
            intention.mind.note("set aside", str(failure))
            self._stop(intention)
        elif self._settings.commitment != "blind":
            self._end(desire, "given up", str(failure))
        return False

    def _achieve(self, desire: Desire) -> None:
        intention = self._intention_for(desire)
        if desire.maintain and intention:
            intention.mind.note("restored")
            self._stop(intention)
        else:
            self._end(desire, "achieved")

    def _end(
        self, desire: Desire, status: Literal["achieved", "given up", "dropped"], reason: str = ""
    ) -> None:
        if intention := self._intention_for(desire):
            self._stop(intention)
        self.desires.remove(desire)
        self._reviewed_at.pop(desire, None)
        self._mind.asker = str(desire)
        self._just_ended.add(str(desire))
        if isinstance(desire.goal, Reaction):
            self._mind.note("reacted" if status == "achieved" else "reaction failed", reason)
        else:
            self._mind.note(status, reason)

    def _stop(self, intention: Intention) -> None:
        intention.start_over()
        self.intentions.remove(intention)
        self._reviewed_at[intention.desire] = self._mind.beliefs.version

    def give_up_all(self, reason: str) -> None:
        for desire in list(self.desires):
            self._end(desire, "given up", reason)

    def _intention_for(self, desire: Desire) -> Intention | None:
        return next((one for one in self.intentions if one.desire is desire), None)
