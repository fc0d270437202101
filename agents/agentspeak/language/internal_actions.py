"""The table of internal actions, and the ways to add one."""

from __future__ import annotations

import inspect
import os
import runpy
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, get_args, get_type_hints

import numpy as np

from ....reasoning.errors import InputError, blamed
from .syntax import FALSE, TRUE, Atom
from .terms import Bindings, ListTerm, Structure, Term, show, substitute_all
from .unification import undo, unify

F = TypeVar("F", bound=Callable[..., Any])

SUSPENDED = object()
"""An action's result when it has put its intention aside, to be resumed by something else."""

_MANY = 10_000


class Failure(Exception):
    """A formula failed. The annotations say why, and go on the event for its failure plan.

    Args:
        error: The name in `error(...)`.
        message: The text in `error_msg(...)`.
        *annots: Any other annotations.
    """

    def __init__(self, error: str, message: str = "", *annots: Term) -> None:
        super().__init__(f"{error}: {message}" if message else error)
        self.error = error
        self.annots = (
            Structure("error", (Atom(error),)),
            Structure("error_msg", (message,)),
            *annots,
        )


class Runaway(InputError):
    """A program has met one of the stated limits."""


class Definition(NamedTuple):
    """An internal action: `run(agent, bindings, *args)` returns a truth value or its solutions."""

    name: str
    run: Callable[..., Any]
    arities: range
    types: tuple[tuple[int, Any], ...] = ()
    """The position and class of each argument that must be of one."""
    raw: bool = False
    """It takes its arguments as written, since some are formulas for it to solve."""
    in_context: bool = True

    def __call__(self, agent: Any, bindings: Bindings, args: tuple[Term, ...]) -> Any:
        name, run, arities, types, raw, _ = self
        if not raw:
            args = substitute_all(args, bindings)
        if len(args) not in arities:
            raise Failure("wrong_arguments", f"{name} cannot take {len(args)} arguments")
        for place, kind in types:
            if place < len(args) and not isinstance(args[place], kind):
                given = f"argument {place + 1} of {name} is {show(args[place])}"
                raise Failure("wrong_arguments", f"{given}, and must be {_in_words(kind)}")
        return run(agent, bindings, *args)


class _Actions(dict[str, Definition]):
    """An action that is not defined fails when it is reached, as in Jason."""

    def __missing__(self, name: str) -> Definition:
        def run(*_: Any) -> None:
            raise Failure("ia_failed", not_defined(name))

        return Definition(name, run, range(_MANY), raw=True)


def not_defined(name: str) -> str:
    if name.startswith("."):
        return f"the internal action {name} is not supported"
    file = name.rpartition(".")[0].replace(".", "/") + ".py"
    return f"{name} would be a Java class: define it with @internal_action in {file}"


ACTIONS = _Actions()
_LOADED: dict[str, tuple[Path, int]] = {}


def _in_words(kind: Any) -> str:
    words = {float: "a number", str: "a string", ListTerm: "a list", Structure: "a literal"}
    kinds = [one for one in get_args(kind) or (kind,) if one is not type(None)]
    return " or ".join(words.get(one, f"a {one.__name__.lower()}") for one in kinds)


def _signature(function: Callable[..., Any], skip: int) -> tuple[range, tuple[Any, ...]]:
    """How many terms a function takes after its first parameters, and their annotated classes."""
    hints = get_type_hints(function)
    parameters = list(inspect.signature(function).parameters.values())[skip:]
    plain = [one for one in parameters if one.kind is one.POSITIONAL_OR_KEYWORD]
    most = _MANY if any(one.kind is one.VAR_POSITIONAL for one in parameters) else len(plain)
    kinds = [hints.get(one.name, Any) for one in plain]
    types = tuple((place, kind) for place, kind in enumerate(kinds) if kind is not Any)
    return range(sum(one.default is one.empty for one in plain), most + 1), types


def action(*names: str, raw: bool = False, in_context: bool = True) -> Callable[[F], F]:
    """Define `run(agent, bindings, *args)`, whose annotations say what its arguments must be."""

    def define(run: F) -> F:
        for name in names:
            ACTIONS[name] = Definition(name, run, *_signature(run, 2), raw, in_context)
        return run

    return define


