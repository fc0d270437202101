"""Reads a `.mas2j` project: which agents there are, and the program of each."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from ....reasoning.errors import InputError
from ....reasoning.files.text_files import read_text
from .internal_actions import to_python
from .outline import skeleton
from .parser import MAX_CHARACTERS, parse_term
from .program import Program, find_file, read_program
from .refusals import syntax_error
from .syntax import Atom, Deed, Place
from .terms import Structure

MAX_AGENTS = 10_000

_GRAMMAR = r"""
    start: "MAS" WORD "{" _section* "}"
    _section: infrastructure | environment | java | agents | source_path | class_path
    infrastructure: "infrastructure" ":" WORD [PARAMETERS]
    environment: "environment" ":" CLASS [ARGUMENTS] ["at" STRING] ";"?
    java: JAVA_SECTION
    agents: "agents" ":" agent*
    agent: WORD [FILE] [options] (copies | java_class)* ";"
    options: "[" option ("," option)* "]"
    option: WORD "=" (STRING | WORD | COUNT)
    copies: "#" COUNT
    java_class: JAVA_CLASS
    source_path: "aslSourcePath" ":" (STRING ";")+
    class_path: "classpath" ":" (STRING ";")+

    JAVA_SECTION.2: /(executionControl|directives)(?=\s*:)[\s\S]*(?=\})/
    JAVA_CLASS.2: /(agentClass|agentArchClass|beliefBaseClass|at)\s[^;]*/
    PARAMETERS: /\([\s\S]*?\)(?=(\s|\/\/[^\n]*\n)*(\w+\s*:|\}))/
    CLASS: /[^\W\d][\w.$]*/
    ARGUMENTS: /\((?:"(?:[^"\\]|\\.)*"|[^()"]|\((?:"(?:[^"\\]|\\.)*"|[^()"])*\))*\)/
    WORD: /(?a:[A-Za-z]\w*)/
    FILE: /[\w.\/\\:-]+/
    COUNT: /[0-9]{1,9}/
    STRING: /"([^"\\\n]|\\.)*"/
    %ignore /\s+/
    %ignore COMMENT
    COMMENT.3: /\/\/[^\n]*|\/\*[\s\S]*?\*\//
