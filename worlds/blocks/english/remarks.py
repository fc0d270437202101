"""Judges whether a phrase that names no block, such as "pay attention", can be passed over.

A statement can be taken back in endless ways ("in your dreams"), so beside one each word must be
known to be harmless, or at least concrete. A question or a command is harder to undo, so beside one
it may be enough that no word is doubtful.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from ....reasoning.sentences.wordnet import wordnet
from . import remark_phrases as phrases
from . import remark_words as listed
from .kinship import is_english, is_kind_of, is_like, senses_of
from .meaning import KINDS, Kind

_REPORTING = re.compile(r"\b(says?|tells?( me| us)?|according|indicates?|reads?)\b")


class Remark(NamedTuple):
    """The kinds of sentence that a phrase leaves unchanged, and whether it lowers the score."""

    kinds: frozenset[Kind]
    vague: bool = False


@lru_cache(maxsize=4096)
def judged(phrase: str, lenient: frozenset[Kind], concrete: bool) -> Remark:
    """Beside the `lenient` kinds of sentence, the phrase may have words that are on no list.

    If `concrete`, then beside any kind it may have unlisted words for things and deeds.
    """
    text, hedges = phrases.HEDGES.subn("well", without_idioms(phrase))
    if any(_forms(word) & listed.SOURCES for word in text.split()):
        text = _REPORTING.sub("shows", text)
    words = text.split()
    if phrases.DOUBTFUL.search(text) or any(map(is_doubtful, words)):
        return Remark(frozenset())
    unknown = [word for word in words if not _is_harmless(word)]
    if concrete and unknown and all(map(_is_concrete, unknown)):
        return Remark(KINDS, vague=True)
    others = list(map(_forms, unknown))
    kinds = KINDS - {"statement"} if others else KINDS
    if unlisted := any(not forms & listed.FORWARD for forms in others):
        kinds = lenient
    if any(forms & listed.GOALS for forms in others):
        kinds &= {"command"}
    return Remark(kinds, unlisted or hedges > 0)


def possible_kinds(sentence: str) -> frozenset[Kind]:
    """The kinds left open by phrases such as "yeah right", which peeling would take apart."""
    text = without_idioms(sentence)
    if phrases.TURNS.search(text):
        return frozenset()
    return frozenset(["command"]) if phrases.OTHER_TIMES.search(text) else KINDS


def without_idioms(text: str) -> str:
    """The text with "well" for each harmless idiom, such as "no doubt"."""
    return phrases.IDIOMS.sub("well", text)


def _is_harmless(word: str) -> bool:
    return (
        word.isdecimal()
        or bool(_forms(word) & listed.HARMLESS)
        or is_harmless_adverb(word)
        or (not is_doubtful(word) and _is_akin_to_harmless(word))
    )


def is_harmless_adverb(word: str) -> bool:
    return word not in listed.DOUBTFUL | listed.GOALS and is_like(word, "r", listed.ADVERBS)


def is_doubtful(word: str) -> bool:
    """Whether the word may deny, suppose or date a claim, or add to what it says of the blocks."""
    if word in listed.HARMLESS or word in listed.FORWARD:
        return False
    return (
        not word.replace("-", "").isalnum()
        or bool(_forms(word) & listed.DOUBTFUL)
        or any(is_kind_of(word, part, kinds, 2) for part, kinds in listed.DOUBTFUL_SENSES.items())
    )


def is_a_name(word: str, before: str) -> bool:
    """Whether the word is someone's name, as far as its capital and the word before it show."""
    text = word.lower()
    if not word.istitle() or text in listed.HARMLESS | listed.FORWARD or is_doubtful(text):
        return False
    return len(word) > 2 and before not in (".", ":", "?") and bool(before or not is_english(text))


def _is_akin_to_harmless(word: str) -> bool:
    # As a verb or an adjective, a word for a person may be anything: "fool", "quack", "ideal".
    only_a_noun = not any(senses_of(word, part) for part in "va")
    is_noun = only_a_noun and is_kind_of(word, "n", listed.HARMLESS_NOUNS)
    return is_noun or is_kind_of(word, "a", listed.HARMLESS_ADJECTIVES)


def _is_concrete(word: str) -> bool:
    return (
        not _forms(word) & listed.FORWARD
        and any(senses_of(word, part) for part in "nv")
        and (word.endswith(("ed", "ing")) or not any(senses_of(word, part) for part in "ar"))
        and not any(is_kind_of(word, part, kinds) for part, kinds in listed.ABSTRACT.items())
    )


def _forms(word: str) -> set[str]:
    return {word, *(wordnet().base_form(word, part) for part in "nv")}
