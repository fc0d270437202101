"""Classes words by the lexicon's lists, and by WordNet where they are on no list."""

from collections.abc import Iterator
from functools import lru_cache
from string import digits

from ....reasoning.sentences.words.wordnet import Sense, wordnet
from .lexicon import LEXICON, PLAIN_WORDS, WORDS, table

HARMLESS = WORDS["function"] | WORDS["interjection"] | WORDS["source"] | WORDS["harmless"]
FUTURE = WORDS["goal"] | WORDS["future"]
_SHORTEST_CORRECTED = 5


def base_forms(word: str) -> set[str]:
    return {word, *(wordnet().base_form(word, part) for part in "nv")}


def can_be(word: str, parts: str = "nvar") -> bool:
    """Whether WordNet has the word as one of these parts of speech."""
    return any(_senses(word, part) for part in parts)


def is_kind_of(word: str, name: str, tried: int = 1) -> bool:
    """Whether one of the word's first few senses is in this class of the lexicon's `senses`."""
    for lemma, part, number in (anchor.split(".") for anchor in LEXICON["senses"][name].split()):
        anchor = wordnet().senses(lemma, part)[int(number) - 1]
        for sense in _senses(word, part)[:tried]:
            # Adjectives have no hierarchy, only links to similar ones.
            kin = wordnet().linked(sense, "&") if part == "a" else wordnet().ancestors(sense)
            if anchor == sense or anchor in kin:
                return True
    return False


def is_doubtful(word: str) -> bool:
    """Whether the word may deny, suppose or date a claim, or add to what it says of the blocks."""
    if word in HARMLESS or word in FUTURE:
        return False
    is_symbol_or_letter = not word.replace("-", "").isalnum() or len(word.rstrip(digits)) == 1
    is_listed = bool(base_forms(word) & WORDS["doubtful"])
    return is_symbol_or_letter or is_listed or is_kind_of(word, "doubtful", 2)


def is_harmless(word: str) -> bool:
    # As a verb or an adjective, a word for a person may be anything: "fool", "quack", "ideal".
    is_person = not can_be(word, "va") and is_kind_of(word, "person_or_device")
    is_listed = bool(base_forms(word) & HARMLESS) or is_harmless_adverb(word)
    return is_listed or is_person or is_kind_of(word, "praise")


def is_harmless_adverb(word: str) -> bool:
    if word in WORDS["doubtful"] or word in WORDS["goal"]:
        return False
    listed = (sense for adverb in WORDS["adverb"] for sense in wordnet().senses(adverb, "r")[:1])
    return word in WORDS["adverb"] or any(sense in listed for sense in _senses(word, "r")[:1])


def is_concrete(word: str) -> bool:
    """Whether the word is for a thing or a deed. Ideas, sayings and times can take a claim back."""
    is_modifier = can_be(word, "ar") and not word.endswith(("ed", "ing"))
    is_abstract = bool(base_forms(word) & FUTURE) or is_kind_of(word, "abstract")
    return can_be(word, "nv") and not is_modifier and not is_abstract


def respelt(word: str) -> list[str]:
    """The words meant by chat ("pls") or a typing error ("tabel"), if just one repair fits."""
    text = word.lower()
    if (meant := table("shorthand")[1].get((text,))) and (len(word) > 1 or word == text):
        return meant.split()
    if text in PLAIN_WORDS or text in HARMLESS or can_be(text):
        return [word]
    halves = ([text[:cut], text[cut:]] for cut in range(2, min(len(text) - 1, 12)))
    repairs = [pair for pair in halves if PLAIN_WORDS.issuperset(pair)]
    repairs += [[plain] for plain in PLAIN_WORDS if text in _mistypings(plain)]
    return repairs[0] if len(repairs) == 1 else [word]


def _mistypings(word: str) -> Iterator[str]:
    """A letter dropped, doubled or swapped. The first stays, since it may be all that negates."""
    for place in range(1, len(word)) if len(word) >= _SHORTEST_CORRECTED else ():
        before, letter, after = word[:place], word[place], word[place + 1 :]
        yield before + after
        yield before + letter * 2 + after
        yield before + after[:1] + letter + after[1:]


@lru_cache(maxsize=4096)
def _senses(word: str, part: str) -> list[Sense]:
    """The senses of a word that may be inflected, the commonest first."""
    return wordnet().senses(wordnet().base_form(word, part), part) or wordnet().senses(word, part)