"""
# The options that change what an agent does, each with the one value that is supported.
_DEFAULTS = {
    "events": "discard",
    "intBels": "sameFocus",
    "synchronised": "false",
    **dict.fromkeys(("nrcbp", "cycles", "cycles_sense", "cycles_deliberate", "cycles_act"), "1"),
}
# These change only Jason's logs or its speed.
_IGNORED_OPTIONS = ("verbose", "mindinspector", "qcache", "qprofiling", "tro")


@cache
def _grammar() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


@dataclass
class Agents:
    """The agents of some files, and the environment that a project among those names.

    Attributes:
        programs: Each agent's program, by name.
        environment: The name of the Java class, and where it stands.
        arguments: What the project gives to that class.
    """

    programs: dict[str, Program] = field(default_factory=dict)
    environment: tuple[str, Place] | None = None
    arguments: list[Any] = field(default_factory=list)

    def refuse_environment(self) -> None:
        """If there is an environment, raise an error that shows how to stand in for it."""
        if self.environment is not None:
            java, place = self.environment
            name = java.rpartition(".")[2].replace("$", "_")
            raise InputError(
                f"the environment {java} is in Java. Fill in this class, save it as env.py, and "
                f"add --env env.py:{name}\n\n{skeleton(name, self.programs.values())}",
                *place,
            )


def read_files(files: Iterable[str | PathLike[str]]) -> Agents:
    """An `.asl` file is one agent, named after it. A `.mas2j` file names its own."""
    agents = Agents()
    for path in map(Path, files):
        if path.suffix.lower() not in (".asl", ".mas2j"):
            raise InputError("AgentSpeak files end in .asl or .mas2j", path)
        is_project = path.suffix.lower() == ".mas2j"
        found = _read_project(path) if is_project else Agents({path.stem: read_program(path)})
        for name, program in found.programs.items():
            agents.programs[free_name(name, agents.programs)] = program
        if found.environment:
            agents.environment, agents.arguments = found.environment, found.arguments
    return agents


def _read_project(path: Path) -> Agents:
    """`p #3` makes p1, p2 and p3."""
    text = read_text(path)
    if not text.strip():
        raise InputError("the file is empty", path)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"a project may have at most {MAX_CHARACTERS:,} characters", path)
    try:
        return _Project(path, _grammar().parse(text))
    except UnexpectedInput as error:
        raise syntax_error(error, text, str(path)) from None


class _Project(Agents):
    def __init__(self, path: Path, tree: Tree[Any]) -> None:
        super().__init__()
        self._path = path
        self._refuse_java(tree)
        for part in tree.find_data("environment"):
            self._read_environment(*part.children[:2])
        named = [one for part in tree.find_data("source_path") for one in part.children]
        folders = [*(str(one)[1:-1].replace("\\", "/") for one in named), "", "src/agt", "src/asl"]
        self._folders = [path.parent / folder for folder in folders]
        for agent in tree.iter_subtrees_topdown():
            if agent.data == "agent":
                self._add(*agent.children)
        if not self.programs:
            raise InputError("the project names no agents", path)

    def _place(self, token: Token) -> Place:
        return Place(str(self._path), token.line, token.column)

    def _read_environment(self, name: Any, arguments: Any) -> None:
        self.environment = str(name), self._place(name)
        try:
            self.arguments = to_python(parse_term(f"[{(arguments or '()')[1:-1]}]"))
        except InputError:
            self.arguments = [one.strip() for one in arguments[1:-1].split(",")]

    def _refuse_java(self, tree: Tree[Any]) -> None:
        for token in tree.scan_values(lambda one: "JAVA" in getattr(one, "type", "")):
            word = token.replace(":", " ").split()[0]
            raise InputError(f"'{word}' needs Java, and is not supported", *self._place(token))
        for part in tree.find_data("infrastructure"):
            name: Any = part.children[0]
            if name not in ("Local", "Centralised"):
                raise InputError(f"the infrastructure {name} is not supported", *self._place(name))

    def _add(self, name: Any, file: Any, options: Any, *copies: Any) -> None:
        wanted = str(file or name)
        try:
            found = find_file(wanted if Path(wanted).suffix else f"{wanted}.asl", self._folders)
        except InputError as error:
            raise InputError(error.cause, *self._place(file or name)) from None
        program = read_program(found, self._folders)
        for option in options.children if options else ():
            program = self._with_option(program, *option.children)
        count = int(copies[-1].children[0]) if copies else 1
        if len(self.programs) + count > MAX_AGENTS:
            raise InputError(f"there may be at most {MAX_AGENTS:,} agents", *self._place(name))
        for number in range(1, count + 1):
            numbered = f"{name}{number}" if count > 1 else str(name)
            self.programs[free_name(numbered, self.programs)] = program

    def _with_option(self, program: Program, key: Token, value: Token) -> Program:
        if key in _IGNORED_OPTIONS or _DEFAULTS.get(key) == value.strip('"'):
            return program
        if key in _DEFAULTS:
            cause = f"the option {key} is supported only as {key}={_DEFAULTS[key]}"
            raise InputError(cause, *self._place(key))
        if key not in ("beliefs", "goals"):
            warning = f"{self._place(key)}: the option {key} is not known, and is ignored"
            return replace(program, warnings=[*program.warnings, warning])
        try:
            literals = parse_term("[" + value.strip('"').replace('\\"', '"') + "]").items
            if any(type(one) not in (Structure, Atom) for one in literals):
                raise InputError("each must be a literal")
        except (InputError, AttributeError) as error:
            cause = f"{key}: {getattr(error, 'cause', 'each must be a literal')}"
            raise InputError(cause, *self._place(value)) from None
        if key == "beliefs":
            return replace(program, beliefs=[*program.beliefs, *reversed(literals)])
        goals = [Deed("!", literal, self._place(value)) for literal in literals]
        return replace(program, goals=[*goals, *program.goals])


def free_name(name: str, taken: dict[str, Any]) -> str:
    """The name, or if an agent has it, the name with _1, _2 and so on."""
    free, number = name, 0
    while free in taken:
        number += 1
        free = f"{name}_{number}"
    return free
