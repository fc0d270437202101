"""Plans for the block world."""

from .plans import Clear, Place, plans

__all__ = ["Clear", "Place", "plans"]
