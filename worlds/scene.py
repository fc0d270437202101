"""A world's picture, as plain shapes that the log stores and any front end can draw."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ..reasoning.formula import Atom

Status = Literal["plain", "known", "guessed", "unknown", "wrong"]


class Opinion(NamedTuple):
    """What a picture should show for one atom."""

    value: bool
    status: Status = "plain"
    confidence: float | None = None
    """Given for a guess, right or wrong."""


Opinions = Callable[[Atom], Opinion | None]
"""A view of the world: the truth, the goal or an agent's beliefs. None is no opinion."""


class Shape(NamedTuple):
    """A box with a label. x runs right and y runs up, from the box's lower left corner."""

    kind: Literal["rect", "circle", "text"]
    x: float
    y: float
    width: float
    height: float
    label: str = ""
    status: Status = "plain"
    note: str = ""


@dataclass(frozen=True)
class Scene:
    width: float
    height: float
    shapes: Sequence[Shape] = field(default_factory=tuple)

    def to_json(self) -> dict[str, Any]:
        shapes = [shape._asdict() for shape in self.shapes]
        return {"width": self.width, "height": self.height, "shapes": shapes}


def facts_scene(atoms: Sequence[Atom], opinions: Opinions) -> Scene:
    """A plain list of the true facts, for a world that has no drawing of its own."""
    true = [(atom, seen) for atom in atoms if (seen := opinions(atom)) and seen.value]
    shapes = [
        Shape("rect", 0, len(true) - row - 1, 6, 0.9, str(atom), seen.status)
        for row, (atom, seen) in enumerate(true)
    ]
    return Scene(6, max(len(true), 1), shapes)
