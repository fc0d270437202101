"""Features that need no logic: n-grams, weighted overlaps, numbers, length and negation.

They follow the two leading systems of SemEval 2012 (Bär et al.; Šarić et al.).
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import chain
from math import fsum, hypot, log1p, sqrt

from ..logic.forms import NEGATIONS
from ..words.parsing import Sentence, Word
from ..words.terms import Term, stem
from ..words.wordnet import wordnet
from .alignment import Alignment, Match, are_opposites, content_words, word_closeness
from .glosses import gloss_cosines

Features = Iterator[tuple[str, float]]

_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_NUMBER_OF = {word: float(number) for number, word in enumerate(_NUMBER_WORDS.split())}
_CLASSES = {
    "nouns": ("NOUN", "PRON"),
    "names": ("PROPN",),
    "verbs": ("VERB",),
    "modifiers": ("ADJ", "ADV"),
}
_ROLES = {
    "subject": ("nsubj",),
    "action": ("ROOT", "acl"),
    "object": ("dobj", "nsubjpass", "pobj"),
}
_CLOSE = 0.75


def plain_features(first: Sentence, second: Sentence, sides: Alignment) -> dict[str, float]:
    groups = (_ngrams, _weighted_overlaps, _roles, _numbers, _surface)
    features = chain(*(group(first, second) for group in groups), _aligned(sides))
    return {name: float(value) for name, value in features}


def word_features(sides: Alignment) -> dict[str, float]:
    """How far each lemma is matched ("+cat") and unmatched ("-cat"), to learn which ones matter."""
    matches = [*sides[0], *sides[1]]
    features: dict[str, float] = {}
    for word, _, closeness in matches:
        for name, value in ((f"+{word.lemma}", closeness), (f"-{word.lemma}", 1 - closeness)):
            if value:
                features[name] = features.get(name, 0.0) + value / sqrt(len(matches))
    return features


def _ngrams(first: Sentence, second: Sentence) -> Features:
    views: list[tuple[str, Callable[[Sentence], Sequence[str]], tuple[int, ...]]] = [
        ("words", _words, (1, 2, 3, 4)),
        ("stems", _stems, (1, 2, 3)),
        ("letters", lambda words: f" {' '.join(_words(words))} ", (2, 3, 5, 8)),
        ("tags", lambda words: tuple(word.pos for word in words), (1, 3)),
        ("common_words", lambda words: tuple(w.lemma for w in words if w.common), (1,)),
    ]
    for name, view, sizes in views:
        one, other = view(first), view(second)
        for size in sizes:
            yield from _overlap(f"{name}_{size}", _grams(one, size), _grams(other, size))
    for name, view, _ in views[:2]:
        one, other = view(first), view(second)
        yield f"{name}_in_order", _share(2 * _common_subsequence(one, other), len(one) + len(other))
    yield from _overlap("dependencies", _dependencies(first), _dependencies(second))


def _weighted_overlaps(first: Sentence, second: Sentence) -> Features:
    for name, power in (("rare", 1), ("rarest", 2)):
        one, other = (
            {stem(w.lemma): wordnet().idf(w.lemma) ** power for w in words if w.pos != "PUNCT"}
            for words in (first, second)
        )
        for side, (own, theirs) in enumerate(((one, other), (other, one)), 1):
            shared = fsum(weight for word, weight in own.items() if word in theirs)
            yield f"{name}_words_{side}", _share(shared, fsum(own.values()))
        yield f"{name}_words_cosine", _cosine(one, other)
    terms = ([Term.of(word) for word in content_words(words)] for words in (first, second))
    yield from zip(("glosses", "rare_glosses"), map(sqrt, gloss_cosines(*terms)), strict=True)


def _aligned(sides: Alignment) -> Features:
    for side, matches in enumerate(sides, 1):
        yield f"aligned_{side}", _coverage(matches)
        yield f"aligned_closely_{side}", _coverage(matches, _CLOSE)
        yield f"unaligned_{side}", log1p(_missed(matches) / 3)
    both = [*sides[0], *sides[1]]
    yield "aligned", _coverage(both)
    yield "aligned_closely", _coverage(both, _CLOSE)
    yield "aligned_weight", log1p(fsum(match.weight * match.closeness for match in both) / 3)
    yield "weakest_alignment", min((match.closeness for match in both), default=1.0)
    for name, tags in _CLASSES.items():
        matches = [match for match in both if match.word.pos in tags]
        yield f"aligned_{name}", _coverage(matches) if matches else _coverage(both)
        yield f"unaligned_{name}", log1p(_missed(matches) / 3)
    one, other = ([match.word for match in side if match.closeness < 1] for side in sides)
    yield "opposites", any(are_opposites(a, b) for a in one for b in other)


def _roles(first: Sentence, second: Sentence) -> Features:
    for name, roles in _ROLES.items():
        one, other = ([w for w in words if w.role in roles] for words in (first, second))
        yield f"same_{name}", max((word_closeness(a, b) for a in one for b in other), default=0)
        yield f"lacking_{name}", (not one) + (not other)


def _numbers(first: Sentence, second: Sentence) -> Features:
    one, other = _numbers_in(first), _numbers_in(second)
    lone = [
        sum(all(abs(number - near) > 0.02 * number for near in theirs) for number in own)
        for own, theirs in ((one, other), (other, one))
    ]
    yield "numbers", log1p(len(one) + len(other))
    yield "numbers_shared", log1p(len(one & other))
    yield "numbers_alone", log1p(sum(lone))
    yield "numbers_alone_share", _share(sum(lone), len(one) + len(other))
    yield "numbers_conflict", log1p(min(lone))


def _surface(first: Sentence, second: Sentence) -> Features:
    one, other = len(_words(first)), len(_words(second))
    yield "length", log1p(one + other)
    yield "length_ratio", _share(min(one, other), max(one, other))
    yield "length_gap", log1p(abs(one - other))
    negations = [sum(word.lemma in NEGATIONS for word in words) for words in (first, second)]
    yield "negation_differs", negations[0] != negations[1]
    names = [{w.lemma for w in words[1:] if w.text[0].isupper()} for words in (first, second)]
    yield "capitals_shared", log1p(len(names[0] & names[1]))
    yield "capitals_alone", log1p(len(names[0] ^ names[1]))


def _words(words: Sentence) -> tuple[str, ...]:
    return tuple([word.text.lower() for word in words if word.pos != "PUNCT"])


def _stems(words: Sentence) -> tuple[str, ...]:
    return tuple([stem(word.lemma) for word in content_words(words)])


def _grams(items: Sequence[str], size: int) -> set[Hashable]:
    return {items[start : start + size] for start in range(len(items) - size + 1)}


def _dependencies(words: Sentence) -> set[Hashable]:
    return {(stem(w.lemma), stem(words[w.head].lemma)) for w in content_words(words)}


def _overlap(name: str, one: set[Hashable], other: set[Hashable]) -> Features:
    shared = len(one & other)
    yield f"{name}_of_smaller", _share(shared, min(len(one), len(other)))
    yield f"{name}_of_larger", _share(shared, max(len(one), len(other)))


def _common_subsequence(one: Sequence[str], other: Sequence[str]) -> int:
    """The length of the longest one, by Hyyrö's bit-parallel method."""
    places: Counter[str] = Counter()
    for place, item in enumerate(one):
        places[item] |= 1 << place
    row = everything = (1 << len(one)) - 1
    for item in other:
        matched = row & places[item]
        row = ((row + matched) | (row - matched)) & everything
    return len(one) - row.bit_count()


def _coverage(matches: Sequence[Match], at_least: float = 0.0) -> float:
    covered = fsum(m.weight * m.closeness for m in matches if m.closeness >= at_least)
    return _share(covered, fsum(match.weight for match in matches))


def _missed(matches: Iterable[Match]) -> float:
    return fsum(match.weight * (1 - match.closeness) for match in matches)


def _numbers_in(words: Iterable[Word]) -> set[float]:
    numbers = set()
    for word in words:
        digits = re.findall(r"\d+(?:\.\d+)?", word.text.replace(",", ""))
        numbers.update(map(float, digits))
        if word.pos == "NUM" and word.lemma in _NUMBER_OF:
            numbers.add(_NUMBER_OF[word.lemma])
    return numbers


def _cosine(one: dict[str, float], other: dict[str, float]) -> float:
    dot = fsum(weight * other.get(word, 0.0) for word, weight in one.items())
    return _share(dot, hypot(*one.values()) * hypot(*other.values()))


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
