"""Describes a world's picture as plain shapes, which the log stores and `ui` draws."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.metadata import entry_points
from typing import Any, Literal, NamedTuple

from ..reasoning.logic.formula import Atom, Formula

Status = Literal["plain", "known", "guessed", "unknown", "wrong"]


class Opinion(NamedTuple):
    """What a scene should show for one atom.

    Attributes:
        value: Whether the atom is held true.
        status: known, guessed, unknown or wrong for an agent; plain for the truth and the goal.
        confidence: That of a guess, right or wrong. Otherwise None.
    """

    value: bool
    status: Status = "plain"
    confidence: float | None = None

    @property
    def note(self) -> str:
        """A guess's confidence, to write on its shape."""
        return "" if self.confidence is None else f"{min(self.confidence, 0.99):.0%}"


class Opinions:
    """A view of the world: the truth, the goal or an agent's beliefs.

    Call it with an atom to get an `Opinion`, or None if it has none.

    Args:
        of: Gives the opinion on an atom.
        stated: The literals that are held true outright.
    """

    changed: Container[Atom] = ()
    """In a view of the truth, the atoms that have changed since the agents last decided."""

    def __init__(self, of: Callable[[Atom], Opinion | None], stated: Container[Any] = ()) -> None:
        self._of, self._stated = of, stated

    @classmethod
    def of_state(cls, state: Container[Atom]) -> Opinions:
        """The view in which the atoms of `state` are true, and all others false."""
        return cls(lambda atom: Opinion(atom in state), state)

    def __call__(self, atom: Atom) -> Opinion | None:
        return self._of(atom)

    def stated(self, literal: Formula) -> bool:
        """Whether `literal` is held true outright. Unlike an opinion, this takes no inference."""
        return literal in self._stated


class Shape(NamedTuple):
    """A shape with a label.

    Attributes:
        kind: rect, circle, text, or a line from (x, y) to (x + width, y + height).
        x: Its left edge.
        y: Its lower edge. y runs up.
        width: In the scene's units.
        height: About 1 looks best.
        label: The text in its middle.
        status: That of the opinion shown. Each status but plain has its own colours.
        note: Small print under the label.
        colour: The fill of a plain shape, as #rrggbb.
        agent: The name of the agent that it stands for, which a page marks while that is on show.
    """

    kind: Literal["rect", "circle", "text", "line"]
    x: float
    y: float
    width: float
    height: float
    label: str = ""
    status: Status = "plain"
    note: str = ""
    colour: str = ""
    agent: str = ""


@dataclass(frozen=True)
class Scene:
    """A picture of a world, described as shapes. A notebook draws it.

    Attributes:
        width: In units of the world's own choosing.
        height: In the same units.
        shapes: From back to front.
    """

    width: float
    height: float
    shapes: Sequence[Shape] = ()

    def to_json(self) -> dict[str, Any]:
        """The scene as the log stores it: lengths rounded, and defaults left out."""
        shapes = list(map(_shape_json, self.shapes))
        return {"width": _rounded(self.width), "height": _rounded(self.height), "shapes": shapes}

    def _repr_svg_(self) -> str:
        return notebook_display().scene_svg(self)


@cache
def notebook_display() -> Any:
    """The module that draws for notebooks, which pyproject.toml names as an entry point."""
    return entry_points(group="mesa_hunch.display")["notebook"].load()


def _shape_json(shape: Shape) -> dict[str, Any]:
    # Many agents stand in the same places, so the name is left out of the cache.
    fields = _shape_fields(*shape[:5], *map(str, shape[5:-1]))
    return fields | {"agent": str(shape.agent)} if shape.agent else dict(fields)


@lru_cache(maxsize=1 << 14)
def _shape_fields(kind: str, *rest: Any) -> dict[str, Any]:
    fields = zip(Shape._fields[:-1], (kind, *map(_rounded, rest[:4]), *rest[4:]), strict=True)
    return {name: value for name, value in fields if value != Shape._field_defaults.get(name)}


def _rounded(length: Any) -> float:
    return round(float(length), 4)
