"""Turns sentences about blocks into formulas, and back."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from ....reasoning.errors import InputError
from ....reasoning.logic.formula import Formula
from ....reasoning.logic.parser import parse_as_written
from ..spelling import BlockSpelling
from .doubts import checked, doubt_about
from .grammar import meaning_of
from .meaning import KINDS, Kind, Meaning, Unreadable
from .wording import worded
from .words import NAME, PLAIN, UNKNOWN, Word, split_words, taggings, without_fillers

if TYPE_CHECKING:
    from numpy.random import Generator

MAX_WORDS = 200

Method = Literal["grammar", "similarity"]

_FORMULA_SYMBOL = re.compile(r"[][()&|~^<>=¬∧∨→↔⊕⊃]|![\w\s]")


class Reading(NamedTuple):
    """What a sentence was taken to mean. A command's formula is the goal to bring about.

    A formula of None means "not understood", and `reason` then says why.
    """

    formula: Formula | None
    kind: Kind = "statement"
    score: float = 0.0
    method: Method | None = None
    reason: str | None = None


class BlockEnglish:
    """Reads and writes English about these blocks.

    The grammar needs no extra, and its readings score 1. Freer wording goes to the similarity
    matcher if `free` is True, never if it is False, and by default if the `text` extra is there.
    `other_atoms` lets a formula use atoms that are not about blocks.
    """

    def __init__(
        self, blocks: Iterable[str], free: bool | None = None, other_atoms: bool = False
    ) -> None:
        self._spelling = BlockSpelling(blocks, other_atoms)
        self.blocks = self._spelling.blocks
        self._free = free
        if free:
            from ....reasoning.sentences.resources import require_text

            require_text()

    def read(self, sentence: str) -> Reading:
        """The sentence's one safe reading, or the reason why it has none."""
        asks = sentence.rstrip(" \t\n\"'”").endswith("?")
        try:
            (formula, kind), score, method = self._understand(split_words(sentence), asks)
        except Unreadable as doubt:
            return Reading(None, "question" if asks else "statement", reason=str(doubt))
        return Reading(formula, kind, score, method)

    def formula(self, text: str) -> Formula:
        """The formula that the text spells, or says in English. Raises `InputError` if neither."""
        return self.scored_formula(text)[0]

    def scored_formula(self, text: str, kinds: Collection[str] = KINDS) -> tuple[Formula, float]:
        """As `formula`, with the reading's score. English must be of one of these kinds."""
        try:
            spelt = parse_as_written(text)
        except InputError:
            if _FORMULA_SYMBOL.search(text) or not text.strip():
                raise
        else:
            return self._spelling.formula(spelt), 1.0
        reading = self.read(text)
        shown = repr(text if len(text) <= 80 else f"{text[:80]}...")
        if reading.formula is None:
            raise InputError(f"{shown} is no formula, and was not understood: {reading.reason}")
        if reading.kind not in kinds:
            raise InputError(f"{shown} is a {reading.kind}, not a {' or a '.join(kinds)}")
        return reading.formula, reading.score

    def sentence(self, formula: Formula, rng: Generator) -> str:
        """A plain sentence, chosen at random, for a literal or a disjunction of literals."""
        return worded(self._spelling.formula(formula), rng)

    def _understand(self, words: Sequence[str], asks: bool) -> tuple[Meaning, float, Method]:
        if not 1 <= len(words) <= MAX_WORDS:
            raise Unreadable(f"a sentence has 1 to {MAX_WORDS} words")
        plain = taggings(words, self._spelling, PLAIN)
        try:
            return self._by_grammar(words, plain, asks), 1.0, "grammar"
        except Unreadable:
            if any(word.tag == NAME for word in plain[0]) and self._may_be_free():
                from .similarity import best_match

                if match := best_match(words, asks, self._spelling):
                    return *match, "similarity"
            raise

    def _by_grammar(
        self, words: Sequence[str], ways: Sequence[Sequence[Word]], asks: bool
    ) -> Meaning:
        if doubt := doubt_about(words):
            raise Unreadable(doubt)
        for tagged in ways:
            if meaning := meaning_of(tuple(without_fillers(tagged))):
                return checked(words, meaning, asks, plain=True)
        raise Unreadable(self._why_not(ways[-1]))

    def _may_be_free(self) -> bool:
        if self._free is None:
            from ....reasoning.sentences import text_available

            self._free = text_available()
        return self._free

    def _why_not(self, words: Sequence[Word]) -> str:
        if words[0].text.lower() in ("what", "which", "where", "who", "how", "why"):
            return "only questions that yes or no can answer are read"
        unknown = [word.text[:30] for word in words if word.tag == UNKNOWN]
        for text in unknown:
            if re.fullmatch(r"(?!I$)[A-Z]{1,2}\d*|[b-z]\d*", text):
                try:
                    self._spelling.block(text)
                except InputError as error:
                    return error.cause
        if not any(word.tag == NAME for word in words):
            return "it names no block"
        if unknown:
            return f"it has words that are not known here: {', '.join(map(repr, unknown[:5]))}"
        return "it fits none of the known forms, such as 'B is on A'"
