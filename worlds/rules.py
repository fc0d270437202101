"""What agents know of their world before they sense anything. Nothing here is about its state."""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import Any, Literal, NamedTuple

from ..reasoning.errors import InputError
from ..reasoning.logic.formula import Atom, Formula
from ..reasoning.logic.laws import Laws
from ..reasoning.logic.parser import as_formula
from .actions import Action
from .scene import Opinions, Scene, facts_scene
from .settings import Costs


class Meaning(NamedTuple):
    """What a sentence was taken to mean. No formula means that it was not understood."""

    formula: Formula | None
    kind: Literal["statement", "command", "question"] = "statement"
    score: float = 1.0
    note: str = ""


def _vocabulary(laws: Laws) -> frozenset[Atom]:
    return frozenset(laws.atoms)


class Rules:
    """A world's laws and costs. Override the methods to give it looks, words and a picture."""

    def __init__(
        self, laws: Laws, costs: Costs, objects: Sequence[Any] = (), *, steady: bool = True
    ) -> None:
        self.laws = laws
        self.costs = costs
        self.objects = tuple(objects) or laws.objects
        """The things that `mind.which` chooses among, and that `forall` and `exists` range over."""
        self.steady = steady
        """Only agents change this world."""

    def where_to_look(
        self, question: Formula, beliefs: Container[Formula], tried: Container[Action]
    ) -> Action | None:
        """An action not yet tried that would help to settle the question, if there is one."""
        return None

    def describe_a_state(self, formulas: Sequence[Formula]) -> bool:
        """Whether the formulas plainly spell out one lawful state, which saves asking a solver."""
        return False

    def duration(self, action: Action) -> int:
        """How many steps the action takes."""
        return 1

    def share(self, goal: Formula, rank: int, team_size: int) -> Formula:
        """The part of a team's goal that falls to the agent of this rank, counted from 0."""
        return goal

    def formula(self, text: str) -> Formula:
        """The formula that a scenario's author means. Its atoms must be this world's."""
        return self.checked(as_formula(text, self.objects))

    def belief(self, text: str) -> Formula:
        """Like `formula`, but an agent's own notes may use atoms that the world does not have."""
        try:
            return self.formula(text)
        except InputError:
            return as_formula(text, self.objects)

    def speaks_of(self, formula: Formula) -> bool:
        """Whether all the formula's atoms are this world's, so that it has a truth value here."""
        return self.laws.shared(_vocabulary).issuperset(formula.atoms)

    def checked(self, formula: Formula | str) -> Formula:
        """The formula, or the one that the text means. A misspelt atom is an error."""
        if isinstance(formula, str):
            return self.formula(formula)
        if not self.speaks_of(as_formula(formula)):
            stray = next(atom for atom in formula.atoms if not self.speaks_of(atom))
            raise InputError(f"{stray} is not an atom of this world")
        return formula

    def understand(self, sentence: str) -> Meaning:
        """What a message in words means."""
        try:
            return Meaning(self.formula(sentence))
        except InputError as error:
            return Meaning(None, score=0.0, note=error.cause)

    def picture(self, opinions: Opinions) -> Scene:
        """Draw the truth, the goal or an agent's beliefs: whichever `opinions` reports."""
        return facts_scene(self.laws.atoms, opinions)
