"""What agents and logs need of any world: a scenario's `World`, or a model's `Environment`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from os import PathLike
from typing import Any

from ..reasoning.errors import InputError, about
from ..reasoning.guessers.experience import Experience
from ..reasoning.logic.evaluation import State, holds
from ..reasoning.logic.formula import Atom, Formula, atoms_of, labelled, negate
from ..reasoning.logic.parser import as_formula
from ..reasoning.provers.consistency import ConsistencyChecker
from ..reasoning.randomness import stream
from .actions import DONE, Action, Percept, Result
from .declared.operators import OUTCOME
from .rules import Rules
from .scene import Opinion, Opinions, Scene
from .settings import Costs


class BaseWorld(ABC):
    """Something that agents sense and act on, and that knows the truth."""

    rules: Rules
    state: State
    goal: Formula | None = None
    episode: int = 1
    """Which task this is, from 1. Each has a new start and goal in the same world."""

    def __init__(self, costs: Costs | None, seed: int) -> None:
        self.costs, self.seed = costs or Costs(), seed
        self._turns = stream(seed, "world", "turns")
        self._tables: dict[Hashable, tuple[Any, Experience]] = {}

    @abstractmethod
    def sense(self, agent: str) -> Iterable[Percept | Formula | Mapping[str, Any]]:
        """What an agent perceives in this step without acting.

        Args:
            agent: The agent's name.

        Returns:
            Percepts, bare formulas, and dicts of values for `mind.values`.
        """

    @abstractmethod
    def perform(self, agent: str, action: Action) -> Result:
        """Carry out an action, and update `state`.

        Args:
            agent: The name of the agent that acts.
            action: What it does.

        Returns:
            What the agent learns. Its `changes` must list exactly the atoms that flipped.
        """

    @abstractmethod
    def experience(self, count: int) -> Experience:
        """So many earlier states, which agents may be shown."""

    @abstractmethod
    def scene(self) -> Scene:
        """A picture of the true state, which is also how a notebook shows the world."""

    def experience_in(self, table: Any, most: int | None = None) -> Experience:
        """A user's table of earlier states, or its first `most`. Agents that name one share it."""
        key = str(table) if isinstance(table, str | PathLike) else id(table), most
        if key not in self._tables:
            experience = read_table(table)
            with about("experience"):
                width = self._case_width(experience.atoms) if experience.atoms else 0
            if most is not None and most > len(experience):
                raise InputError(
                    f"experience: the table has {len(experience):,} states, not {most:,}"
                )
            # The table is kept too, so that no other gets its `id`.
            self._tables[key] = table, Experience(experience.atoms, experience.values[:most], width)
        return self._tables[key][1]

    def _case_width(self, columns: Sequence[Atom]) -> int:
        """Check a table's columns, and return how many first arguments they leave out."""
        for atom in columns:
            self.rules.checked(atom)
        return 0

    def is_true(self, formula: Formula) -> bool:
        """Whether `formula` holds in the present state."""
        return holds(formula, self.state)

    def truth_of(self, formula: Formula) -> bool | None:
        """The same, but None for what is not about this world, such as an agent's own notes."""
        return self.is_true(formula) if self.rules.speaks_of(formula) else None

    def remembered_scene(self, known: Mapping[Atom, bool]) -> Scene:
        """A picture of an earlier state, of which this much was perceived."""
        opinions = {atom: Opinion(value) for atom, value in known.items()}
        return self.rules.picture(Opinions(opinions.get, set(filter(known.get, known))))

    def fewest_moves(self) -> int | None:
        """The fewest moves from the start to the goal with full knowledge, if that is known."""
        return None

    def obstacle(self) -> str | None:
        """Why no agent could reach the goal from the start, if the world knows of a reason."""
        return None

    @cached_property
    def checker(self) -> ConsistencyChecker:
        """The consistency checker that its agents share, so that the laws are loaded once."""
        return ConsistencyChecker(self.rules.laws)

    def _repr_svg_(self) -> str:
        return self.scene()._repr_svg_()

    def settle(self, actions: Mapping[str, Action]) -> dict[str, Result]:
        """Perform one step's actions in random order. Of two that clash, the later one fails.

        Args:
            actions: Each agent's action, by its name.

        Returns:
            Each agent's result, with its cost filled in.
        """
        agents = list(actions)
        if len(agents) > 1:
            self._turns.shuffle(agents)
        handled: set[Hashable] = set()
        results: dict[str, Result] = {}
        for agent in agents:
            action = actions[agent]
            if handled.isdisjoint(action.claims()):
                result = self._carry_out(agent, action)
            else:
                result = Result(False, note="another agent got there first", clashed=True)
            if result.changes:
                handled.update(action.claims())
            results[agent] = self._priced(action, result)
        return results

    def act(self, agent: str, action: Action) -> Result:
        """Perform an action as the only one of its turn, and fill in its cost."""
        return self._priced(action, self._carry_out(agent, action))

    def _carry_out(self, agent: str, action: Action) -> Result:
        """An operator's agent is told whether its needs held and what it observes, and no more."""
        operator, fatal = self.rules.operators.find(action), self.rules.failure_is_fatal
        if operator is None:
            if self.rules.operators.has_name(action):
                return Result(False, note="it is not possible with these objects", fatal=fatal)
            return self._checked_perform(agent, action)
        if not self.is_true(operator.needs):
            denial = Percept(negate(operator.needs), OUTCOME)
            return Result(False, (denial,), note="not all that it needs was true", fatal=fatal)
        result = self._checked_perform(agent, operator)
        if not result.succeeded:
            return replace(result, changes={})
        reported = atoms_of(percept.formula for percept in result.percepts)
        observed = (atom for atom in operator.observes if atom not in reported)
        seen = (labelled(atom, self.is_true(atom)) for atom in observed)
        percepts = Percept(operator.needs, OUTCOME), *(Percept(one, "look") for one in seen)
        cost = operator.price(self.costs) if result.cost is None else result.cost
        return replace(result, percepts=(*percepts, *result.percepts), changes={}, cost=cost)

    def _checked_perform(self, agent: str, action: Action) -> Result:
        return self.perform(agent, action)

    def _priced(self, action: Action, result: Result) -> Result:
        if result.cost is not None:
            return result
        move = self.costs.move if result.succeeded else self.costs.failed_move
        cost = self.costs.look if action.kind == "look" else move
        return _done_at(cost) if result is DONE else replace(result, cost=cost)


@lru_cache(maxsize=16, typed=True)
def _done_at(cost: float) -> Result:
    return Result(cost=cost)


def read_table(table: Any) -> Experience:
    """The experience in a file, a DataFrame, or anything else that makes one."""
    if isinstance(table, Experience):
        return table
    from ..reasoning.files.experience_tables import as_experience

    return as_experience(table, as_formula).experience
