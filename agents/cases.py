"""Catches a plan that remembers the next case in place of the one that it has just worked on."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..reasoning.errors import InputError
from ..reasoning.logic.formula import atoms_of
from ..worlds.arguments import Place, spelt
from .history import History
from .journal import Journal


@dataclass(slots=True)
class Turn:
    """A step in which the agent asked something or an action showed something, and its values."""

    journal: Journal
    values: Mapping[str, Any]

    def check(self, case: Place, values: Mapping[str, Any], history: History) -> None:
        """Refuse a case that is only what a value has become since this turn's case had it."""
        worked_on = self._cases(len(case))
        for old in () if case in worked_on else filter(history.has_case, worked_on):
            changes = [pair for pair in zip(old, case, strict=True) if pair[0] != pair[1]]
            moves = dict(self._moves(values))
            if all(pair in moves for pair in changes):
                raise InputError(
                    f"remember: the value {moves[changes[0]]!r} has moved on to {','.join(case)}, "
                    f"but the case that is over is {','.join(old)}. A plan goes on in the step "
                    "after its action, so keep the value in a variable before acting"
                )

    def _cases(self, width: int) -> list[Place]:
        """The cases that the action showed something of or, failing that, that were asked about."""
        result, asked = self.journal.result, self.journal.asked
        shown = [one.formula for one in result.percepts] if result else []
        atoms = atoms_of(shown or [question.formula for question, _ in asked])
        return list(dict.fromkeys(one.args[:width] for one in atoms if len(one.args) >= width))

    def _moves(self, values: Mapping[str, Any]) -> Iterator[tuple[tuple[str, str], str]]:
        """Each argument that a value stood for then, with the one that it stands for now."""
        for name, old in self.values.items():
            with suppress(InputError):  # Not every value can be an argument.
                for pair in zip(spelt(old), spelt(values.get(name)), strict=False):
                    yield pair, name
