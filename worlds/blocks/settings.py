"""The keys of a scenario's `[world]` table for the block world."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from ...reasoning.sentences import text_available
from ..settings import Chance, Settings

Towers = list[list[str]]


class BlockSettings(Settings):
    """The `[world]` table of a block scenario."""

    blocks: int | list[str] | Annotated[str, Field(pattern=",")] | None = None
    """How many blocks, or their names. "none" takes them from `start`, or else makes 8."""
    start: Literal["random"] | Towers = "random"
    """"random", or towers listed from the bottom up, such as [["A", "C"], ["B"]]."""
    goal: str | Towers | None = "random"
    """"random", "tower", "none", towers, a formula, or English."""
    habits: bool | Annotated[int, Field(ge=0, le=1_000)] = 0
    """How many hidden ways of sorting a random start follows; true is 3. With 0 it is uniform."""
    new_habits: bool = False
    """The earlier states that agents are shown followed other habits, so experience misleads."""
    sight: Chance | list[str] = 1.0
    """The share of the blocks that each agent sees at every step, or their names."""
    noise: Annotated[float, Field(ge=0, le=0.5)] = 0.0
    """The chance that a fact from sight or a look is wrong."""
    look_steps: Annotated[int, Field(ge=1)] = 1
    """How many steps a look takes."""
    clues: Annotated[int, Field(ge=0, le=10_000)] = 0
    """Clues that each agent gets at the start."""
    clue_rate: Annotated[float, Field(ge=0, le=1_000)] = 0.0
    """Clues that each agent gets in a step, on average."""
    clue_kind: Literal["vague", "formula", "count"] = "vague"
    """"vague": one of some facts. "formula": a random one. "count": how many of four are true."""
    clue_width: Annotated[int, Field(ge=2, le=100)] = 2
    """The facts in a vague clue."""
    riddle: Annotated[int, Field(ge=0)] = 0
    """Give the whole start away, but only to one who can count this many pigeons into holes."""
    narrated: Annotated[int, Field(ge=0, le=10_000)] = 0
    """Facts and clues about the start that the agents are told in English."""
    free_english: bool = Field(default_factory=text_available)
    """Whether messages may use freer wording. By default, if the text extra is installed."""
    drift: Chance = 0.0
    """The chance in each step that an outside hand moves a block."""
