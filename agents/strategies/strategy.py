"""Strategies: when to prove, when to guess, and when to leave a question to a look."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import ClassVar

from ...reasoning.guessers.guesses import Guess
from ...reasoning.provers.verdicts import Outcome
from ...worlds.settings import Costs
from .answers import Answer, Question, Source
from .inference import Inference


class Strategy(ABC):
    """Answers the questions that no stored belief settles. Subclass it and write `answer`.

    Args:
        costs: The scenario's prices for thinking, guessing, looking and moving.

    Attributes:
        proves: Whether it ever proves. Pictures of the beliefs show proofs only if it does.
        guesses: The same for guesses.
        weighs_looks: Whether to take the look that bears on most doubt, not the world's first.
    """

    proves: ClassVar[bool] = True
    guesses: ClassVar[bool] = True
    weighs_looks: ClassVar[bool] = False

    def __init__(self, costs: Costs) -> None:
        self.costs = costs

    @abstractmethod
    def answer(self, question: Question, answerer: Inference) -> Answer:
        """Answer one question.

        Args:
            question: The formula, and what the asker can do about it.
            answerer: Gives proofs by `prove`, guesses by `guess`, and the `budget`.

        Returns:
            The answer. If its value is None, the agent looks where it can.
        """

    def doubt(self, answer: Answer, question: Question, answerer: Inference) -> Answer:
        """Decide whether an answer from ageing beliefs will do.

        Args:
            answer: From a stored belief or a proof, with a `freshness` below 1.
            question: As for `answer`.
            answerer: As for `answer`.

        Returns:
            The answer to give. By default, a stale one gives way to a look, if there is one.
        """
        return doubted(answer).withhold() if answer.is_stale and question.can_look else answer

    def reconsider(self, answer: Answer, stake: float, answerer: Inference) -> None:  # noqa: B027
        """Think more about an answer, now that the best option rests on it. By default, do not.

        Args:
            answer: What it gave for one of many options. Change it in place.
            stake: What acting on it costs if it is wrong.
            answerer: As for `answer`.
        """

    def choose(self, answers: list[Answer], can_look: bool) -> Answer | None:
        """Pick a candidate for `Mind.which` when none is known to fit.

        Args:
            answers: For each candidate that is not ruled out, whether it fits.
            can_look: Whether the agent will look if none is picked.

        Returns:
            One of the answers, or None. By default, the most confident guess of true.
        """
        likely = [answer for answer in answers if answer.value]
        return max(likely, key=lambda answer: answer.confidence or 0, default=None)

    def explain_choice(self, answers: list[Answer], can_look: bool) -> Answer | None:
        """For the log: a copy of one of the answers, whose `why` tells how `choose` decided."""
        return None

    def learn(self, guess: Guess, right: bool) -> None:  # noqa: B027
        """Hear whether a percept showed an earlier guess to be right. By default, do nothing."""


class Reason(Strategy):
    """Only proves."""

    guesses = False

    def answer(self, question: Question, answerer: Inference) -> Answer:
        """The proof's answer, or none."""
        return answerer.prove(Answer(question.formula), answerer.budget)


class GuessOnly(Strategy):
    """Only guesses, even where a plan asks to be sure."""

    proves = False

    def answer(self, question: Question, answerer: Inference) -> Answer:
        """The guess."""
        return answerer.guess(Answer(question.formula))

    def doubt(self, answer: Answer, question: Question, answerer: Inference) -> Answer:
        """A guess in place of a stale belief."""
        return answerer.guess(doubted(answer)) if answer.is_stale else answer


class Hybrid(Strategy):
    """Proves, and guesses when the reasoner times out or cannot tell."""

    def answer(self, question: Question, answerer: Inference) -> Answer:
        """The proof's answer or else, unless the asker must be sure, the guess."""
        answer = answerer.prove(Answer(question.formula), answerer.budget)
        if answer.outcome not in (Outcome.TIMEOUT, Outcome.UNDETERMINED):
            return answer
        if not question.sure:
            return answerer.guess(answer)
        answer.why = "a guess will not do here"
        return answer

    def doubt(self, answer: Answer, question: Question, answerer: Inference) -> Answer:
        """A guess in place of a stale answer or, if the asker must be sure, a look."""
        if answer.is_stale and not question.sure:
            return answerer.guess(doubted(answer))
        return super().doubt(answer, question, answerer)


def doubted(answer: Answer) -> Answer:
    """The answer, with the reason why its belief or proof will not do."""
    kind = "the stored belief" if answer.source is Source.BELIEF else "the proof's beliefs"
    answer.why = f"with the age of {kind}, it is only {answer.confidence:.0%} likely to be right"
    return answer
