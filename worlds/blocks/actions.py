"""What an agent can do in the block world."""

from __future__ import annotations

from dataclasses import dataclass

from ...reasoning.logic.formula import Formula
from ..actions import Action
from .vocabulary import TABLE, covered, on


@dataclass(frozen=True)
class Move(Action):
    """Put a block on another, or on the table. It fails if either block is covered.

    Attributes:
        block: The block to move.
        destination: Another block, or `TABLE`.
        off: If given, the move also fails unless the block rests on this. It keeps an agent with
            outdated beliefs from undoing a teammate's work.

    Example:
        >>> Move("A", "B").conditions()
        [parse('~covered(A)'), parse('~covered(B)')]
    """

    block: str
    destination: str
    off: str | None = None

    def conditions(self) -> list[Formula]:
        """What must be true for the move to succeed."""
        clear: list[Formula] = [~covered(block) for block in self.claims()]
        return clear if self.off is None else [*clear, on(self.block, self.off)]

    def __str__(self) -> str:
        return f"move({self.block},{self.destination})" + (f" off {self.off}" if self.off else "")

    def claims(self) -> tuple[str, ...]:
        """The blocks that must be clear."""
        return (self.block,) if self.destination == TABLE else (self.block, self.destination)


@dataclass(frozen=True)
class Look(Action):
    """Find out what a block rests on, and what rests on it.

    Attributes:
        block: The block to look at.
    """

    block: str
    kind = "look"
