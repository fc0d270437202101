"""The grammar of plain sentences about blocks, over the tags of `words`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from math import prod

from lark import Lark, Token, UnexpectedInput
from lark.exceptions import VisitError
from lark.lexer import Lexer

from .building import Build
from .meaning import Meaning, Unreadable
from .words import Word

# A tag that begins with an underscore is matched but not handed on.
_GRAMMAR = """
    start: _topic? statements -> statement
        | _topic? question -> question
        | _topic? command -> command
    _topic: _ABOUT thing (_COMMA | _STOP)

    statements: (_told _STOP)* _told
    _told: _TRUE? (claim | clauses _COMMA? (_BECAUSE | _HENCE) clauses)
        | _TRUE? (_BECAUSE clauses _COMMA | _HENCE) clauses
        | _DONE (order | _PUT clause)
    ?claim: clauses
        | (_FALSE clause | _WHICH? clause _ISFALSE) -> denial
        | clause _IMPLIES clause -> implication
        | _IF clauses (_COMMA | _COMMA? _THEN) clauses -> implication
        | clause _COMMA? _ONLYIF clauses -> implication
        | clause _COMMA? _IF clauses -> converse
        | clause _COMMA? _IFF clauses -> equivalence
        | clause _COMMA? _UNLESS clauses -> exception
    clauses: clause | EITHER? clause (_link clause)+
    _link: _COMMA | _COMMA? (AND | OR | BUT)

    clause: things predicate
        | _IT _IS _cleft
        | _IT _IS _NOT thing _WHICH predicate -> not_that
        | things phrase _COMMA? _SO things -> likewise
        | things phrase _then things _TOO -> likewise
        | things phrase _then (NEITHER | NOR) _IS things -> nor_that
        | things phrase _then things _IS _NOT -> nor_that
        | thing _COMMA? (AND | BUT)? _NOT thing _COMMA? predicate -> this_not_that
        | thing _COMMA (_WHICH phrase | aside) _COMMA predicate -> with_aside
        | ALL phrase -> universal
        | _ONLY thing predicate -> only
        | things predicate _COMMA? _WITH load -> clause_with
        | things predicate _COMMA? _WITH gapped -> clause_with
        | things _IS? _NOT _BOTH predicate -> not_both
        | _THERE _IS things _attribute
        | _THERE _IS _NOT something _attribute -> none_there
        | place _COMMA? (_THERE? _IS _posture? | _THERE? _REST) things -> inverted
        | (description | level) _IS things -> inverted
    _cleft: things (_WHICH? predicate | _WHICH stranded)
    _then: _COMMA | _STOP | _COMMA? (AND | BUT)
    aside: place -> phrase

    // "The block on A", "what supports A", "the one that A is on", "where A sits".
    ?description: _head _attribute
        | _head _WHICH? stranded
        | _WHERE thing (_IS _posture? | _REST) -> carrying
    _head: _THE _NOUN | _WHAT
    _attribute: (_WHICH? _IS | _WHICH)? (place | bearing)
    stranded: thing (_IS _posture? | _REST) side -> load
        | thing _IS? _SUPPORT -> covering
        | thing _IS? _COVER -> carrying

    predicate: (_IS? _BOTH)? phrase
        | (_IS? (EITHER | NEITHER) | _IS? _BOTH)? phrase (_phrase_link phrase)+
    _phrase_link: _link | _COMMA? NOR
    phrase: verb? negation? state
    verb: _IS | _HAS
    negation: _NOT
    ?state: place
        | (_BEEN? _PUT | _BEEN _PLACED) _DOWN? site
        | _BEEN? _PLACED destination
        | _posture? side thing _COMMA? (AND | BUT)? _NOT others -> contrast
        | description
        | bearing
        | _posture? side thing _COMMA? _WHICH phrase -> relative
        | _HAS load
        | (_OFF | _BEEN? (_TAKEN | _PLACED) (_OFF | _FROM)) others -> off
        | _REST? level
        | (_REST? _CLEAR | _REST? _TOP | _head _TOP) -> clear
        | (_REST? _ALONE site | place _ALONE) -> alone
        | _COVERED -> covered
    level: _FREE -> clear
        | _PLACED? _BOTTOM -> on_table
    bearing: _SUPPORT things (_UP | _TOP | _ON _IT)? -> carrying
        | _COVERED (_BY | _WITH) others -> carrying
        | (_COVER | _SUPPORTED _BY) others -> covering
    ?place: _posture? (_UP | _DOWN)? site
    site: side others
    load: others _posture? (side _IT? | top)
    side: _TO? _ON -> above
        | _UNDER -> below
    top: _TOP -> above
    _posture: _REST _REST? | _REST? _PLACED

    ?question: (_IS | _HAS) things predicate -> clause
        | _IS _THERE things _attribute -> clause
        | _IS _IT _cleft -> clause
        | _IS ALL phrase -> universal
        | _IF clauses _COMMA _THEN? question -> implication
        | _ASK (claim | question)

    ?command: steps
        | _TRUE? _ENSURE _ENSURE? _TO? (_HAS? claim | steps)
        | _TRUE duty
    steps: order (_next order)* ((_next | _COMMA? BUT) ban)?
        | ban ((_COMMA | _STOP) order)?
    ban: _IS? _NOT placing | _FORBID (placing | clause) | _IS? _NOT burying
    duty: things _SHOULD predicate -> clause
        | _THERE _SHOULD _IS things _attribute -> clause
    ?order: placings
        | duty
        | _PUT ALL _DOWN? (aside | onto) -> universal
        | placing _COMMA? BUT? _NOT _ON? thing -> rather
        | (_PUT | _TAKE) thing _HENCE clause -> so_that
        | site _COMMA? _PUT things -> inverted
        | (_TAKE | _GET) _UP? thing (_UP | _DOWN)? _origin? _next _PUT _IT _DOWN? target -> clause
        | (_GET | _REST) things _DOWN? _origin? target -> clause
        | (_TAKE | _SUPPORT) things (_UP | _DOWN)? _origin? destination -> clause
        | (_TAKE | _PUT) thing _origin AND destination -> clause
        | _CLEAR (things | everything) _origin -> removal
        | (_TAKE | _GET | _PUT) _DOWN? (things | everything) (_UP | _DOWN)? _origin -> removal
        | _TAKE _FREE _origin -> clearing
        | (_CLEAR | _FREE) (_UP | _OFF)? things (_UP | _OFF)? -> clearing
        | _GET things (_CLEAR | _FREE) -> clearing
        | _TAKE _OFF? (_head | everything) (_WHICH? _IS)? _posture? _ON thing _OFF? -> clearing
        | _COVER _UP? thing _UP? _WITH thing -> covering_with
        | burying
    burying: _COVER _UP? thing _UP?
    placings: placing (_next gapped)* -> steps
    placing: _PUT _DOWN? things (_UP | _DOWN)? _origin? target -> clause
        | _PUT (_DOWN things | things _DOWN) -> putting_down
    onto: destination -> phrase
    gapped: things site -> clause
    ?target: site | destination
    destination: _TO _ON? others -> covering
    _origin: (_OFF | _FROM) thing
    _next: _COMMA? (AND | _THEN) | _COMMA | _STOP _THEN?

    ?things: others
        | _BOTH? thing (_COMMA thing)* AND thing -> listed
        | thing (_COMMA thing)+ _COMMA AND thing -> listed
        | thing (AND thing)~2..9 -> listed
    ?others: thing | something
        | _NOTHING -> nothing
        | (ONEOF | NONEOF) thing ((_COMMA | _COMMA? (AND | OR)) thing)+ -> chosen
        | _SOMETHING _EXCEPT _THE* _TABLE -> something
        | (EITHER | NEITHER)? thing (_COMMA thing)* ((OR | NOR) thing)+ -> listed
        | (EITHER | NEITHER)? thing (_COMMA thing)+ _COMMA (OR | NOR) thing -> listed
    thing: _THE* _NOUN? NAME _NOUN?
        | _THE* _TABLE -> table
    something: _SOMETHING
    everything: ALL -> something
