"""Compiles the sampler and a world's moves with numba. Its cache is only a convenience."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit


def compiled(compile_it: Callable[..., Any], function: Callable[..., Any], *types: Any) -> Any:
    """The function as numba's decorator `compile_it` compiles it for these types.

    Only our own functions are cached. numba notices a change in the function's own file alone, so
    a user's could go stale when something that it calls or reads is changed.
    """

    def attempt(cache: bool) -> Any:
        return compile_it(*types, cache=cache, error_model="numpy")(function)

    if function.__module__.startswith("mesa_hunch."):
        # What goes wrong depends on the damage, or on why no folder can be written to.
        with suppress(Exception):
            return attempt(cache=True)
        with suppress(Exception):
            njit(cache=True)(function).recompile()  # This empties the function's cache.
            return attempt(cache=True)
    return attempt(cache=False)
