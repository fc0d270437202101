"""Reads freer wording: finds the plain sentences that it could mean, and scores them by proof.

Similarity alone scores "A is on B" high against its swap, its negation and "A is under B". So a
candidate keeps every block in its role, every negation and every preposition. It differs only in
the frames peeled off it, in the order of its parts, and in words that the grammar lacks, each
replaced by a plain word that WordNet relates it to.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import cycle, islice, product

from ....reasoning.sentences import sentence_similarity
from ....reasoning.sentences.wordnet import wordnet
from ..spelling import BlockSpelling
from .doubts import checked, doubt_about, is_impossible
from .frames import Core, cores
from .grammar import meaning_of
from .kinship import Anchors, is_kind_of
from .loose_words import LOOSE, NOT_RESTING, PLACE_WORDS, VAGUE
from .meaning import Meaning, Unreadable
from .remarks import is_doubtful, is_harmless_adverb
from .rewrites import plainer
from .slips import mended
from .words import (
    ALL,
    ENGLISH_LETTERS,
    FILLER,
    NAME,
    STRESS,
    UNKNOWN,
    Word,
    taggings,
    without_fillers,
)

LOWEST_SCORE = 0.4
HIGHEST_SCORE = 0.95
# The longer the sentence, the fewer ways to peel it are tried.
_MOST_WORDS_TRIED = 3000
_MOST_UNKNOWN_WORDS = 4
_SENSES_TRIED = 5
_VAGUE_FACTOR = 0.75

# A verb plays a part if it is a kind of one of these senses, numbered as in WordNet 3.0.
_PUTTING = (("put", 1), ("stack", 2), ("mount", 1), ("slide", 3))
_RESTING = (
    *(("lie", 1), ("lie", 2), ("sit", 1), ("rest", 1), ("stay", 1), ("stay", 4), ("land", 1)),
    *(("balance", 3), ("balance", 4), ("nestle", 2), ("trap", 4), ("settle", 1), ("insert", 1)),
    *(("tuck", 1), ("wedge", 1), *_PUTTING),
)
_MOVING = (("move", 2), ("take", 4), ("seize", 1), ("grip", 1), ("bring", 1))
_PRESSING = (("press", 1), ("squash", 1), ("layer", 1))
_SUPPORTING = (("support", 4), ("carry", 5))
_COVERING = (("cover", 2), ("top", 3), ("top", 5), ("crown", 3))
_PLAIN_VERBS = (
    (_RESTING, Word("REST", "rests"), Word("PLACED", "placed")),
    (_SUPPORTING, Word("SUPPORT", "supports"), Word("SUPPORTED", "supported")),
    (_COVERING, Word("COVER", "covers"), Word("COVERED", "covered")),
)
# spaCy takes a name such as "A" for an article, so it is shown nouns in their place.
_STAND_INS = ("cube", "box", "brick", "crate")


def best_match(
    words: Sequence[str], asks: bool, spelling: BlockSpelling
) -> tuple[Meaning, float] | None:
    """The one meaning that the sentence could have and its score, or None if it has none."""

    def is_block(word: str) -> bool:
        return word.lower() not in ENGLISH_LETTERS and spelling.find(word) is not None

    spelt = [part for word in words for part in ([word] if is_block(word) else mended(word))]
    for core in islice(cores(spelt, asks, is_block), _MOST_WORDS_TRIED // len(spelt)):
        for meaning, score in _matches(core, spelling):
            # Another frame may yet settle a doubt, as "okay?" does that of the question mark.
            with suppress(Unreadable):
                meant = checked(spelt, meaning, core.asks, plain=False)
                if meant.kind in core.kinds:
                    return meant, score
    return None


def _matches(core: Core, spelling: BlockSpelling) -> Iterator[tuple[Meaning, float]]:
    words = core.words
    # Where a frame shows that a goal is meant, "must" and a first "have" are in no doubt.
    if core.tag == "ENSURE" or core.kinds == {"command"}:
        words = ["should" if word == "must" else word for word in words[words[0] == "have" :]]
    frame = [Word(core.tag, "")] if core.tag else []
    for tagged in () if doubt_about(words) else taggings(words, spelling, LOOSE):
        if match := _match([*frame, *tagged]):
            meaning, score = match
            vague = sum(tuple(text.split()) in VAGUE for tag, text in tagged if tag != NAME)
            yield meaning, min(score, HIGHEST_SCORE) * _VAGUE_FACTOR ** (vague + core.vague)


def _match(words: Sequence[Word]) -> tuple[Meaning, float] | None:
    if sum(word.tag == UNKNOWN for word in words) > _MOST_UNKNOWN_WORDS:
        return None
    choices = [
        list(_plain_words(words, place)) if word.tag == UNKNOWN else [word]
        for place, word in enumerate(words)
    ]
    scores: dict[Meaning, float] = {}
    for candidate in product(*choices):
        kept = tuple(without_fillers(candidate))
        if meaning := meaning_of(kept) or _meaning_when_rewritten(kept):
            score = sentence_similarity(_for_the_prover(words), _for_the_prover(candidate))
            scores[meaning] = max(score, scores.get(meaning, 0))
    if not scores:
        return None
    if len(scores) > 1:
        raise Unreadable("it can be read in more than one way")
    ((meaning, score),) = scores.items()
    if score < LOWEST_SCORE:
        raise Unreadable(f"it is too unlike any plain sentence (similarity {score:.2f})")
    return meaning, score


def _meaning_when_rewritten(words: Sequence[Word]) -> Meaning | None:
    """The meaning, if just one way to read the pronouns gives something that could be true."""
    meanings: set[Meaning] = set()
    for way in plainer(words):
        with suppress(Unreadable):
            if (meaning := meaning_of(way)) and not is_impossible(meaning.formula):
                meanings.add(meaning)
    return meanings.pop() if len(meanings) == 1 else None


def _plain_words(words: Sequence[Word], place: int) -> Iterator[Word]:
    """The plain words that could stand for the unknown one at this place."""
    text = words[place].text.lower()
    before = [word.tag for word in words[:place] if word.tag != UNKNOWN]
    if is_harmless_adverb(text):
        yield Word(STRESS, "")
    if before[-1:] == ["THE"] and _describes(text):
        yield Word(FILLER, "")
    verb = wordnet().base_form(text, "v")
    ordered = text.endswith("ing") and before[-1:] in (["ENSURE"], ["FORBID"])
    if ordered or (verb == text and not {"IS", "SHOULD"}.intersection(before[:1] + before[-2:])):
        # With no ending and no "does", a word after a name is a noun, as in "a plant on B".
        if NAME not in before[-1:] and _is_kind_of(verb, _RESTING):
            yield Word("PUT", "put")
        elif NAME not in before[-1:] and _is_kind_of(verb, _MOVING):
            yield Word("TAKE", "take")
        return
    is_past = verb != text and not text.endswith(("s", "ing"))
    # With no "is" or "has", this is the past tense, which says nothing of the present.
    if not is_past or NAME not in before or {"IS", "BEEN", "HAS", "REST"}.intersection(before):
        for anchors, present, participle in _PLAIN_VERBS:
            if _is_kind_of(verb, anchors):
                yield participle if is_past else present
        if is_past and _is_kind_of(verb, _PRESSING):
            by = [word.tag for word in words[place + 1 : place + 2]] == ["BY"]
            yield Word("COVERED", "covered") if by else Word("PLACED", "placed")


def _is_kind_of(verb: str, anchors: Anchors) -> bool:
    return verb not in NOT_RESTING and is_kind_of(verb, "v", anchors, _SENSES_TRIED)


def _describes(word: str) -> bool:
    """Whether the word is an adjective that leaves a block what it is, as "fake" does not."""
    is_adjective = bool(wordnet().senses(word, "a")) and not word.endswith("ing")
    return is_adjective and word not in PLACE_WORDS and not is_doubtful(word)


def _for_the_prover(words: Sequence[Word]) -> str:
    nouns = cycle(_STAND_INS)
    shown = (
        f"the {next(nouns)}" if word.tag in (NAME, ALL) else word.text
        for word in words
        if word.tag not in ("THE", "NOUN")
    )
    return " ".join(filter(None, shown)).capitalize() + "."
