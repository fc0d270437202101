"""Finds the public names, for the API reference and for the test that they are documented."""

import ast
import inspect
from functools import cache
from importlib import import_module
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LAYERS = ("reasoning", "worlds", "agents", "scenarios", "ui")


@cache
def sources():
    """The text of each module, by its name."""
    found = {}
    for path in (path for layer in LAYERS for path in sorted((ROOT / layer).glob("**/*.py"))):
        parts = path.relative_to(ROOT).with_suffix("").parts
        name = ".".join(["mesa_hunch", *parts]).removesuffix(".__init__")
        found[name] = path.read_text(encoding="utf-8")
    return found


def public_modules():
    """The modules that have an `__all__`, layer by layer."""
    names = [name for name, text in sources().items() if "__all__ = " in text]
    return sorted(names, key=lambda name: (LAYERS.index(name.split(".")[1]), name))


def is_constant(thing):
    """Whether the thing is data or a type alias, and so cannot carry a docstring of its own."""
    is_ours = str(getattr(thing, "__module__", "")).startswith("mesa_hunch")
    return not (is_ours and callable(thing) and hasattr(thing, "__qualname__"))


def constant_docstring(module, name):
    """The string below the assignment that defines a constant of this module, or None."""
    for home, text in sources().items():
        if home.startswith(".".join(module.split(".")[:2])) and f"\n{name}" in text:
            docstring = assignment_docstrings(ast.parse(text)).get(name)
            if docstring and getattr(import_module(home), name) is getattr(
                import_module(module), name
            ):
                return docstring
    return None


def assignment_docstrings(scope):
    """The strings that stand below assignments in a module or a class, by the name assigned."""
    found = {}
    for statement, following in pairwise(scope.body):
        match statement, following:
            case (
                ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)),
                ast.Expr(value=ast.Constant(value=str(text))),
            ):
                found[name] = inspect.cleandoc(text)
    return found
