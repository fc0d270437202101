"""How a world's objects, such as cells and agents, stand as the arguments of atoms."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..reasoning.logic.formula import argument_text

Place = tuple[str, ...]
"""A cell or another object, as the arguments of an atom."""


def flattened(arguments: Iterable[Any]) -> list[Any]:
    """The arguments, with each cell or coordinate replaced by its numbers, and each agent."""
    flat: list[Any] = []
    for argument in arguments:
        place = getattr(argument, "coordinate", argument)
        if isinstance(place, (tuple, list)):
            flat += place
        elif isinstance(place, np.ndarray):
            flat += place.ravel().tolist()
        else:
            flat.append(getattr(place, "unique_id", place))
    return flat


def spelt(thing: Any) -> Place:
    """The arguments that one object puts in an atom."""
    return tuple(map(argument_text, flattened([thing])))
