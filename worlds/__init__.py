"""What is true: the interface of a world. The built-in ones are in `blocks` and `wumpus`."""

from .actions import Action, Percept, Result
from .environment.vocabulary import Do, Predicate
from .environment.world import Environment
from .rules import Meaning, Rules
from .scene import Opinion, Opinions, Scene, Shape
from .settings import Costs, Settings
from .world import World

__all__ = [
    "Action",
    "Costs",
    "Do",
    "Environment",
    "Meaning",
    "Opinion",
    "Opinions",
    "Percept",
    "Predicate",
    "Result",
    "Rules",
    "Scene",
    "Settings",
    "Shape",
    "World",
]
