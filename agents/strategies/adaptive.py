"""The strategy that prices each question: how hard to guess, how long to prove, or to look."""

from __future__ import annotations

from dataclasses import replace
from math import inf

from ...reasoning.guessers.guesses import Guess
from ...reasoning.provers.verdicts import Outcome
from ...worlds.settings import Costs
from .answers import Answer, Question, Source
from .inference import Inference
from .strategy import Strategy, doubted

# The guesser's chance of error is scaled by mistakes seen over mistakes expected. Both counts start
# here, so that the first few mistakes move it little.
_MISTAKES_TO_BEGIN_WITH = 3.0
_MOST_WORK = 10**12


class Adaptive(Strategy):
    """Takes the cheapest way by the scenario's costs, the guesser's chances and its own record.

    It spends on the guesser's effort no more than a blind guess would risk, and on a proof no more
    than that proof is likely to save. It learns from its percepts alone.
    `Answer.why` gives the sums behind each choice.
    """

    weighs_looks = True

    def __init__(self, costs: Costs) -> None:
        super().__init__(costs)
        self._mistakes_seen = self._mistakes_expected = _MISTAKES_TO_BEGIN_WITH
        self._searches = self._searches_decided = self._search_work = 0

    def learn(self, guess: Guess, right: bool) -> None:
        """Compare the mistakes seen with those that the guesser's confidence predicted."""
        self._mistakes_seen += not right
        self._mistakes_expected += 1 - guess.confidence

    def answer(self, question: Question, answerer: Inference) -> Answer:
        """Guess, then reason or leave it to a look where that costs less than the risk."""
        answer = Answer(question.formula)
        stake = self._stake(question)
        if question.sure:
            _because(answer, "a guess will not do here")
            return self._search(answer, self.costs.look if question.can_look else stake, answerer)
        if (money := self._money_for_effort(question)) > self._usual_money_for_effort():
            _because(answer, f"a guess may take {money:g} of effort, and a proof would spare that")
            if self._search(answer, money, answerer).source is Source.PROOF:
                return answer
        answerer.guess(answer, self._effort(question, answerer))
        can_look = question.can_look and not question.one_of_many
        risk = self._check(answer, stake, answerer, self.costs.look if can_look else inf)
        if answer.source is not Source.GUESS:
            return answer
        if can_look:
            look = risk > self.costs.look
            _because(answer, f"a look costs {self.costs.look:g}, so {'look' if look else 'guess'}")
            return answer.withhold() if look else answer
        # Where the agent can look, `choose` may try even a candidate that is guessed false.
        may_be_tried = answer.value or question.can_look
        return self._unless_too_risky(answer, question, stake) if may_be_tried else answer

    def doubt(self, answer: Answer, question: Question, answerer: Inference) -> Answer:
        """Look again where that costs less than the risk, or else guess if the answer is stale."""
        if question.sure:
            return super().doubt(answer, question, answerer)
        stake = self._stake(question)
        risk = _expected(1 - (answer.confidence or 0), stake)
        if question.can_look and not question.one_of_many and risk > self.costs.look:
            reason = f"that risks {risk:.2f} and a look costs {self.costs.look:g}, so look"
            return _because(doubted(answer), reason).withhold()
        if not answer.is_stale:
            return answer
        return answerer.guess(doubted(answer), self._effort(question, answerer))

    def reconsider(self, answer: Answer, stake: float, answerer: Inference) -> None:
        """Seek a proof for longer, now that more is at stake."""
        if answer.source is Source.GUESS:
            answer.why = "the best option rests on it"
            self._check(answer, stake, answerer)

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
            f"{self.costs.move:g} and a look costs {self.costs.look:g}, "
            f"so {'try it' if self._worth_trying(best) else 'look'}"
        )
        # A question that is repeated within a step already has this reason.
        return replace(best, why=best.why.removesuffix(reason) + reason)

    def _stake(self, question: Question) -> float:
        return self.costs.failed_move if question.stake is None else question.stake

    def _usual_money_for_effort(self) -> float:
        """What a toss of a coin would risk, or the price of a look, which would settle it too."""
        return min(self.costs.failed_move / 2, self.costs.look)

    def _money_for_effort(self, question: Question) -> float:
        usual = self._usual_money_for_effort()
        money = usual if question.stake is None else question.stake / 2
        # Better states serve all the candidates, if there are many.
        return max(money, usual) if question.one_of_many else money

    def _effort(self, question: Question, answerer: Inference) -> int:
        """The work that the question's money buys, and any that pays for itself."""
        money = self._money_for_effort(question)
        spare, think = answerer.spare_work(), self.costs.think
        if spare * think >= money:
            paid_for = int(money / think) if think else spare
        else:
            paid_for = spare + self._work_for(money - spare * think, answerer)
        return min(paid_for + int(answerer.work_spared_by_effort()), _MOST_WORK)

    def _check(self, answer: Answer, stake: float, answerer: Inference, most: float = inf) -> float:
        """Seek a proof in place of the guess, if its risk or `most` pays for one. Give the risk."""
        risk = _expected(self._error_chance(answer), stake)
        _because(answer, f"a wrong guess risks {risk:.2f}")
        if answer.source is Source.GUESS and answer.method == "count" and answerer.guesser.is_exact:
            _because(answer, "the states were counted, so reasoning can add nothing")
        else:
            self._search(answer, min(risk, most), answerer)
        return risk

    def _search(self, answer: Answer, worth: float, answerer: Inference) -> Answer:
        """Reason for as long as a proof is `worth`, if searches have paid on average so far."""
        if answer.outcome is Outcome.UNDETERMINED:
            return answer
        # The record starts with one free success, so that the first search is tried.
        chance = (self._searches_decided + 1) / (self._searches + 1)
        usual = self._search_work / max(self._searches, 1)
        loading = answerer.work_to_load()
        record = f"reasoning decides {chance:.0%} of the time"
        budget = self._work_for(worth, answerer) - loading
        if answerer.budget is not None:
            budget = min(budget, answerer.budget - answer.work)
        if budget <= 0 or _expected(chance, worth) < (usual + loading) * self._price(answerer):
            return _because(answer, f"{record}, which would not pay")
        before = answer.work
        answerer.prove(answer, budget)
        self._searches += 1
        self._searches_decided += answer.source is Source.PROOF
        self._search_work += answer.work - before
        allowance = "no limit" if budget > _MOST_WORK / 2 else f"{budget} steps"
        return _because(answer, f"{record}, so it got {allowance}")

    def _price(self, answerer: Inference) -> float:
        """What one more unit of work costs, in itself and in steps spent thinking."""
        return self.costs.think + (self.costs.wait / answerer.pace if answerer.pace else 0)

    def _work_for(self, money: float, answerer: Inference) -> int:
        price = self._price(answerer)
        return int(min(money / price, _MOST_WORK)) if price else _MOST_WORK

    def _unless_too_risky(self, answer: Answer, question: Question, stake: float) -> Answer:
        """Withhold a guess if acting on it risks more than the prize, or the look, is worth."""
        chance = self._chance_true(answer)
        risk = _expected(1 - chance, stake)
        if question.can_look and question.stake is not None and risk > chance * self.costs.look:
            reason = f"trying it risks {risk:.2f} and a look costs {self.costs.look:g}, so leave it"
            return _because(answer.withhold(), reason)
        if question.prize is None:
            return answer
        hope = _expected(chance, question.prize)
        _because(answer, f"it may gain {hope:.2f}, so {'leave it' if risk > hope else 'go ahead'}")
        return answer.withhold() if risk > hope else answer

    def _likeliest(self, answers: list[Answer]) -> Answer | None:
        guessed = [answer for answer in answers if answer.source is Source.GUESS]
        return max(guessed, key=self._chance_true, default=None)

    def _worth_trying(self, answer: Answer) -> bool:
        """A right try saves the look, and a wrong one wastes a move."""
        chance = self._chance_true(answer)
        return (1 - chance) * self.costs.move < chance * self.costs.look

    def _error_chance(self, answer: Answer) -> float:
        doubt = 1 - answer.guess.confidence if answer.guess else 0.5
        return min(doubt * self._mistakes_seen / self._mistakes_expected, 0.5)

    def _chance_true(self, answer: Answer) -> float:
        error = self._error_chance(answer)
        return 1 - error if answer.value else error


def _expected(chance: float, amount: float) -> float:
    """What cannot happen counts for nothing, even if the amount is infinite."""
    return chance * amount if chance else 0.0


def _because(answer: Answer, reason: str) -> Answer:
    answer.why = f"{answer.why}; {reason}" if answer.why else reason
    return answer
