"""Refuses sentences that the grammar could read, but that may well mean something else."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import permutations

from ....reasoning.logic.formula import Atom, Formula, conjuncts, negate
from ..vocabulary import TABLE, covered, on
from .meaning import Meaning, Unreadable

_DOUBTFUL = {
    r"\beven (if|when)\b": "'even if' sets no condition",
    r"\b(nothing|anything|something) else\b": "it does not say what 'else' leaves out",
    r"^(?!.*\b(if|unless)\b)((?!\b(so|therefore)\b).)*\bmust (not )?be (?!\w+ed\b|put|taken)": (
        "'must be' may state a fact or set a goal: write 'is' or 'should be'"
    ),
    r"\bneeds? not\b|\bcan not be (put|\w+ed)\b": "it says what is allowed, not what is so",
    r"\b(not|never)\b.*\bonly\b(?! (if|when))": "'not only' denies nothing",
    r"^(?!.*\b(and|or)\b)\w+ lay (on|under)|\b(block \w+|\w+ block) lay\b": "it speaks of the past",
    r"\b(not|nothing|never)\b.*\b(seen|spotted|observed)\b": "what is not seen may still be there",
    r"\babove the (table|floor|ground|desk)": "every block is above the table",
    r"\bonly\b(?! (if|when)).*\b(table|floor|ground|desk)": "'only' speaks of blocks not named",
    r"^have (?!.*\b(been|got|you|we)\b)": "it may be a question or a command",
}
_REQUEST = re.compile(
    r"\b((can|could|would|will) (you|some(one|body))|please|how about|why|ok|okay)\b"
)
# With one of these, a reading that cannot be true is more likely misread than meant.
_POINTING = frozenset(("it", "with", "then", "other", "which", "first"))


def doubt_about(words: Sequence[str]) -> str | None:
    text = " ".join(words).lower()
    return next((why for pattern, why in _DOUBTFUL.items() if re.search(pattern, text)), None)


def checked(words: Sequence[str], meaning: Meaning, asks: bool, plain: bool) -> Meaning:
    """`asks` if the sentence ends in a question mark, and `plain` if the grammar alone read it."""
    lowered = [word.lower() for word in words]
    if meaning.kind == "command" and asks and not _REQUEST.search(" ".join(lowered)):
        raise Unreadable("it asks what to do, which is neither a fact nor a goal")
    if meaning.kind == "statement" and lowered[-1] == "please" and not asks:
        raise Unreadable("it may be a statement or a command")
    literal = plain and meaning.kind != "command" and _POINTING.isdisjoint(lowered)
    if not literal and is_impossible(meaning.formula):
        raise Unreadable("its parts cannot all be true at once")
    return meaning._replace(kind="question") if asks and meaning.kind == "statement" else meaning


def is_impossible(formula: Formula) -> bool:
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
