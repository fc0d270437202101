"""The seven WordNet measures of word similarity, and their combination over two sentences.

Each runs from 0 to 1. All but Lesk take the best pair of the two words' senses.
"""

from __future__ import annotations

from functools import cache, lru_cache
from math import inf, log
from typing import NamedTuple

import numpy as np

from ..words.parsing import Sentence
from ..words.terms import Term
from ..words.wordnet import Sense, wordnet
from .glosses import gloss_overlap

# The deepest noun and verb senses of WordNet 3.0, in links from the root.
_DEEPEST = {"n": 19, "v": 13}


class Measures(NamedTuple):
    path: float = 0.0
    lch: float = 0.0
    lesk: float = 0.0
    wup: float = 0.0
    resnik: float = 0.0
    lin: float = 0.0
    jcn: float = 0.0


_SAME = Measures(*[1.0] * len(Measures._fields))


def sentence_measures(first: Sentence, second: Sentence) -> Measures:
    """Each measure over two sentences, as Mihalcea, Corley and Strapparava (2006) combine them.

    Every word takes its best match of the same class, and counts by how rare it is.
    """
    one, other = _open_terms(first), _open_terms(second)
    return Measures(*((_matched(one, other) + _matched(other, one)) / 2).tolist())


def _open_terms(words: Sentence) -> list[Term]:
    return [term for word in words if (term := Term.of(word)).pos or word.pos == "NUM"]


def _matched(terms: list[Term], candidates: list[Term]) -> np.ndarray:
    best = [_best_match(term, candidates) for term in terms] or [Measures()]
    weights = [wordnet().idf(term.lemma) for term in terms] or None
    return np.average(best, axis=0, weights=weights)


def _best_match(term: Term, candidates: list[Term]) -> Measures:
    if term in candidates:
        return _SAME
    scores = [word_measures(*sorted((term, c))) for c in candidates if c.pos == term.pos]
    return Measures(*map(max, zip(*scores, strict=True)))


@lru_cache(maxsize=200_000)
def word_measures(one: Term, other: Term) -> Measures:
    """All seven measures for two words of one class. Only nouns and verbs have a hierarchy."""
    if one == other:
        return _SAME
    lesk = gloss_overlap(one, other)
    above_one, above_other = _subsumers(one), _subsumers(other)
    shared = above_one.keys() & above_other.keys()
    if not shared:
        return Measures(lesk=lesk)
    links = distance = inf
    wup = resnik = lin = 0.0
    for sense in sorted(shared):
        depth, information, up, below = above_one[sense]
        _, _, down, other_below = above_other[sense]
        up, below = up + down, below + other_below
        # Plain comparisons, since this loop is the hottest in the scoring of a pair.
        if up < links:
            links = up
        if below - 2 * information < distance:
            distance = below - 2 * information
        if 2 * depth > wup * (2 * depth + up):
            wup = 2 * depth / (2 * depth + up)
        if information > resnik:
            resnik = information
        if 2 * information > lin * below:
            lin = 2 * information / below
    lch = 1 - log(1 + links) / log(2 * _DEEPEST[one.pos] + 1)
    resnik /= wordnet().most_information(one.pos)
    return Measures(1 / (1 + links), lch, lesk, wup, resnik, lin, 1 / (1 + distance))


@lru_cache(maxsize=50_000)
def _subsumers(term: Term) -> dict[Sense, tuple[int, float, int, float]]:
    """Every sense above a word, so that no measure need try each pair of senses.

    Each maps to its depth, its information content, the fewest links up to it from a sense of the
    word, and the least information content of the word's senses below it.
    """
    links: dict[Sense, int] = {}
    below: dict[Sense, float] = {}
    senses = term.senses if term.pos in _DEEPEST else []
    for information, sense in sorted((_place(sense)[1], sense) for sense in senses):
        for upper, distance in wordnet().ancestors(sense).items():
            below.setdefault(upper, information)
            links[upper] = min(distance, links.get(upper, distance))
    return {upper: (*_place(upper), links[upper], below[upper]) for upper in links}


@cache
def _place(sense: Sense) -> tuple[int, float]:
    return wordnet().depth(sense), wordnet().information(sense)
