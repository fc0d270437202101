"""The hooks through which a run is logged, printed and measured."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ...agents import BDIAgent
    from .metrics import Report


class Observer:
    """Watches a run, and may read the truth. Override the methods that you need.

    Keep no agent beyond the call: Mesa goes on stepping a removed agent that something refers to.
    """

    def started(self, model: Any) -> None:
        """Called before the first step, once the world and the first agents exist."""

    def joined(self, agent: BDIAgent) -> None:
        """Called for each BDI agent: just after `started`, or when it is made."""

    def scored(self, report: Report) -> None:
        """Called when an agent has decided, while the world is as it was for its questions."""

    def decided(self, model: Any) -> None:
        """Called in a scenario when all the agents have decided, and none has acted yet."""

    def acted(self, model: Any) -> None:
        """Called at the end of each step."""
