"""The room that a run's pictures need for their text to be legible."""

from __future__ import annotations

from ...worlds.scene import Scene
from ..drawing.style import smallest_text

_LEGIBLE_PIXELS = 10.05


class Sizes:
    """The largest extent of each picture over a run, so that all share one steady scale.

    The style sheet works the scale out from these and the size of the window.
    """

    def __init__(self) -> None:
        self._extents: dict[str, tuple[float, float]] = {}
        self._least_scale = 0.0

    def add(self, slot: str, scene: Scene | None) -> None:
        if scene is not None:
            width, height = self._extents.get(slot, (0, 0))
            self._extents[slot] = max(width, scene.width), max(height, scene.height)
            self._least_scale = max(self._least_scale, _LEGIBLE_PIXELS / smallest_text(scene))

    def of_picture(self, slot: str) -> str:
        """CSS variables for one picture, in the scene's units."""
        width, height = self._extents.get(slot, (0, 0))
        return f"--width: {width:.3f}; --height: {height:.3f}"

    def of_stage(self) -> str:
        """CSS variables for the pictures together."""
        widths, heights = zip((0.001, 0.001), *self._extents.values(), strict=True)
        return (
            f"--widths: {sum(widths):.3f}; --widest: {max(widths):.3f}; "
            f"--tallest: {max(heights):.3f}; --least: {self._least_scale:.2f}px"
        )
