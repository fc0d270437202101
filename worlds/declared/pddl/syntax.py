"""PDDL's brackets, sections and typed names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ....reasoning.errors import InputError
from ....reasoning.logic.formula import MAX_NESTING

# A word processor puts these before a type, where they would be read as names.
_LONG_DASHES = tuple("‐‑‒–—−")


@dataclass
class Brackets:
    """What stands between two brackets, and the line on which they open."""

    line: int
    items: list[Brackets | str] = field(default_factory=list)

    @property
    def head(self) -> str:
        first = self.items[0] if self.items else ""
        return first.lower() if isinstance(first, str) else ""

    def words(self) -> list[str]:
        """What follows the head, all of it names."""
        words = [item for item in self.items[1:] if isinstance(item, str)]
        if len(words) < len(self.items) - 1:
            raise self.error(f"({self.head} ...) should hold only names: is a ')' missing?")
        return words

    def lists(self, count: int | None = None) -> list[Brackets]:
        """What follows the head, all of it in brackets, and so many if a count is given."""
        for item in self.items[1:]:
            if isinstance(item, str):
                raise self.error(f"{item[:40]!r} stands outside brackets in ({self.head} ...)")
        if count not in (None, len(self.items) - 1):
            raise self.error(f"({self.head} ...) takes {count} part(s), not {len(self.items) - 1}")
        return [item for item in self.items[1:] if isinstance(item, Brackets)]

    def typed(self, first: int = 1) -> Iterator[tuple[str, Sequence[str]]]:
        """Each name in `a b - block c`, with its type or, after `either`, its types."""
        names: list[str] = []
        items = iter(self.items[first:])
        for item in items:
            if not isinstance(item, str):
                raise item.error(f"expected a name, found ({item.head} ...): is a ')' missing?")
            if not item.startswith("-"):
                names.append(item)
                continue
            kind = item[1:] or next(items, "")
            if kind == "" or not (isinstance(kind, str) or kind.head == "either"):
                raise self.error("a '-' must be followed by a type")
            kinds = [one.lower() for one in ([kind] if isinstance(kind, str) else kind.words())]
            yield from ((name, kinds) for name in names)
            names = []
        yield from ((name, ["object"]) for name in names)

    def error(self, cause: str) -> InputError:
        return InputError(cause, line=self.line)


class Definition:
    """The sections of the one `(define (domain ...) ...)` or `(problem ...)` in a text."""

    def __init__(self, text: str, kind: str) -> None:
        outermost = _outermost(text, kind)
        definitions = [each.lists() for each in outermost if each.head == "define"]
        found = [parts for parts in definitions if parts and parts[0].head == kind]
        if len(found) > 1:
            raise found[1][0].error(f"this is a second {kind}: give one in each file")
        if not found:
            other = "domain" if kind == "problem" else "problem"
            is_other = any(parts and parts[0].head == other for parts in definitions)
            cause = f"this is a {other}" if is_other else f"there is no {kind}"
            raise InputError(f"{cause}: give a file with (define ({kind} ...) ...)")
        for stray in outermost:
            if stray.head not in ("define", "in-package"):
                cause = f"({stray.head} ...) stands outside the {kind}: is a ')' too many?"
                raise stray.error(cause)
        self.title, *self.sections = found[0]

    def every(self, name: str) -> list[Brackets]:
        return [section for section in self.sections if section.head == name]

    def one(self, name: str, needed: bool = False) -> Brackets:
        """The section of this name, or an empty one."""
        found = self.every(name)
        if len(found) > 1:
            raise found[1].error(f"there is a second ({name} ...)")
        if needed and not found:
            raise self.title.error(f"the {self.title.head} has no ({name} ...)")
        return found[0] if found else Brackets(self.title.line, [name])


def _outermost(text: str, kind: str) -> list[Brackets]:
    still_open = [Brackets(1)]
    for number, line in enumerate(text.split("\n"), 1):
        for token in re.findall(r"[()]|\??[^\s()?]+|\?", line.partition(";")[0]):
            if token == "(":
                if len(still_open) > MAX_NESTING // 2:
                    cause = f"brackets are nested over {MAX_NESTING // 2} deep"
                    raise InputError(cause, line=number)
                still_open.append(Brackets(number))
                still_open[-2].items.append(still_open[-1])
            elif len(still_open) == 1:
                cause = f"{token[:40]!r} stands outside (define ({kind} ...) ...)"
                raise InputError(cause, line=number)
            elif token == ")":
                still_open.pop()
            elif token.startswith(_LONG_DASHES):
                raise InputError("this is a typographic dash: use the plain -", line=number)
            else:
                still_open[-1].items.append(token)
    if len(still_open) > 1:
        raise still_open[-1].error("a '(' on this line is never closed")
    return still_open[0].items  # pyright: ignore[reportReturnType]
