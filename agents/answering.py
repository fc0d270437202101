"""Takes one question from stored belief, to proof, to guess."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from time import perf_counter
from typing import Any

from ..reasoning.errors import InputError
from ..reasoning.guessers.factory import GUESSERS, make_guesser
from ..reasoning.guessers.guesses import Evidence
from ..reasoning.logic.formula import Formula, labelled
from ..reasoning.logic.laws import NO_LAWS, Laws
from ..reasoning.names import resolve
from ..reasoning.provers.verdicts import Reasoner, Verdict
from ..reasoning.reasoners import REASONERS
from ..worlds.settings import Costs
from .adaptive import Adaptive
from .answers import Answer, Question, Source
from .beliefs import Beliefs
from .settings import AnswerSettings
from .strategies import GuessOnly, Hybrid, Reason, Strategy

STRATEGIES: dict[str, type[Strategy]] = {
    "reason": Reason,
    "guess": GuessOnly,
    "hybrid": Hybrid,
    "adaptive": Adaptive,
}

_PARTS: dict[str, tuple[Mapping[str, Any], tuple[str, ...]]] = {
    "strategy": (STRATEGIES, ("answer",)),
    "reasoner": (REASONERS, ("ask",)),
    "guesser": ({name: name for name in GUESSERS}, ("evidence", "predict")),
}


def choose(part: str, choice: Any) -> Any:
    """The strategy, reasoner or guesser that a setting names."""
    built_in, methods = _PARTS[part]
    found = resolve(part, choice, built_in)
    if found not in built_in.values() and not any(hasattr(found, name) for name in methods):
        raise InputError(f"{choice!r} is not a {part}: it has no method {' or '.join(methods)}")
    return found


class Answerer:
    """A reasoner and a guesser over one store of beliefs, used as a strategy directs.

    Each catches up with the beliefs only when it is next needed.
    """

    def __init__(
        self,
        beliefs: Beliefs,
        laws: Laws = NO_LAWS,
        settings: AnswerSettings | None = None,
        costs: Costs | None = None,
        seed: int = 0,
    ) -> None:
        settings = settings or AnswerSettings()
        self.beliefs = beliefs
        self.budget = settings.budget
        self.deadline = settings.deadline
        self.min_confidence = settings.min_confidence
        self.strategy: Strategy = choose("strategy", settings.strategy)(costs or Costs())
        self.reasoner: Reasoner = choose("reasoner", settings.reasoner)(laws)
        self.guesser = make_guesser(
            choose("guesser", settings.guesser), laws, seed, settings.samples
        )
        self.upkeep_work = 0
        self.reasoning_seconds = self.guessing_seconds = 0.0
        self._loaded = self._fitted = self._certain_at = -1
        self._last_proved: tuple[Formula, Verdict] | None = None

    def answer(self, question: Question | Formula) -> Answer:
        """The stored belief if there is one, and otherwise the strategy's answer."""
        if isinstance(question, Formula):
            question = Question(question)
        value = self.beliefs.value(question.formula)
        if value is None:
            return self.strategy.answer(question, self)
        belief = self.beliefs.get(labelled(question.formula, value))
        return Answer(question.formula, value, Source.BELIEF, belief.trust if belief else None)

    def prove(self, answer: Answer, budget: int | None) -> Answer:
        """Fill in what the reasoner finds. A proof is trusted as far as its weakest belief."""
        started = perf_counter()
        answer.verdict = verdict = self.verdict(answer.formula, budget)
        answer.work += verdict.work
        if verdict.answer is not None:
            answer.value, answer.source = verdict.answer, Source.PROOF
            answer.confidence = self._weakest_trust(verdict)
        self.reasoning_seconds += perf_counter() - started
        return answer

    def verdict(self, question: Formula, budget: int | None) -> Verdict:
        """What the reasoner finds from the present beliefs."""
        return self._recalled(question, budget) or self._reasoned(question, budget)

    def _recalled(self, question: Formula, budget: int | None) -> Verdict | None:
        """The latest proof stands while its beliefs do, so watching over a goal takes one step."""
        if self._last_proved is None or self._loaded == self.beliefs.version or budget == 0:
            return None
        proved, verdict = self._last_proved
        if proved is not question or verdict.proof is None:
            return None
        stands = all(map(self.beliefs.__contains__, verdict.proof.beliefs))
        return replace(verdict, work=1) if stands else None

    def _reasoned(self, question: Formula, budget: int | None) -> Verdict:
        if self._loaded != self.beliefs.version:
            self.upkeep_work += self.reasoner.load(self.beliefs.formulas())
            self._loaded = self.beliefs.version
            if all(belief.trust == 1 for belief in self.beliefs):
                self._certain_at = self.beliefs.edits
        verdict = self.reasoner.ask(question, budget, self.deadline)
        if verdict.answer is not None:
            self._last_proved = question, verdict
        return verdict

    def _weakest_trust(self, verdict: Verdict) -> float:
        """A reasoner that gives no proof may have used any belief."""
        if self._certain_at == self.beliefs.edits:
            return 1.0
        used = map(self.beliefs.get, verdict.proof.beliefs) if verdict.proof else self.beliefs
        return min((belief.trust for belief in used if belief), default=1.0)

    def guess(self, answer: Answer) -> Answer:
        """Fill in the guess. Below `min_confidence` it counts as no answer."""
        started = perf_counter()
        if self._fitted != self.beliefs.edits:
            self.guesser.fit(self.beliefs.formulas(), list(map(self.beliefs.weight, self.beliefs)))
            self._fitted = self.beliefs.edits
        answer.guess = guess = self.guesser.guess(answer.formula)
        if guess.confidence >= self.min_confidence:
            answer.value, answer.source = bool(guess.answer), Source.GUESS
            answer.confidence = guess.confidence
        else:
            answer.why = f"a guess at {guess.confidence:.0%} is below min_confidence"
        self.guessing_seconds += perf_counter() - started
        return answer

    def evidence(self, answer: Answer) -> list[Evidence]:
        """The beliefs behind the answer's guess. Call it before the beliefs change."""
        return self.guesser.evidence(answer.formula) if answer.guess else []

    def forget_lessons(self) -> None:
        """Make the reasoner start its next question from the beliefs alone."""
        self._loaded, self._last_proved = -1, None
