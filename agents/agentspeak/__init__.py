"""AgentSpeak, as Jason runs it: on its own, or as the plans of an agent in a world."""

from . import library as library
from .language.internal_actions import Failure, internal_action
from .language.terms import Structure
from .system import System, read_agents

__all__ = [
    "Failure",
    "Structure",
    "System",
    "internal_action",
    "read_agents",
]
