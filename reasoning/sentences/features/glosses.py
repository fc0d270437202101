"""Compares words, and whole sentences, by the words in their WordNet definitions."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from math import fsum, hypot
from typing import NamedTuple
from zlib import crc32

import numpy as np

from ..words.terms import Term, stem
from ..words.wordnet import Sense, wordnet

# Hypernyms, derived forms, similar adjectives, pertainyms, attributes, entailments and topics.
_LINKS = "@ @i + & \\ = * ;c"
_SENSES = 4
# A word of lower rarity than this is too common to say what a definition is about.
_COMMON_RARITY = 6.0
_WORD = re.compile(r"[^\W_]+")


class _Vector(NamedTuple):
    """A weight for the checksum of each stem, as a table and as two arrays."""

    table: dict[int, float]
    keys: np.ndarray
    weights: np.ndarray


def gloss_overlap(one: Term, other: Term) -> float:
    """Lesk's measure, as the cosine of two words' definitions."""
    a, b = _vector(one).table, _vector(other).table
    return min(1.0, fsum([a[key] * b[key] for key in a.keys() & b.keys()]))


def gloss_cosines(first: Sequence[Term], second: Sequence[Term]) -> tuple[float, float]:
    """The cosine of two sentences' summed definitions: plain, and with rare words counting more."""
    if not first or not second:
        return 0.0, 0.0
    terms = [*first, *second]
    vectors = [_vector(term) for term in terms]
    keys, columns = np.unique(np.concatenate([v.keys for v in vectors]), return_inverse=True)
    matrix = np.zeros((len(terms), len(keys)))
    rows = np.repeat(np.arange(len(terms)), [len(v.keys) for v in vectors])
    matrix[rows, columns] = np.concatenate([v.weights for v in vectors])
    counts = np.array([[1.0] * len(terms), [wordnet().idf(term.lemma) for term in terms]])
    split = len(first)
    a, b = counts[:, :split] @ matrix[:split], counts[:, split:] @ matrix[split:]
    lengths = np.sqrt((a * a).sum(axis=1) * (b * b).sum(axis=1))
    plain, by_rarity = ((a * b).sum(axis=1) / np.where(lengths, lengths, 1)).tolist()
    return plain, by_rarity


@lru_cache(maxsize=50_000)
def _vector(term: Term) -> _Vector:
    """The words that define a term and its neighbours, weighted by rarity, at unit length."""
    totals = dict(_weighted_words(term.lemma))
    for rank, sense in enumerate(term.senses[:_SENSES], 1):
        neighbours = wordnet().linked(sense, _LINKS)
        for source in (sense, *neighbours):
            share = 1 / rank if source == sense else 1 / rank / (1 + len(neighbours))
            for key, weight in _sense_words(source):
                totals[key] = totals.get(key, 0.0) + share * weight
    weights = np.array(list(totals.values())) / (hypot(*totals.values()) or 1)
    table = dict(zip(totals, weights.tolist(), strict=True))
    return _Vector(table, np.array(list(totals), dtype=np.int64), weights)


@cache
def _sense_words(sense: Sense) -> tuple[tuple[int, float], ...]:
    return _weighted_words(wordnet().describe(sense))


def _weighted_words(text: str) -> tuple[tuple[int, float], ...]:
    return tuple(filter(None, map(_weighted, dict.fromkeys(_WORD.findall(text)))))


@lru_cache(maxsize=100_000)
def _weighted(word: str) -> tuple[int, float] | None:
    weight = wordnet().rarity(word) - _COMMON_RARITY
    return (crc32(stem(word).encode()), weight) if weight > 0 else None
