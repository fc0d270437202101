"""Matches a program's names with a world's, which may differ in case."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from ....reasoning.errors import InputError
from ....reasoning.logic.formula import argument_value
from ..language.outline import literals_in, sentences
from ..language.program import Program
from ..language.syntax import Atom
from ..language.terms import Structure, Term, show


def unquoted(term: Term) -> str:
    """A name, number or string as it is written, without its quotes."""
    text = term.functor if isinstance(term, Structure) and not term.args else show(term)
    return text.strip("'\"")


class Spelling:
    """Each name as the world spells it, and as one program does."""

    def __init__(self, program: Program, predicates: Iterable[str]) -> None:
        self._worlds: dict[str, Any] = {}
        self._assumed: dict[str, str] = {}
        self._suggested: dict[str, str] = {}
        self._programs: dict[str, Term] = {}
        self._strings: set[str] = set()
        about_world = {name.lower() for name in predicates}
        for literal in literals_in(sentences([program])):
            name = literal.functor.removeprefix("~")
            if name.islower() or name.lower() not in self._programs:
                self._programs[unquoted(Atom(name)).lower()] = Atom(name)
            for text in (argument for argument in literal.args if type(argument) is str):
                self._strings.add(text)
                if name.lower() in about_world:
                    self._programs.setdefault(text.lower(), text)

    def is_name(self, text: str) -> bool:
        """Whether the world or the program uses this text as a name, and not as a string."""
        known = text.lower() in self._worlds or text.lower() in self._programs
        return known and text not in self._strings

    def learn(self, word: Any) -> str | None:
        """Note how the world spells a name. Return the spelling in use so far, if it was wrong."""
        text = str(word)
        known = str(self._worlds.setdefault(text.lower(), word))
        if known != text:
            cause = f"the world has both {known} and {text}, which are one name to AgentSpeak"
            raise InputError(f"{cause}: rename one")
        assumed = self._assumed.pop(text.lower(), text)
        return None if assumed == text else assumed

    def suggest(self, text: str) -> None:
        """Note a spelling from a value or a message, which the world's own may overrule."""
        self._suggested.setdefault(text.lower(), text)

    def in_world(self, text: str) -> Any:
        """The world's spelling of a name. Until the world has used it, that is the program's."""
        if text.lower() in self._worlds:
            return self._worlds[text.lower()]
        return self._assumed.setdefault(text.lower(), self._suggested.get(text.lower(), text))

    def for_action(self, text: str) -> Any:
        """The same for the argument of an action, where other text stays as it is."""
        name = text.strip("'").lower()
        return self._worlds.get(name, self._suggested.get(name, text))

    def functor(self, name: str) -> str:
        """How the program writes the name of a predicate, a value or a class."""
        return getattr(self._programs.get(name.lower()), "functor", name.lower())

    def term(self, word: str) -> Term:
        """How the program writes one of the world's names or numbers."""
        if len(word) <= 20 and not isinstance(argument_value(word), str):
            return float(word)
        name = word.lower()
        if name in self._programs:
            return self._programs[name]
        return Atom(name if re.fullmatch(r"[a-z]\w*", name, re.ASCII) else f"'{name}'")
