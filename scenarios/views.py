"""The three pictures of a run: the truth, the goal, and the world as an agent believes it."""

from __future__ import annotations

from collections.abc import Iterable

from ..agents.agent import BDIAgent
from ..agents.strategies.answerer import Answerer
from ..agents.strategies.answers import Answer, Source
from ..reasoning.logic.formula import Atom, Formula, as_literal, conjuncts
from ..worlds.scene import Opinion, Opinions, Scene
from ..worlds.world import World

# Enough to read off what follows from the beliefs at once, and no search.
_GLANCE_BUDGET = 2
_EARNEST_BUDGET = 1_000

_Gist = tuple[bool | None, float | None]
"""A value, and its confidence if it is a guess."""


def goal_scene(world: World, goal: Formula | None) -> Scene | None:
    if goal is None:
        return None
    wanted = dict(filter(None, map(as_literal, conjuncts(goal))))
    opinions = {atom: Opinion(value) for atom, value in wanted.items()}
    denied = {~atom for atom, value in wanted.items() if not value}
    return world.rules.picture(Opinions(opinions.get, denied))


class BeliefView:
    """Draws an agent's beliefs with a reasoner and guesser of its own, so the run is unchanged.

    Unless it `infers`, it shows only the stored beliefs and the agent's own answers.
    """

    def __init__(self, world: World, agent: BDIAgent, *, infers: bool = True) -> None:
        self._world, self._beliefs = world, agent.beliefs
        self._double = agent.new_answerer() if infers else None
        self._version = -1
        self._answered: dict[Atom, _Gist] = {}
        self._inferred: dict[Atom, _Gist] = {}
        self._last: tuple[object, Scene] | None = None

    def scene(self, answers: Iterable[Answer] = ()) -> Scene:
        """Shows the answers that the agent has just given; elsewhere, what it would say."""
        beliefs = self._beliefs
        if self._version != beliefs.version:
            self._version, self._answered, self._inferred = beliefs.version, {}, {}
        for answer in answers:
            if isinstance(answer.formula, Atom) and answer.value is not None:
                self._answered[answer.formula] = _gist(answer)
        # Without inference only literals show, so most news leaves the picture as it was.
        known = beliefs.version if self._double else [*filter(as_literal, beliefs.formulas())]
        grounds = known, dict(self._answered), self._world.state
        if self._last is None or self._last[0] != grounds:
            self._last = grounds, self._world.rules.picture(Opinions(self._opinion, beliefs))
        return self._last[1]

    def _opinion(self, atom: Atom) -> Opinion | None:
        value, confidence = self._answered.get(atom) or self._would_say(atom)
        if value is None:
            return None
        if value != (atom in self._world.state):
            return Opinion(value, "wrong", confidence)
        return Opinion(value, "known" if confidence is None else "guessed", confidence)

    def _would_say(self, atom: Atom) -> _Gist:
        stored = self._beliefs.value(atom)
        if stored is not None or self._double is None:
            return stored, None
        if atom not in self._inferred:
            self._inferred[atom] = self._infer(atom, self._double)
        return self._inferred[atom]

    def _infer(self, atom: Atom, double: Answerer) -> _Gist:
        if (proved := self._proved(atom, double, _GLANCE_BUDGET)) is not None:
            return proved, None
        answer = double.guess(Answer(atom))
        # What looks certain may well have a proof, and few atoms are true: try in earnest.
        looks_certain = answer.value and (answer.confidence or 0) > 0.99
        if looks_certain and (proved := self._proved(atom, double, _EARNEST_BUDGET)) is not None:
            return proved, None
        return _gist(answer) if double.strategy.guesses else (None, None)

    def _proved(self, atom: Atom, double: Answerer, budget: int) -> bool | None:
        """A picture never proves more than the agent could."""
        if not double.strategy.proves:
            return None
        within = budget if double.budget is None else min(budget, double.budget)
        return double.verdict(atom, within).answer


def _gist(answer: Answer) -> _Gist:
    return answer.value, answer.confidence if answer.source is Source.GUESS else None
