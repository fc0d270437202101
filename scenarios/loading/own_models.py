"""Finds a user's own Mesa model by its class or its name, and builds it with a run's settings."""

from __future__ import annotations

import inspect
import re
import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field, replace
from importlib import import_module
from os import PathLike
from pathlib import Path
from types import MethodType
from typing import Any

import mesa

from ...agents.roster import imposing
from ...agents.settings import AgentSettings, read_settings
from ...agents.strategies.answerer import choose
from ...reasoning.errors import InputError, about, blamed, whole_number
from ...reasoning.names import importing_from, suggestion
from .schema import Change

DEFAULT_STEPS = 100
PROJECT_STEPS = 1_000

_NAME_OF_MODEL = re.compile(r"(?P<file>.+\.py)(?::(?P<own>\w+))?|[\w.]{2,}:\w+")
_SEED_KEYS = ("rng", "seed")


@dataclass(frozen=True)
class ModelSpec:
    """All that decides a run of a user's model. Get one from `load_model`.

    Attributes:
        kind: The class or, if it can be imported, its `module:name`. Or a Jason project's file.
        code_folder: Where that module is looked for, besides the working folder.
        parameters: Keywords for the class.
        agent: Settings that are imposed on every BDI agent.
        follow: Whom a saved run followed.
        metrics: The figures that a saved run logged, by name.
        changes: What `hunch fork` changes in the middle of the run.
    """

    kind: type | str
    code_folder: str | None = None
    parameters: Mapping[str, Any] = field(default_factory=dict)
    agent: Mapping[str, Any] = field(default_factory=dict)
    steps: int = DEFAULT_STEPS
    seed: int = 0
    follow: Any = None
    metrics: Mapping[str, Any] | None = None
    changes: tuple[Change, ...] = ()

    @property
    def name(self) -> str:
        """The name of the class, or of the project."""
        if is_project(self.kind):
            return Path(str(self.kind)).stem
        return self.kind.rpartition(":")[2] if isinstance(self.kind, str) else self.kind.__name__

    def named_code(self) -> list[Any]:
        """Each choice that may be a user's own code."""
        code = [one for one in self.parameters.values() if callable(one) or isinstance(one, str)]
        if is_project(self.kind):
            code = [_as_import(one) if one is self.parameters.get("env") else one for one in code]
        return [self.kind, *self.agent.values(), *code]

    def in_force(self) -> AbstractContextManager[Any]:
        """Build and step the model in this block, so that later births get the settings too."""
        stack = ExitStack()
        stack.enter_context(importing_from(self.code_folder))
        stack.enter_context(imposing(self.agent))
        return stack

    def build(self) -> mesa.Model:
        """A new model. Call it while this is `in_force`."""
        kind, known = self._class(), self._signature().parameters
        keywords: dict[str, Any] = {
            "seed" if "seed" in known and "rng" not in known else "rng": self.seed
        }
        if is_project(self.kind):
            keywords["project"] = self.kind
        if "simulator" in known and "simulator" not in self.parameters:
            keywords |= _simulator_for(known["simulator"])
        try:
            self._signature().bind(**self.parameters, **keywords)
        except TypeError as error:
            unseeded = "'rng'" in str(error)
            hint = "let it take rng=None, and pass that to super().__init__" if unseeded else ""
            cause = f"{self.name} cannot be made: {error}: {hint or 'give it among the settings'}"
            raise InputError(cause) from None
        return kind(**self.parameters, **keywords)

    def changed(self, settings: Mapping[str, Any]) -> ModelSpec:
        """A copy with these settings: `seed`, `steps`, the model's parameters or agents' keys."""
        own, tables = {}, {"model": dict(self.parameters), "agent": dict(self.agent)}
        for key, value in settings.items():
            table, name = self.full_key(key)
            tables.get(table, own)[name] = value
        read_settings(tables["agent"])
        with importing_from(self.code_folder):
            for part in ("strategy", "reasoner", "guesser"):
                if part in tables["agent"]:
                    with about(part):
                        choose(part, tables["agent"][part])
        for name, least in (("seed", 0), ("steps", 1)):
            if name in own:
                own[name] = whole_number(name, own[name], least)
        env = tables["model"].get("env")
        if is_project(self.kind) and isinstance(env, str | PathLike) and ".py" in str(env):
            from ...agents.agentspeak.projects.model import locate

            tables["model"]["env"] = env = locate(str(env), Path(str(self.kind)).parent)
            own["code_folder"] = str(Path(env).parent)
        return replace(self, parameters=tables["model"], agent=tables["agent"], **own)

    def defaults(self) -> dict[str, Any]:
        """The parameters that can be set by name, each with its value here or else its default."""
        known = self._signature().parameters.values()
        return {
            one.name: self.parameters.get(one.name, "" if one.default is one.empty else one.default)
            for one in known
            if one.kind not in (one.VAR_KEYWORD, one.VAR_POSITIONAL)
            and one.name not in (*_SEED_KEYS, "simulator", "project")
        }

    def full_key(self, key: str) -> tuple[str, str]:
        """A key's table ("model", "agent" or "") and name. The model's parameters come first."""
        table, _, name = key.replace("-", "_").rpartition(".")
        known = self._signature().parameters.values()
        named = [one.name for one in known if one.kind not in (one.VAR_KEYWORD, one.VAR_POSITIONAL)]
        if name in _SEED_KEYS or (name == "steps" and not table):
            return "", "steps" if name == "steps" else "seed"
        if table in ("", "model") and name in named:
            return "model", name
        if table in ("", "agent") and name in AgentSettings.model_fields:
            return "agent", name
        if table in ("", "model") and any(one.kind is one.VAR_KEYWORD for one in known):
            return "model", name
        hint = suggestion(name, [*named, "steps", *AgentSettings.model_fields])
        raise InputError(f"{key}: neither {self.name} nor an agent has this key: {hint}")

    def _class(self) -> type:
        if not isinstance(self.kind, str):
            return self.kind
        if is_project(self.kind):
            from ...agents.agentspeak.projects.model import JasonProject

            return JasonProject
        module = _imported(self.kind.partition(":")[0], self.code_folder)
        found = getattr(module, self.name, None)
        if not (isinstance(found, type) and issubclass(found, mesa.Model)):
            hint = (
                suggestion(self.name, _models_in(module)) if _models_in(module) else "it has none"
            )
            raise InputError(f"{module.__name__} has no Mesa model named {self.name!r}: {hint}")
        return found

    def _signature(self) -> inspect.Signature:
        # A base class such as Replayable has a __new__ that takes anything.
        return inspect.signature(MethodType(self._class().__init__, self))


