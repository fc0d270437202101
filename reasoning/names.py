"""Finds things by name: a built-in one, or a user's own by import path."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from .errors import InputError, blamed


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of an error message: the nearest known name, or else all of them."""
    names = list(known)
    nearest = get_close_matches(name.lower(), names, n=1)
    return f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(names)}"


def listed(names: Iterable[object], most: int = 5) -> str:
    """The first few names, for a message."""
    texts = list(map(str, names))
    return ", ".join(texts[:most]) + (", ..." if len(texts) > most else "")


def resolve(what: str, choice: Any, built_in: Mapping[str, Any]) -> Any:
    """The built-in with this name, or the object at `module:name`. An object is its own answer."""
    if not isinstance(choice, str):
        return choice
    if choice in built_in:
        return built_in[choice]
    module, colon, attribute = choice.partition(":")
    if not colon:
        hint = suggestion(choice, built_in) if built_in else "write it as module:name"
        raise InputError(f"unknown {what} {choice!r}: {hint}")
    try:
        return getattr(importlib.import_module(module), attribute)
    except (Exception, SystemExit) as error:
        ours = Path(__file__).parent, Path(importlib.__file__).parent
        raise blamed(f"cannot import the {what} {choice!r}:", error, *ours) from error


@contextmanager
def importing_from(folder: str | None) -> Iterator[None]:
    """Let import paths reach this folder and the working one, after all the others."""
    added = [place for place in (folder, str(Path.cwd())) if place and place not in sys.path]
    sys.path += added
    try:
        yield
    finally:
        sys.path[:] = [place for place in sys.path if place not in added]


@cache
def with_defaults(kind: type, base: type) -> Any:
    """A user's own class, with the base class behind it for whatever it leaves out."""
    if issubclass(kind, base):
        return kind
    return type(kind.__name__, (kind, base), {"__module__": kind.__module__})


def name_of(choice: Any) -> str:
    """What to call a choice that was given as a name, a class or an object."""
    return choice if isinstance(choice, str) else getattr(choice, "__name__", type(choice).__name__)
