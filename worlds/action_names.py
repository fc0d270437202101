"""Finds a world's actions by the names that logs and AgentSpeak programs call them."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Sequence
from dataclasses import is_dataclass
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from ..reasoning.errors import InputError
from .actions import Action

_adapter = cache(TypeAdapter)


def action_named(world_class: type, name: str, arguments: Sequence[Any], written: str) -> Action:
    """The action of this name with these arguments. An error quotes how it was written."""
    kinds = _action_types(world_class)
    if (kind := kinds.get(name.lower())) is None:
        usages = ", ".join(map(_usage, kinds.values()))
        raise InputError(f"{written!r:.60} is not an action of this world, which has {usages}")
    try:
        return _adapter(kind).validate_python(inspect.signature(kind).bind(*arguments).arguments)
    except (TypeError, ValidationError):
        raise InputError(f"{written!r:.60} does not have the form {_usage(kind)}") from None


def _action_types(world_class: type) -> dict[str, Any]:
    """The actions that the modules of the world's class and its bases define or import."""
    modules = [sys.modules[kind.__module__] for kind in reversed(world_class.__mro__)]
    return {
        kind.__name__.lower(): kind
        for module in modules
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, Action) and is_dataclass(kind)
    }


def _usage(kind: Any) -> str:
    parameters = inspect.signature(kind).parameters.values()
    needed = [one.name.upper() for one in parameters if one.default is one.empty]
    return f"{kind.__name__.lower()}({','.join(needed)})"
