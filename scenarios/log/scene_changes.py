"""A scene as its difference from the one before, since little of a large grid changes in a step."""

from __future__ import annotations

from dataclasses import dataclass

from ...reasoning.errors import InputError
from ...worlds.scene import Scene, Shape


@dataclass
class SceneChanges:
    """A scene whose shapes are `new` ones and stretches of the previous scene's.

    Each of `pieces` is a stretch's start and stop, then how many of the new shapes follow it.
    """

    new: Scene
    pieces: list[tuple[int, int, int]]

    def applied_to(self, previous: Scene | None) -> Scene:
        """The whole scene."""
        old, shapes, used = previous.shapes if previous else (), [], 0
        for start, stop, count in self.pieces:
            if not (0 <= start <= stop <= len(old) and 0 <= count <= len(self.new.shapes) - used):
                raise InputError("the log is damaged: a scene refers to shapes that are not there")
            shapes += [*old[start:stop], *self.new.shapes[used : used + count]]
            used += count
        return Scene(self.new.width, self.new.height, shapes)


def changes_between(previous: Scene, scene: Scene) -> SceneChanges:
    """What turns the previous scene into this one."""
    places = {shape: place for place, shape in enumerate(previous.shapes)}
    new: list[Shape] = []
    pieces = [[0, 0, 0]]
    for shape in scene.shapes:
        place, last = places.get(shape), pieces[-1]
        if place is None:
            new.append(shape)
            last[2] += 1
        elif place == last[1] and not last[2]:
            last[1] += 1
        else:
            pieces.append([place, place + 1, 0])
    return SceneChanges(Scene(scene.width, scene.height, new), [(a, b, c) for a, b, c in pieces])
