"""Reads a `.mas2j` project: which agents there are, and the program of each."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from ....reasoning.errors import InputError
from ....reasoning.files.text_files import read_text
from .parser import MAX_CHARACTERS, parse_term
from .program import Program, find_file, read_program
from .refusals import syntax_error
from .syntax import Atom, Deed, Place
from .terms import Structure

MAX_AGENTS = 10_000

_GRAMMAR = r"""
    start: "MAS" WORD "{" (infrastructure | java | agents | source_path | class_path)* "}"
    infrastructure: "infrastructure" ":" WORD [PARAMETERS]
    java: JAVA_SECTION
    agents: "agents" ":" agent*
    agent: WORD [FILE] [options] (copies | java_class)* ";"
    options: "[" option ("," option)* "]"
    option: WORD "=" (STRING | WORD | COUNT)
    copies: "#" COUNT
    java_class: JAVA_CLASS
    source_path: "aslSourcePath" ":" (STRING ";")+
    class_path: "classpath" ":" (STRING ";")+

    JAVA_SECTION.2: /(environment|executionControl|directives)(?=\s*:)[\s\S]*(?=\})/
    JAVA_CLASS.2: /(agentClass|agentArchClass|beliefBaseClass|at)\s[^;]*/
    PARAMETERS: /\([\s\S]*?\)(?=(\s|\/\/[^\n]*\n)*(\w+\s*:|\}))/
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


def read_project(path: str | PathLike[str]) -> dict[str, Program]:
    """Each agent's program, by name. `p #3` makes p1, p2 and p3."""
    text = read_text(path)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"a project may have at most {MAX_CHARACTERS:,} characters", path)
    try:
        return _Project(Path(path), _grammar().parse(text)).programs
    except UnexpectedInput as error:
        raise syntax_error(error, text, str(path)) from None


class _Project:
    def __init__(self, path: Path, tree: Tree[Any]) -> None:
        self._path = path
        self._refuse_java(tree)
        named = [one for part in tree.find_data("source_path") for one in part.children]
        folders = [*(str(one)[1:-1].replace("\\", "/") for one in named), "", "src/agt", "src/asl"]
        self._folders = [path.parent / folder for folder in folders]
        self.programs: dict[str, Program] = {}
        for agent in tree.iter_subtrees_topdown():
            if agent.data == "agent":
                self._add(*agent.children)
        if not self.programs:
            raise InputError("the project names no agents", path)

    def _place(self, token: Token) -> Place:
        return Place(str(self._path), token.line, token.column)

    def _refuse_java(self, tree: Tree[Any]) -> None:
        for token in tree.scan_values(lambda one: "JAVA" in getattr(one, "type", "")):
            word = token.replace(":", " ").split()[0]
            hint = '. Give a world this program with plans = "file.asl"' * (word == "environment")
            raise InputError(
                f"'{word}' needs Java, and is not supported{hint}", *self._place(token)
            )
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
