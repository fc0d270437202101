"""Reads and writes scenario files."""

from __future__ import annotations

import platform
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

import tomli_w

from ...reasoning.errors import InputError
from ...reasoning.files.text_files import read_text
from ...reasoning.names import suggestion
from ...worlds.blocks.planning.pddl import read_problem
from ...worlds.blocks.vocabulary import towers_of
from ...worlds.settings import NONE
from .kinds import is_program
from .overrides import override
from .pddl_files import with_pddl_read
from .schema import Scenario
from .setup import Setup
from .validation import validate

DEFAULT_SCENARIO = "fog"
_BUILT_IN = Path(__file__).parents[1] / "built_in"
_RECORDED_PACKAGES = ("mesa-hunch", "mesa", "numpy", "numba", "scipy", "scikit-learn", "python-sat")
_OTHER_KINDS = (".asl", ".mas2j", ".pddl")
# Each is matched where the parser stopped.
_SLIPS = {
    r"[“”„‘’]": "this is a typographic quote: use the plain one",
    r"[^\S \t]": "this is a special space, as from a web page: use the plain one",
    r",\d+\s*(#|$)": "write a number with a decimal point, and no comma",
    r"(?i)(true|false)\b": "write true and false in small letters, after the =",
    r"```": "remove this line of Markdown",
}

ScenarioSource = Scenario | Mapping[str, Any] | str | PathLike[str]


def built_in_scenarios() -> dict[str, str]:
    """Each built-in scenario's description, by name."""
    paths = sorted(_BUILT_IN.glob("*.toml"))
    return {path.stem: read_toml(path)["description"] for path in paths}


def load_scenario(
    source: ScenarioSource = DEFAULT_SCENARIO,
    settings: Mapping[str, Any] | None = None,
    /,
    **more_settings: Any,
) -> Scenario:
    """Read and validate a scenario.

    Args:
        source: A built-in name, a TOML or PDDL file, a run's folder, a dict or a `Scenario`.
        settings: Values that replace the source's. A key is `table.key`, or just `key` if only
            one table has it.
        **more_settings: The same, as keywords.

    Returns:
        The scenario, with every default filled in.

    Example:
        >>> load_scenario("fog", {"costs.look": 2}, seed=3, strategy="reason").costs.look
        2.0
    """
    changes = {**(settings or {}), **more_settings}
    if isinstance(source, Scenario) and not changes:
        return source
    if isinstance(source, Scenario | Mapping):
        data = source.model_dump() if isinstance(source, Scenario) else dict(source)
        return validate(with_pddl_read(override(data, changes)[0], Path(), ()))
    path = _find(source)
    data = _read_pddl(path) if path.suffix.lower() == ".pddl" else read_toml(path)
    data.setdefault("name", path.stem[:100])
    if path.parent != _BUILT_IN:
        data["code_folder"] = _code_folder(data.get("code_folder", NONE), path)
    with _placing(path, []):
        data, changed = override(data, changes)
    with _placing(path, changed):
        scenario = validate(with_pddl_read(data, path.parent, changed))
        # Formulas and towers can be judged only by their world, so build it here, by the file.
        Setup(scenario)
    return scenario


def scenario_toml(scenario: Scenario) -> str:
    """Every setting, the seed and the package versions: a file that gives the same run."""
    data = scenario.model_dump()
    if not any(":" in str(choice) or is_program(choice) for choice in scenario.named_code()):
        del data["code_folder"]
    data["versions"] = package_versions()
    try:
        return tomli_w.dumps(_without_nulls(data), multiline_strings=True)
    except TypeError as error:
        cause = f"this scenario cannot be saved ({error}): name your own classes as module:name"
        raise InputError(cause) from None


def package_versions() -> dict[str, str]:
    """The versions that results may depend on."""
    packages = {name: version(name) for name in _RECORDED_PACKAGES}
    return {"python": platform.python_version(), **packages}


def read_toml(path: str | PathLike[str]) -> dict[str, Any]:
    """A user's TOML file, however it was saved."""
    text = read_text(path)
    if not text.strip():
        raise InputError("the file is empty", path)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError("this is nested too deeply to be a scenario", path) from None
    except tomllib.TOMLDecodeError as error:
        found = re.fullmatch(r"(.*) \(at line (\d+), column (\d+)\)", str(error))
        if found is None:
            raise InputError(f"this is not valid TOML: {error}", path) from None
        line, column = int(found[2]), int(found[3])
        cause = _slip(Path(path), text.split("\n")[line - 1], column) or found[1]
        raise InputError(f"this is not valid TOML: {cause}", path, line, column) from None


def _slip(path: Path, line: str, column: int) -> str | None:
    """The cause of an error in plain words, if it is a usual one."""
    if path.suffix.lower() == ".txt" and Path(path.stem).suffix.lower() in _OTHER_KINDS:
        return f"to have it read as another kind of file, rename it {path.stem}"
    for slip, cause in _SLIPS.items():
        if re.match(slip, line[column - 1 :]):
            return cause
    return "a \\ begins an escape here: in a path, write /" if "\\" in line[:column] else None


def _find(source: str | PathLike[str]) -> Path:
    path, names = Path(source), sorted(path.stem for path in _BUILT_IN.glob("*.toml"))
    if source in names:
        return _BUILT_IN / f"{source}.toml"
    if (path / "scenario.toml").is_file():
        return path / "scenario.toml"
    if (path / "crowd.csv").is_file():
        raise InputError("this run has no scenario: run its Mesa model, as file.py:Class", path)
    if not path.exists() and not path.suffix and len(path.parts) == 1:
        raise InputError(
            f"no scenario or file is named {str(source)!r}: {suggestion(str(source), names)}"
        )
    return path


def _read_pddl(path: Path) -> dict[str, Any]:
    problem = read_problem(path)
    start, goal = towers_of(problem.start), str(problem.goal.formula)
    world = {"blocks": list(problem.blocks), "start": start, "goal": goal}
    return {"steps": max(200, 5 * len(problem.blocks)), "world": world}


def _code_folder(written: Any, path: Path) -> Any:
    if not isinstance(written, str):
        return written
    return str((path.parent / ("." if written == NONE else written)).resolve())


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_without_nulls, value))
    return NONE if value is None else value


@contextmanager
def _placing(path: Path, changed: list[str]) -> Iterator[None]:
    """Give an error about a key its file and line, unless the value came from elsewhere."""
    try:
        yield
    except InputError as error:
        key = error.cause.split(":")[0]
        given = any(f"{key}.".startswith(f"{other}.") for other in changed)
        if error.file is not None or given or path.parent == _BUILT_IN or " " in key:
            raise
        raise error.at(path, line_of(key.split("."), read_text(path))) from error.__cause__


def line_of(key: list[str], text: str) -> int | None:
    """The line that sets a key such as agents.2.budget, or the nearest that can be found."""
    position = None
    for name, after in zip(key, [*key[1:], ""], strict=True):
        if name.isdigit():
            continue
        pattern = re.compile(rf"""(?m)^[^#\n]*?(?<![\w-])["']?{re.escape(name)}["']?\s*[]=.]""")
        found = [match.end() for match in pattern.finditer(text, position or 0)]
        if found:
            position = found[min(int(after), len(found)) - 1] if after.isdigit() else found[0]
    return None if position is None else text.count("\n", 0, position) + 1
