"""Guesses in a declared world, where all that is unknown is which start was the true one.

Experience is of starts, and so are the problem's constraints. So each question, and all that the
agent has seen, is put to the guesser as a claim about the start.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ...reasoning.guessers.experience import Experience
from ...reasoning.guessers.guesser import Guesser
from ...reasoning.guessers.guesses import Account, Guess
from ...reasoning.logic.evaluation import substitute
from ...reasoning.logic.formula import TRUE, Atom, Formula, conjuncts
from ...worlds.declared.operators import OUTCOME
from ...worlds.declared.problem import GroundProblem
from ...worlds.declared.states import Models, constants
from ...worlds.declared.world import START, DeclaredRules
from ...worlds.rules import Rules
from ...worlds.settings import Costs
from ..beliefs.base import Beliefs
from ..history import History, SharedExperience
from ..settings import AnswerSettings
from ..strategies.answerer import Answerer, new_guesser

PROOF = "proof"
"""The source of a belief that the planner has proved and kept."""
_IN_THE_EVIDENCE = (START, OUTCOME, PROOF, "look", "action")
# Past this size, a value that turns on the start in an ever more tangled way is taken as a coin.
_LARGEST_VALUE = 500


class StartHistory(History):
    """What the agent has learned of the start, and how the present follows from that."""

    def __init__(self, problem: GroundProblem, experience: Experience | SharedExperience) -> None:
        super().__init__(experience)
        self.problem = problem
        self._begin()

    def _begin(self) -> None:
        self.evidence: dict[Formula, None] = {}
        self._values = constants(self.problem.known)
        self._told = {law.formula for law in self.problem.start}
        self._coins = 0
        self.regularity = _regularity(self.experience, self.problem)

    def regressed(self, formula: Formula) -> Formula:
        """What must have held at the start for this to hold now."""
        return substitute(formula, self._values)

    def perceived(self, percepts: Iterable[Formula]) -> None:
        claims = (self.regressed(one) for one in percepts if one not in self._told)
        self.evidence |= {part: None for one in claims for part in conjuncts(one) if part.atoms}

    def followed(self, causes: Mapping[Atom, Formula]) -> None:
        """Note that an action gave each atom the value that its formula had."""
        values = {atom: self.regressed(cause) for atom, cause in causes.items()}
        for atom in [one for one in values if values[one].size > _LARGEST_VALUE]:
            self._coins += 1
            values[atom] = Atom("tangled", self._coins)
        self._values |= values

    def begin_episode(self, rules: Rules) -> None:
        super().begin_episode(rules)
        self._begin()

    def remember(self, rules: Rules) -> None:
        """Remember what the evidence shows of the start."""
        start = self.problem.start
        if start.atoms:
            self.start = Models(list(self.evidence), start).agree_on(start.atoms)
            self._add_start(start.atoms, rules)


def _regularity(experience: Experience, problem: GroundProblem) -> float:
    """How much of the way in which remembered starts differ from random ones is more than luck.

    This is James and Stein's factor, from 0 to 1. A few starts with no habits still favour some
    places, and a plan that chased those would walk far for nothing.
    """
    seen = (~np.isnan(experience.values)).sum(axis=0)
    if not seen.any():
        return 1.0
    usual = np.array([problem.chances.get(atom, 0.5) for atom in experience.atoms])
    excess = np.nansum(experience.values, axis=0) - seen * usual
    # Even one start tells something if there are habits, though it cannot show that there are.
    luck, spread = (seen * usual * (1 - usual)).sum(), (excess**2).sum()
    return float(max(1 - luck / (spread or 1), 1 / len(experience)))


def new_history(rules: Rules, experience: Experience | SharedExperience) -> History:
    """The history for an agent with these rules."""
    is_declared = isinstance(rules, DeclaredRules)
    return StartHistory(rules.problem, experience) if is_declared else History(experience)


class StartAnswerer(Answerer):
    """Proves from the present beliefs, and guesses by way of the start."""

    def __init__(
        self,
        beliefs: Beliefs,
        costs: Costs,
        settings: AnswerSettings,
        seed: int,
        history: StartHistory,
    ) -> None:
        problem = history.problem
        super().__init__(beliefs, problem.laws, settings, costs, seed, history)
        self.guesser = _StartGuesser(new_guesser(settings, problem.start, seed), history, beliefs)


class _StartGuesser(Guesser):
    def __init__(self, guesser: Guesser, history: StartHistory, beliefs: Beliefs) -> None:
        self._guesser, self._history, self._beliefs = guesser, history, beliefs
        self._fitted: dict[Formula, float] | None = None

    @property
    def work(self) -> float:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self._guesser.work

    @property
    def uses_experience(self) -> bool:
        return self._guesser.uses_experience

    def remember(self, experience: Experience) -> None:
        self._guesser.remember(experience)
        self._fitted = None

    def limit(self, effort: int | None, deadline: float | None) -> None:
        self._guesser.limit(effort, deadline)

    def fit(self, beliefs: Sequence[Formula], weights: Sequence[float] | None = None) -> None:
        """The evidence, and whatever else the agent was told or has noted."""
        held, history = self._beliefs, self._history
        others = (one for one in held if one.source not in _IN_THE_EVIDENCE)
        claims = {history.regressed(one.formula): held.weight(one) for one in others}
        claims = {one: weight for one, weight in claims.items() if one.atoms}
        claims |= dict.fromkeys(history.evidence, 1.0)
        if claims != self._fitted:
            self._guesser.fit(list(claims), list(claims.values()))
            self._fitted = claims

    def guess(self, question: Formula) -> Guess:
        guesser, claim = self._guesser, self._history.regressed(question)
        if not claim.atoms:
            self.method, self.is_exact = "count", False
            return Guess(claim is TRUE, 1.0)
        guess = guesser.guess(claim)
        self.method, self.is_rough = guesser.method, guesser.is_rough
        self.is_exact = guesser.is_exact
        return guess

    def account(self, question: Formula, guess: Guess | None = None, count: int = 5) -> Account:
        claim = self._history.regressed(question)
        if not claim.atoms:
            return Account.of(float(claim is TRUE), float(claim is TRUE), [])
        return self._guesser.account(claim, guess, count)
