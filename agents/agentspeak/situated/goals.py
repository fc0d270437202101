"""The desires that come from outside a program: a scenario's goals, and Python agents' requests."""

from __future__ import annotations

from typing import Any

from ....reasoning.logic.formula import all_of, conjuncts
from ....reasoning.logic.terms import Bindings, ListTerm, Structure, Term
from ...desires import Desire
from ...plans.mind import Mind
from ...strategies.answers import Question
from ..language.internal_actions import Failure, action
from ..language.syntax import (
    NO_LABEL,
    TRUE,
    Atom,
    Block,
    Deed,
    InternalAction,
    Plan,
    Trigger,
    source,
)
from ..runtime.intentions import Event
from .agent import SituatedAgent
from .pursuits import Pursuit
from .talk import Talk

_ENDINGS = {"achieved": "achieved", "failed": "given up", "dropped": "dropped"}


@action("hunch.confirm", in_context=False)
def confirm(agent: Any, bindings: Bindings) -> bool:
    """The last step for a goal that has a condition: make sure of it, looking where need be."""
    beliefs, condition = agent.state.beliefs, agent.pursuits[agent.current].desire.condition
    agent.asker.sure = True
    unknown = [part for part in conjuncts(condition) if part not in beliefs]
    denied = any(beliefs.value(part) is False for part in unknown)
    if denied or not agent.asker.ask(all_of(unknown)).value:
        raise Failure("not_reached", "the plan ended, but the goal is not known to hold")
    return True


class GivenGoals:
    """Hands each such desire to the program as a goal, and logs how every pursuit ends."""

    def __init__(self, agent: SituatedAgent, talk: Talk, has_own_goals: bool) -> None:
        self._agent, self._talk, self._state = agent, talk, agent.state
        self._has_own_goals = has_own_goals
        self._mind = Mind(agent.state)
        self.desires: list[Desire] = []
        self._pursuits: dict[Desire, Pursuit] = {}
        self._reviewed_at: dict[Desire, int] = {}

    def review(self, step: int) -> None:
        """Begin, or drop, each desire. One requester's are taken in order."""
        served: set[str | None] = set()
        for desire in list(self.desires):
            if desire.deadline is not None and step > desire.deadline:
                self._expire(desire)
            elif desire.requester is None or desire.requester not in served:
                served.add(None if desire.maintain else desire.requester)
                self._review(desire)

    def _expire(self, desire: Desire) -> None:
        condition, self._mind.asker = desire.condition, str(desire)
        if condition is not None and not desire.maintain and self._mind.is_reached(condition):
            self._close(desire, "achieved")
        else:
            self._close(desire, "given up", f"its deadline, step {desire.deadline}, has passed")

    def _review(self, desire: Desire) -> None:
        mind, condition = self._mind, desire.condition
        if self._reviewed_at.get(desire) == mind.beliefs.version:
            return
        self._reviewed_at[desire], mind.asker = mind.beliefs.version, str(desire)
        if desire.drop_when is not None and mind.answer(Question(desire.drop_when)).value:
            self._close(desire, "dropped", f"{desire.drop_when} holds")
        elif desire not in self._pursuits:
            goal = self._goal(desire)
            if self._has_plans(goal):
                if not (desire.maintain and condition is not None and mind.is_reached(condition)):
                    self._begin(desire, goal)
            elif self._has_own_goals and desire.requester is None and condition is not None:
                self.desires.remove(desire)
            else:
                self._close(desire, "given up", f"the program has no plan for +!{goal}")

    def _has_plans(self, goal: Term) -> bool:
        return isinstance(goal, Structure) and bool(self._agent.plans.candidates("+!", goal))

    def _goal(self, desire: Desire) -> Term:
        """A condition is `achieve(Literals)`, unless a request is for a literal that has plans."""
        goal = self._talk.term(desire.goal)
        if desire.condition is None or (self._has_plans(goal) and goal.functor != "achieve"):
            return goal
        parts = [self._talk.term(part) for part in conjuncts(desire.condition)]
        if desire.requester is not None and len(parts) == 1 and self._has_plans(parts[0]):
            return parts[0]
        return Structure("achieve", (ListTerm(parts),))

    def _begin(self, desire: Desire, goal: Structure) -> None:
        deeds = [Deed("!", goal.annotated([source(Atom(desire.requester or "self"))]))]
        if desire.condition is not None:
            deeds.append(Deed("", InternalAction("hunch.confirm")))
        root = Event("+", Structure("desire", (goal,)))
        pursuit = self._pursuits[desire] = self._agent.pursuits[root] = Pursuit(root, desire)
        pursuit.plan = Plan(NO_LABEL, Trigger("+", (root.literal,)), TRUE, Block.of(deeds))
        self._agent.events.append(root)

    def ended(self, pursuit: Pursuit, outcome: str, reason: str) -> None:
        desire, ending = pursuit.desire, _ENDINGS[outcome]
        if self._pursuits.pop(desire, None) and desire.maintain:
            ending = "restored" if outcome == "achieved" else "set aside"
            self._reviewed_at[desire] = self._state.beliefs.version
        elif desire in self.desires:
            self.desires.remove(desire)
        elif not pursuit.is_goal:
            ending = "reacted" if outcome == "achieved" else "reaction failed"
        self._state.note(ending, pursuit.label, reason)

    def _close(self, desire: Desire, ending: str, reason: str = "") -> None:
        if pursuit := self._pursuits.pop(desire, None):
            self._agent.forget(pursuit)
        self.desires.remove(desire)
        self._state.note(ending, str(desire), reason)

    def give_up_all(self, reason: str) -> None:
        for desire in list(self.desires):
            self._close(desire, "given up", reason)
