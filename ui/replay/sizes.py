"""The room that a run's pictures need for their text to be legible."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from ...worlds.scene import Scene
from ..drawing.style import smallest_text

_LEGIBLE_PIXELS = 10.1


def least_scale(scene: Scene) -> float:
    """The pixels for a unit of the scene at which its smallest text is legible."""
    return _LEGIBLE_PIXELS / smallest_text(scene)


@dataclass
class _Room:
    """What one picture needs over a run."""

    widths: Counter[float] = field(default_factory=Counter)
    height: float = 0
    pixels: float = 0
    """The width in which its text is legible at every step."""

    @property
    def usual_width(self) -> float:
        return max(self.widths, key=self.widths.__getitem__, default=0)


class Sizes:
    """The extent of each picture over a run, so that all share one steady scale.

    The style sheet works the scale out from these and the size of the window. The odd picture that
    is wider than usual is shrunk to fit, as far as its text allows.
    """

    def __init__(self) -> None:
        self._rooms: defaultdict[str, _Room] = defaultdict(_Room)
        self._least_scale = 0.0

    def add(self, slot: str, scene: Scene | None) -> None:
        if scene is not None:
            room, scale = self._rooms[slot], least_scale(scene)
            room.widths[scene.width] += 1
            room.height = max(room.height, scene.height)
            room.pixels = max(room.pixels, scene.width * scale)
            self._least_scale = max(self._least_scale, scale)

    def of_picture(self, slot: str) -> str:
        """CSS variables for one picture. Lengths without a unit are in the scene's."""
        room = self._rooms[slot]
        return (
            f"--width: {room.usual_width:.3f}; --height: {room.height:.3f}; "
            f"--legible: {room.pixels:.0f}px"
        )

    def of_stage(self) -> str:
        """CSS variables for the pictures together."""
        widths = [0.001, *(room.usual_width for room in self._rooms.values())]
        tallest = max([0.001, *(room.height for room in self._rooms.values())])
        return (
            f"--widths: {sum(widths):.3f}; --widest: {max(widths):.3f}; "
            f"--tallest: {tallest:.3f}; --least: {self._least_scale:.2f}px"
        )
