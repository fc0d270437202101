"""What is believed and wanted: BDI agents, their plans, messages and strategies."""

from typing import TYPE_CHECKING

import lazy_loader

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

# Loaded on first use, so that `hunch ask` does not wait for Mesa to import.
__getattr__, _, _ = lazy_loader.attach(
    __name__,
    submod_attrs={"agent": ["BDIAgent"]},
)
