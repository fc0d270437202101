"""Loads the lexicon, and finds its phrases in a text. The notation is in phrases.toml."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from importlib.resources import files
from itertools import product
from typing import NamedTuple

MARKS = (",", ":", ".", ";", "?")
_GAP = "..."

Text = tuple[str, ...]


def data_file(*path: str) -> str:
    return files(str(__package__)).joinpath("data", *path).read_text(encoding="utf-8")


LEXICON = {
    name: entries
    for file in ("phrases", "words", "idioms", "frames")
    for name, entries in tomllib.loads(data_file("lexicon", f"{file}.toml")).items()
}
WORDS = {name: frozenset(listed.split()) for name, listed in LEXICON["words"].items()}


@cache
def expanded(notation: str) -> list[Text]:
    """Every sequence of words that the notation stands for."""
    entries = (re.findall(r"\(.*?\)|\S+", entry) for entry in re.split(r"[|\n]", notation))
    choices = (product(*map(_choices, entry)) for entry in entries if entry)
    return [sum(parts, ()) for choice in choices for parts in choice]


def _choices(part: str) -> list[Text]:
    inner = part[1:-1]
    if part.startswith("("):
        return [(), *expanded(inner)]
    if part.startswith("<"):
        return expanded(LEXICON["parts"].get(inner) or "/".join(LEXICON["words"][inner].split()))
    return [(word,) for word in part.split("/")]


class Match(NamedTuple):
    """A phrase as it is listed, where it ends in the text, and the words that fill its gaps."""

    phrase: Text
    end: int
    gaps: tuple[Text, ...] = ()


class Phrases:
    """A set of phrases to look for in lower-case text."""

    def __init__(self, *notations: str) -> None:
        self._notation = "|".join(notations)

    @cached_property
    def _phrases(self) -> frozenset[Text]:
        return frozenset(expanded(self._notation))

    @cached_property
    def _prefixes(self) -> frozenset[Text]:
        return frozenset(each[: end + 1] for each in self._phrases for end in range(len(each)))

    def matches(self, text: Text, start: int = 0) -> Iterator[Match]:
        """The phrases that begin at this place in the text."""
        partial = [Match((), start)]
        while partial:
            partial = [longer for match in partial for longer in self._extended(match, text)]
            yield from (match for match in partial if match.phrase in self._phrases)

    def longest(self, text: Text, start: int) -> Match | None:
        return max(self.matches(text, start), key=lambda match: match.end, default=None)

    def occur_in(self, text: Text) -> bool:
        return any(any(self.matches(text, start)) for start in range(len(text)))

    def replaced(self, text: Text, word: str) -> Text:
        """The text with this word in place of each phrase."""
        kept: list[str] = []
        while text:
            match = self.longest(text, 0)
            kept.append(word if match else text[0])
            text = text[match.end if match else 1 :]
        return tuple(kept)

    def _extended(self, match: Match, text: Text) -> Iterator[Match]:
        """The ways in which a partial match can take in the next item of some phrase."""
        phrase, end, gaps = match
        for item, size in _items_at(text, end):
            if (*phrase, item) in self._prefixes:
                yield Match((*phrase, item), end + size, gaps)
        if (*phrase, _GAP) in self._prefixes:
            mark = next((at for at in range(end, len(text)) if text[at] in MARKS), len(text))
            for stop in range(end, mark + 1):
                yield Match((*phrase, _GAP), stop, (*gaps, text[end:stop]))


def _items_at(text: Sequence[str], place: int) -> Iterable[tuple[str, int]]:
    """The items of the notation that fit at this place, each with how many words it takes."""
    if place == len(text):
        return [("END", 0)]
    word = text[place]
    wildcards = ("*", f"*{word[-2:]}", f"*{word[-3:]}") if word.isalpha() else ()
    return [(item, 1) for item in (word, *wildcards)] + [("START", 0)] * (place == 0)


@cache
def table(*names: str) -> tuple[Phrases, dict[Text, str]]:
    """The phrases of these tables, and the key of each. A later table overrides an earlier."""
    entries = [entry for name in names for entry in LEXICON[name].items()]
    keys = {phrase: key for key, notation in entries for phrase in expanded(notation)}
    return Phrases(*(notation for _, notation in entries)), keys


PLAIN_WORDS = frozenset(word for phrase in table("plain")[1] for word in phrase)
