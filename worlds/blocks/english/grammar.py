"""The grammar of plain sentences about blocks, over the tags of `words`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from math import prod
from typing import Any, Literal, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput, v_args
from lark.exceptions import VisitError
from lark.lexer import Lexer

from ....reasoning.formula import Atom, Formula, all_of, conjuncts, negate
from ..vocabulary import TABLE
from .meaning import (
    IS_CLEAR,
    IS_COVERED,
    SOME,
    Phrase,
    Things,
    Unreadable,
    combined,
    denied,
    how_many,
    related,
    said_of,
)
from .words import Word

Kind = Literal["statement", "command", "question"]

# A tag that begins with an underscore is matched but not handed on.
_GRAMMAR = """
    start: statements -> statement
        | question -> question
        | command -> command

    statements: (_TRUE? claim _STOP)* _TRUE? claim
    ?claim: clauses
        | _FALSE clause -> denial
        | _IF clauses (_COMMA | _COMMA? _THEN) clauses -> implication
        | clause _COMMA? _ONLYIF clauses -> implication
        | clause _COMMA? _IF clauses -> converse
        | clause _COMMA? _IFF clauses -> equivalence
        | clause _COMMA? _UNLESS clauses -> exception
    clauses: clause | EITHER? clause (_link clause)+
    _link: _COMMA | _COMMA? (AND | OR | BUT)

    clause: things predicate
        | _IT _IS things _WHICH? predicate
        | _IT _IS _NOT thing _WHICH predicate -> not_that
        | things predicate _COMMA? _SO things -> likewise
        | things predicate _COMMA? _WITH load -> clause_with
        | things _IS? _NOT _BOTH predicate -> not_both
        | _THERE _IS things place
        | _THERE _IS _NOT something place -> none_there
        | place _COMMA? (_THERE? _IS _posture? | _THERE? _REST) things -> inverted
        | _THE _NOUN (_WHICH _IS?)? place _IS things -> inverted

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
        | _THE _NOUN (_WHICH _IS?)? place
        | _posture? side thing _COMMA? _WHICH phrase -> relative
        | _SUPPORT things _UP? -> carrying
        | _COVERED (_BY | _WITH) others -> carrying
        | (_COVER | _SUPPORTED _BY) others -> covering
        | _HAS load
        | (_OFF | _BEEN? (_TAKEN | _PLACED) (_OFF | _FROM)) others -> off
        | _REST? (_CLEAR | _TOP) -> clear
        | _COVERED -> covered
        | _posture? _BOTTOM -> on_table
    ?place: _posture? (_UP | _DOWN)? site
    site: side others
    load: others _posture? (side _IT? | top)
    side: _TO? _ON -> above
        | _UNDER -> below
    top: _TOP -> above
    _posture: _REST _REST? | _REST? _PLACED

    ?question: (_IS | _HAS) things predicate -> clause
        | _IS _THERE things place -> clause
        | _ASK claim

    ?command: order | _ENSURE _ENSURE? _TO? (_HAS? claim | order)
    ?order: placings
        | things _SHOULD predicate -> clause
        | _IS? _NOT placing -> denial
        | site _COMMA? _PUT things -> inverted
        | (_TAKE | _GET) _UP? thing _UP? _origin? _next _PUT _IT _DOWN? target -> clause
        | (_GET | _REST) things _DOWN? _origin? target -> clause
        | (_TAKE | _SUPPORT) things (_UP | _DOWN)? _origin? destination -> clause
        | _CLEAR (things | everything) _origin -> removal
        | (_TAKE | _GET | _PUT) (things | everything) _origin -> removal
        | _CLEAR (_UP | _OFF)? things (_UP | _OFF)? -> clearing
        | _COVER thing _WITH thing -> covering_with
    placings: placing (_next (placing | gapped))*
    placing: _PUT _DOWN? things _DOWN? _origin? target -> clause
        | _PUT (_DOWN things | things _DOWN) -> putting_down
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
    everything: _EVERYTHING -> something
