"""Builds the meaning of a parsed sentence, rule by rule."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from lark import Token, Transformer, v_args

from ....reasoning.logic.formula import Atom, Formula, all_of, conjuncts, negate
from ..vocabulary import TABLE, covered
from .meaning import (
    AMBIGUOUS,
    IS_CLEAR,
    IS_COVERED,
    SOME,
    Meaning,
    Phrase,
    Things,
    Unreadable,
    combined,
    denied,
    how_many,
    related,
    said_of,
)


class _AtLevel(NamedTuple):
    block: Things
    level: int


def _items_and_links(parts: Sequence[Any]) -> tuple[list[Any], list[str]]:
    items = [part for part in parts if not isinstance(part, Token)]
    return items, [part.type for part in parts if isinstance(part, Token)]


@v_args(inline=True)
class Semantics(Transformer[Token, Meaning]):
    """One method for each rule of the grammar. `texts` are those of the sentence's words."""

    def __init__(self, texts: Sequence[str]) -> None:
        super().__init__()
        self._texts = texts

    def __default_token__(self, token: Token) -> Token:
        return token.update(value=self._texts[token.value])

    def _ambig(self, readings: list[object]) -> object:
        """Lark calls this where the words have several parses. They must mean the same."""
        found = [reading for reading in readings if reading is not None]
        if any(reading != found[0] for reading in found):
            raise Unreadable(AMBIGUOUS)
        return found[0] if found else None

    def first(self, *parts: Any) -> Any:
        return parts[0]

    def last(self, *parts: Any) -> Any:
        return parts[-1]

    def topic(self, topic: Things, *rest: Any) -> Meaning | None:
        """A block set out in front must come up again, or "A, B are clear" would lose its A."""
        atoms = rest[-1].formula.atoms if rest[-1] else ()
        return rest[-1] if any(topic.names[0] in atom.args for atom in atoms) else None

    def statement(self, *parts: Any) -> Meaning:
        return Meaning(parts[-1], "statement")

    def question(self, *parts: Any) -> Meaning:
        return Meaning(parts[-1], "question")

    def command(self, *parts: Any) -> Meaning:
        return Meaning(parts[-1], "command")

    def conjunction(self, *parts: Any) -> Formula:
        return all_of(_items_and_links(parts)[0])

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
        return said_of(subjects, _items_and_links(rest)[0][-1])

    def clause_with(self, subjects: Things, predicate: Formula, load: Formula) -> Formula:
        if not isinstance(predicate, Atom):
            raise Unreadable("it is not clear what 'with' belongs to")
        return said_of(subjects, predicate & load)

    def not_both(self, subjects: Things, predicate: Formula) -> Formula:
        return Things((), "any").joined(map(negate, conjuncts(said_of(subjects, predicate))))

    def not_that(self, subject: Things, predicate: Formula) -> Formula:
        return said_of(subject, denied(predicate))

    def likewise(self, subjects: Things, phrase: Phrase, *rest: Any) -> Formula:
        if phrase.negated or subjects.how_many == "none":
            raise Unreadable("it is not clear how far the negation reaches")
        return said_of(subjects, phrase.predicate) & said_of(rest[-1], phrase.predicate)

    def nor_that(self, subjects: Things, phrase: Phrase, *rest: Any) -> Formula:
        echoes = {"NEITHER", "NOR"}.intersection(_items_and_links(rest)[1])
        if subjects.how_many == "none" or (echoes and not phrase.negated):
            raise Unreadable("it is not clear what is denied")
        return said_of(subjects, combined([phrase], [])) & self.not_that(rest[-1], phrase.predicate)

    def this_not_that(self, subject: Things, *rest: Any) -> Formula:
        other, predicate = _items_and_links(rest)[0]
        return said_of(subject, predicate) & self.not_that(other, predicate)

    def not_this_but_that(self, other: Things, _: Token, subject: Things, said: Formula) -> Formula:
        return self.this_not_that(subject, other, said)

    def respectively(self, *parts: Any) -> Formula:
        one, other, above, its, others = _items_and_links(parts)[0]
        return said_of(one, related(above, its)) & said_of(other, related(above, others))

    def with_aside(self, subject: Things, aside: Phrase, predicate: Formula) -> Formula:
        return said_of(subject, combined([aside], []) & predicate)

    def universal(self, names: Token, phrase: Phrase) -> Formula:
        if phrase.negated or not isinstance(phrase.predicate, Atom):
            raise Unreadable("it is not clear how far 'all' reaches")
        return said_of(Things(tuple(names.split())), phrase.predicate)

    def only(self, subject: Things, predicate: Formula) -> Formula:
        """A block carries one block at most, so there "only" adds nothing."""
        formula = said_of(subject, predicate)
        if not isinstance(formula, Atom) or formula.name != "on" or TABLE in formula.args:
            raise Unreadable("'only' speaks of blocks that it does not name")
        return formula

    def none_there(self, place: Formula) -> Formula:
        return said_of(self.nothing(), place)

    def inverted(self, place: Formula, *rest: Any) -> Formula:
        return said_of(rest[-1], place)

    def inverted_denial(self, place: Formula, subjects: Things) -> Formula:
        return said_of(subjects, denied(place))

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

    def alone(self, place: Formula) -> Formula:
        if place != self.on_table():
            raise Unreadable("it is not clear what 'alone' means off the table")
        return place & IS_CLEAR

    def on_table(self) -> Formula:
        return related(True, self.table())

    def site(self, above: bool, others: Things) -> Formula:
        return related(above, others)

    def load(self, others: Things, above: bool) -> Formula:
        return related(not above, others)

    def inverted_load(self, above: bool, *rest: Any) -> Formula:
        return self.load(rest[-1], above)

    def above(self) -> bool:
        return True

    def below(self) -> bool:
        return False

    def steps(self, *parts: Any) -> Formula:
        """In "clear B and put A on it", the clearing is a means and no part of the goal."""
        goals: list[Formula] = []
        for step in _items_and_links(parts)[0]:
            for goal in conjuncts(step):
                if isinstance(goal, Atom) and goal.name == "on":
                    goals = [earlier for earlier in goals if earlier != ~covered(goal.args[1])]
                goals.append(goal)
        return all_of(goals)

    def topped(self, upper: Things, lower: Things, *rest: Any) -> Formula:
        return self.upward(lower, upper, rest[-1])

    def ban(self, goal: Formula) -> Formula:
        return denied(goal)

    def putting_down(self, things: Things) -> Formula:
        return said_of(things, self.on_table())

    def removal(self, things: Things, origin: Things) -> Formula:
        if things.how_many == "none":
            raise Unreadable("it asks for nothing to be done")
        left = (said_of(Things((name,)), related(True, origin)) for name in things.names)
        return things.joined(map(negate, left))

    def clearing(self, *things: Things) -> Formula:
        return said_of(things[-1], IS_CLEAR)

    def burying(self, things: Things) -> Formula:
        return said_of(things, IS_COVERED)

    def upward(self, *parts: Any) -> Formula:
        """The tower of these blocks, the lowest first."""
        pairs = pairwise(_items_and_links(parts)[0])
        return all_of(said_of(upper, related(True, lower)) for lower, upper in pairs)

    def downward(self, *parts: Any) -> Formula:
        return self.upward(*reversed(parts))

    def chain(self, *blocks: Things) -> Formula:
        return all_of(said_of(upper, related(True, lower)) for upper, lower in pairwise(blocks))

    def levelled(self, *parts: Any) -> Formula:
        """A tower of two or three blocks, where all but one at most are given a level."""
        items = _items_and_links(parts)[0]
        levels = {item.level: item.block for item in items if isinstance(item, _AtLevel)}
        unplaced = [item for item in items if isinstance(item, Things)]
        unplaced = [block for block in unplaced if block not in levels.values()]
        wanted = (0, 2) if len(levels) + len(unplaced) == 2 else (0, 1, 2)
        free = [level for level in wanted if level not in levels]
        stated = sum(isinstance(item, _AtLevel) for item in items)
        if len(free) != len(unplaced) or len(free) > 1 or stated != len(levels):
            raise Unreadable("it does not say in which order the blocks are")
        levels |= zip(free, unplaced, strict=True)
        return self.upward(*(levels[level] for level in wanted))

    def lowest(self, block: Things) -> _AtLevel:
        return _AtLevel(block, 0)

    def middle(self, block: Things) -> _AtLevel:
        return _AtLevel(block, 1)

    def highest(self, block: Things) -> _AtLevel:
        return _AtLevel(block, 2)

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

    def something(self, *_: Token) -> Things:
        return Things((SOME,))

    def nothing(self) -> Things:
        return Things((SOME,), "none")
