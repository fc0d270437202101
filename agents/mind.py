"""What a plan can ask of its agent."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from ..reasoning.formula import Formula, all_of, any_of, conjuncts
from ..reasoning.parser import as_formula
from ..worlds.actions import Action
from .answers import Answer, Question, Source
from .desires import Desire
from .journal import Asked, Note
from .plans import Steps

if TYPE_CHECKING:
    from .agent import BDIAgent

T = TypeVar("T")


class Query:
    """A question that may take steps to answer. Yield it to get the answer."""

    def __init__(self, steps: Steps) -> None:
        self._steps = steps

    def __iter__(self) -> Steps:
        return self._steps

    def __bool__(self) -> NoReturn:
        raise TypeError("a question must be yielded: write `(yield mind.ask(...))`")


class Mind:
    """The first argument of every plan. It reaches the agent's beliefs, never the world."""

    def __init__(self, agent: BDIAgent) -> None:
        self._agent = agent
        self.name = agent.name
        self.beliefs = agent.beliefs
        self.rules = agent.rules
        self.random = agent.chance
        """The agent's own random stream, from the run's seed."""
        self.asker = ""
        self.wary = False
        """Guessing got nowhere last time, so look wherever that is possible."""
        self.relied_on: dict[Formula, Answer] = {}

    @property
    def step(self) -> int:
        return self._agent.clock

    @property
    def teammates(self) -> list[str]:
        return self._agent.voice.teammates()

    def ask(self, question: Formula | str, *, sure: bool = False, look: bool = True) -> Query:
        """Yield this for True, False, or None if the strategy and looking both cannot tell.

        With `sure`, a strategy that can prove does not settle for a guess.
        """
        return Query(self._ask(as_formula(question), sure, look))

    def which(
        self,
        fits: Callable[[T], Formula],
        among: Iterable[T] | None = None,
        *,
        sure: bool = False,
        look: bool = True,
    ) -> Query:
        """Yield this for a candidate that fits, or None: the first one known to, or the likeliest.

        The candidates are the world's objects unless `among` gives others.
        """
        candidates: Iterable[Any] = self.rules.objects if among is None else among
        return Query(self._which([(one, fits(one)) for one in candidates], sure, look))

    def confirm(self, condition: Formula) -> Query:
        """Yield this to learn whether a goal's condition holds, looking where need be."""
        return Query(self._confirm(condition))

    def believes(self, condition: Formula) -> bool:
        """Whether the formula, or each of its conjuncts, is stored as it stands."""
        return all(part in self.beliefs for part in conjuncts(condition))

    def is_reached(self, condition: Formula) -> bool:
        """Whether a goal's condition is known to hold, without looking."""
        unknown = self._unknown_parts(condition)
        if not unknown:
            return unknown is not None
        return self.answer(Question(all_of(unknown), sure=True)).value is True

    def tell(self, content: Formula | str, to: str | None = None) -> None:
        """Send a formula, or a sentence, to one agent or to every teammate."""
        self._agent.voice.send("tell", content, to)

    def request(self, goal: Any, to: str) -> None:
        """Ask another agent to adopt a goal: a formula, a sentence, a goal object or a `Desire`."""
        self._agent.voice.send("request", goal, to)

    def consult(self, teammate: str, question: Formula | str, patience: int = 10) -> Query:
        """Yield this to ask a teammate and wait: True, False, or None if no answer is believed."""
        return Query(self._consult(teammate, as_formula(question), patience))

    def adopt(self, goal: Any) -> None:
        """Add a desire of the agent's own, to be pursued beside this plan."""
        self._agent.adopt(goal if isinstance(goal, Desire) else Desire(goal))

    def note(self, event: str, detail: str = "") -> None:
        """Write a line in the log."""
        self._agent.journal.notes.append(Note(event, self.asker, detail))

    def answer(self, question: Question) -> Answer:
        """Put one question to the strategy, and log it."""
        answer = self._agent.answerer.answer(question)
        self._agent.journal.asked.append(Asked(answer, self.asker))
        self._agent.hunches.keep(answer)
        return answer

    def _ask(self, formula: Formula, sure: bool, look: bool) -> Steps:
        tried: list[Action] = []
        while True:
            action = self.rules.where_to_look(formula, self.beliefs, tried) if look else None
            insist = self.wary and action is not None
            answer = self.answer(Question(formula, sure or insist, action is not None))
            if self._will_do(answer, insist) or action is None:
                return self._rely_on(answer).value
            tried.append(action)
            yield action

    def _which(self, options: list[tuple[Any, Formula]], sure: bool, look: bool) -> Steps:
        tried: list[Action] = []
        while True:
            stored = [option for option in options if option[1] in self.beliefs]
            open_ones = stored[:1] or [
                option for option in options if self.beliefs.value(option[1]) is None
            ]
            either = any_of(formula for _, formula in open_ones)
            action = self.rules.where_to_look(either, self.beliefs, tried) if look else None
            insist = self.wary and action is not None
            likely: list[tuple[Any, Answer]] = []
            ruled_out = 0
            for candidate, formula in open_ones:
                answer = self.answer(Question(formula, sure or insist, action is not None))
                if answer.source in (Source.BELIEF, Source.PROOF):
                    if answer.value:
                        return candidate
                    ruled_out += 1
                elif answer.value and self._will_do(answer, insist):
                    likely.append((candidate, answer))
            if likely:
                candidate, answer = max(likely, key=lambda pair: pair[1].confidence or 0)
                self._rely_on(answer)
                return candidate
            if action is None or ruled_out == len(open_ones):
                return None
            tried.append(action)
            yield action

    def _confirm(self, condition: Formula) -> Steps:
        unknown = self._unknown_parts(condition)
        if not unknown:
            return unknown is not None
        return (yield from self._ask(all_of(unknown), sure=True, look=True)) is True

    def _consult(self, teammate: str, question: Formula, patience: int) -> Steps:
        self._agent.voice.send("ask", question, teammate)
        for _ in range(patience):
            yield None
            if self._agent.voice.has_replied(teammate, question):
                break
        return self.beliefs.value(question)

    def _unknown_parts(self, condition: Formula) -> list[Formula] | None:
        """The conjuncts that are not stored, or None if one is stored as false."""
        unknown = [part for part in conjuncts(condition) if part not in self.beliefs]
        return None if any(self.beliefs.value(part) is False for part in unknown) else unknown

    def _will_do(self, answer: Answer, insist: bool) -> bool:
        return answer.value is not None and not (insist and answer.source is Source.GUESS)

    def _rely_on(self, answer: Answer) -> Answer:
        if answer.source is Source.GUESS:
            self.relied_on[answer.formula] = answer
        return answer
