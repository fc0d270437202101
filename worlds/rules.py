"""What agents know of their world before they sense anything. Nothing here is about its state."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from ..reasoning.errors import InputError
from ..reasoning.logic.formula import Atom, Formula, conjuncts
from ..reasoning.logic.laws import Laws
from ..reasoning.logic.parser import as_formula
from .actions import Action
from .declared.grounding import ground_within
from .declared.operators import Operator
from .facts import facts_scene
from .scene import Opinions, Scene
from .settings import Costs


class Meaning(NamedTuple):
    """What a sentence was taken to mean.

    Attributes:
        formula: What it says or asks, or a command's goal. None if it was not understood.
        kind: "statement", "command" or "question".
        score: From 0 to 1. The hearer's trust in a statement is multiplied by it.
        note: How it was read, or why it was not understood, for the log.
    """

    formula: Formula | None
    kind: Literal["statement", "command", "question"] = "statement"
    score: float = 1.0
    note: str = ""


def _vocabulary(laws: Laws) -> frozenset[Atom]:
    return frozenset(laws.atoms)


class Rules:
    """What agents know of a world in advance. Override its methods to add looks or a picture.

    Args:
        laws: What holds in every state.
        costs: The prices of acting and thinking.
        objects: What `mind.which` chooses among, and what `forall` and `exists` range over. By
            default, the objects of the laws.
        steady: Whether only agents change the world.
        operators: Its actions as data. With these, agents can reach a formula without plans.
    """

    effort: int = 100_000
    """The `effort` of agents that are given none. Lower it where few states will do."""
    half_lives: Mapping[str, float] = MappingProxyType({})
    """For some predicates, the steps in which a belief about them loses half its weight."""
    failure_is_fatal: bool = False
    """Whether an agent can never act again after trying an operator whose needs are false."""

    def __init__(
        self,
        laws: Laws,
        costs: Costs,
        objects: Sequence[Any] = (),
        *,
        steady: bool = True,
        operators: Iterable[Operator] = (),
    ) -> None:
        self.laws = laws
        self.costs = costs
        self.objects = tuple(objects) or laws.objects
        self.steady = steady
        self.closed: set[str] = set()
        """The predicates that are sensed in full in each step: what is not sensed is false."""
        self.operators = ground_within(operators, self.objects, self.checked)

    def where_to_look(
        self, question: Formula, beliefs: Container[Formula], tried: Container[Action]
    ) -> Action | None:
        """Choose an action that would help to answer a question.

        By default, that is an operator that observes one of its atoms, and can be taken now.

        Args:
            question: What the agent could not answer.
            beliefs: What it believes.
            tried: The actions that it has already tried for this question.

        Returns:
            An action that is not in `tried`, or None if none would help.
        """
        unknown = (one for one in question.atoms if one not in beliefs and ~one not in beliefs)
        for look in (one for atom in unknown for one in self.operators.looks_at(atom)):
            needs = (need for need in conjuncts(look.needs) if need.atoms)
            if look not in tried and all(need in beliefs for need in needs):
                return look
        return None

    def describe_a_state(self, formulas: Sequence[Formula]) -> bool:
        """Whether the formulas plainly describe one legal state, which saves asking a solver."""
        return False

    def aliases(self) -> Mapping[Atom, Formula]:
        """Further words for AgentSpeak programs, such as `clear(A)` for `~covered(A)`."""
        return {}

    def duration(self, action: Action) -> int:
        """How many steps the action takes."""
        return 1

    def share(self, goal: Formula, rank: int, team_size: int) -> Formula:
        """Divide a team's goal among its agents. By default, each has the whole goal.

        Args:
            goal: The team's goal.
            rank: The agent's place in the team, counted from 0.
            team_size: The number of agents.

        Returns:
            That agent's part of the goal.
        """
        return goal

    def formula(self, text: str) -> Formula:
        """Read a formula from a scenario. Raises `InputError` for an atom that the world lacks."""
        return self.checked(as_formula(text, self._domain()))

    def belief(self, text: str) -> Formula:
        """Like `formula`, but allows other atoms, which an agent may use for its own notes."""
        try:
            return self.formula(text)
        except InputError:
            return as_formula(text, self._domain())

    def speaks_of(self, formula: Formula) -> bool:
        """Whether all the formula's atoms are this world's, so that it has a truth value here."""
        return self.laws.shared(_vocabulary).issuperset(formula.atoms)

    def checked(self, formula: Formula | str) -> Formula:
        """A formula of this world, given as itself or as text. Other atoms raise `InputError`."""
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
        """Draw the truth, the goal or an agent's beliefs. By default, as a table of facts.

        Args:
            opinions: Gives the value to show for each atom.

        Returns:
            The picture, as shapes.
        """
        return facts_scene(self.laws.atoms, opinions)

    def _domain(self) -> Sequence[Any]:
        """The objects, as `forall` and `exists` write them in atoms."""
        return self.objects
