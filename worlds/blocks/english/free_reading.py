"""Reads freer wording: takes off its frames, and puts plain words for those that are unknown.

The grammar alone decides what the result means. The sentence prover only scores how close the
plain words are to the original, since it scores "A is on B" high against "B is on A" too.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle, islice, product

from ....reasoning.sentences import sentence_similarity
from ....reasoning.sentences.words.wordnet import wordnet
from ..spelling import BlockSpelling
from .doubts import checked, doubt_about
from .frames import Framing, claims
from .grammar import meaning_of
from .lexicon import WORDS, Text, table
from .meaning import AMBIGUOUS, Meaning, Unreadable
from .tagging import ENGLISH_LETTERS, Tagged, Word, lowered, taggings, without_fillers
from .word_classes import is_doubtful, is_harmless_adverb, is_kind_of, respelt

LOWEST_SCORE = 0.4
HIGHEST_SCORE = 0.95
_VAGUE_FACTOR = 0.75
# The longer the sentence, the fewer of its possible claims are tried.
_MOST_WORDS_TRIED = 3000
_MOST_UNKNOWN_WORDS = 4
_SENSES_TRIED = 5
# For each class of verb, the plain verb and its participle.
_PLAIN_VERBS = {
    "resting": (Word("REST", "rests"), Word("PLACED", "placed")),
    "supporting": (Word("SUPPORT", "supports"), Word("SUPPORTED", "supported")),
    "covering": (Word("COVER", "covers"), Word("COVERED", "covered")),
}
# spaCy takes a name such as "A" for an article, so it is shown nouns in their place.
_STAND_INS = ("cube", "box", "brick", "crate")


def free_reading(words: Text, asks: bool, spelling: BlockSpelling) -> tuple[Meaning, float] | None:
    """The one meaning that the sentence could have and its score, or None if it has none."""

    def is_block(word: str) -> bool:
        return word.lower() not in ENGLISH_LETTERS and spelling.find(word) is not None

    words = tuple(part for word in words for part in ([word] if is_block(word) else respelt(word)))
    for claim, framing in islice(claims(words, is_block), _MOST_WORDS_TRIED // len(words)):
        is_question = asks if framing.asks is None else framing.asks
        for meaning, score in _readings(claim, framing, spelling):
            # Another framing may yet settle a doubt, as "okay?" does that of the question mark.
            with suppress(Unreadable):
                meant = checked(lowered(words), meaning, is_question, free=True)
                if meant.kind in framing.kinds:
                    return meant, score
    return None


def _readings(
    claim: Text, framing: Framing, spelling: BlockSpelling
) -> Iterator[tuple[Meaning, float]]:
    # Where a frame shows that a goal is meant, "must" and a first "have" are in no doubt.
    if framing.tag == "ENSURE" or framing.kinds == {"command"}:
        claim = tuple("should" if word == "must" else word for word in claim[claim[0] == "have" :])
    if not claim or doubt_about(lowered(claim)):
        return
    frame = [Word(framing.tag)] if framing.tag else []
    for tagged in taggings(claim, spelling, free=True):
        if reading := _reading((*frame, *tagged)):
            meaning, score = reading
            phrases = (tuple(text.split()) for tag, text in tagged if tag != "NAME")
            vague = framing.vague + sum(phrase in table("vague")[1] for phrase in phrases)
            yield meaning, min(score, HIGHEST_SCORE) * _VAGUE_FACTOR**vague


def _reading(words: Tagged) -> tuple[Meaning, float] | None:
    if sum(word.tag == "UNKNOWN" for word in words) > _MOST_UNKNOWN_WORDS:
        return None
    choices = [
        _plain_words(words, place) if word.tag == "UNKNOWN" else [word]
        for place, word in enumerate(words)
    ]
    scores: dict[Meaning, float] = {}
    for candidate in product(*choices):
        if meaning := meaning_of(without_fillers(candidate), free=True):
            score = _similarity(words, candidate)
            scores[meaning] = max(score, scores.get(meaning, 0))
    if len(scores) > 1:
        raise Unreadable(AMBIGUOUS)
    if scores and (score := max(scores.values())) < LOWEST_SCORE:
        raise Unreadable(f"it is too unlike any plain sentence (similarity {score:.2f})")
    return scores.popitem() if scores else None


def _plain_words(words: Tagged, place: int) -> Iterator[Word]:
    """The plain words that could stand for the unknown one at this place."""
    text = words[place].text.lower()
    before = [word.tag for word in words[:place] if word.tag != "UNKNOWN"]
    verb = wordnet().base_form(text, "v")

    def is_verb_of(kind: str) -> bool:
        return verb not in WORDS["not_resting"] and is_kind_of(verb, kind, _SENSES_TRIED)

    if is_harmless_adverb(text):
        yield Word("STRESS")
    if before[-1:] == ["THE"] and _describes(text):
        yield Word("FILLER")
    is_ordered = text.endswith("ing") and before[-1:] in (["ENSURE"], ["FORBID"])
    if is_ordered or (verb == text and {"IS", "SHOULD"}.isdisjoint(before[:1] + before[-2:])):
        # With no ending and no "does", a word after a name is a noun, as in "a plant on B".
        if "NAME" not in before[-1:] and is_verb_of("resting"):
            yield Word("PUT", "put")
        elif "NAME" not in before[-1:] and is_verb_of("moving"):
            yield Word("TAKE", "take")
        return
    is_past = verb != text and not text.endswith(("s", "ing"))
    # With no "is" or "has", this is the past tense, which says nothing of the present.
    if not is_past or "NAME" not in before or {"IS", "BEEN", "HAS", "REST"}.intersection(before):
        for kind, (present, participle) in _PLAIN_VERBS.items():
            if is_verb_of(kind):
                yield participle if is_past else present
        if is_past and is_verb_of("pressing"):
            is_passive = [word.tag for word in words[place + 1 : place + 2]] == ["BY"]
            yield Word("COVERED", "covered") if is_passive else Word("PLACED", "placed")


def _describes(word: str) -> bool:
    """Whether the word is an adjective that leaves a block what it is, as "fake" does not."""
    is_adjective = bool(wordnet().senses(word, "a")) and not word.endswith("ing")
    return is_adjective and word not in WORDS["relating"] and not is_doubtful(word)


def _similarity(words: Tagged, candidate: Tagged) -> float:
    if words == candidate:
        return 1.0
    return sentence_similarity(_for_the_prover(words), _for_the_prover(candidate))


def _for_the_prover(words: Tagged) -> str:
    nouns = cycle(_STAND_INS)
    shown = (
        f"the {next(nouns)}" if word.tag in ("NAME", "ALL") else word.text
        for word in words
        if word.tag not in ("THE", "NOUN")
    )
    return " ".join(filter(None, shown)).capitalize() + "."
