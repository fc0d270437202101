"""Pairs each content word of a sentence with at most one of another, the closest first."""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ..words.parsing import Sentence, Word
from ..words.terms import Term, stem
from ..words.wordnet import Sense, wordnet
from .glosses import gloss_overlap
from .word_measures import word_measures

_CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM", "X")
# Derived forms, pertainyms and similar adjectives.
_RELATED_LINKS = "+ \\ &"
_SENSES_TRIED = 4


class Match(NamedTuple):
    """A content word, how much it counts, and how close its partner is, from 0 to 1."""

    word: Word
    weight: float
    closeness: float


Alignment = tuple[list[Match], list[Match]]


def content_words(words: Sentence) -> list[Word]:
    return [word for word in words if word.pos in _CONTENT]


def join_compounds(words: Sentence, other: Sentence) -> Sentence:
    """Join "sun glasses" or "key-board" into one word, if the other sentence has that word."""
    whole = {word.text.lower(): word for word in content_words(other)}
    joined = list(words)
    places = [place for place, word in enumerate(words) if word.text != "-"]
    for left, right in pairwise(places):
        if model := whole.get((joined[left].text + joined[right].text).lower()):
            joined[right] = words[right]._replace(text=model.text, lemma=model.lemma, pos=model.pos)
            joined[left] = words[left]._replace(text="-", lemma="-", pos="PUNCT")
    return tuple(joined)


def align(first: Sentence, second: Sentence) -> Alignment:
    """A match for every content word of each sentence."""
    sides = content_words(first), content_words(second)
    closeness = [0.0] * len(sides[0]), [0.0] * len(sides[1])
    # Equal words pair off first, which saves most look-ups in WordNet.
    unused: defaultdict[str, list[int]] = defaultdict(list)
    for j, word in enumerate(sides[1]):
        unused[word.lemma].append(j)
    for i, word in enumerate(sides[0]):
        if unused[word.lemma]:
            closeness[0][i] = closeness[1][unused[word.lemma].pop(0)] = 1.0
    free = [[n for n, value in enumerate(side) if not value] for side in closeness]
    candidates = [
        (word_closeness(sides[0][i], sides[1][j]), i, j) for i in free[0] for j in free[1]
    ]
    for value, i, j in sorted(candidates, key=lambda candidate: -candidate[0]):
        if not closeness[0][i] and not closeness[1][j]:
            closeness[0][i] = closeness[1][j] = value
    one, other = (
        [Match(w, wordnet().idf(w.lemma), c) for w, c in zip(words, values, strict=True)]
        for words, values in zip(sides, closeness, strict=True)
    )
    return one, other


def word_closeness(one: Word, other: Word) -> float:
    """1 for the same word, nearly 1 for its other forms and synonyms, less for related words."""
    if one.lemma == other.lemma or one.text.lower() == other.text.lower():
        return 1.0
    return _closeness(*sorted((Term.of(one), Term.of(other))))


def are_opposites(one: Word, other: Word) -> bool:
    return not _linked(Term.of(one), "!").isdisjoint(_linked(Term.of(other)))


@lru_cache(maxsize=200_000)
def _closeness(one: Term, other: Term) -> float:
    if not one.lemma[:1].isdigit() and stem(one.lemma) == stem(other.lemma):
        return 0.95
    senses, other_senses = _linked(one), _linked(other)
    if senses & other_senses:
        return 0.9
    if _linked(one, _RELATED_LINKS) & other_senses or _linked(other, _RELATED_LINKS) & senses:
        return 0.8
    by_spelling = 0.0 if senses and other_senses else _spelling(one.lemma, other.lemma)
    by_hierarchy = word_measures(one, other).lin ** 2 if one.pos == other.pos else 0.0
    return 0.8 * max(by_spelling, by_hierarchy, gloss_overlap(one, other) ** 0.5)


@lru_cache(maxsize=100_000)
def _linked(term: Term, symbols: str = "") -> frozenset[Sense]:
    """The term's commonest senses or, given kinds of link, the senses that those lead to."""
    senses = term.senses[:_SENSES_TRIED]
    if symbols:
        senses = [target for sense in senses for target in wordnet().linked(sense, symbols)]
    return frozenset(senses)


def _spelling(one: str, other: str) -> float:
    """The share of letter pairs in common, where it is high enough to suggest a misspelling."""
    a, b = ({word[n : n + 2] for n in range(len(word) - 1)} for word in (one, other))
    share = 2 * len(a & b) / (len(a) + len(b) or 1)
    return share if share >= 0.5 else 0.0
