"""The scenes that a log keeps beside the world's own: the goal, and each agent's beliefs."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain

from ...agents import Answer, Answerer, MentalState, Source
from ...reasoning.logic.formula import Atom, Formula, as_literal, conjuncts
from ...worlds.base import BaseWorld
from ...worlds.environment.world import Environment
from ...worlds.scene import Opinion, Opinions, Scene

# The first allows unit propagation and little more. The second allows a search.
_QUICK_BUDGET = 2
_SEARCH_BUDGET = 1_000

_Value = tuple[bool | None, float | None]
"""A value, and its confidence if it is a guess."""


def goal_scene(world: BaseWorld, goal: Formula | None) -> Scene | None:
    if goal is None:
        return None
    wanted = dict(filter(None, map(as_literal, conjuncts(goal))))
    opinions = {atom: Opinion(value) for atom, value in wanted.items()}
    denied = {~atom for atom, value in wanted.items() if not value}
    return world.rules.picture(Opinions(opinions.get, denied))


class BeliefView:
    """The scene of an agent's beliefs. It has its own answerer, so the run is unchanged.

    Unless it `infers`, it shows only the stored beliefs and the agent's own answers.
    """

    def __init__(self, world: BaseWorld, state: MentalState, *, infers: bool = True) -> None:
        self._world, self._beliefs = world, state.beliefs
        self._answerer = state.new_answerer() if infers else None
        self._state, self._settings = state, state.settings
        self._version = -1
        self._answered: dict[Atom, _Value] = {}
        self._inferred: dict[Atom, _Value] = {}
        self._last: tuple[object, Scene] | None = None

    def scene(self, answers: Iterable[Answer] = ()) -> Scene:
        """The scene shows these answers, and for other atoms what the agent would answer."""
        beliefs, state = self._beliefs, self._state
        if self._answerer and self._settings is not state.settings:
            self._settings, self._answerer = state.settings, state.new_answerer()
            self._version, self._last = -1, None
        if self._version != beliefs.version:
            self._version, self._answered, self._inferred = beliefs.version, {}, {}
        self._answered |= _answered(answers)
        # Without inference only literals show, so other new beliefs need no new scene.
        known = beliefs.version if self._answerer else [*filter(as_literal, beliefs.formulas())]
        inputs = known, dict(self._answered), self._world.state
        if self._last is None or self._last[0] != inputs:
            self._last = inputs, self._world.rules.picture(Opinions(self._opinion, beliefs))
        return self._last[1]

    def _opinion(self, atom: Atom) -> Opinion | None:
        value, confidence = self._answered.get(atom) or self._would_answer(atom)
        if value is None:
            return None
        if value != (atom in self._world.state):
            return Opinion(value, "wrong", confidence)
        return Opinion(value, "known" if confidence is None else "guessed", confidence)

    def _would_answer(self, atom: Atom) -> _Value:
        stored = self._beliefs.value(atom)
        if stored is not None or self._answerer is None:
            return stored, None
        if atom not in self._inferred:
            self._inferred[atom] = self._infer(atom, self._answerer)
        return self._inferred[atom]

    def _infer(self, atom: Atom, answerer: Answerer) -> _Value:
        if (proved := self._proved(atom, answerer, _QUICK_BUDGET)) is not None:
            return proved, None
        answer = answerer.guess(Answer(atom))
        # Few atoms are guessed true with near certainty, and they often have a proof: search.
        looks_certain = answer.value and (answer.confidence or 0) > 0.99
        if looks_certain and (proved := self._proved(atom, answerer, _SEARCH_BUDGET)) is not None:
            return proved, None
        return _value(answer) if answerer.strategy.guesses else (None, None)

    def _proved(self, atom: Atom, answerer: Answerer, budget: int) -> bool | None:
        """A picture never proves more than the agent could."""
        if not answerer.strategy.proves:
            return None
        within = budget if answerer.budget is None else min(budget, answerer.budget)
        return answerer.verdict(atom, within).answer


class SpaceView:
    """The scene of an agent in a user's own model: its stored literals and its latest answers."""

    def __init__(self, world: Environment, state: MentalState) -> None:
        self._world, self._state = world, state

    def scene(self, answers: Iterable[Answer] = ()) -> Scene:
        """Each is marked wrong if the model says otherwise."""
        world, beliefs = self._world, self._state.beliefs
        answered = _answered(answers)

        def opinion(atom: Atom) -> Opinion | None:
            value, confidence = answered.get(atom) or (beliefs.value(atom), None)
            if value is None:
                return None
            if value != world.is_true(atom) and world.rules.speaks_of(atom):
                return Opinion(value, "wrong", confidence)
            return Opinion(value, "known" if confidence is None else "guessed", confidence)

        stated = (one[0] for belief in beliefs if (one := as_literal(belief.formula)))
        agent = world.agents.get(self._state.name)
        return world.picture.of_beliefs(Opinions(opinion), chain(stated, answered), agent)


def view_of(world: BaseWorld, state: MentalState, *, infers: bool) -> BeliefView | SpaceView:
    """What draws this agent's beliefs."""
    if isinstance(world, Environment):
        return SpaceView(world, state)
    return BeliefView(world, state, infers=infers)


def _answered(answers: Iterable[Answer]) -> dict[Atom, _Value]:
    """What the answers say of atoms, whether a plan asked about the atom or its negation."""
    return {
        literal[0]: (answer.value == literal[1], _value(answer)[1])
        for answer in answers
        if answer.value is not None and (literal := as_literal(answer.formula))
    }


def _value(answer: Answer) -> _Value:
    return answer.value, answer.confidence if answer.source is Source.GUESS else None