def computes(name: str) -> Callable[[F], F]:
    """Define an action whose last argument is a function of the others, or each that it yields."""

    def define(function: F) -> F:
        def run(agent: Any, bindings: Bindings, *args: Term) -> Any:
            value = function(*args[:-1])
            values = value if isinstance(value, Iterator) else () if value is None else (value,)
            return each(args[-1], values, bindings)

        arities, types = _signature(function, 0)
        ACTIONS[name] = Definition(name, run, range(arities.start + 1, arities.stop + 1), types)
        return function

    return define


def each(pattern: Term, values: Iterable[Term], bindings: Bindings) -> Iterator[bool]:
    """One solution for each value that unifies with the pattern."""
    size = len(bindings)
    for value in values:
        if unify(pattern, value, bindings):
            yield True
            undo(bindings, size)


def internal_action(name: str) -> Callable[[F], F]:
    """Make a Python function an internal action of every program that is read afterwards.

    It is given whole numbers as `int`, other numbers as `float`, strings and atoms as `str`, lists
    as `list`, and any other term as it is. If the call has one more argument than the function
    needs, that is unified with what it returns, or with each value that it yields. Otherwise the
    action fails if it returns False. A keyword-only parameter `agent` gets the caller's name.

    Args:
        name: As programs write it, with a dot: `.distance` or `grid.distance`. A program
            that calls `grid.distance` loads the file grid.py beside it, if there is one.

    Returns:
        A decorator, which returns the function unchanged.

    Example:
        >>> @internal_action("grid.distance")
        ... def distance(x1, y1, x2, y2):  # grid.distance(0, 0, 3, 4, D) gives D = 7
        ...     return abs(x1 - x2) + abs(y1 - y2)
    """
    if not isinstance(name, str) or "." not in name:
        raise InputError('an internal action needs a name with a dot: @internal_action(".name")')

    def define(function: F) -> F:
        parameters = inspect.signature(function).parameters
        needed = [one for one in parameters.values() if one.kind is one.POSITIONAL_OR_KEYWORD]
        variadic = any(one.kind is one.VAR_POSITIONAL for one in parameters.values())
        wants_agent = "agent" in parameters and parameters["agent"] not in needed

        def run(agent: Any, bindings: Bindings, *args: Term) -> Iterator[bool]:
            given = args if variadic else args[: len(needed)]
            keywords = {"agent": agent.name} if wants_agent else {}
            try:
                value = function(*map(to_python, given), **keywords)
                values = value if isinstance(value, Iterator) else (value,)
                if len(given) < len(args):
                    found = (to_term(one) for one in values if one is not None)
                    yield from each(args[-1], found, bindings)
                else:
                    yield from (True for one in values if one is None or one)
            except Failure:
                raise
            except Exception as error:
                raise blamed(f"{name} raised", error, Path(__file__).parent) from error

        most = _MANY if variadic else len(needed) + 1
        ACTIONS[name] = Definition(name, run, range(len(needed), most + 1))
        return function

    return define


def actions_file(package: str, folder: Path) -> Path | None:
    path = folder / (package.replace(".", "/") + ".py")
    return path if package and package[0] != "." and os.path.isfile(path) else None


def load_actions(name: str, folder: Path) -> None:
    """Run the file beside a program that should define an action: grid.py for `grid.distance`."""
    package = name.rpartition(".")[0]
    if (path := actions_file(package, folder.resolve())) is None:
        return
    version = path, path.stat().st_mtime_ns
    if _LOADED.get(package) != version:
        try:
            runpy.run_path(str(path), run_name=package)
        except Exception as error:
            raise blamed(f"{path.name} raised", error, Path(__file__).parent) from error
        _LOADED[package] = version


def to_python(term: Term) -> Any:
    if type(term) is float:
        return int(term) if term.is_integer() else term
    if type(term) is ListTerm and term.tail is None:
        return [to_python(item) for item in term.items]
    if isinstance(term, Structure) and not term.args:
        return {"true": True, "false": False}.get(term.functor, term.functor)
    return term


def to_term(value: Any) -> Term:
    """Text becomes an atom if it could be written as one, and otherwise a string."""
    if isinstance(value, bool | np.bool_):
        return TRUE if value else FALSE
    if isinstance(value, int | float | np.number):
        return float(value)  # pyright: ignore[reportArgumentType]
    if isinstance(value, str):
        is_name = value.isascii() and value.isidentifier() and value[0].islower()
        return Atom(str(value)) if is_name else str(value)
    if isinstance(value, list | tuple | np.ndarray):
        return ListTerm(map(to_term, value))
    if hasattr(value, "ground"):
        return value
    raise InputError(f"a {type(value).__name__} is not a number, a string, a list or a term")
