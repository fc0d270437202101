"""Arithmetic and the `math` functions, on doubles that behave as Java's do."""

from __future__ import annotations

import math
import operator
import statistics
from collections.abc import Callable
from typing import Any

import numpy as np

from .internal_actions import Failure, not_defined
from .syntax import InternalAction
from .terms import (
    Bindings,
    Function,
    ListTerm,
    Structure,
    Term,
    Var,
    is_ground,
    renamed,
    show,
    substitute,
    substitute_all,
)

AGENT = Var("agent")
"""Every plan's bindings begin with its agent under this key, for functions such as `.count`."""


def _ieee(exact: Callable[..., Any], fallback: np.ufunc) -> Callable[..., float]:
    """Where Python raises, a double has infinity or NaN."""

    def compute(*numbers: float) -> float:
        try:
            return float(exact(*numbers))
        except (ArithmeticError, ValueError):
            with np.errstate(all="ignore"):
                return float(fallback(*numbers))

    return compute


def whole(number: float) -> int:
    """Java's cast to an int."""
    return 0 if math.isnan(number) else int(max(-(2**31), min(number, 2**31 - 1)))


def _div(left: float, right: float) -> float:
    if not whole(right):
        raise Failure("arithmetic", f"{show(left)} div {show(right)} divides by zero")
    return float(int(whole(left) / whole(right)))


_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _ieee(operator.truediv, np.divide),
    "**": _ieee(math.pow, np.power),
    "mod": _ieee(math.fmod, np.fmod),
    "div": _div,
}


class Arithmetic(Function):
    """A sum, product or the like. It stays as written while an operand is unbound."""

    __slots__ = ()

    def substituted(self, bindings: Bindings) -> Term:
        args = self.args
        left, right = args if len(args) == 2 else (0.0, args[0])
        if type(left) is not float:
            left = substitute(left, bindings)
        if type(right) is not float:
            right = substitute(right, bindings)
        if type(left) is float and type(right) is float:
            return _OPERATORS[self.functor](left, right)
        if all(isinstance(one, float | Var | Function) for one in (left, right)):
            return Arithmetic(self.functor, (left, right)[-len(args) :])
        if agent := bindings.get(AGENT):
            agent.warn(f"{self} is not a number, since it is {show(left)} and {show(right)}")
        return math.nan

    def __repr__(self) -> str:
        *left, right = map(show, self.args)
        sign = f" {self.functor} " if self.functor.isalpha() else self.functor
        return f"({''.join(left)}{sign}{right})"


def _numbers(term: ListTerm) -> list[float]:
    return [item for item in term.items if type(item) is float]


def _mean(term: ListTerm) -> float:
    return sum(_numbers(term)) / len(_numbers(term))


def length(term: Term) -> float | None:
    if type(term) is str:
        return float(len(term))
    return float(term.size) if type(term) is ListTerm else None


_PURE: dict[tuple[str, int], Callable[..., Any]] = {
    ("math.pi", 0): lambda: math.pi,
    ("math.e", 0): lambda: math.e,
    ("math.abs", 1): math.fabs,
    ("math.round", 1): _ieee(lambda number: math.floor(number + 0.5), np.floor),
    ("math.floor", 1): _ieee(math.floor, np.floor),
    ("math.ceil", 1): _ieee(math.ceil, np.ceil),
    ("math.sqrt", 1): _ieee(math.sqrt, np.sqrt),
    ("math.log", 1): _ieee(math.log, np.log),
    ("math.sin", 1): _ieee(math.sin, np.sin),
    ("math.cos", 1): _ieee(math.cos, np.cos),
    ("math.tan", 1): _ieee(math.tan, np.tan),
    ("math.asin", 1): _ieee(math.asin, np.arcsin),
    ("math.acos", 1): _ieee(math.acos, np.arccos),
    ("math.atan", 1): math.atan,
    ("math.max", 2): lambda one, other: max(+one, +other),
    ("math.min", 2): lambda one, other: min(+one, +other),
    ("math.max", 1): lambda term: max(_numbers(term), default=-math.inf),
    ("math.min", 1): lambda term: min(_numbers(term), default=math.inf),
    ("math.sum", 1): lambda term: sum(_numbers(term)),
    ("math.mean", 1): _mean,
    ("math.average", 1): lambda term: _mean(term) if _numbers(term) else math.nan,
    ("math.median", 1): lambda term: statistics.median(+item for item in term.items),
    ("math.std_dev", 1): lambda term: statistics.stdev(_numbers(term)),
    (".length", 1): length,
}


def _count(agent: Any, bindings: Bindings, formula: Term) -> float:
    return sum(1 for _ in agent.solver.solutions(formula, bindings))


_OF_THE_AGENT: dict[tuple[str, int], Callable[..., Any]] = {
    (".count", 1): _count,
    ("math.random", 0): lambda agent, _: agent.random.double(),
    ("math.random", 1): lambda agent, _, scale: agent.random.double() * scale,
    ("system.time", 0): lambda agent, _: math.floor(agent.clock.now),
}

FUNCTIONS = _PURE.keys() | _OF_THE_AGENT.keys()


def _registered(agent: Any, call: Function) -> Term:
    """The value of a function that `register_function` has tied to a predicate."""
    if (predicate := agent.functions.get(call.functor)) is None:
        if call.args:
            raise Failure("ia_failed", not_defined(call.functor))
        return Structure(call.functor)  # A name with a dot in it, such as notes.txt.
    kind = InternalAction if "." in predicate else Structure
    result, bindings = Var(), agent.new_bindings()
    agent.solver.holds(kind(predicate, (*renamed(call).args, result)), bindings)
    if type(value := substitute(result, bindings)) is not float:
        raise Failure("arithmetic", f"{predicate} gives no number for {call}")
    return value


class Call(Function):
    """A function such as `math.abs(X)`. It stays as written while it has no value."""

    __slots__ = ()

    def substituted(self, bindings: Bindings) -> Term:
        key, agent = (self.functor, len(self.args)), bindings.get(AGENT)
        args = substitute_all(self.args, bindings)
        call = Call(self.functor, args)
        if key not in FUNCTIONS:
            return _registered(agent, call) if agent else call
        if not (all(map(is_ground, args)) or self.functor in (".count", ".length")):
            return call
        try:
            if key in _PURE:
                return float(_PURE[key](*args))
            return float(_OF_THE_AGENT[key](agent, bindings, *args)) if agent else call
        except (TypeError, AttributeError, ZeroDivisionError, statistics.StatisticsError):
            if agent:
                agent.warn(f"{call} has no value")
            return call
