"""How likely each state of a world is before anything is seen."""

from __future__ import annotations

from typing import Protocol


class Prior(Protocol):
    """Draws states that obey the laws."""
