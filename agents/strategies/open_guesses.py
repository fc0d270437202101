"""Guesses that no percept has yet confirmed or contradicted. They are never beliefs."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ...reasoning.guessers.guesses import Guess
from ...reasoning.logic.evaluation import substitute
from ...reasoning.logic.formula import FALSE, TRUE, Atom, Constant, Formula, Or, negate
from .answers import Answer

_MAX_KEPT = 256


class OpenGuesses:
    """Remembers recent guesses, so that an agent can learn from its percepts which were wrong."""

    def __init__(self) -> None:
        self._open: dict[Formula, Guess] = {}

    def __len__(self) -> int:
        return len(self._open)

    def keep(self, answer: Answer) -> None:
        """Remember the answer's guess in place of any earlier one, unless a proof settled it."""
        self._open.pop(answer.formula, None)
        if answer.guess and answer.is_open:
            self._open[answer.formula] = answer.guess
            if len(self._open) > _MAX_KEPT:
                del self._open[next(iter(self._open))]

    def settle(self, percepts: Iterable[Formula]) -> list[tuple[Formula, Guess, bool]]:
        """Close the guesses that these percepts decide, each with whether it was right."""
        settled: list[tuple[Formula, Guess, bool]] = []
        guesses = self._open
        for percept in percepts:
            if percept in guesses:
                settled.append((percept, guess := guesses.pop(percept), bool(guess.answer)))
            # To make the negation of a long percept takes time, and few guesses are about one.
            may_be_denied = percept.literal or not all(one.literal for one in guesses)
            if may_be_denied and (denial := negate(percept)) in guesses:
                settled.append((denial, guess := guesses.pop(denial), not guess.answer))
            is_long = not percept.literal and len(percept.atoms) > 1
            if is_long and (culprit := self._least_sure_against(percept)) is not None:
                settled.append((culprit, guesses.pop(culprit), False))
        return settled

    def outdate(self, may_have_changed: Callable[[Atom], bool]) -> None:
        """Forget the guesses about such atoms. A percept could no longer show them to be wrong."""
        self._open = {
            formula: guess
            for formula, guess in self._open.items()
            if not any(map(may_have_changed, formula.atoms))
        }

    def _is_unguessed(self, part: Formula) -> bool:
        return type(part) is Atom and part not in self._open and ~part not in self._open

    def _least_sure_against(self, percept: Formula) -> Formula | None:
        """If the guesses about its atoms together contradict the percept, the least confident."""
        if type(percept) is Or and any(map(self._is_unguessed, percept.parts)):
            return None
        literals = (one for atom in percept.atoms for one in (atom, ~atom))
        guessed = {one: self._open[one] for one in literals if one in self._open}
        values: dict[Atom, Constant] = {
            one.atoms[0]: TRUE if guess.answer == isinstance(one, Atom) else FALSE
            for one, guess in guessed.items()
        }
        if guessed and substitute(percept, values) is FALSE:
            return min(guessed, key=lambda one: guessed[one].confidence)
        return None
