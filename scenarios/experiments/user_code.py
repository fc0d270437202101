"""Digests of a user's own code, so that results from before and after an edit stay apart."""

from __future__ import annotations

import ast
import inspect
import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import blake2b
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any
from uuid import uuid4

from ...agents.plans.library import Plans
from ...reasoning.errors import InputError
from ...reasoning.names import importing_from
from ..loading.kinds import is_program, program_files
from ..loading.own_models import is_project

_OURS = __name__.partition(".")[0]
_INSTALLED = {"site-packages", "dist-packages"}
_first_seen: dict[str, tuple[ModuleSpec, str]] = {}
"""Each imported module's spec, which a reload replaces, and its file's digest at that time."""


class UserCode:
    """The user's code among some choices, and the user's modules that it imports.

    Attributes:
        digests: A digest for each named piece of code, and for each module.
        modules: The digests of the modules alone.
        folder: The subject's `code_folder`.
    """

    def __init__(self, choices: Iterable[Any], folder: str | None) -> None:
        self.folder = folder
        self.digests: dict[str, str] = {}
        self._roots: set[str] = set()
        self._imported_by_name: set[str] = set()
        self._programs: list[str] = []
        for name, choice in {import_path(one): one for one in choices}.items():
            self._add(name, choice)
        self.modules = module_digests(self._roots, folder)
        self.digests |= self.modules
        # A process keeps the modules that it first imported. This gives the user's code new ones.
        self._token = uuid4() if self.digests else None
        self.unreloaded = [name for name, now in self.modules.items() if _edited(name, now)]
        """The modules that were edited after this process imported them."""

    def differing_files(self) -> list[str]:
        """The modules and programs that this process finds changed, or needs and lacks."""
        found = {name: _program_digest(name, self.folder) for name in self._programs}
        with importing_from(self.folder):
            for name in self.modules:
                found |= _file_digests(name)
        # A class that is given as an object may be sent whole, and then needs no file.
        names = [name for name in self.digests if name in found or name in self._imported_by_name]
        return [name for name in names if found.get(name) != self.digests[name]]

    def _add(self, name: str, choice: Any) -> None:
        if is_project(choice) and (is_program(choice) or Path(choice).is_file()):
            self._programs.append(name)
            self.digests[name] = _program_digest(choice, self.folder)
        elif ":" in name:
            module, _, attribute = name.partition(":")
            home = sys.modules.get(module)
            self.digests[name] = _digest(_source(home if isinstance(choice, str) else choice, name))
            if module != "__main__":
                self._roots.add(module)
                self._imported_by_name |= {module} if isinstance(choice, str) else set()
                return
            # A script also holds code that no run uses, and a notebook has no file at all.
            found = getattr(home, attribute, None) if isinstance(choice, str) else choice
            parts = self._reachable(found, set())
            self.digests[f"{name} and what it uses"] = _digest("\n".join(parts))

    def _reachable(self, value: Any, seen: set[int]) -> Iterator[str]:
        """The source and constants that a value of the main script or notebook depends on."""
        if isinstance(value, str | int | float | None):
            yield repr(value)
        elif isinstance(value, tuple):
            for item in value:
                yield from self._reachable(item, seen)
        elif id(value) not in seen:
            seen.add(id(value))
            is_module = isinstance(value, ModuleType)
            home = value.__name__ if is_module else getattr(value, "__module__", None)
            if isinstance(value, Plans):
                yield from self._reachable(value.functions(), seen)
            elif home == "__main__":
                yield from self._reachable(tuple(_parts(value)), seen)
            elif home and is_users(home):
                self._roots.add(home)


