"""How an intention finds things out: by asking, choosing among candidates, and looking."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from ..reasoning.logic.formula import Formula, all_of, any_of, conjuncts
from ..worlds.actions import Action
from .grounds import Grounds
from .looks import best_look
from .plans.options import Choice, Option, Weighing
from .state import MentalState
from .strategies.answers import Answer, Question, Source


class LookFirst(Exception):
    """A question must wait for a look. Take it, add it to `Inquiry.tried`, and ask again."""

    def __init__(self, look: Action, open_answers: list[Answer]) -> None:
        self.look, self.open_answers = look, open_answers


class Inquiry:
    """One intention's questions, whatever the language of its plans.

    Attributes:
        asker: The goal under which its questions and notes are logged.
        locate: Gives the line of its program that is asking, if it has one.
        wary: No guess will do where a look could tell.
        tried: The looks already taken for the present question.
        heard: The answers given since this was last cleared, with the candidates passed over.
        relied_on: The guesses that this attempt has acted on.
        grounds: The answers that its next action rests on, for the log.
    """

    def __init__(self, state: MentalState, asker: object, grounds: Grounds | None = None) -> None:
        self.state, self.asker = state, asker
        self.locate: Callable[[], str | None] | None = None
        self.wary = False
        self.tried: list[Action] = []
        self.heard: list[Answer] = []
        self.relied_on: dict[Formula, Answer] = {}
        self.grounds = grounds or Grounds()

    def answer(self, question: Question) -> Answer:
        """The strategy's answer, with no look."""
        return self.state.answer(question, self.asker, self.locate)

    def ask(self, question: Question) -> Answer:
        """An answer that will do, or the best that there is. Raises `LookFirst` to get a better."""
        look = self._where_to_look([question.formula], question)
        answer = self.answer(self._for_strategy(question, look))
        if look is not None and not self._will_do(answer):
            raise self._look_first(look, [answer])
        self.heard.append(answer)
        return answer

    def which(
        self, candidates: Sequence[Formula], template: Question, found: bool = False
    ) -> Iterator[Answer]:
        """The candidates that are known to hold, and then those that the strategy would try.

        Raises `LookFirst` if none is `found`, or if the rest have no answer that will do.
        """
        look = self._where_to_look(candidates, template)
        question = self._for_strategy(template._replace(one_of_many=True), look)
        undecided: list[Answer] = []
        self.state.answerer.expect(candidates)
        for formula in candidates:
            answer = self.answer(question._replace(formula=formula))
            if answer.is_open:
                undecided.append(answer)
            elif answer.value:
                found = True
                self.heard.append(answer)
                yield answer
        while chosen := self._choose(undecided, question, question.can_look and not found):
            if look is not None and not self._will_do(chosen):
                break
            found = True
            undecided = [answer for answer in undecided if answer.formula is not chosen.formula]
            self.heard.append(chosen)
            yield chosen
        doubted = [] if found and all(map(self._will_do, undecided)) else undecided
        if look := self._where_to_look([answer.formula for answer in doubted], template):
            raise self._look_first(look, undecided)
        self.heard += undecided

    def weigh(self, options: Sequence[Option]) -> Choice | None:
        """The try or the look that wastes least, or None if no option is possible."""
        choice = Weighing(self.state, options, self.answer, self.wary).best()
        if choice and choice.waste:
            self.note("weighed", str(choice))
        for answer in choice.answers if choice and not choice.doubts else ():
            self.rely_on(answer, likeliest=answer.value is False)
        return choice

    def is_reached(self, condition: Formula, look: bool = False) -> bool:
        """Whether a goal's condition is known to hold. With `look`, it may raise `LookFirst`."""
        beliefs = self.state.beliefs
        unknown = [part for part in conjuncts(condition) if part not in beliefs]
        if any(beliefs.value(part) is False for part in unknown):
            return False
        self.heard.clear()
        return not unknown or bool(self.ask(Question(all_of(unknown), True, look)).value)

    def rely_on(self, answer: Answer, likeliest: bool = False) -> None:
        """Note an answer that a plan was handed, and will act on."""
        self.grounds.add(self.state.clock, answer, likeliest)
        if answer.source is Source.GUESS:
            self.relied_on[answer.formula] = answer

    def was_misled(self, formula: Formula, guessed: bool, right: bool) -> bool:
        """Hear that a guess is settled. Return whether it was wrong, and was acted on."""
        if right:
            self.relied_on.pop(formula, None)
        relied = self.relied_on.get(formula)
        if misled := relied is not None and relied.value == guessed:
            self.note("wrong guess", f"{formula} was guessed {str(guessed).lower()}")
        return misled

    def start_over(self) -> None:
        self.relied_on.clear()
        self.grounds.clear()
        self.tried.clear()

    def note(self, event: str, detail: str = "") -> None:
        self.state.note(event, str(self.asker), detail)

    def _will_do(self, answer: Answer) -> bool:
        return answer.value is not None and not (self.wary and answer.source is Source.GUESS)

    def _for_strategy(self, question: Question, look: Action | None) -> Question:
        """Say whether a look is possible. If it is, a wary attempt takes no guess."""
        can_look = look is not None
        return question._replace(can_look=can_look, sure=question.sure or (self.wary and can_look))

    def _choose(self, answers: list[Answer], question: Question, can_look: bool) -> Answer | None:
        strategy = self.state.answerer.strategy
        chosen = strategy.choose(answers, can_look)
        if explained := strategy.explain_choice(answers, can_look):
            self.state.amend(question._replace(formula=explained.formula), explained)
        return chosen

    def _where_to_look(self, formulas: Sequence[Formula], question: Question) -> Action | None:
        """A look that bears on those of these formulas that are unknown or stale, if allowed."""
        beliefs = self.state.beliefs
        asked = formulas if question.can_look else ()
        unknown = [one for one in asked if beliefs.value(one) is None or beliefs.is_stale(one)]
        if not unknown:
            return None
        return self.state.rules.where_to_look(any_of(unknown), beliefs.without_stale(), self.tried)

    def _look_first(self, look: Action, open_answers: list[Answer]) -> LookFirst:
        """The world's first look or, if the strategy weighs looks, the one that tells most."""
        state, doubted = self.state, open_answers
        if state.answerer.strategy.weighs_looks:
            if len(doubted) == 1:
                atoms = doubted[0].formula.atoms
                doubted = [self.answer(Question(atom)) for atom in atoms if len(atoms) > 1]
            guessed = (one for one in doubted if one.source is not Source.PROOF)
            chances = {one.formula: one.guess.chance for one in guessed if one.guess}
            known = state.beliefs.without_stale()
            look = best_look(chances, state.rules, known, self.tried) or look
        return LookFirst(look, open_answers)
