"""Chooses among desires, and decides how long to stay committed to an intention."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Literal, cast

from ...reasoning.logic.formula import Formula
from ...worlds.actions import Action, Result
from ..desires import Desire
from ..interpreter import Event, Interpreter
from ..state import MentalState
from ..strategies.answers import Question
from .execution import PlanIntention
from .library import PlanFailure, Plans, Reaction
from .mind import Mind

MAX_TURNS_PER_STEP = 1_000


class Agenda(Interpreter):
    """The interpreter of Python plans. Each desire that calls for action gets an intention."""

    def __init__(self, state: MentalState, plans: Plans) -> None:
        self._state, self._plans = state, plans
        self.desires = state.desires
        self.intentions = cast(list[PlanIntention], state.intentions)
        self._mind = Mind(state)
        self._read = cache(state.rules.belief)
        self._just_ended: set[str] = set()
        self._reviewed_at: dict[Desire, int] = {}

    @property
    def acting(self) -> PlanIntention | None:
        """The intention that chose the latest action."""
        return cast(PlanIntention | None, self._state.acting)

    @property
    def has_had_goals(self) -> bool:
        """Whether the agent has ever adopted a goal."""
        return self._state.has_had_goals

    def add(self, desire: Desire) -> None:
        """Adopt a desire."""
        self._state.adopt(desire)

    def handle(self, events: Iterable[Event]) -> None:
        """Add a desire to run each plan that these events trigger."""
        reactions = self._plans.reactions(events, self._read)
        self.desires += [Desire(reaction, reaction.priority) for reaction in reactions]

    def deliberate(self, step: int) -> Action | None:
        """Review the desires if that is due, then take one step of the most urgent intention."""
        self._just_ended.clear()
        if self._state.settings.commitment != "blind":
            self._drop_overdue(step)
        if (step - 1) % self._state.settings.reconsider_every == 0 or not self.intentions:
            self._reconsider()
        return self._take_turn()

    def resume(self, result: Result, informative: bool) -> None:
        """Pass an action's result to the intention that chose it."""
        if acting := self.acting:
            acting.resume_with(result)
            if informative:
                acting.last_failure = None

    def guess_settled(self, formula: Formula, guessed: bool, right: bool) -> None:
        """Restart each intention that acted on the guess, if it was wrong."""
        for intention in self.intentions:
            relied = intention.mind.relied_on.pop(formula, None)
            if relied is not None and not right and relied.value == guessed:
                intention.rethink(f"{formula} was guessed {str(guessed).lower()}")

    def give_up_all(self, reason: str) -> None:
        """End every desire, and log the reason."""
        for desire in list(self.desires):
            self._end(desire, "given up", reason)

    def _drop_overdue(self, step: int) -> None:
        for desire in list(self.desires):
            if desire.deadline is None or step <= desire.deadline:
                continue
            if step == desire.deadline + 1 and not desire.maintain and self._met_deadline(desire):
                self._achieve(desire)
            else:
                self._end(desire, "given up", f"its deadline, step {desire.deadline}, has passed")

    def _met_deadline(self, desire: Desire) -> bool:
        """Whether the goal was reached in its deadline's step, which shows only a step later."""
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
        mind, intention = self._mind, self._intention_for(desire)
        if self._reviewed_at.get(desire) == mind.beliefs.version:
            return
        self._reviewed_at[desire] = mind.beliefs.version
        mind.asker = intention.label if intention else str(desire)
        open_minded = self._state.settings.commitment == "open-minded"
        drop_when, condition = desire.drop_when, desire.condition
        if open_minded and drop_when is not None and mind.answer(Question(drop_when)).value:
            self._end(desire, "dropped", f"{drop_when} holds")
        elif intention is not None:
            if condition is not None and mind.believes(condition):
                self._achieve(desire)
        elif not (desire.maintain and condition is not None and mind.is_reached(condition)):
            self.intentions.append(PlanIntention(desire, self._plans, self._state))
            mind.note("committed")

    def _take_turn(self) -> Action | None:
        """Run intentions, highest priority first, until one acts or all are waiting."""
        stalled: list[PlanIntention] = []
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
                    self._state.acting = intention
                    return action
                stalled.append(intention)
        self._state.acting = None
        return None

    def _suspend_below(self, chosen: PlanIntention) -> None:
        for intention in self.intentions:
            outranked = intention.desire.priority < chosen.desire.priority
            if outranked != intention.suspended and (outranked or intention is chosen):
                intention.suspended = outranked
                detail = f"for {chosen.label}" if outranked else ""
                intention.mind.note("suspended" if outranked else "resumed", detail)

    def _try_again(self, intention: PlanIntention, failure: PlanFailure) -> bool:
        """Whether another attempt is worth making in this same step."""
        desire = intention.desire
        hopeless = intention.fruitless_failures >= self._state.settings.attempts
        if isinstance(desire.goal, Reaction):
            self._end(desire, "dropped", str(failure))
        elif not hopeless:
            intention.mind.note("trying again", str(failure))
            return True
        elif desire.maintain:
            # It stays desired, and is taken up again when the beliefs change.
            intention.mind.note("set aside", str(failure))
            self._stop(intention)
        elif self._state.settings.commitment != "blind":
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

    def _stop(self, intention: PlanIntention) -> None:
        intention.start_over()
        self.intentions.remove(intention)
        self._reviewed_at[intention.desire] = self._mind.beliefs.version

    def _intention_for(self, desire: Desire) -> PlanIntention | None:
        return next((one for one in self.intentions if one.desire is desire), None)
