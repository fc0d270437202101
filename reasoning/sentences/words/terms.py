"""Words as WordNet knows them."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from .parsing import Word
from .wordnet import Sense, wordnet

_WORDNET_POS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}


class Term(NamedTuple):
    """A lemma and its WordNet part of speech, which is empty for a word of a closed class."""

    lemma: str
    pos: str

    @classmethod
    def of(cls, word: Word) -> Term:
        return cls(word.lemma, _WORDNET_POS.get(word.pos, ""))

    @property
    def senses(self) -> list[Sense]:
        return wordnet().senses(self.lemma, self.pos) if self.pos else []


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """A rough stem, on which "slices", "sliced" and "slicing" agree."""
    return re.sub(r"(?<=...)(ing|ed|es|e|ly|(?<!s)s)$", "", word)[:7]
