"""Strategies: when to prove, when to guess, and when to leave a question to a look."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import ClassVar

from ...reasoning.guessers.guesses import Guess
from ...reasoning.provers.verdicts import Outcome
from ...worlds.settings import Costs
from .answers import Answer, Question
from .inference import Inference


class Strategy(ABC):
    """Answers the questions that no stored belief settles. No answer means "look"."""

    proves: ClassVar[bool] = True
    guesses: ClassVar[bool] = True

    def __init__(self, costs: Costs) -> None:
        self.costs = costs

    @abstractmethod
    def answer(self, question: Question, answerer: Inference) -> Answer:
        """Answer with `answerer.with_proof` and `answerer.with_guess`."""

    def choose(self, answers: list[Answer], can_look: bool) -> Answer | None:
        """The candidate to act on when none is known to fit: the surest that is guessed to."""
        likely = [answer for answer in answers if answer.value]
        return max(likely, key=lambda answer: answer.confidence or 0, default=None)

    def explain_choice(self, answers: list[Answer], can_look: bool) -> Answer | None:
        """For the log: a copy of one of the answers, whose `why` tells how `choose` decided."""
        return None

    def learn(self, guess: Guess, right: bool) -> None:  # noqa: B027
        """Hear that a percept has borne out or contradicted an earlier guess."""


class Reason(Strategy):
    """Never guesses."""

    guesses = False

    def answer(self, question: Question, answerer: Inference) -> Answer:
        return answerer.with_proof(Answer(question.formula), answerer.budget)


class GuessOnly(Strategy):
    """Never proves, so it has to take a guess even where a plan wants to be sure."""

    proves = False

    def answer(self, question: Question, answerer: Inference) -> Answer:
        return answerer.with_guess(Answer(question.formula))


class Hybrid(Strategy):
    """Proves, and guesses when the reasoner times out or cannot tell."""

    def answer(self, question: Question, answerer: Inference) -> Answer:
        answer = answerer.with_proof(Answer(question.formula), answerer.budget)
        if answer.outcome not in (Outcome.TIMEOUT, Outcome.UNDETERMINED):
            return answer
        if not question.sure:
            return answerer.with_guess(answer)
        return replace(answer, why="a guess will not do here")
