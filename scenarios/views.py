"""The three pictures of a run: the truth, the goal, and the world as an agent believes it."""

from __future__ import annotations

from collections.abc import Iterable

from ..agents.agent import BDIAgent
from ..agents.answers import Answer, Source
from ..reasoning.formula import Atom, Formula, as_literal, conjuncts
from ..worlds.scene import Opinion, Opinions, Scene
from ..worlds.world import World

# Enough to read off what follows from the beliefs at once, and no search.
_GLANCE_BUDGET = 2
_EARNEST_BUDGET = 1_000


def goal_scene(world: World, goal: Formula | None) -> Scene | None:
    if goal is None:
        return None
    wanted = dict(filter(None, map(as_literal, conjuncts(goal))))
    opinions = {atom: Opinion(value) for atom, value in wanted.items()}
    return world.rules.picture(Opinions(opinions.get))


class BeliefView:
    """Draws an agent's beliefs with a reasoner and guesser of its own, so the run is unchanged.

    Unless it `infers`, it shows only the stored beliefs and the agent's own answers.
    """

    def __init__(self, world: World, agent: BDIAgent, *, infers: bool = True) -> None:
        self._world, self._beliefs = world, agent.beliefs
        self._double = agent.new_answerer() if infers else None
        self._budget = agent.answerer.budget
        self._version = -1
        self._held: dict[Atom, tuple[bool | None, float | None]] = {}

    def scene(self, answers: Iterable[Answer] = ()) -> Scene:
        """Shows the answers that the agent has just given; elsewhere, what it would say."""
        if self._version != self._beliefs.version:
            self._version, self._held = self._beliefs.version, {}
        for answer in answers:
            if isinstance(answer.formula, Atom) and answer.value is not None:
                self._held[answer.formula] = _gist(answer)
        return self._world.rules.picture(Opinions(self._opinion, self._beliefs))

    def _opinion(self, atom: Atom) -> Opinion | None:
        if atom not in self._held:
            self._held[atom] = self._would_say(atom)
        value, confidence = self._held[atom]
        if value is None:
            return None
        if value != (atom in self._world.state):
            return Opinion(value, "wrong", confidence)
        return Opinion(value, "known" if confidence is None else "guessed", confidence)

    def _would_say(self, atom: Atom) -> tuple[bool | None, float | None]:
        stored, double = self._beliefs.value(atom), self._double
        if stored is not None or double is None:
            return stored, None
        answer = Answer(atom)
        if double.strategy.proves:
            double.prove(answer, self._within(_GLANCE_BUDGET))
        if answer.value is None and double.strategy.guesses:
            double.guess(answer)
            # What looks certain may well have a proof, and few atoms are true: try in earnest.
            if double.strategy.proves and answer.value and (answer.confidence or 0) > 0.99:
                double.prove(answer, self._within(_EARNEST_BUDGET))
        return _gist(answer)

    def _within(self, budget: int) -> int:
        """A picture never proves more than the agent could."""
        return budget if self._budget is None else min(budget, self._budget)


def _gist(answer: Answer) -> tuple[bool | None, float | None]:
    return answer.value, answer.confidence if answer.source is Source.GUESS else None