def is_project(source: object) -> bool:
    """Whether this is the path of a Jason project, or of one agent's program."""
    return isinstance(source, str | PathLike) and str(source).lower().endswith((".mas2j", ".asl"))


def is_model(source: object) -> bool:
    """Whether this stands for a model: a class, `file.py:Class`, `module:Class` or a project."""
    if isinstance(source, str | PathLike):
        return is_project(source) or bool(_NAME_OF_MODEL.fullmatch(str(source)))
    return isinstance(source, type | mesa.Model)


def load_model(source: Any, code_folder: str | None = None) -> ModelSpec:
    """The spec of what `is_model` accepts. A file with only one model need not name it."""
    if isinstance(source, mesa.Model):
        raise InputError(f"give the class, {type(source).__name__}, so that each run can make one")
    if isinstance(source, type):
        if not issubclass(source, mesa.Model):
            raise InputError(f"{source.__name__} is not a Mesa model")
        return _by_name(source) or ModelSpec(source)
    if is_project(source):
        if not (path := Path(code_folder or ".", source)).is_file():
            raise InputError("no such file", path)
        return ModelSpec(str(path.resolve()), str(path.resolve().parent), steps=PROJECT_STEPS)
    found = _NAME_OF_MODEL.fullmatch(str(source))
    if found is None:
        raise InputError(f"model: expected file.py:Class or module:Class; got {source!r:.60}")
    if found["file"] is None:
        return ModelSpec(str(source), code_folder)
    path = Path(code_folder or ".", found["file"])
    if not path.is_file():
        raise InputError("no such file", path)
    folder = str(path.resolve().parent)
    module = _imported(path.stem, folder)
    if Path(getattr(module, "__file__", None) or "").resolve() != path.resolve():
        raise InputError(f"another module is named {path.stem} too: rename this file", path)
    names = [found["own"]] if found["own"] else _models_in(module)
    if len(names) != 1:
        choice = f"write {path.name}:{' or :'.join(names)}" if names else "it defines no Mesa model"
        raise InputError(f"cannot tell which model to run: {choice}", path)
    return ModelSpec(f"{path.stem}:{names[0]}", folder)


def _as_import(env: Any) -> Any:
    """`folder/house.py:House` is `house:House`, in the spec's `code_folder`."""
    stem, is_file, name = env.rpartition(".py") if isinstance(env, str) else ("", "", "")
    return f"{Path(stem).name}:{name[1:]}" if is_file else env


def _simulator_for(parameter: inspect.Parameter) -> dict[str, Any]:
    """A new simulator for a model that cannot do without one, as Mesa's Wolf-Sheep cannot."""
    from mesa.experimental import devs

    kind = getattr(parameter.annotation, "__name__", str(parameter.annotation))
    if kind not in ("ABMSimulator", "DEVSimulator") and parameter.default is not parameter.empty:
        return {}
    return {"simulator": devs.DEVSimulator() if kind == "DEVSimulator" else devs.ABMSimulator()}


def _by_name(kind: type) -> ModelSpec | None:
    """A class goes to other processes and into files by its name, if that can be imported."""
    top = kind.__module__.partition(".")[0]
    home = Path(getattr(sys.modules.get(top), "__file__", None) or "").resolve()
    home = home.parent if home.name == "__init__.py" else home
    is_listed = getattr(sys.modules.get(kind.__module__), kind.__name__, None) is kind
    if top == "__main__" or home.stem != top or not is_listed:
        return None
    return ModelSpec(f"{kind.__module__}:{kind.__name__}", str(home.parent))


def _imported(name: str, folder: str | None) -> Any:
    try:
        with importing_from(folder):
            return import_module(name)
    except (Exception, SystemExit) as error:
        ours = Path(__file__).parent, Path(inspect.getfile(import_module)).parent
        raise blamed(f"cannot import {name}:", error, *ours) from error


def _models_in(module: Any) -> list[str]:
    classes = inspect.getmembers(module, inspect.isclass)
    own = [(name, kind) for name, kind in classes if kind.__module__ == module.__name__]
    return [name for name, kind in own if issubclass(kind, mesa.Model)]
