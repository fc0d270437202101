"""Refuses sentences that the grammar could read, but that may well mean something else."""

from itertools import dropwhile, pairwise

from .lexicon import WORDS, Phrases, Text, table
from .meaning import Meaning, Unreadable, is_impossible

_REQUEST = Phrases("can/could/would/will you/someone/somebody | please/why/ok/okay | how about")
_MUST_BE = Phrases("must (not) be")
# With one of these, a reading that cannot be true is more likely misread than meant.
_POINTING = frozenset(("it", "with", "then", "other", "which", "first"))


def doubt_about(text: Text) -> str | None:
    """Why a claim has no safe reading, if its words alone show that."""
    refused, reasons = table("refused")
    for start in range(len(text)):
        if match := refused.longest(text, start):
            return reasons[match.phrase]
    negated = dropwhile(lambda word: word not in WORDS["negation"], text)
    for word, following in pairwise(negated):
        if word in WORDS["affirming"] and following not in ("if", "when"):
            return f"it is not clear what is denied: {word!r} follows a negation"
    if text[0] == "have" and {"been", "got", "you", "we"}.isdisjoint(text):
        return "it may be a question or a command"
    return None


def checked(text: Text, meaning: Meaning, asks: bool, free: bool) -> Meaning:
    """The meaning, if the whole sentence bears it out. `asks` if it ends in a question mark."""
    is_inference = bool({"if", "unless", "so", "therefore"}.intersection(text))
    if meaning.kind == "command" and asks and not _REQUEST.occur_in(text):
        raise Unreadable("it asks what to do, which is neither a fact nor a goal")
    if meaning.kind == "statement" and text[-1] == "please" and not asks:
        raise Unreadable("it may be a statement or a command")
    if meaning.kind == "statement" and _MUST_BE.occur_in(text) and not is_inference:
        raise Unreadable("'must be' may state a fact or set a goal: write 'is' or 'should be'")
    is_literal = not free and meaning.kind != "command" and _POINTING.isdisjoint(text)
    if not is_literal and is_impossible(meaning.formula):
        raise Unreadable("its parts cannot all be true at once")
    return meaning._replace(kind="question") if asks and meaning.kind == "statement" else meaning
