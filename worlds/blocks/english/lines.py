"""Writes tagged words as one line, such as "<0> IS ON <table>", for patterns to work on.

In a pattern, "@" is a block, "#" is a block or the table, and a tag matches only as a whole.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

from .words import ALL, NAME, Word

MARK = "(?:COMMA|STOP|COLON)"
VERB = "(?:(?:IS|REST|PLACED) )"
SIDE = "(?:ON|UNDER)"
FETCH = "(?:TAKE|GET|SUPPORT|FIND)"


@cache
def pattern(text: str) -> re.Pattern[str]:
    whole_tags = re.sub("[A-Z]{2,}", r"\\b\g<0>\\b", text)
    return re.compile(whole_tags.replace("@", r"<\d+>").replace("#", r"<\w+>"))


def as_line(words: Sequence[Word]) -> str:
    """A block is written as the place of its first mention, without its "the" or "block"."""
    tags = (
        f"<{words.index(word)}>" if word.tag == NAME else word.tag.replace("TABLE", "<table>")
        for word in words
    )
    return pattern("(?:THE )*(?:NOUN )?(#)(?: NOUN)?").sub(r"\1", " ".join(tags))


def as_words(line: str, original: Sequence[Word]) -> tuple[Word, ...]:
    known = {f"<{place}>": word for place, word in enumerate(original)}
    known |= {word.tag: word for word in original if word.tag == ALL}
    known["<table>"] = Word("TABLE", "")
    return tuple(known.get(tag, Word(tag, "")) for tag in line.split())
