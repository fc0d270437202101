"""Reads experiment files, and records what identifies an experiment."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

from ...reasoning.errors import InputError
from ...reasoning.files.text_files import read_text
from ...reasoning.names import suggestion
from ...worlds.settings import NONE
from ..loading.files import (
    DEFAULT_SCENARIO,
    ScenarioSource,
    built_in_scenarios,
    line_of,
    load_scenario,
    package_versions,
    read_toml,
)
from ..loading.overrides import stands_for
from ..loading.own_models import is_model, load_model
from .design import Experiment
from .user_code import import_path

_SUBJECT_KEYS = ("scenario", "model")
_KEYS = (
    *("strategies", "guessers", "seeds", "first_seed", "question_seeds"),
    *("set", "vary", "metric", "minimise"),
)
_RECORDS = ("versions", "code")


def load_experiment(
    source: ScenarioSource | type = DEFAULT_SCENARIO,
    defaults: Mapping[str, Any] | None = None,
    /,
    **given: Any,
) -> Experiment:
    """The experiment in a file, or one on a subject. Arguments that are not None prevail."""
    given = {name: value for name, value in given.items() if value is not None}
    defaults = dict(defaults or {})
    if not isinstance(source, str | PathLike) or (data := _experiment_data(source)) is None:
        return Experiment(source, **defaults | given)
    path = Path(source)
    named = {*given, *given.get("settings", ()), *given.get("vary", ())}
    try:
        written = _arguments(data, path.parent)
        # A key that the caller sets or varies is no longer the file's to set or vary.
        for table in ("settings", "vary"):
            kept = {
                key: value
                for key, value in written[table].items()
                if not any(stands_for(key, other) or stands_for(other, key) for other in named)
            }
            given[table] = kept | dict(given.get(table, {}))
        return Experiment(**defaults | written | given)
    except InputError as error:
        key = _key_in(error.cause)
        if error.file or key in map(_key_in, named):
            raise
        raise error.at(path, line_of([key], read_text(path))) from error.__cause__


def describe(experiment: Experiment) -> dict[str, Any]:
    """All that decides the results, as the data of an experiment file."""
    measure = experiment.measure
    is_single = experiment.metrics == [experiment.metric]
    minimise = measure.minimise if measure and is_single else experiment.minimise
    measured = {"metric": experiment.metric, "minimise": minimise} if measure else {}
    return _plain(
        {
            "strategies": list(experiment.strategies.values()),
            **({"guessers": experiment.guessers} if experiment.guessers else {}),
            "seeds": len(experiment.seeds),
            "first_seed": experiment.seeds[0],
            "question_seeds": len(experiment.question_seeds),
            "set": experiment.settings,
            "vary": experiment.vary,
            **experiment.subject.file_keys(bool(experiment.code.digests)),
            **measured,
            "versions": package_versions(),
            "code": experiment.code.digests,
        }
    )


def differing_settings(saved: dict[str, Any], wanted: dict[str, Any]) -> list[str]:
    """The settings in which two descriptions differ. Where the code is kept does not matter."""
    if "scenario" in wanted and isinstance(scenario := saved.get("scenario"), dict):
        # Loading gives their defaults to the keys that a later release added.
        here = {"code_folder": wanted["scenario"].get("code_folder", NONE)}
        with suppress(InputError):
            loaded = load_scenario(scenario | here).model_dump(exclude={"versions"})
            saved = saved | {"scenario": _plain(loaded)}

    def part(data: dict[str, Any], name: str) -> Any:
        value = data.get(name)
        if name == "scenario" and isinstance(value, dict):
            return value | {"code_folder": None, "description": None}
        # The order of the swept keys numbers the cells.
        return list(value.items()) if name == "vary" and isinstance(value, dict) else value

    return [name for name in (*_SUBJECT_KEYS, *_KEYS) if part(saved, name) != part(wanted, name)]


def changed_records(saved: dict[str, Any], wanted: dict[str, Any], table: str) -> dict[str, Any]:
    """The entries of the saved "versions" or "code" table that no longer hold."""
    then = saved.get(table)
    if not isinstance(then, dict):
        return dict.fromkeys(wanted[table], "unknown")
    return {name: value for name, value in then.items() if wanted[table].get(name) != value}


def _key_in(cause: str) -> str:
    """The last word of the key with which an error begins."""
    key = "".join(re.findall(r"\w+", cause.partition(":")[0])[-1:])
    return "strategies" if key == "strategy" else key


def _experiment_data(source: str | PathLike[str]) -> dict[str, Any] | None:
    path = Path(source)
    if source in built_in_scenarios() or is_model(source):
        return None
    if path.suffix.lower() == ".pddl" or not path.is_file():
        return None
    data = read_toml(path)
    return data if any(key in data for key in (*_SUBJECT_KEYS, *_KEYS)) else None


def _arguments(data: dict[str, Any], folder: Path) -> dict[str, Any]:
    keys = ("model", "code_folder", *_KEYS) if "model" in data else ("scenario", *_KEYS)
    for key in data:
        if key not in (*keys, *_RECORDS):
            raise InputError(f"{key}: unknown key in an experiment: {suggestion(key, keys)}")
    arguments = {key: data[key] for key in _KEYS if key in data and key != "set"}
    for key, name in (("set", "settings"), ("vary", "vary")):
        if not isinstance(table := data.get(key, {}), dict):
            raise InputError(f"{key}: expected a table; got {table!r:.60}")
        arguments[name] = dict(_dotted(table))
    return arguments | {"scenario": _subject(data, folder)}


def _subject(data: dict[str, Any], folder: Path) -> Any:
    def code_folder(table: dict[str, Any]) -> str:
        written = str(table.get("code_folder", NONE))
        return str((folder if written == NONE else folder / written).resolve())

    if "model" in data:
        return load_model(str(data["model"]), code_folder(data))
    match data.get("scenario", DEFAULT_SCENARIO):
        case str(name) if name in built_in_scenarios():
            return name
        case str(name) if name and (folder / name).exists():
            return folder / name
        case str(name):
            hint = suggestion(name, built_in_scenarios())
            raise InputError(f"scenario: no scenario or file is named {name!r}: {hint}")
        case dict(table):
            return table | {"code_folder": code_folder(table)}
        case other:
            raise InputError(f"scenario: expected a name, a file or a table; got {other!r:.60}")


def _dotted(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads `costs.look = 2` as a table in a table."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _plain(value: Any) -> Any:
    """The value in TOML's types. A class becomes its import path."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if value is None:
        return NONE
    return value if isinstance(value, str | int | float) else import_path(value)
