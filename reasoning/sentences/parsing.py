"""Turns text into tagged, parsed words. Only this module runs spaCy."""

from __future__ import annotations

import unicodedata
from collections import OrderedDict
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from ..errors import InputError
from .resources import PARSER, require_text

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Token

MAX_CHARACTERS = 5_000
_REMEMBERED = 20_000
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


class Word(NamedTuple):
    """A token. `head` is the place of the word that it depends on, in the way `role` names."""

    text: str
    lemma: str
    pos: str
    tag: str
    role: str
    head: int
    entity: str = ""
    common: bool = False


Sentence = tuple[Word, ...]

_parsed: OrderedDict[str, Sentence] = OrderedDict()


def tidy(text: str) -> str:
    """The text with plain spaces and quotes. An empty or overlong sentence is refused."""
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN_QUOTES)
    text = " ".join("".join(c for c in text if c.isprintable() or c.isspace()).split())
    if not text:
        raise InputError("a sentence is empty")
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"a sentence has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}"
        )
    return text


def parse_sentences(texts: Sequence[str]) -> list[Sentence]:
    """Parse the texts together, which is several times faster than one by one."""
    new = [text for text in dict.fromkeys(texts) if text not in _parsed]
    tidied = [tidy(text) for text in new]
    for text, document in zip(new, _parser().pipe(tidied, batch_size=128), strict=True):
        _parsed[text] = tuple(map(_word, document))
    sentences = [_parsed[text] for text in texts]
    while len(_parsed) > _REMEMBERED:
        _parsed.popitem(last=False)
    return sentences


def _word(token: Token) -> Word:
    return Word(
        token.text,
        token.lemma_.lower(),
        token.pos_,
        token.tag_,
        token.dep_,
        token.head.i,
        token.ent_type_,
        token.is_stop,
    )


@cache
def _parser() -> Language:
    require_text()
    return import_module(PARSER).load()
