"""Reads WordNet's database files, a sense at a time.

NLTK's reader takes seconds to start, and wants files that Debian's copy lacks.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources.abc import Traversable
from math import log
from typing import NamedTuple

from .resources import require_text, wordnet_folder

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_POS_OF_SENSE_KEY = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
_HYPERNYM = ("@", "@i")


class Sense(NamedTuple):
    """A synset: its part of speech (a key of `FILES`) and its place in that data file."""

    pos: str
    offset: int


# Verbs have hundreds of separate hierarchies, which this made-up sense joins.
VERB_ROOT = Sense("v", 0)


@dataclass(frozen=True, slots=True)
class Entry:
    """What WordNet says of one sense. Each link is a pointer symbol and its target."""

    words: tuple[str, ...]
    links: tuple[tuple[str, Sense], ...]
    definition: str

    def linked(self, symbols: tuple[str, ...]) -> list[Sense]:
        return [target for symbol, target in self.links if symbol in symbols]


class WordNet:
    """Senses, their hierarchy, and how often each was tagged in a corpus."""

    def __init__(self, folder: Traversable) -> None:
        self._folder = folder
        self._data = {pos: (folder / f"data.{name}").read_bytes() for pos, name in FILES.items()}
        self._index = {
            pos: dict(line.split(" ", 1) for line in self._lines(f"index.{name}"))
            for pos, name in FILES.items()
        }
        self._entries = {VERB_ROOT: Entry((), (), "")}
        self._ancestors: dict[Sense, dict[Sense, int]] = {}

    def senses(self, lemma: str, pos: str) -> list[Sense]:
        """The senses of a lower-case lemma, the commonest first."""
        fields = self._index[pos].get(lemma, "").split()
        return [Sense(pos, int(offset)) for offset in fields[-int(fields[1]) :]] if fields else []

    def entry(self, sense: Sense) -> Entry:
        if sense not in self._entries:
            self._entries[sense] = self._read_entry(sense)
        return self._entries[sense]

    def ancestors(self, sense: Sense) -> dict[Sense, int]:
        """The sense and all that it is a kind of, each with the fewest links that lead there."""
        if sense not in self._ancestors:
            found, queue = {sense: 0}, [sense]
            for lower in queue:
                above = self.entry(lower).linked(_HYPERNYM)
                for upper in above or ([VERB_ROOT] if lower.pos == "v" else []):
                    if upper not in found:
                        found[upper] = found[lower] + 1
                        queue.append(upper)
            self._ancestors[sense] = found
        return self._ancestors[sense]

    def depth(self, sense: Sense) -> int:
        """1 for a root, and 1 more for each link up to the farthest ancestor."""
        return 1 + max(self.ancestors(sense).values())

    def information(self, sense: Sense) -> float:
        """Resnik's information content: -log of the chance of meeting this sense or one below."""
        counts, totals = self._sense_counts
        return log((totals[sense.pos] + 1) / (counts[sense] + 1))

    @cached_property
    def word_counts(self) -> Counter[str]:
        """How often each lemma was tagged, in any sense."""
        counts: Counter[str] = Counter()
        for lemma, _, _, count in self._tagged:
            counts[lemma] += count
        return counts

    @cached_property
    def _sense_counts(self) -> tuple[Counter[Sense], Counter[str]]:
        counts: Counter[Sense] = Counter()
        totals: Counter[str] = Counter()
        for lemma, pos, number, count in self._tagged:
            if pos in "nv":
                for sense in self.senses(lemma, pos)[number - 1 : number]:
                    totals[pos] += count
                    for ancestor in self.ancestors(sense):
                        counts[ancestor] += count
        return counts, totals

    @cached_property
    def _tagged(self) -> list[tuple[str, str, int, int]]:
        rows = []
        for key, number, count in map(str.split, self._lines("cntlist.rev")):
            lemma, _, kind = key.partition("%")
            rows.append((lemma, _POS_OF_SENSE_KEY[kind[0]], int(number), int(count)))
        return rows

    def _lines(self, name: str) -> list[str]:
        """A file's lines, without the licence, which is indented."""
        lines = (self._folder / name).read_bytes().decode("latin-1").splitlines()
        return [line for line in lines if line and line[0] != " "]

    def _read_entry(self, sense: Sense) -> Entry:
        data = self._data[sense.pos]
        line = data[sense.offset : data.index(b"\n", sense.offset)].decode("latin-1")
        head, _, gloss = line.partition("|")
        fields = head.split()
        end = 4 + 2 * int(fields[3], 16)
        words = tuple(word.partition("(")[0].lower() for word in fields[4:end:2])
        links = tuple(
            (fields[at], Sense(fields[at + 2].replace("s", "a"), int(fields[at + 1])))
            for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4)
        )
        return Entry(words, links, gloss.partition('"')[0].strip(" ;\r"))


@cache
def wordnet() -> WordNet:
    """The installed WordNet."""
    require_text()
    folder = wordnet_folder()
    assert folder is not None
    return WordNet(folder)
