"""The proofs and guesses that a strategy can ask for."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from math import ceil, prod

from ...reasoning.clock import now
from ...reasoning.guessers.experience import NO_EXPERIENCE
from ...reasoning.guessers.guesser import Guesser
from ...reasoning.guessers.guesses import Account, Guess
from ...reasoning.logic.formula import Formula, labelled
from ...reasoning.provers.verdicts import Reasoner, Verdict
from ...reasoning.work import Spent
from ..beliefs.base import Beliefs
from ..beliefs.confidence import PriorChances, still_true
from ..history import History
from ..settings import AnswerSettings
from .answers import Answer, Source


class Inference:
    """A reasoner and a guesser over one belief base. Each reloads it only when next needed.

    Attributes:
        beliefs: The belief base.
        reasoner: Proves.
        guesser: Guesses.
        budget: The most work for one proof, or None for no limit.
        pace: The work that the agent can do in a step, or None if thinking takes no steps.
        spare_work: Gives the work that still fits into the present step.
        facts_to_achieve: Gives how many facts of its goals the agent does not yet believe.
        deadline: The seconds allowed for one proof or guess, or None for no limit.
        min_confidence: A guess below this counts as no answer.
        prior: Gives a formula's chance before any belief.
        spent: The work and time that it has taken so far.
    """

    def __init__(
        self,
        beliefs: Beliefs,
        reasoner: Reasoner,
        guesser: Guesser,
        settings: AnswerSettings,
        history: History,
        prior: PriorChances,
    ) -> None:
        self.beliefs, self.reasoner, self.guesser = beliefs, reasoner, guesser
        self.budget, self.deadline = settings.budget, settings.deadline
        self.pace: int | None = None
        self.spare_work: Callable[[], int] = lambda: 0
        self.facts_to_achieve: Callable[[], int] = lambda: 0
        self.min_confidence = settings.min_confidence
        self.prior, self.spent = prior, Spent()
        self._loaded_version = -1
        self._history, self._remembered, self._followed = history, NO_EXPERIENCE, 0
        self._fitted: object = None
        self._last_proved: tuple[Formula, Verdict] | None = None

    def prove(self, answer: Answer, budget: int | None) -> Answer:
        """Try to prove or refute an answer's formula.

        Args:
            answer: The answer so far, which is filled in. Start from `Answer(formula)`.
            budget: The most work to spend, or None for no limit.

        Returns:
            The same answer. A proof's confidence allows for its beliefs' trust and age.
        """
        answer.verdict = verdict = self.verdict(answer.formula, budget)
        answer.work += verdict.work
        self.spent.work += verdict.work
        if verdict.answer is not None:
            answer.value, answer.source = verdict.answer, Source.PROOF
            self._rest_on(answer, verdict.beliefs)
        return answer

    def guess(self, answer: Answer, effort: int | None = None) -> Answer:
        """Guess an answer's formula.

        Args:
            answer: The answer so far, which is filled in. Start from `Answer(formula)`.
            effort: The most work on the guesser's states for this guess. The agent's own `effort`
                holds as well.

        Returns:
            The same answer. The guess gives its value, unless it is below `min_confidence`.
        """
        guesser, started, before = self.guesser, now(), self.guesser.work
        guesser.limit(effort, self.deadline)
        self._update_guesser()
        answer.guess = guess = Guess(*guesser.guess(answer.formula))
        answer.method = guesser.method
        if guess.confidence >= self.min_confidence:
            answer.value, answer.source = bool(guess.answer), Source.GUESS
            answer.confidence = guess.confidence
        else:
            answer.withhold().why = f"a guess at {guess.confidence:.0%} is below min_confidence"
        work = max(ceil(guesser.work - before), 1)
        answer.guess_work += work
        self.spent.guess_work += work
        self.spent.guessing_seconds += now() - started
        return answer

    def account(self, answer: Answer) -> Account | None:
        """Why the answer's guess, if any, came out as it did. Call it before the beliefs change."""
        return answer.guess and self.guesser.account(answer.formula, answer.guess)

    def work_to_load(self) -> int:
        """The upkeep that the next proof needs first: after news, about a unit a belief."""
        return 0 if self._loaded_version == self.beliefs.version else len(self.beliefs)

    def work_spared_by_effort(self) -> float:
        """What moving the guesser's states now would spare it, on the way to the agent's goals."""
        self._remember()
        each_fit = self.guesser.work_spared_by_effort(len(self.beliefs))
        # Each fact that is still to be achieved will take a decision, and so a fit.
        return each_fit and each_fit * self.facts_to_achieve()

    def forget_lessons(self) -> None:
        """Make the reasoner start its next question from the beliefs alone."""
        self._loaded_version, self._last_proved = -1, None

    def verdict(self, question: Formula, budget: int | None) -> Verdict:
        """What the reasoner finds from the present beliefs within `budget` steps."""
        return self._cached_verdict(question, budget) or self._new_verdict(question, budget)

    def _remember(self) -> None:
        if self._remembered is not (experience := self._history.experience):
            self._remembered, self._followed, self._fitted = experience, 0, None
            self.guesser.remember(experience)

    def _update_guesser(self) -> None:
        """Tell the guesser what has happened since its last guess."""
        beliefs, history, guesser = self.beliefs, self._history, self.guesser
        self._remember()
        for changes in history.changes[self._followed :]:
            guesser.follow(changes)
        self._followed = len(history.changes)
        # Where beliefs fade, their weights change with every step.
        present = beliefs.edits, self._followed, beliefs.fade and beliefs.now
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
        return replace(verdict, work=1, upkeep=0) if stands else None

    def _new_verdict(self, question: Formula, budget: int | None) -> Verdict:
        spent, started = self.spent, now()
        if self._loaded_version != self.beliefs.version:
            self._load()
            self._loaded_version = self.beliefs.version
        loaded = now()
        verdict = self.reasoner.ask(question, budget, self.deadline)
        spent.upkeep_work += verdict.upkeep
        # One call does both, so its time is shared out by the work.
        asking, upkeep_share = (
            now() - loaded,
            verdict.upkeep / max(verdict.upkeep + verdict.work, 1),
        )
        spent.upkeep_seconds += loaded - started + asking * upkeep_share
        spent.reasoning_seconds += asking * (1 - upkeep_share)
        if verdict.answer is not None:
            self._last_proved = question, verdict
        return verdict

    def _load(self) -> None:
        self.spent.upkeep_work += self.reasoner.load(self.beliefs.formulas())

    def _fit(self) -> None:
        self.guesser.fit(self.beliefs.formulas(), list(map(self.beliefs.weight, self.beliefs)))

    def _rest_on(self, answer: Answer, used: Iterable[Formula] | None) -> None:
        """Give an answer the confidence of the beliefs used. If those are unknown, any may be."""
        beliefs, answer.confidence = self.beliefs, 1.0
        if not (beliefs.doubted or beliefs.fade):
            return
        held = list(beliefs if used is None else filter(None, map(beliefs.get, used)))
        trust, ages = min((one.trust for one in held), default=1.0), map(beliefs.freshness, held)
        answer.freshness = min(ages, default=1.0) if used is None else prod(ages)
        if trust * answer.freshness < 1:
            prior = self.prior(labelled(answer.formula, bool(answer.value)))
            answer.confidence = still_true(trust, answer.freshness, prior)
