"""Chooses what to try or to look at, by the least expected waste for its chance of advancing.

A try wastes the price of a failure if what it needs is false, and a move if it turns out to be a
detour. A look wastes its own price for each need that is in doubt. What the strategy neither proves
nor guesses is never risked, so `reason` looks wherever it could fail.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from math import inf, prod
from typing import NamedTuple

from ...reasoning.logic.formula import Formula, any_of, negate
from ...worlds.actions import Action
from ..state import MentalState
from ..strategies.answers import Answer, Question

# A chance that rounds to nothing still counts for this, so that long shots can be compared.
_LEAST_CHANCE = 0.02


class Option(NamedTuple):
    """Something that a plan could do next.

    Attributes:
        action: The move to try. Or a look, which is taken to advance the goal by itself.
        needs: The action fails unless all these hold.
        helps: It is a detour unless all these hold.
        detour: What a detour wastes, if more than one move.
    """

    action: Action
    needs: Sequence[Formula] = ()
    helps: Sequence[Formula] = ()
    detour: float | None = None


class Look(NamedTuple):
    """An action that would settle a doubt, and all that it costs to do so."""

    action: Action
    price: float


class Choice(NamedTuple):
    """An option, weighed. `action` is the option's own, or a look that settles `doubts`."""

    option: Option
    action: Action
    waste: float
    chance: float
    answers: list[Answer]
    doubts: Sequence[Answer] = ()

    @property
    def ratio(self) -> float:
        return self.waste / self.chance

    def __str__(self) -> str:
        purpose = f" for {self.option.action}" if self.doubts else ""
        return f"{self.action}{purpose} may waste {self.waste:.2g}, at {self.chance:.0%} to advance"


class Weighing:
    """Weighs one list of options. It asks only the questions that could change the choice.

    `ask` puts a question to the strategy. A `wary` weighing risks nothing on a guess.
    `look_at(doubt, worth)` gives a look, and need not if none is cheaper than `worth`. By
    default, the world's rules choose one.
    """

    def __init__(
        self,
        state: MentalState,
        options: Iterable[Option],
        ask: Callable[[Question], Answer],
        wary: bool = False,
        look_at: Callable[[Formula, float], Look | None] | None = None,
    ) -> None:
        self._look_at = look_at or self._look_by_the_rules
        self._state, self._ask, self._wary = state, ask, wary
        self._costs = state.rules.costs
        self._options = [one for one in options if not self._is_ruled_out(one)]
        self._answers: dict[Formula, Answer] = {}

    def best(self) -> Choice | None:
        """The best choice, the earliest among equals, or None if no option is possible."""
        answerer, reconsidered = self._state.answerer, set[Formula]()
        while choice := self._least_wasteful():
            fresh = [one for one in choice.answers if one.formula not in reconsidered]
            reconsidered.update(one.formula for one in fresh)
            before = [one.chance for one in fresh]
            for answer in fresh:
                answerer.strategy.reconsider(answer, self._stake(choice.option, answer), answerer)
            if before == [one.chance for one in fresh]:
                break
        return choice

    def _least_wasteful(self) -> Choice | None:
        best: Choice | None = None
        for option in self._options:
            best = self._weighed(option, best.ratio if best else inf) or best
            if best and best.waste == 0:
                break
        return best

    def _is_ruled_out(self, option: Option) -> bool:
        """A failed action teaches that one of its needs is false, though not which."""
        beliefs, wanted = self._state.beliefs, (*option.needs, *option.helps)
        if any(beliefs.value(one) is False and not beliefs.is_stale(one) for one in wanted):
            return True
        return (
            len(option.needs) > 1 and any_of(map(negate, option.needs)) in beliefs.without_stale()
        )

    def _weighed(self, option: Option, to_beat: float) -> Choice | None:
        """The better of trying the option and looking first, if that beats the best so far."""
        if option.action.kind == "look":
            choice = Choice(option, option.action, self._costs.look, 1.0, [])
            return choice if choice.ratio < to_beat else None
        answers: list[Answer] = []
        choice = self._try_or_look(option, answers)
        for formula in (*option.needs, *option.helps):
            answers.append(answer := self._answer(formula))
            if answer.value is False and not _is_in_doubt(answer):
                return None
            # A further question can only make the option worse.
            if (choice := self._try_or_look(option, answers)).ratio >= to_beat:
                return None
        return choice if choice.ratio < to_beat else None

    def _try_or_look(self, option: Option, answers: list[Answer]) -> Choice:
        needs, helps = answers[: len(option.needs)], answers[len(option.needs) :]
        failure = self._costs.failed_move * (1 - prod(map(_in_tenths, needs)))
        detour = self._detour(option) * (1 - prod(map(_in_tenths, helps)))
        waste = inf if any(map(self._is_too_risky, needs)) else failure + detour
        trying = Choice(option, option.action, waste, _chance_of_all(answers), answers)
        for asked in (needs, helps):
            if doubts := sorted(filter(_is_in_doubt, asked), key=_in_tenths):
                if (look := self._look_at(doubts[0].formula, trying.waste)) is None:
                    break
                # What has no answer says nothing against a look.
                chance = _chance_of_all([*needs, *(one for one in helps if one.value is not None)])
                waste = look.price * len(doubts)
                looking = Choice(option, look.action, waste, chance, answers, doubts[:1])
                return looking if looking.waste < trying.waste else trying
        return trying

    def _look_by_the_rules(self, doubt: Formula, worth: float) -> Look | None:
        action = self._state.rules.where_to_look(doubt, self._state.beliefs.without_stale(), ())
        return action and Look(action, self._costs.look)

    def _is_too_risky(self, need: Answer) -> bool:
        is_careful = self._wary or not self._state.answerer.strategy.guesses
        return need.value is None or (is_careful and _is_in_doubt(need))

    def _answer(self, formula: Formula) -> Answer:
        if formula not in self._answers:
            # Only one of the options will be acted on.
            stake = min(self._costs.failed_move, 2 * self._costs.look) / len(self._options)
            self._answers[formula] = self._ask(Question(formula, one_of_many=True, stake=stake))
        return self._answers[formula]

    def _stake(self, option: Option, answer: Answer) -> float:
        return self._costs.failed_move if answer.formula in option.needs else self._detour(option)

    def _detour(self, option: Option) -> float:
        return self._costs.move if option.detour is None else option.detour


def _is_in_doubt(answer: Answer) -> bool:
    return answer.is_open or answer.is_stale


def _chance_of_all(answers: Iterable[Answer]) -> float:
    return prod(max(_in_tenths(one), _LEAST_CHANCE) for one in answers)


def _in_tenths(answer: Answer) -> float:
    """Rounded, so that sampling noise does not change the choice. No answer is an even chance."""
    return 0.5 if answer.value is None or answer.chance is None else round(answer.chance, 1)
