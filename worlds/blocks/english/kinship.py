"""Asks WordNet whether a word is akin to some that are listed."""

from __future__ import annotations

from functools import cache

from ....reasoning.sentences.wordnet import Sense, wordnet

# A lemma, and the number of one of its senses in WordNet 3.0.
Anchors = tuple[tuple[str, int], ...]


def senses_of(word: str, part: str) -> list[Sense]:
    """The senses of a word that may be inflected, the commonest first."""
    return wordnet().senses(wordnet().base_form(word, part), part) or wordnet().senses(word, part)


def is_english(word: str) -> bool:
    return any(senses_of(word, part) for part in "nvar")


def is_kind_of(word: str, part: str, anchors: Anchors, tried: int = 1) -> bool:
    """Whether one of the word's first few senses is an anchor, or comes under one."""
    wanted = _anchored(anchors, part)
    return any(
        not wanted.isdisjoint(
            [sense, *wordnet().linked(sense, "&")] if part == "a" else wordnet().ancestors(sense)
        )
        for sense in senses_of(word, part)[:tried]
    )


def is_like(word: str, part: str, examples: frozenset[str]) -> bool:
    """Whether the word is one of the examples, or has the same main sense as one."""
    return word in examples or not _main_senses(examples, part).isdisjoint(
        wordnet().senses(word, part)[:1]
    )


@cache
def _anchored(anchors: Anchors, part: str) -> frozenset[Sense]:
    return frozenset(wordnet().senses(lemma, part)[number - 1] for lemma, number in anchors)


@cache
def _main_senses(words: frozenset[str], part: str) -> frozenset[Sense]:
    return frozenset(sense for word in words for sense in wordnet().senses(word, part)[:1])
