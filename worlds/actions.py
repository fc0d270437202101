"""All that passes between an agent and its world: percepts in, actions out, results back."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, ClassVar, Literal, NamedTuple

from ..reasoning.logic.formula import Atom, Formula


class Percept(NamedTuple):
    """Something sensed. `trust` is the chance that the sensor is right."""

    formula: Formula
    source: str = "sight"
    trust: float = 1.0


class Action:
    """Something that an agent can do. Subclass it as a frozen dataclass."""

    kind: ClassVar[Literal["move", "look"]] = "move"
    """How the action is priced and counted: as changing the world, or as finding out."""

    def claims(self) -> tuple[Hashable, ...]:
        """The things that no other agent can handle in the same step."""
        return ()

    def __str__(self) -> str:
        arguments = [getattr(self, one.name) for one in fields(self)] if is_dataclass(self) else ()
        return f"{type(self).__name__.lower()}({','.join(map(str, arguments))})"


@dataclass(frozen=True, slots=True)
class Result:
    """What an agent learns from acting."""

    succeeded: bool = True
    percepts: tuple[Percept, ...] = ()
    """What held just before the action changed anything."""
    changes: Mapping[Atom, bool] = field(default_factory=dict)
    """The new value of every atom that the action flipped."""
    cost: float | None = None
    """Given only where the scenario's price for this kind of action does not apply."""
    note: str = ""
    """Why it failed, in words."""
    clashed: bool = False
    """It failed because another agent was quicker to the same thing."""
    fatal: bool = False
    """The agent can never act again."""
    values: Mapping[str, Any] = field(default_factory=dict)
    """Numbers and objects that the action revealed, by name."""
