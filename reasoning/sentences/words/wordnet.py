"""Reads WordNet's database files, a sense at a time.

NLTK's reader takes seconds to start, and needs files that Debian's copy lacks.
"""

from __future__ import annotations

import re
from collections import Counter
from functools import cache, cached_property
from importlib.resources.abc import Traversable
from math import exp, expm1, log

from ..resources import require_text, wordnet_folder

# A synset, as the files name it: its place in a data file, and that file's part of speech.
Sense = str
# Verbs have hundreds of separate hierarchies, which this made-up sense joins.
_VERB_ROOT = "root v"

_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_POS_OF_SENSE_KEY = {"1": "n", "2": "v"}
_ENDINGS = {
    "n": "s/ ses/s xes/x zes/z ches/ch shes/sh men/man ies/y",
    "v": "s/ ies/y es/e es/ ed/e ed/ ing/e ing/",
    "a": "er/e est/e er/ est/",
    "r": "",
}
_DOCUMENT_WORDS = 300
_GLOSS = re.compile(rb"\|(.*)")
_LETTERS_ONLY = bytes(byte if ord("a") <= byte <= ord("z") else ord(" ") for byte in range(256))


class WordNet:
    """Senses, their hierarchy, and how common senses and words are.

    A part of speech is "n", "v", "a" or "r", and words are in lower case.
    """

    def __init__(self, folder: Traversable) -> None:
        self._folder = folder
        self._data = {pos: (folder / f"data.{name}").read_bytes() for pos, name in _FILES.items()}
        self._index = {pos: self._table(f"index.{name}") for pos, name in _FILES.items()}
        self._irregular = {pos: self._table(f"{name}.exc") for pos, name in _FILES.items()}
        self._ancestors = {_VERB_ROOT: {_VERB_ROOT: 0}}
        self._parents: dict[Sense, list[Sense]] = {_VERB_ROOT: []}

    def base_form(self, inflected: str, pos: str) -> str:
        """The lemma of an inflected word, or the word itself if WordNet knows none."""
        if inflected in self._irregular[pos]:
            return self._irregular[pos][inflected].split()[0]
        for rule in _ENDINGS[pos].split():
            ending, replacement = rule.split("/")
            lemma = inflected.removesuffix(ending) + replacement
            if inflected.endswith(ending) and lemma in self._index[pos]:
                return lemma
        return inflected

    def senses(self, lemma: str, pos: str) -> list[Sense]:
        """The senses of a lemma, the commonest first."""
        fields = self._index[pos].get(lemma, "").split()
        return [f"{offset} {pos}" for offset in fields[-int(fields[1]) :]] if fields else []

    def describe(self, sense: Sense) -> str:
        """The sense's words and its definition, without the examples."""
        head, _, gloss = self._record(sense).partition("|")
        fields = head.split(" ", 4)
        words = fields[4].split(" ", 2 * int(fields[3], 16))[:-1:2]
        return " ".join([*(word.partition("(")[0] for word in words), gloss.partition('"')[0]])

    def linked(self, sense: Sense, symbols: str) -> list[Sense]:
        """Where the sense's pointers of the given kinds lead: "@ !" is hypernyms and antonyms."""
        return _pointer_pattern(symbols).findall(self._record(sense))

    def ancestors(self, sense: Sense) -> dict[Sense, int]:
        """The sense and all that it is a kind of, each with the fewest links that lead there."""
        if sense not in self._ancestors:
            found, queue = {sense: 0}, [sense]
            for lower in queue:
                for upper in self._parents_of(lower):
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
        return self.most_information(sense[-1]) - log(self._sense_counts.get(sense, 0) + 1)

    def most_information(self, pos: str) -> float:
        """The information content of a noun or verb sense that the corpus never uses."""
        return log(self._sense_counts[pos] + 1)

    def rarity(self, word: str) -> float:
        """-log of the word's frequency in WordNet's definitions and examples."""
        rarities, unseen = self._rarities
        return rarities.get(word, unseen)

    def idf(self, word: str) -> float:
        """Inverse document frequency, estimated from rarity for documents of 300 random words."""
        return _idf(self.rarity(word))

    @cached_property
    def _rarities(self) -> tuple[dict[str, float], float]:
        glosses = b" ".join(gloss for data in self._data.values() for gloss in _GLOSS.findall(data))
        words = glosses.lower().translate(_LETTERS_ONLY).decode().split()
        rarities = {word: log(len(words) / (count + 1)) for word, count in Counter(words).items()}
        return rarities, log(len(words))

    @cached_property
    def _sense_counts(self) -> Counter[str]:
        """How often a corpus uses each noun or verb sense or one below it, and each in all."""
        counts: Counter[str] = Counter()
        for key, tagged in self._table("cntlist.rev").items():
            lemma, _, kind = key.partition("%")
            if pos := _POS_OF_SENSE_KEY.get(kind[0]):
                number, count = map(int, tagged.split())
                for sense in self.senses(lemma, pos)[number - 1 : number]:
                    for above in (pos, *self.ancestors(sense)):
                        counts[above] += count
        return counts

    def _parents_of(self, sense: Sense) -> list[Sense]:
        if sense not in self._parents:
            above = self.linked(sense, "@ @i")
            self._parents[sense] = above or ([_VERB_ROOT] if sense[-1] == "v" else [])
        return self._parents[sense]

    def _record(self, sense: Sense) -> str:
        data, start = self._data[sense[-1]], int(sense[:-2])
        return data[start : data.index(b"\n", start)].decode("latin-1").lower()

    def _table(self, name: str) -> dict[str, str]:
        """The rest of each line under its first word. The licence is indented, and left out."""
        lines = (self._folder / name).read_bytes().decode("latin-1").splitlines()
        return dict(line.split(" ", 1) for line in lines if line and line[0] != " ")


@cache
def _idf(rarity: float) -> float:
    # The small constant keeps even "the" above zero.
    return -log(-expm1(-_DOCUMENT_WORDS * exp(-rarity))) + 0.01


@cache
def _pointer_pattern(symbols: str) -> re.Pattern[str]:
    return re.compile(rf" (?:{'|'.join(map(re.escape, symbols.split()))}) (\d{{8}} [nvar])")


@cache
def wordnet() -> WordNet:
    """The installed WordNet."""
    require_text()
    folder = wordnet_folder()
    assert folder is not None
    return WordNet(folder)
