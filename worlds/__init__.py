"""What is true: the interface of a world. The built-in ones are in `blocks` and `wumpus`."""

from .actions import Action, Percept, Result
from .rules import Meaning, Rules
from .scene import Opinion, Opinions, Scene, Shape
from .settings import Costs, Settings
from .world import World

__all__ = [
    "Action",
    "Costs",
    "Meaning",
    "Opinion",
    "Opinions",
    "Percept",
    "Result",
    "Rules",
    "Scene",
    "Settings",
    "Shape",
    "World",
]
