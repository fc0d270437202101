"""An agent's settings: the keys of a scenario's `[agent]` table."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError

from ..reasoning.errors import InputError
from ..reasoning.guessers.experience import MAX_STATES
from ..reasoning.names import suggestion
from ..worlds.settings import Chance, Settings

DEFAULT_BUDGET = 50
"""It decides nearly all of fog's entailed questions: benchmarks/budget.py."""

Count = Annotated[int, Field(ge=1)]
Positive = Annotated[float, Field(gt=0)]


class AnswerSettings(Settings):
    """How questions are answered. From Python, a class can stand in place of a name."""

    strategy: Any = "hybrid"
    """reason, guess, hybrid, adaptive, or module:Class."""
    reasoner: Any = "resolution"
    """resolution, sat, or module:Class."""
    guesser: Any = "world"
    """world, uniform, paper, prior, closed-world, even, coin, or module:name of your own."""
    budget: Annotated[int, Field(ge=0)] | None = DEFAULT_BUDGET
    """The most work for one proof, or "none"."""
    effort: Annotated[int, Field(ge=0)] | Literal["auto"] | None = "auto"
    """The most work on the guesser's states after beliefs change. "auto" suits the world."""
    deadline: Positive | None = None
    """Seconds allowed for one proof or guess. A run with a deadline may not repeat exactly."""
    min_confidence: Chance = 0.5
    """A guess below this counts as no answer."""
    samples: Annotated[int, Field(ge=1, le=100_000)] | None = None
    """States that the guesser samples; "none" is the guesser's own choice."""


class AgentSettings(AnswerSettings):
    """How an agent answers, commits, remembers and talks."""

    pace: Count | None = None
    """The work that the agent can do in a step. With "none", thinking takes no steps."""
    commitment: Literal["blind", "single-minded", "open-minded"] = "open-minded"
    """blind, single-minded or open-minded: what makes the agent drop an intention."""
    reconsider_every: Count = 1
    """Steps between reviews of the desires and intentions."""
    attempts: Count = 5
    """Failures in a row that teach nothing, after which a goal counts as impossible."""
    memory: Count | None = None
    """The most beliefs kept."""
    max_age: Count | None = None
    """Steps until a belief not sensed or heard again goes. "none" is seven half-lives, or never."""
    half_life: Positive | Literal["auto"] = "auto"
    """Steps in which a belief loses half its weight, where things change. "auto" learns them."""
    experience: Annotated[int, Field(ge=0, le=MAX_STATES)] = 0
    """How many earlier states of its world the agent has been shown."""
    talks: bool | Literal["auto"] = "auto"
    """Whether it tells teammates what it finds out. "auto": yes, unless it runs AgentSpeak."""
    lies: Chance = 0.0
    """The chance that a fact which the agent tells is the opposite of what it believes."""


def read_settings(given: dict[str, Any]) -> AgentSettings:
    """The settings that these keywords give. A bad key or value is an `InputError`."""
    try:
        return AgentSettings(**given)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        key = str(error["loc"][0])
    if error["type"] == "extra_forbidden":
        raise InputError(f"{key}: unknown key: {suggestion(key, AgentSettings.model_fields)}")
    wanted = error["msg"].replace("Input should be", "expected")
    raise InputError(f"{key}: {wanted}; got {error['input']!r:.60}")