"""
_TERMINALS = {name.lstrip("_"): name for name in re.findall(r"\b_?[A-Z]{2,}\b", _GRAMMAR)}
_LIST_MARKS = {
    **dict.fromkeys(("NAME", "NOUN", "THE", "TABLE"), "n"),
    **dict.fromkeys(("COMMA", "AND", "OR"), ","),
}
_MOST_WAYS_TO_CUT = 100


@lru_cache(maxsize=4096)
def meaning_of(words: tuple[Word, ...]) -> Meaning | None:
    """What the words mean, or None if they fit no form. Raises `Unreadable` if in doubt."""
    if any(word.tag not in _TERMINALS for word in words):
        return None
    if _ways_to_cut(words) > _MOST_WAYS_TO_CUT:
        raise Unreadable("it can be read in more than one way")
    try:
        return Build().transform(_parser().parse(words))  # pyright: ignore[reportArgumentType]
    except UnexpectedInput:
        return None
    except VisitError as error:
        raise error.orig_exc from None


def _ways_to_cut(words: Sequence[Word]) -> int:
    """In "on B or C or D is", either "or" may end a clause. The parser would list every choice."""
    marks = "".join(_LIST_MARKS.get(word.tag, " ") for word in words)
    between_verbs = marks.split(" ")[1:-1]
    return prod(max(len(re.findall(r"n,+", run)), 1) for run in between_verbs)


class _Tagged(Lexer):
    def __init__(self, _: object) -> None:
        pass

    def lex(self, words: Sequence[Word]) -> Iterator[Token]:  # pyright: ignore[reportIncompatibleMethodOverride]
        return (Token(_TERMINALS[word.tag], word.text) for word in words)


@cache
def _parser() -> Lark:
    declared = f"{_GRAMMAR}\n%declare {' '.join(_TERMINALS.values())}\n"
    return Lark(declared, lexer=_Tagged, ambiguity="explicit")
