"""Turns sentences about blocks into formulas, and back."""

import re
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from numpy.random import Generator

from ....reasoning.errors import InputError
from ....reasoning.logic.formula import Formula
from ....reasoning.logic.parser import parse_as_written
from ..spelling import BlockSpelling
from .doubts import checked, doubt_about
from .grammar import meaning_of
from .lexicon import Text
from .meaning import KINDS, Kind, Meaning, Unreadable
from .tagging import Tagged, lowered, split_words, taggings, without_fillers
from .wording import worded

MAX_WORDS = 200

Method = Literal["grammar", "similarity"]

_FORMULA_SYMBOL = re.compile(r"[][()&|~^<>=¬∧∨→↔⊕⊃]|![\w\s]")


class Reading(NamedTuple):
    """What a sentence was taken to mean.

    Attributes:
        formula: What it says or asks, or a command's goal. None if it was not understood.
        kind: "statement", "command" or "question".
        score: 1 for a plain sentence, less for freer wording, 0 if not understood. Not a
            probability.
        method: "grammar" for a plain sentence, "similarity" for freer wording.
        reason: Why the sentence was not understood.
    """

    formula: Formula | None
    kind: Kind = "statement"
    score: float = 0.0
    method: Method | None = None
    reason: str | None = None


class BlockEnglish:
    """Reads and writes English about some blocks.

    Args:
        blocks: The names of the blocks.
        free: Whether to read freer wording as well as the plain forms. That needs the `text` extra,
            and by default it is done if the extra is installed.
        other_atoms: Whether a formula may use atoms that are not about blocks.

    Example:
        >>> english = BlockEnglish(["A", "B", "C"], free=False)
        >>> print(english.read("A is under B or C").formula)
        on(B,A) | on(C,A)
        >>> english.read("Put A on the table").kind
        'command'
        >>> english.read("Where is A?").reason
        'only questions that yes or no can answer are read'
    """

    def __init__(
        self, blocks: Iterable[str], free: bool | None = None, other_atoms: bool = False
    ) -> None:
        self._spelling = BlockSpelling(blocks, other_atoms)
        self.blocks = self._spelling.blocks
        """The names of the blocks, as a tuple."""
        self._free = free
        if free:
            from ....reasoning.sentences.resources import require_text

            require_text()

    def read(self, sentence: str) -> Reading:
        """Reads a statement, a command or a yes-or-no question.

        Args:
            sentence: English of at most 200 words.

        Returns:
            Its one safe reading, or a reading with no formula and the reason why.
        """
        asks = sentence.rstrip(" \t\n\"'”").endswith("?")
        try:
            (formula, kind), score, method = self._understand(split_words(sentence), asks)
        except Unreadable as doubt:
            return Reading(None, "question" if asks else "statement", reason=str(doubt))
        return Reading(formula, kind, score, method)

    def formula(self, text: str) -> Formula:
        """Reads text that may be a formula or English.

        Args:
            text: Such as "on(A,B)", "AonB" or "A is on B".

        Returns:
            The formula, with its atoms spelt as the block laws spell them.

        Raises:
            InputError: If the text is neither.
        """
        return self.scored_formula(text)[0]

    def scored_formula(self, text: str, kinds: Collection[str] = KINDS) -> tuple[Formula, float]:
        """Reads text as `formula` does, and scores the reading.

        Args:
            text: A formula or English.
            kinds: The kinds of sentence to accept.

        Returns:
            The formula and its score, which is 1 unless the wording is free.

        Raises:
            InputError: If the text is neither a formula nor English of one of these kinds.
        """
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
        """Puts a formula into plain English, which `read` reads back.

        Args:
            formula: A literal about blocks, or a disjunction of such literals.
            rng: Chooses among the wordings.

        Returns:
            A statement, such as "B rests on A."

        Raises:
            InputError: If the formula is of any other form.
        """
        return worded(self._spelling.formula(formula), rng)

    def _understand(self, words: Text, asks: bool) -> tuple[Meaning, float, Method]:
        if not 1 <= len(words) <= MAX_WORDS:
            raise Unreadable(f"a sentence has 1 to {MAX_WORDS} words")
        ways = taggings(words, self._spelling, free=False)
        try:
            return self._plain_reading(lowered(words), ways, asks), 1.0, "grammar"
        except Unreadable:
            if any(word.tag == "NAME" for word in ways[0]) and self._may_be_free():
                from .free_reading import free_reading

                if reading := free_reading(words, asks, self._spelling):
                    return *reading, "similarity"
            raise

    def _plain_reading(self, text: Text, ways: list[Tagged], asks: bool) -> Meaning:
        if doubt := doubt_about(text):
            raise Unreadable(doubt)
        for tagged in ways:
            if meaning := meaning_of(without_fillers(tagged), free=False):
                return checked(text, meaning, asks, free=False)
        raise Unreadable(self._why_not(ways[-1]))

    def _may_be_free(self) -> bool:
        if self._free is None:
            from ....reasoning.sentences import text_available

            self._free = text_available()
        return self._free

    def _why_not(self, words: Tagged) -> str:
        if words[0].text.lower() in ("what", "which", "where", "who", "how", "why"):
            return "only questions that yes or no can answer are read"
        unknown = [word.text[:30] for word in words if word.tag == "UNKNOWN"]
        for text in unknown:
            if re.fullmatch(r"(?!I$)[A-Z]{1,2}\d*|[b-z]\d*", text):
                try:
                    self._spelling.block(text)
                except InputError as error:
                    return error.cause
        if not any(word.tag == "NAME" for word in words):
            return "it names no block"
        if unknown:
            return f"it has words that are not known here: {', '.join(map(repr, unknown[:5]))}"
        return "it fits none of the known forms, such as 'B is on A'"
