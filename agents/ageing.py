"""Decides how fast an agent's beliefs fade, and when they are forgotten."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from math import ceil

from ..reasoning.logic.formula import Formula, conjuncts
from ..worlds.environment.vocabulary import EnvironmentRules
from .beliefs.base import BACKGROUND, NOTE, Belief
from .beliefs.half_lives import FIRST_HALF_LIFE, HalfLifeLearner
from .beliefs.revision import Loss
from .state import MentalState

# By then a belief has under 1% of its weight, and keeping it would slow every later step.
_HALF_LIVES_KEPT = 7


class Ageing:
    """Sets the half-lives of one agent's beliefs: those given, and the rest from its percepts."""

    def __init__(self, state: MentalState) -> None:
        self._state, self._setting = state, None
        self._was_surprised = False
        self._learner: HalfLifeLearner | None = None
        state.beliefs.half_lives = state.rules.half_lives

    def begin_step(self, has_teammates: bool) -> None:
        """Let beliefs fade, once anything but the agent itself may change the world."""
        state, setting = self._state, self._state.settings.half_life
        changes = has_teammates or self._was_surprised or not state.rules.steady
        if changes and setting != self._setting:
            beliefs, self._setting, self._learner = state.beliefs, setting, None
            beliefs.learned_half_lives.clear()
            beliefs.half_life = FIRST_HALF_LIFE if setting == "auto" else setting
            if setting == "auto":
                self._learner = HalfLifeLearner(beliefs, state.answerer.prior)

    def confirm(self, sensed: Sequence[Belief]) -> None:
        """Hear of percepts, before they are taken in."""
        if self._learner:
            self._learner.confirm(sensed)

    def overturn(
        self, losses: Sequence[Loss], sensed: Sequence[Belief], claims: Sequence[Belief]
    ) -> None:
        """Hear which beliefs gave way to these percepts and claims."""
        if self._learner:
            self._learner.overturn(losses, sensed, {claim.formula for claim in claims})
        elif not isinstance(self._state.rules, EnvironmentRules):
            # A `World` reports all that an action changes, so something else is at work.
            self._was_surprised |= any(
                all(map(_is_sure_percept, (loss.belief, *loss.against))) for loss in losses
            )

    def forget(self) -> None:
        """Drop the beliefs that are too old, or too many."""
        state = self._state
        state.reviser.forget(state.settings.memory, self._max_age())
        if state.settings.max_age is None and state.beliefs.fade:
            # Nothing asks about a goal that seems to hold, so its facts go by their own half-lives.
            for desire in state.desires:
                if desire.maintain and desire.condition is not None:
                    self._forget_faded(conjuncts(desire.condition))

    def _forget_faded(self, facts: Sequence[Formula]) -> None:
        beliefs = self._state.beliefs
        for belief in filter(None, map(beliefs.get, facts)):
            if beliefs.freshness(belief) < 0.5**_HALF_LIVES_KEPT:
                self._state.reviser.retract(belief.formula, "age")

    def _max_age(self) -> int | None:
        beliefs, given = self._state.beliefs, self._state.settings.max_age
        if given or beliefs.half_life is None:
            return given
        lives = *beliefs.half_lives.values(), *beliefs.learned_half_lives.values()
        age = _HALF_LIVES_KEPT * max((beliefs.half_life, *lives))
        return ceil(age) if age < sys.maxsize else None


def _is_sure_percept(belief: Belief) -> bool:
    return belief.trust == 1 and belief.source not in (BACKGROUND, NOTE)
