"""Plans for the Wumpus world."""

from .plans import plans

__all__ = ["plans"]
