"""The three pictures of a run: the truth, the goal, and the world as an agent believes it."""

from __future__ import annotations

from ..agents.agent import BDIAgent
from ..agents.answers import Answer, Source
from ..reasoning.formula import Atom, Formula, as_literal, conjuncts
from ..worlds.scene import Opinion, Scene
from ..worlds.world import World

# Enough to read off what follows from the beliefs at once, and no search.
_GLANCE_BUDGET = 2


def true_scene(world: World) -> Scene:
    return world.rules.picture(lambda atom: Opinion(atom in world.state))


def goal_scene(world: World, goal: Formula | None) -> Scene | None:
    if goal is None:
        return None
    wanted = dict(filter(None, map(as_literal, conjuncts(goal))))
    return world.rules.picture(lambda atom: Opinion(wanted[atom]) if atom in wanted else None)


class BeliefView:
    """Draws an agent's beliefs with a reasoner and guesser of its own, so the run is unchanged."""

    def __init__(self, world: World, agent: BDIAgent) -> None:
        self._world, self._agent = world, agent
        self._double = agent.new_answerer()

    def scene(self) -> Scene:
        """The agent's own answers of this step where it gave any; elsewhere, what it would say."""
        asked = {answer.formula: answer for answer, _ in self._agent.journal.asked}
        return self._world.rules.picture(lambda atom: self._opinion(atom, asked.get(atom)))

    def _opinion(self, atom: Atom, answer: Answer | None) -> Opinion | None:
        value, confidence = self._agent.beliefs.value(atom), None
        if value is None:
            answer = answer or self._would_say(atom)
            value = answer.value
            confidence = answer.confidence if answer.source is Source.GUESS else None
        if value is None:
            return None
        if value != (atom in self._world.state):
            return Opinion(value, "wrong", confidence)
        return Opinion(value, "known" if confidence is None else "guessed", confidence)

    def _would_say(self, atom: Atom) -> Answer:
        double, answer = self._double, Answer(atom)
        if double.strategy.proves:
            double.prove(answer, _GLANCE_BUDGET)
        return double.guess(answer) if answer.value is None and double.strategy.guesses else answer
