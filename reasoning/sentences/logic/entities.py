"""Gives words their entity types, from spaCy's recogniser and from WordNet."""

from __future__ import annotations

from functools import cache, lru_cache

from ..words.parsing import Sentence
from ..words.wordnet import Sense, wordnet

# Each type is the commonest sense of a noun. People and food are left out, since the
# paper's examples give "woman" and "potato" no type.
_TYPES = {
    "musical_instrument": "instrument",
    "animal": "animal",
    "vehicle": "vehicle",
    "weapon": "weapon",
    "tool": "tool",
    "clothing": "clothing",
    "furniture": "furniture",
    "building": "building",
    "body_part": "body_part",
    "body_of_water": "water",
    "sport": "sport",
    "disease": "disease",
    "monetary_unit": "currency",
}


def entity_types(words: Sentence) -> dict[int, str]:
    """The type at the place of each word that has one. A name has its type at its head word."""
    types = {}
    for place, word in enumerate(words):
        if word.entity:
            if word.head == place or words[word.head].entity != word.entity:
                types[place] = word.entity.lower()
        elif word.pos == "NOUN" and (kind := _wordnet_type(word.lemma)):
            types[place] = kind
    return types


@lru_cache(maxsize=50_000)
def _wordnet_type(noun: str) -> str | None:
    for sense in wordnet().senses(noun, "n")[:1]:
        for ancestor in wordnet().ancestors(sense):
            if ancestor in _type_of_sense():
                return _type_of_sense()[ancestor]
    return None


@cache
def _type_of_sense() -> dict[Sense, str]:
    return {wordnet().senses(noun, "n")[0]: name for noun, name in _TYPES.items()}
