"""The proofs and guesses that a strategy can ask for."""

from __future__ import annotations

from dataclasses import fields, replace
from time import perf_counter

from ...reasoning.guessers.experience import NO_EXPERIENCE
from ...reasoning.guessers.guesses import Account, Evidence, Guess, Guesser, account_of
from ...reasoning.logic.formula import Formula
from ...reasoning.provers.verdicts import Reasoner, Verdict
from ..beliefs.base import Beliefs
from ..history import History
from ..settings import AnswerSettings
from .answers import Answer, Source


class Inference:
    """A reasoner and a guesser over one belief base. Each reloads it only when next needed.

    Attributes:
        beliefs: The belief base.
        reasoner: Proves.
        guesser: Guesses.
        budget: The resolution steps allowed for one question, or None for no limit.
        deadline: The seconds allowed for one question, or None for no limit.
        min_confidence: A guess below this counts as no answer.
        upkeep_work: The work spent so far on loading beliefs into the reasoner.
        reasoning_seconds: The time spent so far on proofs.
        guessing_seconds: The time spent so far on guesses.
    """

    def __init__(
        self,
        beliefs: Beliefs,
        reasoner: Reasoner,
        guesser: Guesser,
        settings: AnswerSettings,
        history: History,
    ) -> None:
        self.beliefs, self.reasoner, self.guesser = beliefs, reasoner, guesser
        self.budget, self.deadline = settings.budget, settings.deadline
        self.min_confidence = settings.min_confidence
        self.upkeep_work = 0
        self.reasoning_seconds = self.guessing_seconds = 0.0
        self._loaded_version = -1
        self._history, self._remembered, self._followed = history, NO_EXPERIENCE, 0
        self._fitted: object = None
        self._last_proved: tuple[Formula, Verdict] | None = None

    def with_proof(self, answer: Answer, budget: int | None) -> Answer:
        """Try to prove or refute an answer's formula.

        Args:
            answer: The answer so far, which is left as it is. Start from `Answer(formula)`.
            budget: The resolution steps allowed, or None for no limit.

        Returns:
            A copy with the verdict. A proof's confidence is the lowest trust among its beliefs.
        """
        started = perf_counter()
        verdict = self.verdict(answer.formula, budget)
        answer = replace(answer, verdict=verdict, work=answer.work + verdict.work)
        if verdict.answer is not None:
            answer.value, answer.source = verdict.answer, Source.PROOF
            answer.confidence = self._weakest_trust(verdict)
        self.reasoning_seconds += perf_counter() - started
        return answer

    def with_guess(self, answer: Answer) -> Answer:
        """Guess an answer's formula.

        Args:
            answer: The answer so far, which is left as it is. Start from `Answer(formula)`.

        Returns:
            A copy with the guess, which gives the value unless it is below `min_confidence`.
        """
        started = perf_counter()
        self._update_guesser()
        guess = Guess(*self.guesser.guess(answer.formula))
        answer = replace(answer, guess=guess, method=getattr(self.guesser, "method", None))
        if guess.confidence >= self.min_confidence:
            answer.value, answer.source = bool(guess.answer), Source.GUESS
            answer.confidence = guess.confidence
        else:
            answer.why = f"a guess at {guess.confidence:.0%} is below min_confidence"
        self.guessing_seconds += perf_counter() - started
        return answer

    def prove(self, answer: Answer, budget: int | None) -> Answer:
        """Like `with_proof`, but fill in `answer` itself and return it."""
        return _overwrite(answer, self.with_proof(answer, budget))

    def guess(self, answer: Answer) -> Answer:
        """Like `with_guess`, but fill in `answer` itself and return it."""
        return _overwrite(answer, self.with_guess(answer))

    def evidence(self, answer: Answer) -> list[Evidence]:
        """The beliefs behind the answer's guess. Call it before the beliefs change."""
        return self.guesser.evidence(answer.formula) if answer.guess else []

    def account(self, answer: Answer) -> Account | None:
        """Why the answer's guess, if any, came out as it did. Call it before the beliefs change."""
        return answer.guess and account_of(self.guesser, answer.formula, answer.guess)

    def forget_lessons(self) -> None:
        """Make the reasoner start its next question from the beliefs alone."""
        self._loaded_version, self._last_proved = -1, None

    def verdict(self, question: Formula, budget: int | None) -> Verdict:
        """What the reasoner finds from the present beliefs within `budget` steps."""
        return self._cached_verdict(question, budget) or self._new_verdict(question, budget)

    def _update_guesser(self) -> None:
        """Tell the guesser what has happened since its last guess."""
        beliefs, history, guesser = self.beliefs, self._history, self.guesser
        if self._remembered is not history.experience:
            self._remembered, self._followed, self._fitted = history.experience, 0, None
            getattr(guesser, "remember", _ignore)(history.experience)
        for changes in history.changes[self._followed :]:
            getattr(guesser, "follow", _ignore)(changes)
        self._followed = len(history.changes)
        # Where beliefs fade, their weights change with every step.
        present = beliefs.edits, self._followed, beliefs.half_life and beliefs.now
        if self._fitted != present:
            self._fit()
            self._fitted = present

    def _cached_verdict(self, question: Formula, budget: int | None) -> Verdict | None:
        """Reuse the latest proof while its beliefs are held, so a maintained goal costs 1 step."""
        if self._last_proved is None or self._loaded_version == self.beliefs.version or budget == 0:
            return None
        proved, verdict = self._last_proved
        if proved is not question or verdict.proof is None:
            return None
        stands = all(map(self.beliefs.__contains__, verdict.proof.beliefs))
        return replace(verdict, work=1) if stands else None

    def _new_verdict(self, question: Formula, budget: int | None) -> Verdict:
        if self._loaded_version != self.beliefs.version:
            self._load()
            self._loaded_version = self.beliefs.version
        verdict = self.reasoner.ask(question, budget, self.deadline)
        if verdict.answer is not None:
            self._last_proved = question, verdict
        return verdict

    def _load(self) -> None:
        self.upkeep_work += self.reasoner.load(self.beliefs.formulas())

    def _fit(self) -> None:
        self.guesser.fit(self.beliefs.formulas(), list(map(self.beliefs.weight, self.beliefs)))

    def _weakest_trust(self, verdict: Verdict) -> float:
        """The lowest trust among the proof's beliefs or, with no proof to tell, among all."""
        if not self.beliefs.doubted:
            return 1.0
        used = map(self.beliefs.get, verdict.proof.beliefs) if verdict.proof else self.beliefs
        return min((belief.trust for belief in used if belief), default=1.0)


def _ignore(news: object) -> None:
    """Stands in for a method that a guesser need not have."""


def _overwrite(answer: Answer, new: Answer) -> Answer:
    for field in fields(Answer):
        setattr(answer, field.name, getattr(new, field.name))
    return answer
