"""The words that plans use for a Mesa model: predicates for its facts, and `Do` for actions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from ...reasoning.errors import InputError
from ...reasoning.logic.formula import Atom, Formula, argument_value
from ...reasoning.logic.laws import Laws
from ...reasoning.logic.parser import as_formula
from ...reasoning.names import suggestion
from ..actions import Action
from ..arguments import Place, flattened
from ..rules import Rules
from ..settings import Costs

_PLAIN = frozenset({int, str, tuple})
ATOMS_KEPT = 1 << 17
"""The size of a cache with an entry for each atom."""


@lru_cache(maxsize=ATOMS_KEPT, typed=True)
def _atom(name: str, *arguments: Any) -> Atom:
    return Atom(str(name), *flattened(arguments))


class Predicate(str):
    """The name of a predicate. Call it with names, numbers, coordinates, cells or agents.

    Example:
        >>> fire = Predicate("fire")
        >>> fire((3, 4)) is fire(3, 4), str(fire(3, 4))
        (True, 'fire(3,4)')
    """

    __slots__ = ()

    def __call__(self, *arguments: Any) -> Atom:
        """The atom that says this of the arguments."""
        # A cell must not stay in the cache, for it would keep its model alive.
        for argument in arguments:
            if type(argument) not in _PLAIN:
                return _atom(self, *flattened(arguments))
        return _atom(self, *arguments)


def as_text(value: Any) -> str:
    """A value as the log writes it: the same in every run, so with no address and no hash order."""
    if isinstance(value, set | frozenset):
        return f"{{{', '.join(sorted(map(as_text, value)))}}}"
    if hasattr(value, "unique_id"):
        return f"{type(value).__name__} {value.unique_id}"
    text = str(getattr(value, "coordinate", value))
    return re.sub(r" at 0x[0-9a-fA-F]+", "", text) if " at 0x" in text else text


@dataclass(frozen=True, init=False)
class Do(Action):
    """The action of calling one of the agent's own methods.

    Args:
        name: The method's name.
        *arguments: Its arguments.
        look: Price and count the action as finding out, not as a move.

    Example:
        >>> str(Do("walk", (3, 4)))
        'walk(3,4)'
    """

    name: str
    arguments: tuple[Any, ...]

    def __init__(self, name: str, *arguments: Any, look: bool = False) -> None:
        if not isinstance(name, str):
            raise TypeError(f"Do takes the name of a method, such as 'walk'; got {name!r:.60}")
        own = vars(self)
        own["name"], own["arguments"], own["kind"] = name, arguments, "look" if look else "move"

    def __str__(self) -> str:
        parts = (
            [one] if isinstance(one, list) or hasattr(one, "unique_id") else flattened([one])
            for one in self.arguments
        )
        return f"{self.name}({','.join(as_text(part) for some in parts for part in some)})"

    def as_operator(self) -> str:
        """An agent among its arguments stands as its number."""
        return str(Do(self.name, *flattened(self.arguments)))


class Signature(NamedTuple):
    """The arguments that a predicate takes: how many or, for one of a cell, exactly which."""

    counts: range
    places: Mapping[Place, bool] | None = None
    """Each cell that the space has had, and whether it is still there."""
    of_point: bool = False
    """The arguments are a point of a continuous space."""

    @property
    def fewest(self) -> int:
        """The fewest arguments that it takes."""
        return min(map(len, self.places)) if self.places else self.counts.start


class EnvironmentRules(Rules):
    """What agents know of a Mesa model in advance. Its atoms are never listed.

    Attributes:
        predicates: The signature of each predicate, by name.
        rates: For some predicates, the chance of each atom before anything is sensed.
        horizon: How many laws or beliefs away from a question an agent looks, or None for any
            number.
        one_valued: For each predicate that has one value at a time, how many of its last arguments
            are that value.
    """

    def __init__(
        self,
        predicates: dict[str, Signature],
        costs: Costs,
        objects: Sequence[Any],
        *,
        steady: bool,
        rates: Mapping[str, float],
        horizon: int | None,
    ) -> None:
        super().__init__(Laws(), costs, objects, steady=steady)
        self.predicates, self.rates, self.horizon = predicates, rates, horizon
        self.one_valued: dict[str, int] = {}
        self._spoken_of: set[Formula] = set()

    def speaks_of(self, formula: Formula) -> bool:
        """Whether the model can say of each of the formula's atoms whether it is true."""
        if formula in self._spoken_of:
            return True
        if any(map(self._fault, formula.atoms)):
            return False
        if len(self._spoken_of) >= ATOMS_KEPT:
            self._spoken_of.clear()
        self._spoken_of.update(formula.atoms)
        return True

    def checked(self, formula: Formula | str) -> Formula:
        """The formula, or the one that the text means. An atom with no truth is an error."""
        if type(formula) is Atom and formula in self._spoken_of:
            return formula
        if isinstance(formula, str):
            return self.formula(formula)
        if not (isinstance(formula, Formula) and self.speaks_of(formula)):
            stray = next(filter(self._fault, as_formula(formula).atoms))
            raise InputError(f"{stray} is not an atom of this world: {self._fault(stray)}")
        return formula

    def _domain(self) -> Sequence[Any]:
        """The objects, with cells as their coordinates. If there are no objects, all the cells."""
        if self.objects:
            return [tuple(flattened([one])) for one in self.objects]
        cells = {place for one in self.predicates.values() for place in _present(one)}
        return sorted(cells, key=lambda place: [(len(part), part) for part in place])

    def _fault(self, atom: Atom) -> str | None:
        signature = self.predicates.get(atom.name)
        if signature is None:
            if not self.predicates:
                return "its Environment was given neither truth= nor cells="
            return suggestion(atom.name, self.predicates)
        if signature.places is not None:
            return None if atom.args in signature.places else "the space has no such cell"
        if signature.of_point and any(isinstance(argument_value(one), str) for one in atom.args):
            return "a point of a continuous space is given by numbers"
        if len(atom.args) not in signature.counts:
            return f"the function for {atom.name} does not take {len(atom.args)} argument(s)"
        return None


def _present(signature: Signature) -> Iterator[Place]:
    return (place for place, is_there in (signature.places or {}).items() if is_there)
