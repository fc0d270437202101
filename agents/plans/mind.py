"""What a plan can ask of its agent."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Sequence
from functools import lru_cache
from math import inf
from typing import Any, NoReturn, TypeVar

from ...reasoning.logic.formula import TRUE, Formula, conjuncts, labelled, negate
from ...worlds.actions import Action
from ..beliefs.base import NOTE, Belief
from ..communication.communicator import Communicator
from ..communication.messages import Message
from ..communication.replies import Replies, message_test
from ..inquiry import Inquiry, LookFirst
from ..strategies.answers import Answer, Question
from .options import Option

T = TypeVar("T")

Steps = Generator[Any, Any, Any]
"""The body of a plan. It yields a question, a subgoal, an action, or nothing to wait a step."""


class Query:
    """A question that may take steps to answer. Yield it to get the answer."""

    __slots__ = ("_steps",)

    def __init__(self, steps: Steps) -> None:
        self._steps = steps

    def __iter__(self) -> Steps:
        return self._steps

    def __bool__(self) -> NoReturn:
        raise TypeError("a question must be yielded: write `(yield mind.ask(...))`")


class ChanceQuery(Query):
    """A question that takes no step. A plan's runner gets its `value` with no generator."""

    __slots__ = ("_formula", "_inquiry", "_unknown")

    def __init__(self, inquiry: Inquiry, formula: Formula, unknown: float) -> None:
        self._inquiry, self._formula, self._unknown = inquiry, formula, unknown

    def __iter__(self) -> Steps:
        yield from ()
        return self.value()

    def value(self) -> float:
        """Ask, and return the chance."""
        inquiry, state = self._inquiry, self._inquiry.state
        answer = state.answer(_plain_question(self._formula), inquiry.asker)
        inquiry.grounds.add(state.clock, answer, as_chance=True)
        chance = answer.chance
        return self._unknown if chance is None else chance


_plain_question = lru_cache(1 << 14)(Question)


def with_looks(inquiry: Inquiry, ask: Callable[[], Any]) -> Steps:
    """Ask, look and ask again, until the answer will do or there is nowhere left to look."""
    inquiry.tried.clear()
    while True:
        inquiry.heard.clear()
        try:
            return ask()
        except LookFirst as wanted:
            inquiry.tried.append(wanted.look)
            yield from _take(inquiry, wanted.look, wanted.open_answers)


def _take(inquiry: Inquiry, action: Action, doubts: Sequence[Answer]) -> Steps:
    """Take an action. The log shows the doubts that it is to settle."""
    inquiry.grounds.looking_for = doubts
    try:
        yield action
    finally:
        inquiry.grounds.looking_for = ()


