"""What is true: the interface of a world. The built-in ones are in `blocks` and `wumpus`."""

from .actions import Action, Percept, Result
from .declared.operators import Operator
from .declared.pddl.files import read_pddl
from .declared.problem import Problem
from .declared.world import DeclaredWorld
from .environment.vocabulary import Do, Predicate
from .environment.world import Environment
from .rules import Meaning, Rules
from .scene import Opinion, Opinions, Scene, Shape
from .settings import Costs, Settings
from .world import World

__all__ = [
    "Action",
    "Costs",
    "DeclaredWorld",
    "Do",
    "Environment",
    "Meaning",
    "Operator",
    "Opinion",
    "Opinions",
    "Percept",
    "Predicate",
    "Problem",
    "Result",
    "Rules",
    "Scene",
    "Settings",
    "Shape",
    "World",
    "read_pddl",
]
