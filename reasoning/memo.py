"""A cache for the cheap functions that every agent calls many times in each step."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class _Memo(dict[K, V]):
    __slots__ = ("_function", "_most")

    def __init__(self, function: Callable[[K], V], most: int) -> None:
        self._function, self._most = function, most

    def __missing__(self, key: K) -> V:
        if len(self) >= self._most:
            self.clear()
        self[key] = value = self._function(key)
        return value


def memoised(function: Callable[[K], V], most: int = 1 << 16) -> Callable[[K], V]:
    """The function, with up to `most` results kept. It is quicker than `lru_cache`: no order."""
    return _Memo(function, most).__getitem__
