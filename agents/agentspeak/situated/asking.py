"""Puts a condition's questions to the strategy, and says when a look must come first."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ....reasoning.logic.formula import TRUE, Formula, any_of
from ....worlds.actions import Action
from ...state import MentalState
from ...strategies.answers import Answer, Question, Source


class LookFirst(Exception):
    """A condition cannot be settled until the agent has looked. It is then solved afresh."""

    def __init__(self, look: Action, open_answers: list[Answer]) -> None:
        self.look, self.open_answers = look, open_answers


class Asker:
    """Asks on behalf of one event or step at a time.

    Attributes:
        goal: The goal under which the questions are logged.
        sure: No guess will do.
        wary: No guess will do where a look could tell.
        tried: The looks that this event or step has already taken.
        heard: Every answer that it has been given.
    """

    def __init__(self, state: MentalState) -> None:
        self._state = state
        self._guesses = True
        self.begin("", [])

    def begin(self, goal: object, tried: list[Action], wary: bool = False) -> None:
        self.goal, self.tried, self.wary, self.sure = goal, tried, wary, False
        self.heard: list[Answer] = []

    @contextmanager
    def without_guessing(self) -> Iterator[None]:
        """Within this, only beliefs and proofs count, and nothing is looked at."""
        before, self._guesses = self._guesses, False
        try:
            yield
        finally:
            self._guesses = before

    def recall(self, formula: Formula) -> Answer:
        """The answer for a stored formula, which is logged like any other."""
        return self._hear(self._answer(Question(formula)))

    def refutes(self, formula: Formula) -> bool:
        answer = self._answer(Question(formula, sure=True))
        return answer.value is False and answer.source is not Source.GUESS

    def ask(self, formula: Formula) -> Answer:
        is_stored = self._state.beliefs.value(formula) is not None
        look = None if is_stored else self._where_to_look(formula)
        answer = self._answer(self._question(formula, look))
        if look is not None and not self._will_do(answer):
            raise LookFirst(look, [answer])
        return self._hear(answer)

    def which(self, candidates: list[Formula], found: bool) -> Iterator[Answer]:
        """Those that are proved, then those that the strategy would try, the likeliest first."""
        look = self._where_to_look(any_of(candidates)) if candidates else None
        undecided: list[Answer] = []
        for formula in candidates:
            answer = self._answer(self._question(formula, look)._replace(one_of_many=True))
            if answer.source in (Source.GUESS, Source.NONE):
                undecided.append(answer)
            elif answer.value:
                found = True
                yield self._hear(answer)
        strategy = self._state.answerer.strategy
        while chosen := strategy.choose(undecided, look is not None and not found):
            if look is not None and not self._will_do(chosen):
                break
            found = True
            undecided = [answer for answer in undecided if answer.formula is not chosen.formula]
            yield self._hear(chosen)
        unsettled = not (found and all(map(self._will_do, undecided)))
        if undecided and unsettled and look is not None:
            look = self._where_to_look(any_of(one.formula for one in undecided))
            if look is not None:
                raise LookFirst(look, undecided)
        self.heard += undecided

    def _question(self, formula: Formula, look: Action | None) -> Question:
        can_look = look is not None
        return Question(
            formula, self.sure or not self._guesses or (self.wary and can_look), can_look
        )

    def _answer(self, question: Question) -> Answer:
        if question.formula is TRUE:
            return Answer(TRUE, True, Source.PROOF)
        answer = self._state.answer(question, str(self.goal))
        if answer.source is Source.GUESS and not self._guesses:
            return replace(answer, value=None, source=Source.NONE)
        return answer

    def _hear(self, answer: Answer) -> Answer:
        if answer.formula is not TRUE:
            self.heard.append(answer)
        return answer

    def _will_do(self, answer: Answer) -> bool:
        guessed = answer.source is Source.GUESS
        return answer.value is not None and not (guessed and (self.wary or self.sure))

    def _where_to_look(self, formula: Formula) -> Action | None:
        state = self._state
        if not self._guesses:
            return None
        return state.rules.where_to_look(formula, state.beliefs, self.tried)
