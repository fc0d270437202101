"""Cuts a sentence into phrases, and tags each with its part in the grammar."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from ..spelling import BlockSpelling
from ..vocabulary import TABLE

NAME, ALL, UNKNOWN, FILLER, STRESS = "NAME", "ALL", "UNKNOWN", "FILLER", "STRESS"

_BLOCK = "block/blocks/cube/cubes/brick/bricks/box/boxes/piece/pieces/object/objects"
_TOWER = "of/in a/its/the/their tower/stack/pile/column/towers/stacks"
_DIRECTLY = "directly/right/immediately/just"

# A slash gives the choices for one word. Several tags may stand for one phrase.
_PHRASES = {
    "THE": "the, the two/three, the top/surface of, the top/upper face/side/surface of",
    "NOUN": f"{_BLOCK}, one, block/cube/one labelled/labeled/named/called/marked,"
    "block/cube/one with the letter, block/cube number, colored/coloured block/cube/one",
    "TABLE": "table, tbl, tabletop, table top/surface, floor, ground, desk",
    "IT": "it/them/itself",
    "SOMETHING": f"something, anything, a/some/any/another {_BLOCK}, some/any other {_BLOCK},"
    "one/any of the blocks, one/any of the other blocks,"
    "one block, at least one block, at least one other block, other blocks",
    "NOTHING": f"nothing, no {_BLOCK}, no other {_BLOCK}, none of the blocks,"
    "none of the other blocks, not a single block, not one block, zero blocks",
    ALL: "everything, all blocks, all the blocks, all of the blocks, every/each block",
    "IS": "is/are/be/do/does, to be, must be",
    "SO": "and so is/are/does/do, as is/are/does/do",
    "TOO": "is/are/does/do too, is/are/does/do as well",
    "IS NOT": "can/must not be, is anywhere but/except",
    "BECAUSE": "because/since/although/whilst, even though",
    "HENCE": "so/therefore/hence/thus, so that, and so/therefore/hence/thus, which means,"
    "which means that",
    "ONLY": "only, nothing but/except, no block but/except",
    "BEEN": "been",
    "HAS": "has/have/got, has/have got",
    "NOT": "not, no longer, never, by no means, in no way",
    "BUT NOT": "rather than, instead of, as opposed to",
    "ONEOF": "one/either/any of, at least one of",
    "NONEOF": "none/neither of",
    "BOTH": "both, both of",
    "EXCEPT": "other than, except, except for",
    "SOMETHING EXCEPT": "anything but",
    "OR": "or, or else, or otherwise",
    "IMPLIES": "implies, implies/means that",
    "ISFALSE": "is false/untrue/wrong/incorrect, is not true",
    "ABOUT": "as for, about/regarding, look at, what about",
    "ALONE": "alone, by itself, on its own",
    "BUT": "but",
    "WHAT": "what/whatever, the thing, the only block/one/thing",
    "FROM": "from, away from",
    "REST": "sit/sits/sitting, rest/rests/resting, lie/lies/lying, stand/stands/standing, go,"
    "located/situated",
    "PLACED": "placed/stacked/moved/laid",
    "TAKEN": "taken/removed/unstacked/lifted",
    "ON": f"on/upon/atop, on top of, on the top of, atop of, {_DIRECTLY} above/over,"
    "on the top/upper face/side/surface of",
    "TO ON": "onto, on to",
    "UNDER": f"under/underneath/beneath, {_DIRECTLY} below",
    "TOP": "on top, at/on the top, at/on the very top, on its top/back",
    "SUPPORT": "support/supports/supporting, carry/carries/carrying, hold/holds/holding,"
    "hold/holds/holding up, bear/bears/bearing, bear/bears/carry/carries the weight of",
    "COVER": "cover/covers/covering, tops",
    "CLEAR": "clear",
    "FREE": f"free/uncovered/uncover, on top {_TOWER}, at/on the top {_TOWER},"
    f"at/on the very top {_TOWER},"
    f"the top/topmost/highest/uppermost block/one {_TOWER}, clear/free on top, a clear/free block,"
    "the top/topmost block/one",
    "COVERED": "covered/topped, covered up, being covered",
    "SUPPORTED": "supported/carried/held, held up, being supported/carried/held, being held up",
    "BOTTOM": f"at/on the bottom/base, at/on the bottom/base {_TOWER}, "
    f"at/on the very bottom, at/on the very bottom {_TOWER}, the bottom/lowest block/one {_TOWER}",
    "PUT": "put/place/stack/set/lay/move/drop",
    "TAKE": "take/remove/unstack/lift/grab/pick",
    "GET": "get",
    "OFF": "off, off of, from on top of, from the top of",
    "AND": "and, and then, while, whereas, as well as",
    "IFF": "if and only if, exactly when/if",
    "ONLYIF": "only if/when",
    "IF": "if/when/whenever, provided/assuming/given that, assuming, as long as",
    "WHICH": "which/that, which itself",
    "TRUE": "it is true that, it is the case that",
    "FALSE": "it is false/untrue/wrong/incorrect that, it is not so/correct/true that,"
    "it is not the case that",
    "ASK": "is it true that, is it the case that, tell me whether/if, do you know whether/if,"
    "check whether/if",
    "ENSURE": "make sure, make sure that, ensure, ensure that, make, keep, i/we want/need",
    "SHOULD PLACED": "must be placed/put/moved/stacked",
    "SHOULD NOT PLACED": "must not be placed/put/moved/stacked",
    "SHOULD IS NOT": "should not/never be, ought not to be",
    "SHOULD REST": "goes",
    "SHOULD": "should, need/needs/ought to",
    **{
        word.upper(): word
        for word in (
            *("nor", "either", "neither", "then", "unless", "there", "where"),
            *("with", "by", "to", "up", "down"),
        )
    },
    FILLER: "directly/immediately/right/now/currently/still/also/already/please/anymore,"
    "too/yet/even/back/first/finally/really/actually/however, as well, in fact, in turn,"
    "at the moment, at present, at all, any more/longer, could/can/would/will you",
    # These may be passed over too, but not after "not".
    STRESS: "definitely/certainly/clearly/indeed/completely/always/all/each",
}
_MARKS = {",": "COMMA", ".": "STOP", ";": "STOP"}
_SHORT_FORMS = {"s": " is", "m": " am", "re": " are", "ve": " have", "ll": " will", "d": " would"}
ENGLISH_LETTERS = ("a", "i")
_INCIDENTAL = ("THE", "NOUN", "REST", "PLACED", FILLER, STRESS)
_BREAKS = ("AND", "OR", "BUT", "COMMA", "THEN", "STOP", "BECAUSE", "HENCE")

Lexicon = Mapping[tuple[str, ...], tuple[str, ...]]


class Word(NamedTuple):
    """A phrase of the sentence and its tag. A name's text is the block's own.

    The text of "everything" is the names of all the blocks.
    """

    tag: str
    text: str


def lexicon(phrases: Mapping[str, str]) -> Lexicon:
    """The tags of each sequence of words."""
    return {
        words: tuple(tags.split())
        for tags, listed in phrases.items()
        for phrase in filter(str.strip, listed.split(","))
        for words in product(*(choices.split("/") for choices in phrase.split()))
    }


PLAIN = {**lexicon(_PHRASES), **{(mark,): (tag,) for mark, tag in _MARKS.items()}}
_LONGEST_PHRASE = max(map(len, PLAIN))


def split_words(sentence: str) -> list[str]:
    """The words and marks, with contractions spelt out and the final mark left off."""
    text = sentence.replace("’", "'").strip(" \t\n\"'“”").rstrip(".!? \t")
    text = re.sub(r"(?i)\bcan(?:'t|t|not)\b", "can not", text)
    text = re.sub(r"(?i)\bain'?t\b", "is not", text)
    text = re.sub(r"(?i)\b(is|are|does|do|has|have|should|must)n'?t\b", r"\1 not", text)
    text = re.sub(
        r"(?i)\b(\w+)'s (top|upper|surface)( (face|side|surface))?\b", r"the top of \1", text
    )
    text = re.sub(r"(?i)(?<=\w)'(s|m|re|ve|ll|d)\b", lambda m: _SHORT_FORMS[m[1].lower()], text)
    text = re.sub(r"(?i)-(?=colou?red\b)", " ", text).replace("&", " and ").replace("!", ".")
    text = re.sub(r"[()—–]|\s--?\s", ",", text).strip(", ")
    return re.findall(r"\w+(?:-\w+)*|[^\s\"'‘“”]", text)


def taggings(
    words: Sequence[str], spelling: BlockSpelling, known: Lexicon
) -> list[tuple[Word, ...]]:
    """The ways to tag the sentence, the likeliest first. A block may be named by a word of it."""
    ways = [tuple(_tag(words, spelling, known, names_win)) for names_win in (True, False)]
    ways += [tuple(_with_articles(way)) for way in ways]
    return list(dict.fromkeys([*ways, *(tuple(_with_it_named(way)) for way in ways)]))


def _with_articles(words: Sequence[Word]) -> Iterator[Word]:
    """The words, with the "a" of "a red block" taken for an article."""
    for place, word in enumerate(words):
        following = [later.tag for later in words[place + 1 : place + 3]]
        is_article = word.text.lower() in ("a", "an") and following == [NAME, "NOUN"]
        yield Word("THE", "a") if is_article else word


def _with_it_named(words: Sequence[Word]) -> Iterator[Word]:
    """The words, with a block in place of each "it" that can mean only that block."""
    named: dict[Word, None] = {}
    in_earlier_clauses: list[Word] = []
    for place, word in enumerate(words):
        if word.tag in _BREAKS:
            in_earlier_clauses = list(named)
        elif word.tag in (NAME, "TABLE"):
            named[word] = None
        blocks = [each for each in named if each.tag == NAME]
        meant = blocks if len(blocks) == 1 else in_earlier_clauses
        if _keeps_its_subject(words, place):
            meant = blocks[:1]
        yield meant[0] if word.text == "it" and len(meant) == 1 else word


def _keeps_its_subject(words: Sequence[Word], place: int) -> bool:
    """Whether this is the "it" of "A is not on B, it is on C" or "A is on B or it is on C"."""
    before, after = (
        " ".join(word.tag for word in part if word.tag not in _INCIDENTAL)
        for part in (words[:place], words[place + 1 :])
    )
    link = "NOT ON NAME( COMMA| STOP| BUT| THEN| HENCE)+|ON NAME( COMMA)? OR"
    return bool(re.fullmatch(f"(IF |EITHER )?NAME IS ({link})", before)) and after.startswith(
        "IS ON"
    )


def _tag(
    words: Sequence[str], spelling: BlockSpelling, known: Lexicon, names_win: bool
) -> Iterator[Word]:
    lowered = [word.lower() for word in words]
    names = [None if (name := spelling.find(word)) == TABLE else name for word in words]
    surely_named = [
        name is not None
        and (
            before in ("the", "block")
            if word.lower() in ENGLISH_LETTERS
            else names_win or (word == name and name.isupper()) or before == "block"
        )
        for word, name, before in zip(words, names, ["", *lowered], strict=False)
    ]
    start = 0
    while start < len(words):
        ends = range(min(start + _LONGEST_PHRASE, len(words)), start, -1)
        free_ends = (end for end in ends if not any(surely_named[start:end]))
        end = next((end for end in free_ends if tuple(lowered[start:end]) in known), None)
        if end is None:
            name = names[start]
            yield Word(NAME, name) if name else Word(UNKNOWN, words[start])
            start += 1
        else:
            first, *more = known[tuple(lowered[start:end])]
            yield Word(first, " ".join(spelling.blocks if first == ALL else lowered[start:end]))
            yield from (Word(tag, "") for tag in more)
            start = end


def without_fillers(words: Sequence[Word]) -> list[Word]:
    """The words that bear on the meaning. A filler takes the commas around it with it."""
    kept: list[Word] = []
    after_filler = negated = False
    for word in words:
        last = kept[-1].tag if kept else None
        negated = word.tag in ("NOT", "FORBID") or (negated and word.tag not in _BREAKS)
        if word.tag == FILLER or (word.tag == STRESS and not negated):
            after_filler = True
            continue
        if word.tag == "COMMA" and after_filler and last in (None, "COMMA"):
            del kept[-1:]
        else:
            kept.append(word)
        after_filler = False
    while kept and kept[-1].tag in ("COMMA", "EITHER"):
        kept.pop()
    return kept
