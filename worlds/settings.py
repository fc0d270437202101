"""The base of every table in a scenario file, and the table of costs."""

from __future__ import annotations

from typing import Annotated, Any, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator

NONE = "none"
"""TOML has no null, so a setting that may be left off is written as this."""

Chance = Annotated[float, Field(ge=0, le=1)]
Price = Annotated[float, Field(ge=0, le=1e9)]


class Settings(BaseModel):
    """Validated settings. An unknown key or a value of the wrong type is an error."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        strict=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
    )

    @field_validator("*", mode="before")
    @classmethod
    def _read_none(cls, value: Any, info: ValidationInfo) -> Any:
        optional = type(None) in get_args(cls.model_fields[info.field_name or ""].annotation)
        return None if optional and value == NONE else value


class Costs(Settings):
    """What acting, finding out and thinking cost. Agents know these."""

    move: Price = 1.0
    """A move that succeeds."""
    failed_move: Price = 2.0
    """A move that fails or loses a clash."""
    look: Price = 4.0
    """A deliberate look."""
    think: Price = 0.001
    """One unit of work, which is one resolution step: on a proof, a guess or upkeep."""
    wait: Price = 0.0
    """A step that is spent thinking, where an agent has a `pace`."""
    guess: Price = 0.0
    """A flat fee for each guess, on top of its work."""
    message: Price = 0.01
    """One message to one teammate."""
