"""Turns text into tagged, parsed words. Only this module runs spaCy."""

from __future__ import annotations

import unicodedata
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from ...errors import InputError
from ..resources import PARSER, require_text
from .wordnet import wordnet

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Token

MAX_CHARACTERS = 2_000
BATCH_PAIRS = 128
_CACHE_SIZE = 20_000
_BATCH = 64
_TAGS = {
    "NOUN": "NN NNS",
    "PROPN": "NNP NNPS",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "AUX": "MD",
    "ADJ": "JJ JJR JJS AFX",
    "ADV": "RB RBR RBS",
    "PRON": "PRP PRP$ WP WP$ EX",
    "DET": "DT PDT WDT",
    "ADP": "IN RP",
    "CONJ": "CC WRB",
    "PART": "TO POS",
    "NUM": "CD",
    "X": "FW UH SYM $ ADD LS XX",
}
_POS_OF_TAG = {tag: pos for pos, tags in _TAGS.items() for tag in tags.split()}
_INFLECTED = {"NNS": "n", "JJR": "a", "JJS": "a", "RBR": "r", "RBS": "r"} | dict.fromkeys(
    ("VBD", "VBG", "VBN", "VBZ"), "v"
)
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
    if not text.isprintable():
        text = "".join(c for c in text if c.isprintable() or c.isspace())
    text = " ".join(text.split())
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
    documents = list(_parser().pipe(tidied, batch_size=_BATCH, disable=["ner"]))
    for text, document, entities in zip(new, documents, _entities(documents), strict=True):
        _parsed[text] = tuple(_word(token, entities.get(token.i, "")) for token in document)
    sentences = [_parsed[text] for text in texts]
    while len(_parsed) > _CACHE_SIZE:
        _parsed.popitem(last=False)
    return sentences


def parse_in_batches(pairs: Sequence[tuple[Any, ...]]) -> Iterator[tuple[Sentence, Sentence]]:
    """Parse the two sentences at the start of each tuple, many pairs at a time."""
    for start in range(0, len(pairs), BATCH_PAIRS):
        batch = pairs[start : start + BATCH_PAIRS]
        parsed = parse_sentences([text for pair in batch for text in pair[:2]])
        yield from zip(parsed[::2], parsed[1::2], strict=True)


def _word(token: Token, entity: str) -> Word:
    tag, role = token.tag_, token.dep_
    lemma = _lemma(token.norm_.lower(), tag)
    pos = _POS_OF_TAG.get(tag, "PUNCT")
    if pos == "VERB" and (lemma == "be" or role in ("aux", "auxpass")):
        pos = "AUX"
    elif pos == "DET" and role not in ("det", "predet", "quantmod"):
        pos = "PRON"
    return Word(token.text, lemma, pos, tag, role, token.head.i, entity, token.is_stop)


@lru_cache(maxsize=100_000)
def _lemma(word: str, tag: str) -> str:
    if word in ("am", "are", "'s") and tag.startswith("VB"):
        return "be"
    return wordnet().base_form(word, _INFLECTED[tag]) if tag in _INFLECTED else word


def _entities(documents: list[Doc]) -> Iterator[dict[int, str]]:
    """Each document's entity types, by place.

    The recogniser costs more than all the rest of the parser, so it is shown only the words near
    a capital, a number or a phrase such as "last week".
    """
    from spacy.tokens import Doc

    places = [_near_possible_entities(document) for document in documents]
    excerpts = (
        Doc(document.vocab, [document[place].text for place in near])
        for document, near in zip(documents, places, strict=True)
    )
    recogniser: Any = _parser().get_pipe("ner")
    for near, excerpt in zip(places, recogniser.pipe(excerpts, batch_size=_BATCH), strict=True):
        yield {place: token.ent_type_ for place, token in zip(near, excerpt, strict=True)}


def _near_possible_entities(document: Doc) -> list[int]:
    near = {
        token.i + step
        for token in document
        if token.tag_ in ("NNP", "NNPS", "CD")
        or token.dep_ == "npadvmod"
        or (token.is_title and not token.is_stop and token.i > 0)
        for step in (-1, 0, 1)
    }
    return sorted(near.intersection(range(len(document))))


@cache
def _parser() -> Language:
    require_text()
    from thinc.api import use_ops

    # NumPy multiplies these matrices faster than spaCy's own library, and `_word` is a quicker
    # stand-in for the two rule-based stages.
    with use_ops("numpy", use_blis=False):
        return import_module(PARSER).load(exclude=["senter", "attribute_ruler", "lemmatizer"])
