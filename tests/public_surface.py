"""Describes the public surface as plain data, so that a later version can be held to it.

Run at a release, this file writes the fixture: `python tests/public_surface.py MODULE... > FILE`.
"""

import ast
import inspect
import json
import sys
import textwrap
from importlib import import_module


def parameters(function):
    """Each parameter as [name, kind, whether it is required]; None if there is no signature."""
    try:
        found = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    open_ended = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    return [
        [one.name, one.kind.name, one.default is one.empty and one.kind not in open_ended]
        for one in found
    ]


def members(cls):
    """The public members that the project's own classes give to this one."""
    names = set()
    for base in cls.__mro__:
        if base.__module__.startswith("mesa_hunch"):
            names |= {*vars(base), *inspect.get_annotations(base), *_set_on_self(base)}
    return {
        name: parameters(member) if inspect.isroutine(member := getattr(cls, name, None)) else None
        for name in sorted(names)
        if not name.startswith("_")
    }


def _set_on_self(cls):
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(cls)))
    except OSError:  # A generated class has no source.
        return []
    return [
        node.attr
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if isinstance(node.value, ast.Name) and node.value.id == "self"
    ]


def describe(thing):
    is_ours = str(getattr(thing, "__module__", "")).startswith("mesa_hunch")
    if inspect.isclass(thing) and is_ours:
        return {"parameters": parameters(thing), "members": members(thing)}
    return {"parameters": parameters(thing) if inspect.isroutine(thing) else None, "members": {}}


def commands():
    """Each command's flags, and its arguments in order."""
    from typer.main import get_command

    from mesa_hunch.ui.cli import app

    found, pending = {}, [("hunch", get_command(app))]
    while pending:
        name, command = pending.pop(0)
        spellings = [word for one in command.params for word in (*one.opts, *one.secondary_opts)]
        flags = [word for word in spellings if word.startswith("-")]
        found[name] = {"flags": flags, "arguments": len(spellings) - len(flags)}
        pending += [(f"{name} {key}", one) for key, one in getattr(command, "commands", {}).items()]
    return found


if __name__ == "__main__":
    names = {
        f"{module.__name__}:{name}": describe(getattr(module, name))
        for module in map(import_module, sys.argv[1:])
        for name in module.__all__
    }
    lines = [f" {json.dumps(key)}: {json.dumps(one)}" for key, one in (names | commands()).items()]
    print("{\n" + ",\n".join(lines) + "\n}")
