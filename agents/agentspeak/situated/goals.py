"""The desires that come from outside a program: a scenario's goals, and Python agents' requests."""

from __future__ import annotations

from typing import Any

from ....reasoning.logic.formula import conjuncts
from ...commitment import Commitments
from ...desires import Desire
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
from ..language.terms import Bindings, ListTerm, Structure, Term
from ..runtime.intentions import Event
from .agent import SituatedAgent
from .pursuits import Pursuit
from .talk import Talk


@action("hunch.confirm", in_context=False)
def confirm(agent: Any, bindings: Bindings) -> bool:
    """The last step for a goal that has a condition: make sure of it, looking where need be."""
    pursuit = agent.pursuits[agent.current]
    if not pursuit.inquiry.is_reached(pursuit.desire.condition, look=True):
        raise Failure("not_reached", "the plan ended, but the goal is not known to hold")
    return True


class GivenGoals(Commitments):
    """Hands each such desire to the program as a goal, and logs how every pursuit ends."""

    def __init__(self, agent: SituatedAgent, talk: Talk, has_own_goals: bool) -> None:
        super().__init__(agent.state, [])
        self._agent, self._talk, self._has_own_goals = agent, talk, has_own_goals
        self._pursuits: dict[Desire, Pursuit] = {}
        self._reached: list[Desire] = []

    def close_reached(self) -> None:
        """A plan for a goal that is reached may still run to its end, but may not act again."""
        acting = [request.pursuit.desire for request in self._agent.requests]
        for desire in (one for one in self._reached if one in acting):
            self._achieve(desire)
        self._reached.clear()

    def _notice_reached(self, desire: Desire) -> None:
        self._reached.append(desire)

    def _is_intended(self, desire: Desire) -> bool:
        return desire in self._pursuits

    def _commit(self, desire: Desire) -> None:
        goal = self._goal(desire)
        if self._has_plans(goal):
            self._begin(desire, goal)
        elif self._has_own_goals and desire.requester is None and desire.condition is not None:
            self.desires.remove(desire)
        elif desire.condition is not None and self._state.rules.operators:
            self._begin(desire, goal)
        else:
            self._end(desire, "given up", f"the program has no plan for +!{goal}")

    def _stop(self, desire: Desire) -> None:
        if pursuit := self._pursuits.pop(desire, None):
            self._agent.forget(pursuit)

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
        pursuit = Pursuit(self._state, root, desire)
        self._pursuits[desire] = self._agent.pursuits[root] = pursuit
        pursuit.plan = Plan(NO_LABEL, Trigger("+", (root.literal,)), TRUE, Block.of(deeds))
        self._agent.events.append(root)

    def ended(self, pursuit: Pursuit, outcome: str, reason: str) -> None:
        """Hear that a pursuit is over: `achieved`, `failed` or `dropped`."""
        desire = pursuit.desire
        if self._pursuits.pop(desire, None) is None:
            reacted = "reacted" if outcome == "achieved" else "reaction failed"
            event = outcome.replace("failed", "given up") if pursuit.is_goal else reacted
            self._state.note(event, pursuit.label, reason)
        elif outcome == "achieved":
            self._achieve(desire)
        elif outcome == "failed" or desire.maintain:
            self._despair(desire, reason)
        else:
            self._end(desire, "dropped", reason)