"""
_TERMINALS = {name.lstrip("_"): name for name in re.findall(r"\b_?[A-Z]{2,}\b", _GRAMMAR)}
_LIST_MARKS = {
    **dict.fromkeys(("NAME", "NOUN", "THE", "TABLE"), "n"),
    **dict.fromkeys(("COMMA", "AND", "OR"), ","),
}
_MOST_WAYS_TO_CUT = 100


class Meaning(NamedTuple):
    formula: Formula
    kind: Kind


@lru_cache(maxsize=4096)
def meaning_of(words: tuple[Word, ...]) -> Meaning | None:
    """What the words mean, or None if they fit no form. Raises `Unreadable` if in doubt."""
    if any(word.tag not in _TERMINALS for word in words):
        return None
    if _ways_to_cut(words) > _MOST_WAYS_TO_CUT:
        raise Unreadable("it can be read in more than one way")
    try:
        return _Build().transform(_parser().parse(words))  # pyright: ignore[reportArgumentType]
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


def _items_and_links(parts: Sequence[Any]) -> tuple[list[Any], list[str]]:
    items = [part for part in parts if not isinstance(part, Token)]
    return items, [part.type for part in parts if isinstance(part, Token)]


@v_args(inline=True)
class _Build(Transformer[Token, Meaning]):
    """One method for each rule of the grammar."""

    def _ambig(self, readings: list[object]) -> object:
        if any(reading != readings[0] for reading in readings):
            raise Unreadable("it can be read in more than one way")
        return readings[0]

    def statement(self, formula: Formula) -> Meaning:
        return Meaning(formula, "statement")

    def question(self, formula: Formula) -> Meaning:
        return Meaning(formula, "question")

    def command(self, formula: Formula) -> Meaning:
        return Meaning(formula, "command")

    def statements(self, *claims: Formula) -> Formula:
        return all_of(claims)

    def denial(self, formula: Formula) -> Formula:
        return negate(formula)

    def implication(self, premise: Formula, conclusion: Formula) -> Formula:
        return premise >> conclusion

    def converse(self, conclusion: Formula, premise: Formula) -> Formula:
        return premise >> conclusion

    def equivalence(self, left: Formula, right: Formula) -> Formula:
        return left.iff(right)

    def exception(self, rule: Formula, exception: Formula) -> Formula:
        return rule | exception

    def clauses(self, *parts: Any) -> Formula:
        clauses, links = _items_and_links(parts)
        return Things((), how_many(links)).joined(clauses)

    def clause(self, subjects: Things, *rest: Any) -> Formula:
        return said_of(subjects, rest[-1])

    def clause_with(self, subjects: Things, predicate: Formula, load: Formula) -> Formula:
        if not isinstance(predicate, Atom):
            raise Unreadable("it is not clear what 'with' belongs to")
        return said_of(subjects, predicate & load)

    def not_both(self, subjects: Things, predicate: Formula) -> Formula:
        return Things((), "any").joined(map(negate, conjuncts(said_of(subjects, predicate))))

    def not_that(self, subject: Things, predicate: Formula) -> Formula:
        return said_of(subject, denied(predicate))

    def likewise(self, subjects: Things, predicate: Formula, more: Things) -> Formula:
        return said_of(subjects, predicate) & said_of(more, predicate)

    def none_there(self, _: Things, place: Formula) -> Formula:
        return said_of(self.nothing(), place)

    def inverted(self, place: Formula, subjects: Things) -> Formula:
        return said_of(subjects, place)

    def predicate(self, *parts: Any) -> Formula:
        return combined(*_items_and_links(parts))

    def phrase(self, *parts: Any) -> Phrase:
        return Phrase(parts[-1], "negation" in parts, "verb" in parts)

    def verb(self) -> str:
        return "verb"

    def negation(self) -> str:
        return "negation"

    def relative(self, above: bool, other: Things, more: Phrase) -> Formula:
        return related(above, other) & said_of(other, combined([more], []))

    def contrast(self, above: bool, other: Things, *rest: Any) -> Formula:
        return related(above, other) & denied(related(above, rest[-1]))

    def carrying(self, others: Things) -> Formula:
        return related(False, others)

    def covering(self, others: Things) -> Formula:
        return related(True, others)

    def off(self, others: Things) -> Formula:
        return denied(related(True, others))

    def clear(self) -> Formula:
        return IS_CLEAR

    def covered(self) -> Formula:
        return IS_COVERED

    def on_table(self) -> Formula:
        return related(True, self.table())

    def site(self, above: bool, others: Things) -> Formula:
        return related(above, others)

    def load(self, others: Things, above: bool) -> Formula:
        return related(not above, others)

    def above(self) -> bool:
        return True

    def below(self) -> bool:
        return False

    def placings(self, *parts: Any) -> Formula:
        goal = all_of(_items_and_links(parts)[0])
        atoms = [part for part in conjuncts(goal) if isinstance(part, Atom) and part.name == "on"]
        if len({atom.args[0] for atom in atoms}) < len(atoms):
            raise Unreadable("it moves a block twice, and a command states one goal")
        return goal

    def putting_down(self, things: Things) -> Formula:
        return said_of(things, self.on_table())

    def removal(self, things: Things, origin: Things) -> Formula:
        if things.how_many == "none":
            raise Unreadable("it asks for nothing to be done")
        left = (said_of(Things((name,)), related(True, origin)) for name in things.names)
        return things.joined(map(negate, left))

    def clearing(self, things: Things) -> Formula:
        return said_of(things, IS_CLEAR)

    def covering_with(self, lower: Things, upper: Things) -> Formula:
        return said_of(upper, related(True, lower))

    def listed(self, *parts: Any) -> Things:
        things, links = _items_and_links(parts)
        if "NEITHER" not in links:  # "Not on B nor C" takes its negation from the "not".
            links = ["OR" if link == "NOR" else link for link in links]
        return Things(tuple(thing.names[0] for thing in things), how_many(links))

    def chosen(self, opening: Token, *parts: Any) -> Things:
        names = tuple(thing.names[0] for thing in _items_and_links(parts)[0])
        return Things(names, "any" if opening.type == "ONEOF" else "none")

    def thing(self, name: Token) -> Things:
        return Things((str(name),))

    def table(self) -> Things:
        return Things((TABLE,))

    def something(self) -> Things:
        return Things((SOME,))

    def nothing(self) -> Things:
        return Things((SOME,), "none")
