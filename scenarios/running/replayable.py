"""Copies and pickles a model by replaying it from its seed, since running plans are generators."""

from __future__ import annotations

import random
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import fields, is_dataclass
from hashlib import blake2b
from numbers import Number
from typing import Any, NamedTuple, Self

import mesa
import numpy as np
from mesa.discrete_space import Cell, DiscreteSpace

from ...agents import BDIAgent
from ...agents.desires import describe
from ...agents.roster import imposed_settings, imposing, is_collecting, roster_of
from ...reasoning.logic.formula import Formula
from ...worlds.base import BaseWorld
from .stepping import stepper

_DEEPEST = 6


class Recipe(NamedTuple):
    """The arguments that a model was made with, and the settings imposed on its agents."""

    arguments: tuple[Any, ...]
    keywords: dict[str, Any]
    imposed: Mapping[str, Any]


class Replayable:
    """A base class that lets `copy.deepcopy` and `pickle` work on a model with BDI agents.

    The copy is made anew from the same arguments and stepped as often, so it takes as long as
    the run so far. It is then compared with the original. If they differ, as when there was no
    seed or the model was changed from outside, `TypeError` says where.

    Example:
        >>> class Coin(Replayable, mesa.Model):
        ...     def step(self):
        ...         self.side = self.random.choice("HT")
        >>> coin = Coin(rng=1)
        >>> coin.step()
        >>> deepcopy(coin).side == coin.side
        True
    """

    _recipe: Recipe
    steps: int
    """How many steps the model has taken, as Mesa counts them."""

    def __new__(cls, *arguments: Any, **keywords: Any) -> Self:
        model = super().__new__(cls)
        # A generator that is given as `rng` moves on, so keep it as it is now.
        if "rng" in keywords:
            keywords["rng"] = deepcopy(keywords["rng"])
        model._recipe = Recipe(arguments, keywords, imposed_settings())
        return model

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        if is_collecting():
            return self  # A replay would collect again, and so copy again.
        recipe = deepcopy(self._recipe, memo)
        memo[id(self)] = copy = _replayed(type(self), recipe, self.steps, _fingerprint(self))
        vars(copy).update(deepcopy(_added(self, copy), memo))
        return copy

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        # Replay now as well, so that no pickle is written that cannot be read.
        fingerprint = _fingerprint(self)
        copy = _replayed(type(self), deepcopy(self._recipe), self.steps, fingerprint)
        return _replayed, (type(self), self._recipe, self.steps, fingerprint), _added(self, copy)

    def __setstate__(self, added: dict[str, Any]) -> None:
        vars(self).update(added)


def _added(model: Any, copy: Any) -> dict[str, Any]:
    """The attributes that were put on the model from outside."""
    return {name: value for name, value in _public(model).items() if name not in vars(copy)}


def _replayed(kind: type, recipe: Recipe, steps: int, fingerprint: dict[str, str]) -> Any:
    with imposing(recipe.imposed):
        copy = kind(*recipe.arguments, **recipe.keywords)
        take_step = stepper(copy)
        for _ in range(steps):
            take_step()
    for name, digest in _fingerprint(copy).items():
        if fingerprint.get(name) != digest:
            raise TypeError(
                f"this {kind.__name__} cannot be copied or pickled: a copy is replayed from the "
                f"seed, and the replay differs in {name}. That happens if the model has no seed, "
                "or if it, its code or its agents were changed other than by its own steps"
            )
    return copy


def _fingerprint(model: Any) -> dict[str, str]:
    """A digest of each part of the model that decides how it goes on."""
    if any(agent.mental_state.settings.deadline for agent in roster_of(model).agents):
        raise TypeError(
            f"this {type(model).__name__} cannot be copied or pickled: a copy is replayed from "
            "the seed, and a run with a deadline in seconds does not repeat"
        )
    parts: dict[str, Any] = {"its agents": [(type(one), one) for one in model.agents]}
    parts |= {f"model.{name}": value for name, value in _public(model).items()}
    parts["model.time"] = getattr(model, "time", None)
    for agent in model.agents:
        mind = _mind(agent) if isinstance(agent, BDIAgent) else None
        parts[f"agent {agent.unique_id}"] = [_public(agent), getattr(agent, "cell", None), mind]
    texts = {name: repr(_plain(value, _DEEPEST)) for name, value in parts.items()}
    return {name: blake2b(text.encode(), digest_size=8).hexdigest() for name, text in texts.items()}


def _public(thing: Any) -> dict[str, Any]:
    return {name: value for name, value in vars(thing).items() if not name.startswith("_")}


def _mind(agent: BDIAgent) -> list[Any]:
    state = agent.mental_state
    return [
        *(state.clock, state.alive, state.random, dict(state.settings), state.trust.levels()),
        *(list(state.beliefs), dict(state.values), state.post.in_transit(state.name)),
        [(str(desire), desire.priority, desire.deadline) for desire in state.desires],
        [[frame.label for frame in intention.stack] for intention in state.intentions],
        *map(describe, (state.journal.action, state.forced)),
    ]


def _plain(value: Any, depth: int) -> Any:
    """Data whose `repr` depends on neither addresses nor hash order."""
    if isinstance(value, str | bytes | Number | Formula | None):
        return value
    if isinstance(value, mesa.Agent):
        return "agent", value.unique_id
    if isinstance(value, type):
        return value.__name__
    if isinstance(value, Cell):
        return "cell", value.coordinate
    if isinstance(value, np.random.Generator):
        return value.bit_generator.state
    if isinstance(value, random.Random):
        return value.getstate()
    if isinstance(value, np.ndarray) and value.dtype != object:
        return value.shape, value.tobytes()
    if depth and (parts := _parts(value)) is not None:
        plain = [_plain(part, depth - 1) for part in parts]
        return sorted(map(repr, plain)) if isinstance(value, set | frozenset) else plain
    return type(value).__name__


def _parts(value: Any) -> list[Any] | None:
    if isinstance(value, Mapping):
        return list(value.items())
    if isinstance(value, list | tuple | set | frozenset | np.ndarray):
        return list(value)
    if isinstance(value, BaseWorld):
        streams = [one for one in vars(value).values() if isinstance(one, np.random.Generator)]
        settings = dict(getattr(value, "settings", {}))
        return [value.state, value.goal, dict(value.costs), settings, *streams]
    if isinstance(value, DiscreteSpace):
        return [layer.data for layer in getattr(value, "_mesa_property_layers", {}).values()]
    if is_dataclass(value) and not isinstance(value, type):
        return [getattr(value, field.name) for field in fields(value) if field.compare]
    return None
