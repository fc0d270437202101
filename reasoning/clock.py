"""A clock for logs and deadlines that stands still during set-up.

Set-up is what is done once from the laws alone: compiling them and the sampler, and drawing the
first states. Which question happens to need it first says nothing about that question.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from threading import local
from time import perf_counter


class _Setup(local):
    seconds = 0.0
    is_under_way = False


_setup = _Setup()


@contextmanager
def setting_up() -> Iterator[None]:
    """Stop the clock for what is done within this."""
    if _setup.is_under_way:
        yield
        return
    _setup.is_under_way, started = True, perf_counter()
    try:
        yield
    finally:
        _setup.is_under_way = False
        _setup.seconds += perf_counter() - started


def setup_seconds() -> float:
    """The time that this thread has spent on set-up."""
    return _setup.seconds


def now() -> float:
    """Seconds from an arbitrary start, without those of set-up."""
    return perf_counter() - _setup.seconds
