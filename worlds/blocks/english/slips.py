"""Mends slips of the keyboard, such as "tabel" and "ontop", and spells out chat such as "pls"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from .kinship import is_english
from .remark_words import HARMLESS
from .words import PLAIN

_VOCABULARY = frozenset(word for phrase in PLAIN for word in phrase if len(word) > 1)
_SHORTEST_MENDED = 5
_CHAT = """
    u=you ya=you ur=your pls=please plz=please thx=thanks ty=thanks rn=now atm=now k=ok kk=ok
    def=definitely gotta=got+to wanna=want+to gonna=going+to lemme=let+me lets=let+us im=i+am
    theres=there+is whats=what+is thats=that+is heres=here+is youre=you+are nothings=nothing+is
    cuz=because bc=because tho=though q=question sth=something smth=something nothin=nothing
    blk=block tbh=honestly imo=i+think nvm=never+mind rite=right cud=could shud=should wud=would
    teh=the hte=the si=is ot=to
    """
_SHORTHAND = dict[str, str](re.findall(r"(\w+)=(\S+)", _CHAT))


def mended(word: str) -> list[str]:
    """The plain words that were meant, if the word is no English and only one repair fits."""
    text = word.lower()
    if text in _SHORTHAND and (len(word) > 1 or word == text):
        return _SHORTHAND[text].split("+")
    if text in _VOCABULARY or text in HARMLESS or is_english(text):
        return [word]
    halves = ([text[:cut], text[cut:]] for cut in range(2, min(len(text), 12)))
    repairs = [pair for pair in halves if _VOCABULARY.issuperset(pair)]
    repairs += [[meant] for meant in _meant_by().get(text, ())]
    return repairs[0] if len(repairs) == 1 else [word]


@cache
def _meant_by() -> dict[str, set[str]]:
    meant: dict[str, set[str]] = {}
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
