"""What the log keeps of the remembered states that had a say in a guess."""

from __future__ import annotations

from collections.abc import Iterable

from ...agents import MentalState
from ...reasoning.guessers.experience import Experience
from ...reasoning.guessers.guesses import Account
from ...reasoning.logic.evaluation import holds
from ...reasoning.logic.formula import Formula
from ...worlds.base import BaseWorld
from ...worlds.scene import Scene
from .schema import QuestionRecord, ReminderRecord


def reminders(state: MentalState, question: Formula, account: Account) -> list[ReminderRecord]:
    """The account's remembered states, each with what the question was in it."""

    def held(row: int) -> bool | None:
        known = state.history.experience.about(question.atoms).state(row)
        is_settled = all(atom in known for atom in question.atoms)
        return holds(question, frozenset(filter(known.get, known))) if is_settled else None

    return [ReminderRecord(row, round(say, 4), held(row)) for row, say in account.remembered]


class MemoryScenes:
    """Draws each remembered state when an account first names it."""

    def __init__(self, world: BaseWorld) -> None:
        self._world = world
        self._logged: dict[tuple[str, int], tuple[Experience, Scene]] = {}

    def newly_named(
        self, state: MentalState, questions: Iterable[QuestionRecord]
    ) -> dict[str, Scene] | None:
        """The scenes that the log lacks. Once an experience is full, its rows shift."""
        experience, new = state.history.experience, {}
        accounts = filter(None, (question.account for question in questions))
        for row in sorted({one.row for account in accounts for one in account.remembered}):
            drawn_from, logged = self._logged.get((state.name, row), (None, None))
            if drawn_from is not experience:
                scene = self._world.remembered_scene(experience.state(row))
                self._logged[state.name, row] = experience, scene
                if scene != logged:
                    new[str(row)] = scene
        return new or None