class Mind:
    """The first argument of every plan. It reaches the agent's beliefs, never the world.

    Args:
        inquiry: Asks for the intention that the plan belongs to.

    Attributes:
        name: The agent's name.
        beliefs: Its belief base.
        values: The numbers and objects that it has sensed or been told. A plan may add its own.
        rules: What it knows of its world in advance.
        random: Its own random stream, from the run's seed.
    """

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self._state = state = inquiry.state
        self._communicator = Communicator(state)
        self.name = state.name
        self.beliefs = state.beliefs
        self.values = state.values
        self.rules = state.rules
        self.random = state.random
        self._replies = Replies(state)

    @property
    def step(self) -> int:
        """The agent's present step, from 1."""
        return self._state.clock

    @property
    def teammates(self) -> list[str]:
        """The names of the agents that it can talk to."""
        return self._communicator.teammates()

    @property
    def hears_all_news(self) -> bool:
        """Whether its team talks, with no loss, and is small enough for all to hear each."""
        post, talks = self._state.post, bool(self._state.settings.talks)
        reaches_all = post.neighbours is None or len(self.teammates) <= post.neighbours
        return talks and reaches_all and not post.loss

    def ask(
        self,
        question: Formula | str,
        *,
        sure: bool = False,
        look: bool = True,
        stake: float | None = None,
    ) -> Query:
        """Ask whether a formula holds.

        Args:
            question: A formula about the world's atoms, or its text.
            sure: A strategy that can prove does not settle for a guess.
            look: If the strategy gives no answer, take actions to find out.
            stake: What a wrong answer costs, if not a failed move. `adaptive` weighs it.

        Returns:
            A query. Yield it for True, False, or None if nothing can tell.
        """
        return Query(self._ask(Question(self.rules.checked(question), sure, look, stake=stake)))

    def which(
        self,
        fits: Callable[[T], Formula],
        among: Iterable[T] | None = None,
        *,
        sure: bool = False,
        look: bool = True,
        stake: float | None = None,
        prize: float | None = None,
    ) -> Query:
        """Find a candidate that fits: the first that is known to, or else the likeliest.

        Args:
            fits: Gives the formula that says that a candidate fits.
            among: The candidates. By default, the world's objects.
            sure: As for `ask`.
            look: As for `ask`.
            stake: As for `ask`.
            prize: What a candidate that fits gains. `adaptive` picks none that risks more.

        Returns:
            A query. Yield it for the candidate, or None.
        """
        candidates: Iterable[Any] = self.rules.objects if among is None else among
        template = Question(TRUE, sure, look, stake=stake, prize=prize)
        options = {fits(one): one for one in candidates}
        # Skip formulas outside the vocabulary, such as on(A,A). If all are, report the mistake.
        valid = {one: options[one] for one in options if self.rules.speaks_of(one)}
        if options and not valid:
            self.rules.checked(next(iter(options)))
        return Query(self._which(valid, template))

    def chance(self, question: Formula | str, unknown: float = 0.5) -> Query:
        """Ask how likely a formula is, without looking. The question is logged and scored.

        Args:
            question: A formula about the world's atoms, or its text.
            unknown: The chance to give where the strategy neither proves nor guesses.

        Returns:
            A query. Yield it for a number from 0 to 1: the guesser's chance or, for what is
            believed or proved, what the trust and the age of the beliefs leave of it.
        """
        return ChanceQuery(self._inquiry, self.rules.checked(question), unknown)

    def weigh(self, options: Iterable[Option]) -> Query:
        """Take the try or the look with the least expected waste for its chance of advancing.

        Args:
            options: What could advance the goal. Among equals, the earliest is taken.

        Returns:
            A query. Yield it to act. It gives the action that was taken, or None if no option is
            possible. A try that fails raises `PlanFailure`, as any action does.
        """
        return Query(self._weigh(list(options)))

    def wait_until(
        self, condition: Formula | str | Callable[[], Any], patience: int | None = None
    ) -> Query:
        """Wait until a formula is believed or proved, or a function gives something true.

        Args:
            condition: The formula, its text, or a function of no arguments.
            patience: The most steps to wait. By default, there is no limit.

        Returns:
            A query. Yield it for True, or for False if the patience ran out.
        """
        if callable(condition):
            return Query(self._wait(condition, patience))
        formula = self._read(condition)
        holds = self._inquiry.is_reached if self.rules.speaks_of(formula) else self.believes
        return Query(self._wait(lambda: holds(formula), patience))

    def collect(
        self,
        wanted: type | Formula | Callable[[Message], bool] = object,
        patience: int = 10,
        enough: int | None = None,
    ) -> Query:
        """Gather the replies to what this intention has sent since it last collected.

        If it has sent nothing, these are the messages since it began.

        Args:
            wanted: The class of the content, a formula, a `Predicate`, or a test of a message.
            patience: The steps to wait.
            enough: Stop waiting once there are this many.

        Returns:
            A query. Yield it for a list of messages, in order of arrival.
        """
        return Query(self._collect(message_test(wanted), patience, enough))

    def believes(self, condition: Formula | str) -> bool:
        """Whether the formula, or each of its conjuncts, is stored as it stands."""
        return all(map(self.beliefs.holds, conjuncts(self._read(condition))))

    def believe(self, formula: Formula | str, trust: float = 1.0) -> None:
        """Add a note: a belief that never fades, and may use atoms that the world lacks.

        Args:
            formula: A formula, or its text.
            trust: The chance that it is true.
        """
        self._state.reviser.take_in([Belief(self._read(formula), NOTE, self.step, trust)])

    def forget(self, formula: Formula | str | None = None) -> None:
        """Drop a belief, if it is held.

        Args:
            formula: A formula, or its text. By default, all that was sensed or heard before this
                step, as when the agent has come to a new case.
        """
        if formula is None:
            self._state.reviser.forget_all(but=self._state.history.present)
            self._state.open_guesses.outdate(lambda atom: True)
        else:
            self._state.reviser.retract(self._read(formula))

    def remember(self, about: Any = None) -> None:
        """Make what has been perceived since the last call one state of the experience.

        Each atom has the first value that it was perceived to have. The beliefs stay as they are.

        Args:
            about: One of many like things, such as a cell. The state is then of the atoms that
                have it as their first argument, and will be applied to the other things too.
        """
        self._state.remember(about)

    def tell(self, content: Any, to: str | Iterable[str] | None = None) -> None:
        """Send a message to teammates.

        Args:
            content: A formula, a sentence, a dict of values or any other object.
            to: A teammate's name, or several. By default, all of them.
        """
        self._replies.expect()
        self._communicator.send("tell", content, to)

    def request(self, goal: Any, to: str) -> None:
        """Ask another agent to adopt a goal: a formula, a sentence, a goal object or a `Desire`."""
        self._replies.expect()
        self._communicator.send("request", goal, to)

    def consult(self, teammate: str, question: Formula | str, patience: int = 10) -> Query:
        """Ask a teammate whether a formula holds, and wait for the reply.

        Args:
            teammate: The teammate's name.
            question: A formula about the world's atoms, or its text.
            patience: The most steps to wait.

        Returns:
            A query. Yield it for True, False, or None if no answer is believed.
        """
        return Query(self._consult(teammate, self.rules.checked(question), patience))

    def adopt(self, goal: Any) -> None:
        """Add a desire of the agent's own, to be pursued beside this plan."""
        self._state.adopt(goal)

    def note(self, event: str, detail: str = "") -> None:
        """Log an event, with its detail, under the present goal."""
        self._inquiry.note(event, detail)

    def _read(self, formula: Formula | str) -> Formula:
        return self.rules.belief(formula) if isinstance(formula, str) else formula

    def _ask(self, question: Question) -> Steps:
        answer = yield from with_looks(self._inquiry, lambda: self._inquiry.ask(question))
        self._inquiry.rely_on(answer)
        return answer.value

    def _weigh(self, options: list[Option]) -> Steps:
        for option in options:
            for formula in (*option.needs, *option.helps):
                self.rules.checked(formula)
        if (choice := self._inquiry.weigh(options)) is None:
            return None
        yield from _take(self._inquiry, choice.action, choice.doubts)
        return choice.action

    def _wait(self, holds: Callable[[], Any], patience: int | None) -> Steps:
        last_step = inf if patience is None else self.step + patience
        while not holds():
            if self.step >= last_step:
                return False
            yield None
        return True

    def _collect(self, fits: Callable[[Message], bool], patience: int, enough: int | None) -> Steps:
        replies: list[Message] = []
        last_step = self.step + patience

        def has_enough() -> bool:
            replies.extend(self._replies.take(fits, last_step))
            return enough is not None and len(replies) >= enough

        yield from self._wait(has_enough, patience)
        self._replies.close()
        return replies

    def _which(self, options: dict[Formula, Any], template: Question) -> Steps:
        inquiry = self._inquiry

        def first() -> Answer | None:
            stored = list(filter(self.beliefs.holds, options))
            candidates = stored[:1] or [one for one in options if self.beliefs.value(one) is None]
            return next(inquiry.which(candidates, template), None)

        if chosen := (yield from with_looks(inquiry, first)):
            inquiry.rely_on(chosen, likeliest=not chosen.value)
            return options[chosen.formula]
        for answer in inquiry.heard:
            inquiry.grounds.add(self.step, answer)
        return None

    def _consult(self, teammate: str, question: Formula, patience: int) -> Steps:
        self._communicator.send("ask", question, teammate)
        for _ in range(patience):
            yield None
            said = (one.content for one in self._state.inbox if one.sender == teammate)
            if any(content is question or content is negate(question) for content in said):
                break
        for truth in (True, False):
            if self.believes(labelled(question, truth)):
                return truth
        return None
