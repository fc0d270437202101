"""What an agent can do in the block world."""

from __future__ import annotations

from dataclasses import dataclass

from ..actions import Action
from .vocabulary import TABLE


@dataclass(frozen=True)
class Move(Action):
    """Put a block on another, or on the table. It fails if either block is covered."""

    block: str
    destination: str

    def claims(self) -> tuple[str, ...]:
        """The blocks that must be clear."""
        return (self.block,) if self.destination == TABLE else (self.block, self.destination)


@dataclass(frozen=True)
class Look(Action):
    """Find out what a block rests on, and what rests on it."""

    block: str
    kind = "look"
