"""Runs an agent's Python plans: which intention acts, and what follows when one ends."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import cast

from ...reasoning.logic.formula import Formula
from ...worlds.actions import Action, Result
from ..commitment import Commitments
from ..desires import Desire
from ..interpreter import Event, Interpreter
from ..state import MentalState
from .execution import Hopeless, PlanIntention
from .library import PlanFailure, Plans, Reaction

MAX_TURNS_PER_STEP = 1_000


class Agenda(Commitments, Interpreter):
    """The interpreter of Python plans. Each desire that calls for action gets an intention."""

    def __init__(self, state: MentalState, plans: Plans) -> None:
        super().__init__(state, state.desires)
        self._plans = plans
        self.intentions = cast(list[PlanIntention], state.intentions)
        self._read = cache(state.rules.belief)

    def handle(self, events: Iterable[Event]) -> None:
        """Add a desire to run each plan that these events trigger."""
        for reaction in self._plans.reactions(events, self._read):
            self.desires.append(Desire(reaction, reaction.priority))

    def deliberate(self, step: int) -> Action | None:
        """Review the desires if that is due, then take one step of the most urgent intention."""
        self.review(step)
        return self._take_turn()

    def resume(self, result: Result, informative: bool) -> None:
        """Pass an action's result to the intention that chose it."""
        if isinstance(acting := self._state.acting, PlanIntention):
            acting.resume_with(result, informative)

    def guess_settled(self, formula: Formula, guessed: bool, right: bool) -> None:
        """Restart each intention that acted on the guess, if it was wrong."""
        for intention in self.intentions:
            if intention.inquiry.was_misled(formula, guessed, right):
                intention.rethink()

    def _met_deadline(self, desire: Desire) -> bool:
        """A goal with no condition met its deadline if its plan ends with its last action."""
        intention = self._intention_for(desire)
        if desire.condition is None and intention and intention is self._state.acting:
            try:
                intention.advance()
            except StopIteration:
                return True
            except PlanFailure:
                pass
        return super()._met_deadline(desire)

    def _take_turn(self) -> Action | None:
        """Run intentions, highest priority first, until one acts or all are waiting."""
        stalled: list[PlanIntention] = []
        for _ in range(MAX_TURNS_PER_STEP):
            if (intention := self._most_urgent(stalled)) is None:
                break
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

    def _most_urgent(self, stalled: list[PlanIntention]) -> PlanIntention | None:
        """Among equals they take turns, so the chosen one goes to the back."""
        intentions = self.intentions
        if len(intentions) == 1 and not (stalled or intentions[0].suspended):
            return intentions[0]
        ready = (one for one in intentions if one not in stalled)
        if chosen := max(ready, key=lambda one: one.desire.priority, default=None):
            self._suspend_below(chosen)
            intentions.remove(chosen)
            intentions.append(chosen)
        return chosen

    def _suspend_below(self, chosen: PlanIntention) -> None:
        for intention in self.intentions:
            outranked = intention.desire.priority < chosen.desire.priority
            if outranked != intention.suspended and (outranked or intention is chosen):
                intention.suspended = outranked
                detail = f"for {chosen.label}" if outranked else ""
                intention.inquiry.note("suspended" if outranked else "resumed", detail)

    def _try_again(self, intention: PlanIntention, failure: PlanFailure) -> bool:
        """Whether another attempt is worth making in this same step."""
        desire = intention.desire
        hopeless = intention.fruitless_failures >= self._state.settings.attempts
        if isinstance(desire.goal, Reaction):
            self._end(desire, "dropped", str(failure))
        elif hopeless or (isinstance(failure, Hopeless) and not self._plans.for_goal(desire.goal)):
            self._despair(desire, str(failure))
        else:
            intention.inquiry.note("trying again", str(failure))
            return True
        return False

    def _end(self, desire: Desire, event: str, reason: str = "") -> None:
        if isinstance(desire.goal, Reaction):
            event = "reacted" if event == "achieved" else "reaction failed"
        super()._end(desire, event, reason)

    def _is_intended(self, desire: Desire) -> bool:
        return self._intention_for(desire) is not None

    def _commit(self, desire: Desire) -> None:
        self.intentions.append(PlanIntention(desire, self._plans, self._state))
        self.intentions[-1].inquiry.note("committed")

    def _stop(self, desire: Desire) -> None:
        if intention := self._intention_for(desire):
            intention.start_over()
            self.intentions.remove(intention)

    def _intention_for(self, desire: Desire) -> PlanIntention | None:
        for intention in self.intentions:
            if intention.desire is desire:
                return intention
        return None
