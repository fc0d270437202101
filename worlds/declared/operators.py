"""Operators: actions as data. Each says what it needs, changes, observes and costs."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from ...reasoning.errors import InputError
from ...reasoning.logic.evaluation import substitute
from ...reasoning.logic.formula import TRUE, Atom, Formula, any_of, atoms_of, negate
from ..actions import Action
from ..settings import Costs

OUTCOME = "outcome"
"""The source of what an agent learns from the mere success or failure of an operator."""


@dataclass(frozen=True, eq=False)
class Operator:
    """An action that agents can plan with. It stands for one action for each choice of objects.

    Args:
        head: Its name and variables, such as "carry(x, y)".
        needs: A formula. Where that is false, the action fails and changes nothing.
        effect: The literals that it makes true, joined by `&`. `condition -> literals` takes effect
            only if the condition held before, and `forall` may be used.
        observes: The atoms whose values the agent is shown afterwards, joined by `&`.
        cost: A number, or a function of the objects. By default, the price of a move or, for an
            operator that only observes, of a look.
        among: For any of the variables, the objects that it stands for. By default, the world's.
        where: A function of the objects that says whether there is such an action.

    Example:
        >>> Operator("sweep(x)", needs="at(x)", effect="~dirty(x)", cost=2).variables
        ('x',)
    """

    head: str
    _: KW_ONLY
    needs: Formula | str = TRUE
    effect: Formula | str = TRUE
    observes: Formula | str = TRUE
    cost: float | Callable[..., float] | None = None
    among: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    where: Callable[..., Any] | None = None

    @property
    def name(self) -> str:
        """The name of its actions."""
        return self._words[0]

    @property
    def variables(self) -> tuple[str, ...]:
        """The variables of its head."""
        return self._words[1:]

    @cached_property
    def _words(self) -> tuple[str, ...]:
        form = r"\s*[^\W\d][\w-]*\s*(\(\s*(\w+\s*(,\s*\w+\s*)*)?\)\s*)?"
        if not isinstance(self.head, str) or not re.fullmatch(form, self.head):
            raise InputError(f"expected a head such as 'carry(x, y)'; got {self.head!r:.60}")
        return tuple(re.findall(r"[\w-]+", self.head))


class Effect(NamedTuple):
    """An atom gets a value, if the condition held before the action."""

    condition: Formula
    atom: Atom
    value: bool


@dataclass(frozen=True, eq=False)
class GroundOperator(Action):
    """An operator with objects in place of its variables. Agents take it as an action."""

    name: str
    arguments: tuple[Any, ...]
    words: tuple[str, ...]
    """The arguments as atoms spell them."""
    needs: Formula
    effects: tuple[Effect, ...]
    observes: tuple[Atom, ...]
    cost: float | None

    def __post_init__(self) -> None:
        vars(self)["kind"] = "look" if self.observes and not self.effects else "move"

    def __str__(self) -> str:
        return f"{self.name}({','.join(self.words)})"

    def price(self, costs: Costs) -> float:
        """What it costs when it succeeds."""
        usual = costs.look if self.kind == "look" else costs.move
        return usual if self.cost is None else self.cost

    @property
    def atoms(self) -> tuple[Atom, ...]:
        parts = (part for effect in self.effects for part in effect[:2])
        return atoms_of([self.needs, *parts, *self.observes])

    @cached_property
    def successors(self) -> dict[Atom, Formula]:
        """For each atom that it may change, what must hold before for that to be true after.

        As in PDDL, an atom that is made both true and false ends up true.
        """
        causes: dict[Atom, tuple[list[Formula], list[Formula]]] = {}
        for condition, atom, value in self.effects:
            causes.setdefault(atom, ([], []))[value].append(condition)
        successors = {}
        for atom, (deleted, added) in causes.items():
            stays = atom & negate(substitute(any_of(deleted), {atom: TRUE}))
            successors[atom] = substitute(any_of([*added, stays]), {})
        return successors


class Operators:
    """All the ground operators of a world. Iterating gives each."""

    def __init__(self, ground: Iterable[GroundOperator] = (), names: Iterable[str] = ()) -> None:
        self._by_text = {_plain(str(one)): one for one in ground}
        self._names = set(map(_plain, names))

    def __iter__(self) -> Iterator[GroundOperator]:
        return iter(self._by_text.values())

    def __len__(self) -> int:
        return len(self._by_text)

    def find(self, action: Action | str | None) -> GroundOperator | None:
        """The operator that is written like this, but for letter case and `-` against `_`."""
        if isinstance(action, GroundOperator):
            return action
        if not self._by_text:
            return None
        text = action.as_operator() if isinstance(action, Action) else str(action)
        return self._by_text.get(_plain(text))

    def has_name(self, action: Action | str) -> bool:
        """Whether an operator has the action's name, if perhaps not for these objects."""
        return bool(self._names) and _plain(str(action)).partition("(")[0] in self._names

    def looks_at(self, atom: Atom) -> Sequence[GroundOperator]:
        """Those that observe the atom, and change nothing."""
        return self._looks.get(atom, ())

    @cached_property
    def _looks(self) -> dict[Atom, list[GroundOperator]]:
        looks: dict[Atom, list[GroundOperator]] = {}
        for operator in self:
            for atom in operator.observes if operator.kind == "look" else ():
                looks.setdefault(atom, []).append(operator)
        return looks


def _plain(text: str) -> str:
    return text.lower().replace("-", "_")
