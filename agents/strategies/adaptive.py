"""The strategy that prices each question: guess, reason for so long, or look."""

from __future__ import annotations

from dataclasses import replace

from ...reasoning.guessers.guesses import Guess
from ...reasoning.provers.verdicts import Outcome
from ...worlds.settings import Costs
from .answers import Answer, Question, Source
from .inference import Inference
from .strategy import Strategy

# The guesser's own confidence counts for as much as this many mistakes seen.
_FAITH_IN_CALIBRATION = 3.0
# Trying the wrong candidate wastes about this many moves, and this many failed ones. Both are
# below 1 because the move is often one that was needed anyway. They were fitted on fog.
_WASTED_MOVES, _WASTED_FAILURES = 0.4, 0.15
# Steps enough to read off what follows at once from the beliefs.
_GLANCE = 2


class Adaptive(Strategy):
    """Takes the cheapest way by the scenario's costs, and by its own record of proofs and guesses.

    It learns from its percepts alone. `Answer.why` gives the sums behind each choice.
    """

    def __init__(self, costs: Costs) -> None:
        super().__init__(costs)
        self._mistakes_seen = self._mistakes_expected = _FAITH_IN_CALIBRATION
        # It starts as if two searches of 20 steps had each had one chance in ten.
        self._searches, self._searches_decided, self._search_work = 2, 0.2, 40

    def learn(self, guess: Guess, right: bool) -> None:
        """Compare the mistakes seen with those that the guesser's confidence predicted."""
        self._mistakes_seen += not right
        self._mistakes_expected += 1 - guess.confidence

    def answer(self, question: Question, answerer: Inference) -> Answer:
        """Guess, then reason or leave it to a look where that costs less than the risk."""
        answer = Answer(question.formula)
        if question.sure:
            return self._make_sure(answer, question, answerer)
        if _GLANCE * self.costs.think <= self.costs.guess:
            answer = answerer.with_proof(answer, _within(_GLANCE, answerer.budget))
            if answer.outcome not in (Outcome.TIMEOUT, Outcome.UNDETERMINED):
                return replace(answer, why="it follows at a glance, which costs less than a guess")
        answer = answerer.with_guess(answer)
        stake = self.costs.failed_move if question.stake is None else question.stake
        risk = self._error_chance(answer) * stake
        can_look = question.can_look and not question.one_of_many
        exposure = min(risk, self.costs.look) if can_look else risk
        reasons = [f"a wrong guess risks {risk:.2f}"]
        if answer.outcome is not Outcome.UNDETERMINED:
            answer, reason = self._search(answer, exposure, answerer)
            reasons.append(reason)
        if answer.source is Source.GUESS and can_look:
            look = risk > self.costs.look
            reasons.append(f"a look costs {self.costs.look:g}, so {'look' if look else 'guess'}")
            if look:
                answer = replace(answer, value=None, source=Source.NONE, confidence=None)
        return replace(answer, why="; ".join(filter(None, [answer.why, *reasons])))

    def choose(self, answers: list[Answer], can_look: bool) -> Answer | None:
        """Try the likeliest candidate, even an unlikely one, if that is cheaper than a look."""
        best = self._likeliest(answers) if can_look else None
        if best is None:
            return super().choose(answers, can_look)
        return best if self._worth_trying(best) else None

    def explain_choice(self, answers: list[Answer], can_look: bool) -> Answer | None:
        """The likeliest candidate, with the costs of trying it and of looking."""
        best = self._likeliest(answers) if can_look else None
        if best is None:
            return None
        reason = (
            f"; the likeliest, at {self._chance_true(best):.0%}: a wrong try wastes "
            f"{self._waste():.2f} and a look costs {self.costs.look:g}, "
            f"so {'try it' if self._worth_trying(best) else 'look'}"
        )
        # A question that is repeated within a step already has this reason.
        return replace(best, why=best.why.removesuffix(reason) + reason)

    def _likeliest(self, answers: list[Answer]) -> Answer | None:
        guessed = [answer for answer in answers if answer.source is Source.GUESS]
        return max(guessed, key=self._chance_true, default=None)

    def _waste(self) -> float:
        return _WASTED_MOVES * self.costs.move + _WASTED_FAILURES * self.costs.failed_move

    def _worth_trying(self, answer: Answer) -> bool:
        chance = self._chance_true(answer)
        return (1 - chance) * self._waste() < chance * self.costs.look

    def _error_chance(self, answer: Answer) -> float:
        doubt = 1 - answer.guess.confidence if answer.guess else 0.5
        return min(doubt * self._mistakes_seen / self._mistakes_expected, 0.5)

    def _chance_true(self, answer: Answer) -> float:
        error = self._error_chance(answer)
        return 1 - error if answer.value else error

    def _make_sure(self, answer: Answer, question: Question, answerer: Inference) -> Answer:
        """Only a proof or a look will do, so think for as long as that is the cheaper."""
        budget = answerer.budget
        if question.can_look and self.costs.think:
            budget = _within(max(int(self.costs.look / self.costs.think), _GLANCE), budget)
        answer = answerer.with_proof(answer, budget)
        allowance = "without limit" if budget is None else f"for up to {budget} steps"
        return replace(answer, why=f"a guess will not do here, so reason {allowance}")

    def _search(self, answer: Answer, exposure: float, answerer: Inference) -> tuple[Answer, str]:
        """If a search should pay on average, give it as many steps as the exposure is worth."""
        chance = self._searches_decided / self._searches
        usual_work = self._search_work / self._searches
        if chance * exposure <= usual_work * self.costs.think:
            return answer, f"reasoning decides {chance:.0%} of the time, which would not pay"
        # The sat reasoner may already have overshot.
        left = None if answerer.budget is None else max(answerer.budget - answer.work, 0)
        budget = _within(int(exposure / self.costs.think), left) if self.costs.think else left
        before = answer.work
        answer = answerer.with_proof(answer, budget)
        self._searches += 1
        self._searches_decided += answer.source is Source.PROOF
        self._search_work += answer.work - before
        allowance = "no limit" if budget is None else f"{budget} steps"
        return answer, f"reasoning decides {chance:.0%} of the time, so it got {allowance}"


def _within(wanted: int, limit: int | None) -> int:
    return wanted if limit is None else min(wanted, limit)
