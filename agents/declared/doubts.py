"""The planner's questions. The strategy has each proved, guessed, looked at or tried."""

from __future__ import annotations

from collections.abc import Sequence

from ...reasoning.logic.formula import Atom, Formula, negate
from ...reasoning.provers.verdicts import Outcome
from ..beliefs.base import Belief
from ..inquiry import Inquiry
from ..journal import Assumption
from ..plans.options import Choice, Look, Option, Weighing
from ..strategies.answers import Answer, Question, Source
from .assumptions import Prices
from .possible import Possible
from .search import Way
from .sensing import find_look
from .starts import PROOF, StartHistory
from .task import Step, Task


class Doubts:
    """The answers and the looks for one set of beliefs.

    No way to a look undoes one of the `precious` literals.
    """

    def __init__(self, inquiry: Inquiry, task: Task, possible: Possible, prices: Prices) -> None:
        self._inquiry, self._state = inquiry, inquiry.state
        self._task, self._possible, self._prices = task, possible, prices
        self._answers: dict[Formula, Answer] = {}
        self._ways: dict[tuple[Formula, int], Way | None] = {}
        self.precious = 0

    def ask(self, formula: Formula) -> Answer:
        return self._answer(Question(formula, one_of_many=True))

    def assumption(self, literal: Formula) -> Assumption:
        """An open literal with its chance. Where the strategy gives none, that is its share."""
        share = self._possible.share(literal)
        # No proof could settle what holds in some of the states and not in others.
        is_worth_asking = self._state.answerer.strategy.guesses or share in (0, 1)
        answer = self.ask(literal) if is_worth_asking else Answer(literal)
        if answer.chance is None or (answer.is_open and not share):
            return Assumption(literal, share, Source.NONE, share)
        return Assumption(literal, answer.chance, answer.source, answer.chance)

    def chance(self, atom: Atom) -> float:
        """The chance by which to choose assumptions. It is counted work, but no logged question."""
        answerer, history = self._state.answerer, self._state.history
        share = self._possible.chance(atom)
        guess = answerer.guess(Answer(atom)).guess if answerer.strategy.guesses else None
        trust = 1.0
        if isinstance(history, StartHistory) and answerer.guesser.uses_experience:
            trust = history.regularity
        return share if guess is None else trust * guess.chance + (1 - trust) * share

    def weigh(self, option: Option, wary: bool) -> Choice | None:
        """The try or the look that wastes less. None if the option is ruled out or too risky."""
        wary = wary or self._inquiry.wary or self._state.rules.failure_is_fatal
        return Weighing(self._state, [option], self._answer, wary, self._look_at).best()

    def way_to_look(self, doubt: Formula, after: Sequence[Step] = ()) -> Way | None:
        """The best way to settle the doubt, from here or `after` the plan's next steps."""
        key, possible = (doubt, len(after)), self._possible
        if key not in self._ways and possible.simplified(doubt).atoms:
            costs = self._prices.steps
            self._ways[key] = find_look(self._task, possible, costs, doubt, self.precious, after)
        return self._ways.get(key) or self._look_again(doubt)

    def settle(self, doubts: Sequence[Answer]) -> bool:
        """No look can tell what the beliefs already decide, so prove that past the budget."""
        for answer in doubts:
            is_decided = self._possible.share(answer.formula) in (0, 1)
            if is_decided and answer.outcome is not Outcome.UNDETERMINED:
                self._state.answerer.prove(answer, max(self._possible.limits.left, 0))
                answer.why = "no look could tell, so the proof went on past the budget"
                if not answer.is_open:
                    self.conclude(answer.formula if answer.value else negate(answer.formula))
                    return True
        return False

    def conclude(self, formula: Formula) -> None:
        self._state.reviser.take_in([Belief(formula, PROOF, self._state.clock)])

    def _answer(self, question: Question) -> Answer:
        if question.formula not in self._answers:
            self._answers[question.formula] = self._inquiry.answer(question)
        return self._answers[question.formula]

    def _look_at(self, doubt: Formula, worth: float) -> Look | None:
        way = self.way_to_look(doubt) if worth > self._prices.cheapest_look else None
        return way and Look(way.steps[-1].operator, way.cost)

    def _look_again(self, doubt: Formula) -> Way | None:
        """For a belief that has gone stale, only a look that is at hand will do."""
        state = self._state
        if not any(map(state.beliefs.is_stale, doubt.atoms)):
            return None
        look = state.rules.where_to_look(doubt, state.beliefs.without_stale(), ())
        steps = [step for step in self._task.steps if step.operator is look]
        return Way(steps, self._prices.steps[steps[0].number]) if steps else None
