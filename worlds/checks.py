"""Catches mistakes in a user's world, which would otherwise show only as wrong numbers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache
from types import GeneratorType
from typing import Any

from ..reasoning.errors import InputError
from ..reasoning.logic.evaluation import State
from ..reasoning.logic.formula import Formula, labelled
from ..reasoning.provers.conflicts import narrow_conflict
from ..reasoning.provers.sat import SatReasoner
from .actions import Action, Percept, Result
from .base import BaseWorld
from .rules import Rules

_percept = lru_cache(1 << 14)(Percept)
_PERCEPTS = "list of Percepts, each with a formula: use parse() for text"


def check_setup(world: BaseWorld, against_laws: bool) -> None:
    name = f"{type(world).__name__}.setup"
    if not isinstance(getattr(world, "rules", None), Rules):
        raise InputError(f"{name} must set self.rules to a Rules")
    if not isinstance(getattr(world, "state", None), frozenset):
        raise InputError(f"{name} must set self.state to a frozenset of the true atoms")
    if not isinstance(world.goal, Formula | None):
        raise InputError(f"{name} must set self.goal to a formula or None: use parse() for text")
    if against_laws:
        solver = SatReasoner(laws := world.rules.laws)
        solver.load([labelled(atom, atom in world.state) for atom in laws.atoms])
        if not (found := solver.check()).consistent:
            broken = " & ".join(map(str, narrow_conflict(found.conflict, laws))) or "any state"
            raise InputError(f"{name} made a start that breaks the laws, which rule out {broken}")


def split_sensed(sensed: Any, source: str = "sight") -> tuple[list[Percept], dict[str, Any]]:
    """The percepts and the values among what was sensed. A bare formula is a certain percept."""
    percepts: list[Percept] = []
    values: dict[str, Any] = {}
    is_one = type(sensed) not in (list, GeneratorType) and (
        isinstance(sensed, (Percept, str, Mapping)) or not isinstance(sensed, Iterable)
    )
    for one in (sensed,) if is_one else sensed:
        if type(one) is dict:
            values.update(one)
        elif isinstance(one, Formula):
            percepts.append(_percept(one, source))
        elif type(one) is Percept and isinstance(one.formula, Formula):
            percepts.append(one)
        elif isinstance(one, Mapping):
            values.update(one)
        else:
            wanted = "expected Percepts, formulas or dicts of values (use parse() for text)"
            raise InputError(f"{wanted}; got {one!r:.60}")
    return percepts, values


def checked_happenings(world: Any) -> list[str]:
    """Let a `World` change by itself, and give what it says of that."""
    said = world.advance() or []
    if isinstance(said, str) or not isinstance(said, Iterable):
        raise InputError(f"{type(world).__name__}.advance must return a list of sentences")
    return list(said)


def check_result(world: BaseWorld, action: Action, result: Result, before: State) -> None:
    name = f"{type(world).__name__}.perform"
    if not isinstance(result, Result):
        raise InputError(f"{name} must return a Result, and gave {result!r} for {action}")
    if isinstance(result.percepts, Percept) or not _are_percepts(result.percepts):
        raise InputError(f"{name} must give `percepts` as a {_PERCEPTS}")
    flipped = {atom: atom in world.state for atom in before ^ world.state}
    if flipped != result.changes:
        real = ", ".join(sorted(str(labelled(*change)) for change in flipped.items())) or "nothing"
        raise InputError(f"{name} gave the wrong `changes` for {action}, which made {real} true")


def _are_percepts(percepts: Iterable[Percept]) -> bool:
    return all(type(one) is Percept and isinstance(one[0], Formula) for one in percepts)
