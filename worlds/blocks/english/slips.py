"""Mends slips of the keyboard, such as "tabel" and "ontop"."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from ....reasoning.sentences.wordnet import wordnet
from .words import PLAIN

_VOCABULARY = frozenset(word for phrase in PLAIN for word in phrase if len(word) > 1)
_SHORTEST_MENDED = 5


def mended(word: str) -> list[str]:
    """The plain words that were meant, if the word is no English and only one repair fits."""
    text = word.lower()
    if text in _VOCABULARY or _is_english(text):
        return [word]
    halves = ([text[:cut], text[cut:]] for cut in range(2, min(len(text), 12)))
    repairs = [pair for pair in halves if _VOCABULARY.issuperset(pair)]
    repairs += [[meant] for meant in _meant_by().get(text, ())]
    return repairs[0] if len(repairs) == 1 else [word]


def _is_english(text: str) -> bool:
    return any(wordnet().senses(wordnet().base_form(text, part), part) for part in "nvar")


@cache
def _meant_by() -> dict[str, set[str]]:
    meant: dict[str, set[str]] = {"teh": {"the"}, "hte": {"the"}}
    for word in _VOCABULARY:
        for slip in _slips(word) if len(word) >= _SHORTEST_MENDED else ():
            meant.setdefault(slip, set()).add(word)
    return meant


def _slips(word: str) -> Iterator[str]:
    """A letter dropped, doubled or swapped. The first stays, since it may be all that negates."""
    for place in range(1, len(word)):
        before, letter, after = word[:place], word[place], word[place + 1 :]
        yield before + after
        yield before + letter * 2 + after
        yield before + after[:1] + letter + after[1:]
