"""model.toml: how a user's model was made, so that it can be made again."""

from __future__ import annotations

import ast
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from inspect import signature
from pathlib import Path
from typing import Any

import mesa
import tomli_w
from pydantic import ValidationError

from ...agents.roster import imposed_settings, roster_of
from ...reasoning.errors import InputError
from ...reasoning.names import name_of
from ...worlds.environment.world import seed_of
from ...worlds.settings import NONE
from ..log.schema import MODEL_FORMAT
from .files import package_versions, read_toml
from .own_models import ModelSpec, load_model
from .schema import Change

MODEL_FILE = "model.toml"
_MESAS_OWN = ("running", "steps", "agent_id_counter")
_PLAIN = (str, int, float, bool)
_LONGEST_ARGUMENT = 10_000


def spec_of(model: mesa.Model) -> ModelSpec:
    """The spec of a model that its user has made, as far as that can be told."""
    kind, given = type(model), dict(roster_of(model).arguments or {})
    for name, parameter in signature(kind.__init__).parameters.items():
        if name in ("rng", "seed", "simulator") or given.get(name) is parameter.default:
            given.pop(name, None)
    given = {name: one for name, one in given.items() if name not in ("rng", "seed", "simulator")}
    spec = load_model(kind)
    return replace(spec, parameters=given, agent=dict(imposed_settings()), seed=seed_of(model))


def model_toml(model: mesa.Model, spec: ModelSpec) -> str:
    """The file's text. Arguments are written as Python's literals, since TOML lacks tuples."""
    kind = type(model)
    arguments = {name: _literal(value) for name, value in spec.parameters.items()}
    metrics = {name: one for name, one in (spec.metrics or {}).items() if isinstance(one, str)}
    known = {
        "format": MODEL_FORMAT,
        "model": spec.kind
        if isinstance(spec.kind, str)
        else f"{kind.__module__}:{kind.__qualname__}",
        "code_folder": spec.code_folder,
        "seed": spec.seed,
        "steps": spec.steps,
        "follow": spec.follow if isinstance(spec.follow, int) or spec.follow == "all" else None,
        "not_saved": [name for name, text in arguments.items() if text is None] or None,
        "arguments": {name: text for name, text in arguments.items() if text is not None},
        "metrics": None if spec.metrics is None else metrics,
        "attributes": plain_attributes(model),
        "agent": {
            key: NONE if value is None else value if type(value) in _PLAIN else name_of(value)
            for key, value in spec.agent.items()
        },
        "changes": [change.model_dump(exclude_none=True) for change in spec.changes] or None,
        "versions": package_versions(),
    }
    return tomli_w.dumps({key: value for key, value in known.items() if value is not None})


def plain_attributes(model: Any) -> dict[str, Any]:
    """The model's own numbers, truth values and texts."""
    return {
        name: value
        for name, value in vars(model).items()
        if name[0] != "_" and name not in _MESAS_OWN and type(value) in _PLAIN
    }


def read_model_file(path: Path) -> ModelSpec:
    """The spec that makes the model again."""
    data = read_toml(path)
    if "arguments" not in data:
        raise InputError("this run is from a release that kept no model's arguments", path)
    if lost := data.get("not_saved"):
        cause = f"the model was given {lost!s:.100}, which cannot be written down"
        raise InputError(f"{cause}: give its class only numbers, texts and lists of those", path)
    try:
        name = data["model"]
        if "<locals>" in name or (name.startswith("__main__:") and not _is_in_main(name)):
            raise InputError(f"{name} cannot be imported: define the class in a module", path)
        spec = ModelSpec(
            name,
            data.get("code_folder"),
            {key: ast.literal_eval(text) for key, text in data["arguments"].items()},
            follow=data.get("follow"),
            metrics=data.get("metrics"),
            changes=tuple(map(Change.model_validate, data.get("changes", ()))),
        )
        agent = {f"agent.{key}": value for key, value in data["agent"].items()}
        return spec.changed({"seed": data["seed"], "steps": data["steps"], **agent})
    except InputError as error:
        raise (error if error.file else error.at(path)) from error.__cause__
    except (ValidationError, ValueError, SyntaxError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"the file is damaged: {error!r:.200}", path) from None


def _is_in_main(name: str) -> bool:
    """A class of a script or a notebook is there for as long as that runs."""
    return hasattr(sys.modules["__main__"], name.partition(":")[2])


def _literal(value: Any) -> str | None:
    value = _native(value)
    with suppress(ValueError, SyntaxError, TypeError, RecursionError):
        if len(text := repr(value)) <= _LONGEST_ARGUMENT and ast.literal_eval(text) == value:
            return None if isinstance(value, set) else text
    return None


def _native(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_native, value))
    if isinstance(value, Path):
        return str(value.resolve())
    if isinstance(value, Mapping):
        return {key: _native(one) for key, one in value.items()}
    return value.item() if getattr(value, "shape", None) == () else value
