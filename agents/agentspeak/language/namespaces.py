"""Gives each literal of a parsed program the namespace that its place in the text implies."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from lark import Token, Tree

from ....reasoning.errors import InputError
from .terms import DEFAULT_SPACE

# What stands inside these is data, and has a namespace only if it names one.
_DATA = ("arguments", "list_term", "relation", "arithmetic")
_KEYWORDS = ("true", "false")


class Namespaces:
    """Follows the `namespace` directives of a file that is loaded into the namespace `module`."""

    def __init__(self, module: str, file: str | None) -> None:
        self._file = file
        self._open = [module]
        self._aliases = {"": module, "this_ns": module}

    def resolve(self, program: Any) -> None:
        """Write the full namespace into each literal, and take out the directives that are done."""
        kept = []
        for sentence in program.children:
            if sentence.data != "directive" or not self._follow(*sentence.children):
                self._qualify(sentence, self._open[-1])
                kept.append(sentence)
        program.children = kept

    def _follow(self, word: Token, name: Token | None, arguments: Tree[Any] | None) -> bool:
        if word == "end" and len(self._open) > 1:
            self._open.pop()
            return True
        if (name if word == "begin" else word) != "namespace":
            return False
        words = list(arguments.scan_values(lambda one: one is not None)) if arguments else []
        if not words or words[1:] not in ([], ["local"], ["global"]):
            cause = "write namespace(name), namespace(name, local) or namespace(name, global)"
            raise InputError(cause, self._file, word.line, word.column)
        space = str(words[0])
        if "local" in words[1:]:
            # No program can write this name, so no other module can reach it.
            self._aliases[space] = f"#{self._open[0]}_{Path(self._file or '').stem}_{space}"
        self._open += [self._aliases.get(space, space)] * (word == "begin")
        return True

    def _qualify(self, node: Any, implied: str) -> None:
        if node.data in ("literal", "variable", "label"):
            written, name = node.children[0], node.children[1 if node.data == "label" else 2]
            if written is not None:
                node.children[0] = self._aliases.get(written[:-2], written[:-2])
            elif implied != DEFAULT_SPACE and name is not None and name not in _KEYWORDS:
                node.children[0] = implied
        elif node.data == "directive":
            node.children.append(implied)
        for child in node.children:
            if isinstance(child, Tree):
                is_data = node.data in _DATA or (node.data == "body" and _is_action(child))
                self._qualify(child, DEFAULT_SPACE if is_data else implied)


def _is_action(step: Tree[Any]) -> bool:
    """An action goes to the world, which knows of no namespaces."""
    return step.data == "deed" and step.children[0] is None and step.children[1].data == "literal"
