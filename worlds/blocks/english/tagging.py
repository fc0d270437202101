"""Cuts a sentence into phrases, and tags each with its part in the grammar."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..spelling import BlockSpelling
from ..vocabulary import TABLE
from .lexicon import Text, table

# These may be the name of a block, or an ordinary word.
ENGLISH_LETTERS = ("a", "i")
CLAUSE_BREAKS = ("AND", "OR", "BUT", "COMMA", "THEN", "STOP", "BECAUSE", "HENCE")
_SHORT_FORMS = {"s": " is", "m": " am", "re": " are", "ve": " have", "ll": " will", "d": " would"}


class Word(NamedTuple):
    """A phrase and its tag. The text of a NAME is the block's name, and of ALL every name."""

    tag: str
    text: str = ""


Tagged = tuple[Word, ...]


def split_words(sentence: str) -> Text:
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
    return tuple(re.findall(r"\w+(?:-\w+)*|[^\s\"'‘“”]", text))


def lowered(words: Sequence[str]) -> Text:
    return tuple(word.lower() for word in words)


def taggings(words: Text, spelling: BlockSpelling, free: bool) -> list[Tagged]:
    """The ways to tag the sentence, the likeliest first.

    There are several if a block is named by a word of the lexicon, such as "top" or "a".
    """
    ways = [tuple(_tag(words, spelling, free, names_win)) for names_win in (True, False)]
    return list(dict.fromkeys([*ways, *(tuple(_with_articles(way)) for way in ways)]))


def _tag(words: Text, spelling: BlockSpelling, free: bool, names_win: bool) -> Iterator[Word]:
    phrases, tags = table("vague", "free", "plain") if free else table("plain")
    text = list(lowered(words))
    names = [None if (name := spelling.find(word)) == TABLE else name for word in words]
    for place, (word, before) in enumerate(zip(words, ["", *text], strict=False)):
        if word.lower() in ENGLISH_LETTERS:
            is_name = before in ("the", "block")
        else:
            is_name = names_win or before == "block" or (word == names[place] and word.isupper())
        if is_name and names[place]:
            text[place] = ""  # No phrase may take in this word.
    start = 0
    while start < len(words):
        if match := phrases.longest(tuple(text), start):
            first, *more = tags[match.phrase].split()
            yield Word(first, " ".join(spelling.blocks if first == "ALL" else match.phrase))
            yield from map(Word, more)
        else:
            yield Word("NAME", name) if (name := names[start]) else Word("UNKNOWN", words[start])
        start = match.end if match else start + 1


def _with_articles(words: Tagged) -> Iterator[Word]:
    """The words, with the "a" of "a red block" taken for an article."""
    for place, word in enumerate(words):
        following = [later.tag for later in words[place + 1 : place + 3]]
        is_article = word.text.lower() in ("a", "an") and following == ["NAME", "NOUN"]
        yield Word("THE", "a") if is_article else word


def without_fillers(words: Sequence[Word]) -> Tagged:
    """The words that bear on the meaning. A filler takes the commas around it with it."""
    kept: list[Word] = []
    after_filler = negated = False
    for word in words:
        last = kept[-1].tag if kept else None
        negated = word.tag in ("NOT", "FORBID") or (negated and word.tag not in CLAUSE_BREAKS)
        if word.tag == "FILLER" or (word.tag == "STRESS" and not negated):
            after_filler = True
            continue
        if word.tag == "COMMA" and after_filler and last in (None, "COMMA"):
            del kept[-1:]
        else:
            kept.append(word)
        after_filler = False
    while kept and kept[-1].tag in ("COMMA", "EITHER"):
        kept.pop()
    return tuple(kept)
