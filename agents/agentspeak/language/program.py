"""A program: the beliefs, goals and plans of one `.asl` file and of the files that it includes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from ....reasoning.errors import InputError
from ....reasoning.files.text_files import Digests, note_reads, noting_reads, read_text
from .builder import Include, Missing, Registration
from .internal_actions import actions_file, not_defined
from .parser import parse_program
from .syntax import NO_LABEL, Deed, Place, Plan, Rule
from .terms import DEFAULT_SPACE, Structure

MAX_INCLUDES = 200

_READ: dict[Path, tuple[list[Any], Digests, Program]] = {}
_LINES: dict[str, list[str]] = {}


@dataclass
class Program:
    """An agent's AgentSpeak program, as `read_program` returns it.

    Attributes:
        beliefs: Its initial beliefs and rules, in the order of the text.
        goals: Its initial goals.
        plans: Its plans.
        files: The file that it was read from, and then each that it included or has actions in.
        folders: Where else to look for a file that it names.
        functions: For each function that it registers, the predicate that gives the value.
        warnings: What it names that cannot be had here, such as a Java class.
    """

    beliefs: list[Structure] = field(default_factory=list)
    goals: list[Deed] = field(default_factory=list)
    plans: list[Plan] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    functions: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def read_program(
    path: str | PathLike[str], folders: Sequence[Path] = (), namespace: str = DEFAULT_SPACE
) -> Program:
    """Read an `.asl` file.

    Args:
        path: The file.
        folders: Where to look for an included file that is not beside the one that names it.
        namespace: The namespace to load it into.

    Returns:
        The program, which any number of agents can run.

    Raises:
        InputError: With the file, line and column of a mistake or of something not supported.
    """
    program = Program(folders=[Path(path).parent, *folders])
    for name, place in _read_into(program, Path(path), namespace, ()).items():
        if name not in program.functions:
            program.warnings.append(f"{place}: {not_defined(name)}. A step that needs it will fail")
    _check_labels(program.plans)
    return program


def shared_program(path: Path) -> Program:
    """A program that is read once for all its agents, and again if one of its files changes."""
    stamps, read, program = _READ.get(path.resolve(), (None, {}, Program()))
    if stamps != _stamps(program):
        with noting_reads() as read:
            program = read_program(path)
        _READ[path.resolve()] = _stamps(program), read, program
    note_reads(read)
    return program


def _stamps(program: Program) -> list[Any]:
    stats = (file.stat() if file.is_file() else None for file in program.files)
    return [stat and (stat.st_mtime_ns, stat.st_size) for stat in stats]


def source_line(place: Place) -> str:
    """The line of a program at this place, as it was when last read."""
    lines = _LINES.get(place.file or "", ())
    return lines[place.line - 1].strip()[:200] if place.line and place.line <= len(lines) else ""


def find_file(name: str, folders: Sequence[Path]) -> Path:
    """The first file of this name in these folders, or else in the working folder."""
    if name.startswith("$"):
        raise InputError(f"{name} is inside a Java archive, and those are not supported")
    name = name.removeprefix("file:").replace("\\", "/")
    for path in (*(folder / name for folder in folders), Path(name)):
        if len(name) < 250 and path.is_file():
            return path
    raise InputError(f"there is no file {name!r} in {', '.join(map(str, dict.fromkeys(folders)))}")


def _read_into(
    program: Program, path: Path, space: str, including: tuple[Path, ...]
) -> dict[str, Place]:
    """Add a file's sentences, and return where it first uses each name that is not defined."""
    missing: dict[str, Place] = {}
    program.files.append(path)
    text = read_text(path)
    _LINES[str(path)] = text.split("\n")
    for sentence in parse_program(text, str(path), space):
        if isinstance(sentence, Include) and sentence.file.startswith("$"):
            cause = f"{sentence.file} is inside a Java archive, and is left out"
            program.warnings.append(f"{sentence.place}: {cause}")
        elif isinstance(sentence, Include):
            chain = (*including, path.resolve())
            found = _included(program, sentence, path, chain)
            missing |= _read_into(program, found, sentence.space, chain)
        elif isinstance(sentence, Registration):
            program.functions[sentence.function] = sentence.predicate
        elif isinstance(sentence, Missing):
            missing[sentence.name] = sentence.place
        elif isinstance(sentence, Plan):
            program.plans.append(sentence)
        elif isinstance(sentence, Rule):
            program.beliefs.append(sentence)
        elif sentence.functor:
            program.goals.append(sentence)
        else:
            program.beliefs.append(sentence.args[0])
    packages = dict.fromkeys(re.findall(r"\b([a-z][\w.]*)\.\w", text))
    program.files += filter(None, (actions_file(package, path.parent) for package in packages))
    return missing


def _included(program: Program, include: Include, path: Path, chain: tuple[Path, ...]) -> Path:
    try:
        found = find_file(include.file, [path.parent, *program.folders])
    except InputError as error:
        if (found := _in_project(include.file, path)) is None:
            raise InputError(error.cause, *include.place) from None
    if found.resolve() in chain:
        raise InputError(f"{include.file} includes itself", *include.place)
    if len(program.files) > MAX_INCLUDES:
        raise InputError(f"a program may include at most {MAX_INCLUDES} files", *include.place)
    return found


def _in_project(name: str, program: Path) -> Path | None:
    """The file of this name among the agents of the program's Jason project, if just one fits."""
    for folder in program.resolve().parents[:3]:
        files = [file for agents in ("asl", "agt") for file in (folder / agents).rglob("*.asl")]
        if files:
            ending = "/" + name.replace("\\", "/").removeprefix("./")
            found = [file for file in files if file.as_posix().endswith(ending)]
            return found[0] if len(found) == 1 else None
    return None


def _check_labels(plans: list[Plan]) -> None:
    first: dict[str, Place] = {}
    for plan in plans:
        if not isinstance(plan.label, Structure):
            raise InputError("a label must begin with a small letter", *plan.place)
        name = plan.label.functor
        if name != NO_LABEL.functor and first.setdefault(name, plan.place) != plan.place:
            raise InputError(f"the label @{name} is already used at {first[name]}", *plan.place)
