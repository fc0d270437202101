"""All that passes between an agent and its world: percepts in, actions out, results back."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, ClassVar, Literal, NamedTuple

from ..reasoning.logic.formula import Atom, Formula


class Percept(NamedTuple):
    """Something that an agent senses.

    Attributes:
        formula: What is sensed to be true.
        source: The name of the sense, which the agent's belief keeps.
        trust: The chance that the sensor is right.
    """

    formula: Formula
    source: str = "sight"
    trust: float = 1.0


class Action:
    """Something that an agent can do. Subclass it as a frozen dataclass.

    Example:
        >>> @dataclass(frozen=True)
        ... class Press(Action):
        ...     switch: int
        >>> print(Press(3))
        press(3)
    """

    kind: ClassVar[Literal["move", "look"]] = "move"
    """How it is priced and counted: a "move" changes the world, and a "look" only senses it."""

    def claims(self) -> tuple[Hashable, ...]:
        """The things that no other agent can handle in the same step."""
        return ()

    def as_operator(self) -> str:
        """Its text, with its objects spelt as in atoms, by which its operator is found."""
        return str(self)

    def __str__(self) -> str:
        arguments = [getattr(self, one.name) for one in fields(self)] if is_dataclass(self) else ()
        return f"{type(self).__name__.lower()}({','.join(map(str, arguments))})"


@dataclass(frozen=True, slots=True)
class Result:
    """What an agent learns from acting."""

    succeeded: bool = True
    """Whether the action did what it was meant to."""
    percepts: tuple[Percept, ...] = ()
    """What held just before the action changed anything."""
    changes: Mapping[Atom, bool] = field(default_factory=dict)
    """The new value of every atom that the action flipped."""
    cost: float | None = None
    """What the action cost. None means the scenario's price for its kind."""
    note: str = ""
    """Why it failed, in words."""
    clashed: bool = False
    """Whether it failed because another agent handled the same thing earlier in the step."""
    fatal: bool = False
    """Whether the agent can never act again."""
    values: Mapping[str, Any] = field(default_factory=dict)
    """Numbers and objects that the action revealed, by name."""


DONE = Result()
"""The usual result: the action succeeded, and showed nothing."""
