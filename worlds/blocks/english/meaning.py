"""What the parts of a sentence mean, and how they combine. Doubtful combinations are refused.

A predicate is a formula over atoms that still lack their subject, such as `rests_on(B)`.
"""

from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import Literal, NamedTuple

from ....reasoning.logic.evaluation import substitute
from ....reasoning.logic.formula import (
    Atom,
    Formula,
    Or,
    all_of,
    any_of,
    conjuncts,
    labelled,
    negate,
)
from ..vocabulary import TABLE, covered, on

AMBIGUOUS = "it can be read in more than one way"
SOME = "some block"
IS_CLEAR, IS_COVERED = Atom("is_clear"), Atom("is_covered")


Kind = Literal["statement", "command", "question"]
KINDS = frozenset[Kind](("statement", "command", "question"))


class Meaning(NamedTuple):
    formula: Formula
    kind: Kind


class Unreadable(Exception):
    """The sentence has no single safe reading. The message says why."""


class Things(NamedTuple):
    """Blocks that are spoken of together: `all`, `any` or `none` of them."""

    names: tuple[str, ...]
    how_many: str = "all"

    def joined(self, formulas: Iterable[Formula]) -> Formula:
        if self.how_many == "none":
            return all_of(map(negate, formulas))
        return any_of(formulas) if self.how_many == "any" else all_of(formulas)


class Phrase(NamedTuple):
    """One of the things said of a subject: "is not on B" has a verb, and is negated."""

    predicate: Formula
    negated: bool = False
    has_verb: bool = False


def related(above: bool, others: Things) -> Formula:
    """The predicate of resting on the others if `above`, and otherwise of carrying them."""
    relation = "rests_on" if above else "carries"
    return others.joined(Atom(relation, *([] if x == SOME else [x])) for x in others.names)


def said_of(subjects: Things, predicate: Formula) -> Formula:
    """The formula that gives the predicate its subjects."""
    if (SOME in subjects.names or subjects.how_many == "none") and not _is_simple(predicate):
        raise Unreadable("it is not clear how far 'nothing', 'something' or 'neither' reaches")
    return subjects.joined(
        substitute(predicate, {atom: _ground(atom, name) for atom in predicate.atoms})
        for name in subjects.names
    )


def denied(predicate: Formula) -> Formula:
    """The opposite of a predicate. "Not on B or C" is on neither."""
    if not _is_simple(predicate):
        raise Unreadable("it is not clear how far the negation reaches")
    return all_of(map(negate, predicate.parts or [predicate]))


def how_many(links: Sequence[str]) -> str:
    """Whether a list with these linking words means `all`, `any` or `none` of its items."""
    meanings = {"OR": "any", "EITHER": "any", "NEITHER": "none", "NOR": "none"}
    found = {meanings.get(link, "all") for link in links if link != "COMMA"}
    if "NEITHER" in links:
        found.discard("any")
    if len(found) > 1:
        raise Unreadable("it mixes 'and' with 'or', so it can be read in two ways")
    return found.pop() if found else "all"


def combined(phrases: Sequence[Phrase], links: Sequence[str]) -> Formula:
    """The predicate of several phrases. A first "not" may reach over those that follow it."""
    first, *rest = phrases
    joining = Things((), how_many(links))
    bare = [phrase for phrase in rest if not phrase.negated and not phrase.has_verb]
    if first.negated and (bare or "NOR" in links) and not {"BUT", "EITHER"}.intersection(links):
        if joining.how_many == "all" or any(phrase.negated for phrase in rest):
            raise Unreadable("it is not clear how far the negation reaches")
        return denied(any_of(phrase.predicate for phrase in phrases))
    if "NOR" in links and "NEITHER" not in links:
        raise Unreadable("'nor' has no negation before it")
    if joining.how_many == "none":
        return all_of(map(denied, (labelled(p.predicate, not p.negated) for p in phrases)))
    return joining.joined(denied(p.predicate) if p.negated else p.predicate for p in phrases)


def is_impossible(formula: Formula) -> bool:
    """Whether the formula is a conjunction whose literals plainly break the laws of blocks."""
    parts = conjuncts(formula)
    resting = [part.args for part in parts if isinstance(part, Atom) and part.name == "on"]
    return (
        any(negate(part) in parts for part in parts)
        or any(~covered(lower) in parts or on(lower, upper) in parts for upper, lower in resting)
        or any(
            one[0] == other[0] or one[1] == other[1] != TABLE
            for one, other in permutations(dict.fromkeys(resting), 2)
        )
    )


def _is_simple(predicate: Formula) -> bool:
    parts = predicate.parts if isinstance(predicate, Or) else (predicate,)
    return all(isinstance(part, Atom) for part in parts)


def _ground(atom: Atom, subject: str) -> Formula:
    other = atom.args[0] if atom.args else SOME
    match atom.name:
        case "rests_on":
            return _resting(subject, other)
        case "carries" | "is_covered":
            return _resting(other, subject)
        case "is_clear":
            return negate(_resting(SOME, subject))
    return atom


def _resting(upper: str, lower: str) -> Formula:
    if upper == TABLE:
        raise Unreadable("the table is not on anything")
    if upper == SOME and lower in (SOME, TABLE):
        raise Unreadable("it does not say which block")
    if upper == lower:
        raise Unreadable(f"it sets {upper} against itself")
    if upper == SOME:
        return covered(lower)
    return ~on(upper, TABLE) if lower == SOME else on(upper, lower)
