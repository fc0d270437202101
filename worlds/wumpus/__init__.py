"""The Wumpus world (Russell and Norvig, chapter 7), written against the public interface alone."""

from .cave import HAS_GOLD, HOME, Cell, at, breeze, gold, pit, safe, stench, wumpus
from .world import Go, Grab, WumpusSettings, WumpusWorld

__all__ = [
    "HAS_GOLD",
    "HOME",
    "Cell",
    "Go",
    "Grab",
    "WumpusSettings",
    "WumpusWorld",
    "at",
    "breeze",
    "gold",
    "pit",
    "safe",
    "stench",
    "wumpus",
]
