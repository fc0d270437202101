"""What is believed and wanted: BDI agents, their plans, messages and strategies."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .answering import Answerer
from .answers import Answer, Question, Source
from .beliefs import Belief, Beliefs
from .desires import Achieve, Desire
from .messages import Message, Post
from .mind import Mind
from .plans import PlanFailure, Plans, Steps
from .strategies import Strategy

if TYPE_CHECKING:
    from .agent import BDIAgent

__all__ = [
    "Achieve",
    "Answer",
    "Answerer",
    "BDIAgent",
    "Belief",
    "Beliefs",
    "Desire",
    "Message",
    "Mind",
    "PlanFailure",
    "Plans",
    "Post",
    "Question",
    "Source",
    "Steps",
    "Strategy",
]


def __getattr__(name: str) -> Any:
    # Importing Mesa takes a second, which `hunch ask` need not wait for.
    if name == "BDIAgent":
        return import_module(".agent", __name__).BDIAgent
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
