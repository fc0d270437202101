"""What is believed and wanted: BDI agents, their plans, messages and strategies."""

from typing import TYPE_CHECKING

import lazy_loader

from .beliefs.base import Belief, Beliefs
from .communication.messages import Message, Post
from .desires import Achieve, Desire, Intention
from .interpreter import Interpreter
from .plans.library import PlanFailure, Plans
from .plans.mind import Mind, Steps
from .plans.options import Option
from .state import MentalState
from .strategies import Strategy
from .strategies.answerer import Answerer
from .strategies.answers import Answer, Question, Source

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
    "Intention",
    "Interpreter",
    "MentalState",
    "Message",
    "Mind",
    "Option",
    "PlanFailure",
    "Plans",
    "Post",
    "Question",
    "Source",
    "Steps",
    "Strategy",
]

# Loaded on first use, so that `hunch ask` does not wait for Mesa to import.
__getattr__, _, _ = lazy_loader.attach(
    __name__,
    submod_attrs={"agent": ["BDIAgent"]},
)
