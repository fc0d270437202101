"""Keeps track of the answers that an intention's next action rests on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..reasoning.logic.formula import Formula
from .strategies.answers import Answer


@dataclass(eq=False, slots=True, weakref_slot=True)
class Ground:
    """An answer that was handed to a plan, and the step in which it was."""

    step: int
    answer: Answer
    likeliest: bool = False
    """Its candidate was picked as the likeliest of several, though it was not held true."""
    as_chance: bool = False
    """The plan was handed its chance, and not true or false."""


@dataclass(slots=True)
class _Level:
    grounds: dict[Formula, Ground] = field(default_factory=dict)
    spent: bool = False
    """The plan has acted since these answers, so its next question replaces them."""


class Grounds:
    """The answers that each plan on an intention's stack is acting on, the latest plan's first.

    An answer stands until its plan has acted and then asks again. A subgoal that ends hands up the
    answers that it has not acted on, since they are why it ended.

    Attributes:
        looking_for: While the intention is looking, the open answers that sent it.
    """

    def __init__(self) -> None:
        self._levels = [_Level()]
        self.looking_for: Sequence[Answer] = ()

    def __iter__(self) -> Iterator[Ground]:
        latest: dict[Formula, Ground] = {}
        for level in reversed(self._levels):
            for formula, ground in reversed(level.grounds.items()):
                latest.setdefault(formula, ground)
        return iter(latest.values())

    def held(self) -> Iterator[Ground]:
        """All of them, with those that a later answer to the same question hides for now."""
        return (ground for level in self._levels for ground in level.grounds.values())

    def add(
        self, step: int, answer: Answer, likeliest: bool = False, as_chance: bool = False
    ) -> None:
        """Note an answer that the innermost plan was handed."""
        level = self._levels[-1]
        if level.spent:
            level.grounds, level.spent = {}, False
        level.grounds.pop(answer.formula, None)
        level.grounds[answer.formula] = Ground(step, answer, likeliest, as_chance)

    def moved(self) -> None:
        """Note that a plan took an action. A look that a question sent does not count."""
        for level in self._levels:
            level.spent = True

    def enter(self) -> None:
        """Begin a subgoal."""
        self._levels.append(_Level())

    def leave(self) -> None:
        """End the innermost subgoal."""
        ended = self._levels.pop()
        if not ended.spent:
            self._levels[-1].grounds.update(ended.grounds)

    def clear(self) -> None:
        """Forget every answer, as the intention starts over."""
        self._levels = [_Level() for _ in self._levels]
        self.looking_for = ()
