"""Parses tagged words, trying each block that a pronoun could stand for."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from itertools import groupby, pairwise, product
from math import prod

from lark import Lark, Token, Tree, UnexpectedInput
from lark.exceptions import VisitError
from lark.lexer import Lexer

from .lexicon import data_file
from .meaning import AMBIGUOUS, Meaning, Unreadable, is_impossible
from .semantics import Semantics
from .tagging import CLAUSE_BREAKS, Tagged, Word

_MOST_WAYS = 100
_LIST_TAGS = {"NAME", "NOUN", "THE", "TABLE", "COMMA", "AND", "OR"}
_MOVING = ("PUT", "TAKE", "GET")
_VERBS = ("IS", "REST", "HAS", "SHOULD", "SUPPORT", "COVER")


def meaning_of(words: Tagged, free: bool) -> Meaning | None:
    """What the words mean, or None if they fit no form. Raises `Unreadable` if in doubt."""
    if meaning := _parsed(words, free=False):
        return meaning
    # The grammar itself reads the "it" of "it is A that" and "has B on it", so a pronoun may
    # also be left as it is. As few as possible are replaced.
    choices = [[word, *_antecedents(words, place, free)] for place, word in enumerate(words)]
    if prod(map(len, choices)) > _MOST_WAYS:
        return None

    def replaced(way: Tagged) -> int:
        return sum(new != old for new, old in zip(way, words, strict=True))

    for _, ways in groupby(sorted(product(*choices), key=replaced), replaced):
        if meanings := {meaning for way in ways for meaning in _possible(way, free)}:
            return meanings.pop() if len(meanings) == 1 else None
    return None


def _possible(words: Tagged, free: bool) -> Iterator[Meaning]:
    with suppress(Unreadable):
        meaning = _parsed(words, free=False) or _parsed(words, free)
        if meaning and not is_impossible(meaning.formula):
            yield meaning


def _antecedents(words: Tagged, place: int, free: bool) -> list[Word]:
    """What the word at this place could stand for, if it is a pronoun."""
    before, word = words[:place], words[place]
    tags = ["", *(each.tag for each in before)]
    after = [each.tag for each in words[place + 1 : place + 3]] or [""]
    is_that = word.tag == "THAT" or (word.text == "that" and tags[-1] in ("ON", "UNDER", "IS"))
    if word.text != "it" and not (free and (is_that or word.tag == "IT")):
        return []
    blocks = [each for each in before if each.tag == "NAME"]
    if len(set(blocks)) == 1 and after[0] in _VERBS:
        return blocks[:1]
    if after[0] in _VERBS and word.tag == "THAT":
        return blocks[-1:]
    if free and tags[-1] in _MOVING:
        return _following(before, (*_MOVING, "SUPPORT", "FIND"))[-1:]
    # A subject carries on, surely in "A is not on B, it is on C", and likely unless after "if".
    subjects = set(_following((Word("STOP"), *before), ("TRUE", "ENSURE", "IF", *CLAUSE_BREAKS)))
    surely = after == ["IS", "ON"] and bool({"NOT", "OR"}.intersection(tags))
    likely = free and after[0] in _VERBS and {"IF", "BECAUSE", "HENCE"}.isdisjoint(tags)
    if len(subjects) == 1 and (surely or likely):
        return list(subjects)
    # "On it" may mean on the table, but "on top of it" hardly does.
    nouns = ["NAME"] if free and before and "top" in before[-1].text else ["NAME", "TABLE"]
    clause_start = max((at for at, tag in enumerate(tags) if tag in CLAUSE_BREAKS), default=0)
    earlier = list(dict.fromkeys(each for each in before[:clause_start] if each.tag in nouns))
    return earlier if free or len(earlier) == 1 else []


def _following(words: Tagged, tags: tuple[str, ...]) -> list[Word]:
    """The blocks that come straight after a word with one of these tags."""
    kept = (word for word in words if word.tag not in ("THE", "NOUN", "UP", "DOWN", "EITHER"))
    return [word for before, word in pairwise(kept) if before.tag in tags and word.tag == "NAME"]


@lru_cache(maxsize=4096)
def _parsed(words: Tagged, free: bool) -> Meaning | None:
    if any(word.tag == "UNKNOWN" for word in words):
        return None
    if _ways_to_cut(words) > _MOST_WAYS:
        raise Unreadable(AMBIGUOUS)
    tree = _tree(tuple(word.tag for word in words), free)
    try:
        return tree and Semantics([word.text for word in words]).transform(tree)
    except VisitError as error:
        raise error.orig_exc from None


@lru_cache(maxsize=4096)
def _tree(tags: tuple[str, ...], free: bool) -> Tree[Token] | None:
    """Parsing is slow, so sentences of one form share a tree. Each token holds its word's place."""
    parser, terminals = _parser(free)
    tokens = [Token(terminals.get(tag, tag), place) for place, tag in enumerate(tags)]
    try:
        return parser.parse(tokens)  # pyright: ignore[reportArgumentType]
    except UnexpectedInput:
        return None


def _ways_to_cut(words: Tagged) -> int:
    """In "on B or C or D is", either "or" may end a clause. The parser would list every choice."""
    ways = 1
    runs = [list(run) for _, run in groupby((tag for tag, _ in words), _LIST_TAGS.__contains__)]
    for run in runs[1:-1]:
        links = [tag in ("COMMA", "AND", "OR") for tag in run]
        ways *= sum(link and not before for before, link in pairwise(links)) or 1
    return ways


class _Pretagged(Lexer):
    """Hands Lark the tokens that `tagging` has already made."""

    def __init__(self, _: object) -> None:
        pass

    def lex(self, tokens: list[Token]) -> Iterator[Token]:  # pyright: ignore[reportIncompatibleMethodOverride]
        return iter(tokens)


@cache
def _parser(free: bool) -> tuple[Lark, dict[str, str]]:
    """The parser, and its terminal for each tag."""
    rules = data_file("plain.lark") + (data_file("free.lark") if free else "")
    terminals = {name.lstrip("_"): name for name in re.findall(r"\b_?[A-Z]{2,}\b", rules)}
    # Lark copies a rule for each choice of its optional tags. Naming them halves the parsing time.
    for tag in dict.fromkeys(re.findall(r"\b(_[A-Z]+)\?", rules)):
        name = f"_optional{tag.lower()}"
        rules = f"{rules.replace(f'{tag}?', name)}\n{name}: {tag}?"
    declared = f"{rules}\n%declare {' '.join(terminals.values())}\n"
    return Lark(declared, lexer=_Pretagged, ambiguity="explicit"), terminals