def _parts(value: Any) -> Iterator[Any]:
    """A function's source and the globals that it names; a class's bases and members."""
    value = inspect.unwrap(value)
    if isinstance(value, FunctionType):
        codes = list(_nested(value.__code__))
        constants = [c for code in codes for c in code.co_consts if not isinstance(c, CodeType)]
        names = [name for code in codes for name in code.co_names]
        if source := _source(value, ""):
            yield source
        else:
            yield from (*(code.co_code.hex() for code in codes), *constants, *names)
        yield from map(value.__globals__.get, names)
    elif isinstance(value, type):
        yield from value.__bases__
        # Python's own entries, such as the class's line number, do not affect a run.
        members = vars(value).items()
        yield from (one for key, one in members if callable(one) or not key.startswith("__"))


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def import_path(choice: Any) -> str:
    """A class or function as `module:name`, a name as it is, and any other object as its `repr`."""
    if isinstance(choice, type | FunctionType):
        return f"{choice.__module__}:{choice.__qualname__}"
    return choice if isinstance(choice, str) else repr(choice)


def module_digests(roots: Iterable[str], folder: str | None) -> dict[str, str]:
    """A digest of each of these modules, and of each of the user's modules that they import.

    Imports are read from the source, so those inside functions count too. Of installed packages,
    only the roots' own are followed.
    """
    waiting = [name for name in roots if name.partition(".")[0] != _OURS]
    packages = {name.partition(".")[0] for name in waiting}
    digests: dict[str, str] = {}
    seen: set[str] = set()
    with importing_from(folder):
        while waiting:
            name = waiting.pop()
            if name in seen or not (name.partition(".")[0] in packages or is_users(name)):
                continue
            seen.add(name)
            waiting += filter(None, [name.rpartition(".")[0]])
            digests |= _file_digests(name)
            with suppress(SyntaxError, ValueError, ImportError):
                waiting += _imports(_spec(name)) if name in digests else ()
    return dict(sorted(digests.items()))


def _file_digests(module: str) -> dict[str, str]:
    """A digest of the module's file, and of each AgentSpeak file whose name is in it."""
    path = Path(getattr(_spec(module), "origin", None) or "")
    if not path.is_file():
        return {}
    source = path.read_bytes()
    digests = {module: _digest(source.replace(b"\r\n", b"\n"))}
    for name in re.findall(r"""["']([^"'\n]+\.asl)["']""", source.decode(errors="replace")):
        with suppress(InputError):
            digests[name] = _program_digest(name, str(path.parent))
    return digests


def _program_digest(name: str, folder: str | None) -> str:
    if is_program(name):
        files = program_files(name, folder)
    else:
        from ...agents.agentspeak.language.project import read_files

        programs = read_files([name]).programs.values()
        files = [Path(name), *dict.fromkeys(file for one in programs for file in one.files)]
    return _digest(b"\0".join(file.read_bytes() for file in files))


def _imports(spec: Any) -> Iterator[str]:
    for node in ast.walk(ast.parse(Path(spec.origin).read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), spec.parent)
            yield from (f"{base}.{alias.name}" for alias in node.names)


def _spec(name: str) -> ModuleSpec | None:
    """Where a module is, found without running it or its package."""
    parent = name.rpartition(".")[0]
    try:
        if not parent:
            return find_spec(name)
        places = getattr(_spec(parent), "submodule_search_locations", None)
        return PathFinder.find_spec(name, list(places)) if places else None
    except (ImportError, ValueError, KeyError):
        return None


def is_users(module: str) -> bool:
    """Whether a module is the user's own: not ours, not Python's and not installed."""
    package = module.partition(".")[0]
    if package in (_OURS, "__main__") or (spec := _spec(package)) is None:
        return False
    place = spec.origin if spec.has_location else [*(spec.submodule_search_locations or ()), ""][0]
    if not place or _INSTALLED & set(Path(place).parts):
        return False
    return not Path(place).is_relative_to(sysconfig.get_path("stdlib"))


def _edited(name: str, digest: str) -> bool:
    spec = getattr(sys.modules.get(name), "__spec__", None)
    if spec is None:
        return False
    if name not in _first_seen or _first_seen[name][0] is not spec:
        _first_seen[name] = spec, digest
    return _first_seen[name][1] != digest


def _source(code: Any, otherwise: str) -> str:
    try:
        return inspect.getsource(code)
    except (OSError, TypeError):
        return otherwise


def _digest(content: str | bytes) -> str:
    data = content.encode() if isinstance(content, str) else content
    return blake2b(data, digest_size=8).hexdigest()
